"""An ini file is understood as its writer meant it, or refused at the line at fault."""

import random
import re
from pathlib import Path

import pytest

import variants
from variants import VariantError, ini
from variants.family import common_ancestor
from variants.ini import catalogue, keys
from variants.language.guesses import LACKING_VARIANTS

SAMPLES = Path(__file__).with_name("samples.ini")
SIX_RANKS = "maxRank = 6\nstartFen = rnbqkbnr/pppppppp/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"


@pytest.fixture
def load(tmp_path):
    def load_text(text, name=None):
        path = tmp_path / "mine.ini"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return variants.load(path, name=name)

    return load_text


def test_chess_is_classical(load):
    variant, classical = load("[v:chess]"), variants.load("builtin:classical")
    assert variant.digest == classical.digest
    assert common_ancestor([variant, variants.load("builtin:torpedo")]).name == "classical"


@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ("castling: false", 2, "castling = false"),
        ("castling false", 2, "castling = false"),
        ("stalemateValu = loss", 2, "stalemateValue"),
        ("promotionRegion = *7", 2, "promotionRegionWhite"),
        ("castling = no", 2, "true or false"),
        ("castling =", 2, "missing"),
        ("stalemateValue = lose", 2, "win, loss or draw"),
        ("nMoveRule = 5x", 2, "whole number"),
        ("maxRank = 11", 2, "from 1 to 10"),
        ("maxFile = m", 2, "a to l"),
        ("flagRegion = d4,e4", 2, "d4,e4"),
        ("promotionPieceTypes = qx", 2, "`x`"),
        ("flagPiece = kq", 2, "one piece"),
        ("promotionLimit = q1", 2, "q:1"),
        ("queen = q:QN", 2, "customPiece1 = q:QN"),
        ("customPiece1 = a", 2, "its moves"),
        ("amazon = a\narchbishop = a", 2, "line 3"),
        ("rook = -", 2, "`R`"),
        ("rook = -\nstartFen = 4k3/8/8/8/8/8/8/4K3 w KQkq - 0 1", 3, "no rook to castle with"),
        ("customPiece1 = r:RF", 2, "castlingRookPieces"),
        ("commoner = k", 2, "castlingKingPiece"),
        ("maxFile = 6\nstartFen = r2k1r/6/6/6/6/6/6/R2K1R w KQ - 0 1", 2, "castlingKingsideFile"),
        (SIX_RANKS, 2, "can never promote"),
        ("maxRank = 6", 2, "has 8 ranks"),
        ("startFen = 4k3/8/8/8/8/8/8/4K2 w - - 0 1", 2, "rank 1"),
        ("startFen = 4k3/8/8/8/8/8/8/4K3 white", 2, "cannot read"),
        ("startFen = 4k3/8/8/8/8/8/8/3KK3", 2, "several kings"),
        ("startFen = 4k3/8/8/8/8/8/8/4K3[Q]", 2, "pieceDrops = true"),
        ("startFen = 4k3/8/8/8/8/8/8/4K3 w - - 3+3 0 1", 2, "checkCounting = true"),
        ("wallingRule = duck", 2, "placing walls together with royal pieces"),
        ("wallingRule = ducks", 2, "duck, static"),
        ("freeDrops = true", 2, "extend ataxx"),
        ("gating = true", 2, "only together"),
        ("chasingRule = axf", 2, "pieces of xiangqi"),
        ("petrifyOnCaptureTypes = p", 2, "both or neither"),
        ("petrifyOnCaptureTypes = k", 2, "pseudo-royal all game long"),
        ("pieceDemotion = true", 2, "promotion as a pawn's"),
        ("diagonalLines = a1 c3\npromotionPieceTypes = -", 2, "gap in a diagonal"),
        ("flagRegion = *5\nflagPieceCount = 2\nflagPieceBlockedWin = true", 4, "never full"),
        ("flagRegion = *9", 2, "off the board"),
        ("blastOnCapture = true", 2, "Extend atomic"),
        ("customPiece1 = a:NmafsW", 2, "`mafsW`"),
        ("customPiece1 = a:N+B", 2, "`+B`"),
        ("customPiece1 = a:BX", 2, "`X`"),
        ("customPiece1 = a:Nf", 2, "`f`"),
        ("customPiece1 = a:WDD", 2, "`DD`"),
        ("customPiece1 = a:WnC", 2, "`nC`"),
        ("customPiece1 = a:pNN", 2, "`pNN`"),
        ("customPiece1 = a:WifcF", 2, "`ifcF`"),
        ("customPiece1 = a:hW", 2, "`h` is no direction"),
        ("customPiece1 = a:fRbpR", 2, "mixes"),
        ("castlingKingsideFile = e", 2, "without moving"),
        ("checking = false\nmobilityRegionWhiteRook = a*", 2, "would see checks by the rook"),
        ("promotedPieceType = r:p", 2, "promote twice"),
        ("flagRegion = *1", 1, "over before the first move"),
        ("materialCounting = janggi\ncheckmateValue = draw", 2, "not supported"),
    ],
)
def test_faults_are_named_with_their_line(load, body, line, words):
    with pytest.raises(VariantError, match=f"mine.ini, line {line}: ") as caught:
        load(f"[v:chess]\n{body}\n")
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[v]", "[v:chess]"),
        ("[v]\ncastling = false", "[v:chess]"),
        ("[v:chses]", 'Did you mean "chess"'),
        ("[v:classical]", '"chess"'),
        ("[v:janggi]\npass = false", "line 2: pass = false"),
        ("[v:amazons]\ncustomPiece1 = q:fmQ", "shoot back"),
        ("[v:clobber]\npass = true", "could have none"),
        ("[v:flipello]\nstartFen = 8/8/1*6/3pP3/3Pp3/8/8/8[Pp]", "walls that a line can cross"),
        ("[v:gardner]\ndoubleStep = true", "doubleStepRegionWhite"),
        ("[v:extinction]\nqueen = -\nstartFen = k7/8/8/8/8/8/8/K7", "over at once"),
        ("[v:later]\n[later:chess]", "above"),
        ("[v:v]", "above"),
        ("[v:chess]\n[v:atomic]", "line 2: [v:atomic]: line 1 has this name"),
        ("[v:chess", "line 1"),
        ("castling = false\n[v:chess]", "line 1"),
        ("[vv:chess]", 'no variant "v"'),
        ("", "has no variant"),
    ],
)
def test_faults_in_headers_and_parents(load, text, words):
    with pytest.raises(VariantError) as caught:
        load(text, "v")
    assert words in str(caught.value)


def test_a_name_cannot_lead_to_another_folder(load):
    with pytest.raises(VariantError, match="no slash"):
        load("[../v:chess]")


@pytest.mark.parametrize("key", keys.LACKING)
def test_a_key_that_we_lack_is_refused_unless_it_is_off(load, key):
    with pytest.raises(VariantError, match=f"line 3: {key} = true: not supported"):
        load(f"[v:chess]\n\n{key} = true")
    with pytest.raises(VariantError, match=f"line 2: {key} = true"):
        load(f"[parent:chess]\n{key} = true\n[v:parent]", "v")


@pytest.mark.parametrize(
    "text",
    [
        "[v:chess]\ncastling = True\nstalemateValue = Loss",
        "[v:chess]\r\n  stalemateValue\t=loss  \r\n",
        "; mine\n[ v : chess ] # a test\nstalemateValue = loss # for the stalemated side\n",
        "[v:chess]\nstalemateValue = win\nstalemateValue = loss",
        "[v:chess]\nstalemateValue = loss\npocketSize = 5\npieceValueMg = p:90\ngating = false",
        "[v:chess]\nstalemateValue = loss\n[other:chess]\nnonsense",
        "[base:chess]\npass = true\nstalemateValue = loss\n[v:base]\npass = false",
        "[v:chess]\nstalemateValue = loss".encode("utf-8-sig"),
        "[v:chess]\nstalemateValue = loss".encode("utf-16"),
        "# café\n[v:chess]\nstalemateValue = loss".encode("latin-1"),
    ],
)
def test_ways_of_writing_one_variant(load, text):
    assert load(text, "v").digest == variants.load("builtin:stalemate-win").digest


def test_a_section_is_chosen_by_name(load, tmp_path):
    text = "[fast:torpedo]\n[slow:chess]\ndoubleStep = false"
    with pytest.raises(VariantError, match="defines fast and slow"):
        load(text)
    with pytest.raises(VariantError, match='Did you mean "slow"'):
        load(text, "slwo")
    assert ini.section_names(tmp_path / "mine.ini") == ["fast", "slow"]
    assert len(variants.load(f"{tmp_path / 'mine.ini'}:slow").board().legal_moves) == 12


def test_the_users_variant_comes_before_a_built_in_of_its_name(load):
    text = "[crazyhouse:chess]\ndoubleStep = false\n[v:crazyhouse]"
    for name in ("crazyhouse", "v"):
        variant = load(text, name)
        assert (len(variant.board().legal_moves), variant.rules.drops) == (12, False)
    assert variant.ancestors == ("crazyhouse", "classical")


@pytest.mark.parametrize(
    ("text", "ancestors"),
    [
        ("[v:makruk]", ("makruk", "classical")),
        ("[v:shouse]", ("seirawan", "classical")),
        ("[v:flipello]", ("othello",)),
        # Studies of these may be stored, from a release that had no such built-ins.
        ("[v:breakthrough]", ()),
        ("[v:xiangqi]\nchasingRule = none", ()),
        ("[base:makruk]\n[v:base]\ncountingRule = none", ("classical",)),
    ],
)
def test_an_import_joins_a_family(load, text, ancestors):
    assert load(text, "v").ancestors == ancestors


def test_the_engines_variants_load_by_name_unless_we_have_one():
    assert "Fairy-Stockfish calls amazons" in variants.load("amazons").description
    assert "Fairy-Stockfish" not in variants.load("xiangqi").description


def test_the_rule_file_says_only_what_differs(load, tmp_path):
    load("[v:chess]\nstalemateValue = loss\ndoubleStepRegionWhite = *2 *3")
    assert ini.to_toml(tmp_path / "mine.ini").splitlines()[3:] == [
        'extends = "builtin:classical"',
        "",
        'stalemate = "stalemated-side-loses"',
        "",
        "[pieces.pawn]",
        'double_step = { white = "ranks 2-3", black = "rank 7" }',
    ]


def test_damaged_files_raise_nothing_but_our_error(load):
    chance, text = random.Random(1), SAMPLES.read_text()
    base, *others = text.split("\n\n")[1:]
    refused = 0
    for _ in range(150):
        section = list(chance.choice([it for it in others if ":small]" in it]))
        for _ in range(2):
            place = chance.randrange(section.index("\n"), len(section))
            section[place] = chance.choice(["", *"-*:/ 019kpK+[~"])
        try:
            load(f"{base}\n[v:{''.join(section).partition(':')[2]}", "v")
        except VariantError as error:
            assert "mine.ini, line " in str(error)
            refused += 1
    assert 100 < refused < 150


def test_the_manual_names_every_key_and_parent(load):
    manual = (Path(__file__).parents[3] / "docs" / "fairy-stockfish.md").read_text()
    words = set(re.findall(r"`([\w-]+)", manual))
    read = (*keys.SETTINGS, *keys.SHORTHANDS, *keys.CONVERTED, *keys.IGNORED)
    stems = {re.sub("(White|Black)$", "", key) for key in read if "mobility" not in key}
    stems.remove(keys.BUILT_IN_ONLY)
    assert stems | set(LACKING_VARIANTS) <= words
    assert f"Those {len(catalogue.built_in().names)} also" in manual
    assert load(re.search("```ini\n(.*?)```", manual, re.DOTALL)[1]).name == "quick-pawns"
