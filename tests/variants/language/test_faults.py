"""A definition means what its author wrote, or is refused with its line and a way out."""

import contextlib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import variants
from variants import VariantError
from variants.language import reader, results
from variants.language.keys import BETZA_KEYS, PIECE_KEYS, REGION_KEYS, every_key

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"
SIX_RANKS = 'ranks = 6\nstart = "rnbqkbnr/pppppppp/8/8/PPPPPPPP/RNBQKBNR w KQkq"\n'
KEYS = {".".join(path).replace("NAME", "pawn"): key for path, key in every_key().items()}
VALUE_KEYS = [name for name, key in KEYS.items() if key.table is None]


def refusal(define, text, parent="classical"):
    with pytest.raises(VariantError) as error:
        define(text, parent)
    return str(error.value)


@pytest.mark.parametrize(
    ("text", "line", "advice"),
    [
        # Syntax
        ("castling: false", 2, "Write `castling = false`"),
        ("castling false", 2, "`key = value`"),
        ("castling = no", 2, "Write `castling = false`"),
        ("stalemate = draw  # as usual", 2, 'Write `stalemate = "draw"`'),
        ("self capture = true", 2, "`self_capture`"),
        ("area.komi = 6,5", 2, "Write `area.komi = 6.5`"),
        ("castling =", 2, "A value must follow"),
        ("; a comment", 2, "starts with #"),
        ("castling = true\ncastling = false", 3, "already set"),
        ('pieces.pawn.promotes_to = ["queen"\nfiles = 8', 2, "Unclosed"),
        ("[v:chess]", 2, '".ini"'),
        # Keys
        ('stalemateValu = "loss"', 2, 'Did you mean "stalemate"'),
        ("selfCapture = true", 2, 'Did you mean "self_capture"'),
        ('double_step = "all"', 2, "belongs below [pieces.NAME]"),
        ('[pieces.pawn]\nmoves = "W"\nself_capture = true', 4, "above the first [table]"),
        ("[pieces]\ncastling = false", 3, "above the first [table]"),
        ('[pieces]\nmoves = "W"', 3, "[pieces.NAME]"),
        ('[piece.pawn]\nmoves = "W"', 2, 'Did you mean "pieces"'),
        ('[pieces.pwan]\ndouble_step = "all"', 2, 'Did you mean "pawn"'),
        ('[pieces.Pawn]\ndouble_step = "all"', 2, 'Did you mean "pawn"'),
        ("pieces.quen = false", 2, 'Did you mean "queen"'),
        ("castling.whit = false", 2, '"white" and "black"'),
        ("explosions.white = true", 2, "the same for both sides"),
        ("komi = 6.5", 2, '"komi" belongs below [area]'),
        ("ko = true", 2, '"superko" belongs below [surrounding]'),
        ("duck = true", 2, '`walls.kind = "duck"`'),
        ("walls = true", 2, '[walls] with kind ("duck", "anywhere", "arrow" or "trail")'),
        ('holes = "d4"', 2, "Put a * into `start`"),
        ("movesPerTurn = 2", 2, 'Did you mean "turns"'),
        ("connect = 4", 2, 'Did you mean "row"'),
        ("pieces.pawn.double_push = true", 2, 'Did you mean "double_step"'),
        ("pieces.rook.value = 5", 2, 'Did you mean "points"'),
        ("fog_of_war = true", 2, "cannot say hidden information"),
        ("twoBoards = true", 2, "cannot say play on two boards"),
        ("pieces.queen.rifle = true", 2, "cannot say capturing by a jump or from afar"),
        ("pieces.rook.pushes = true", 2, "cannot say moving another piece"),
        ("swap_rule = true", 2, "cannot say swapping sides"),
        ("pieces.pawn.promotion_in_place = true", 2, "cannot say promotion on the spot"),
        ("blastOnCapture = true", 2, 'Did you mean "explosions"'),
        ("material_counting = true", 2, '"leader-wins"'),
        ("size = 7", 2, "`files` and `ranks`"),
        # Values
        ('castling = "false"', 2, "Leave out the quotes"),
        ('area.komi = "6.5"', 2, "Leave out the quotes"),
        ("castling = 0", 2, "true or false"),
        ("move_clock = false", 2, "Write 0"),
        ("forced_capture = true", 2, 'Did you mean "must_capture"'),
        ("width = 9", 2, 'Did you mean "files"'),
        ('bare_king = "none"', 2, "`false` turns it off"),
        ("files = 13", 2, "from 1 to 12"),
        ('shuffle = "mirror"', 2, 'Did you mean "mirrored"'),
        ('pieces.pawn.promotes_to = "queen, rook"', 2, 'Write ["queen", "rook"]'),
        ('pieces.pawn.promotes_to = ["q"]', 2, 'Did you mean "queen"'),
        ('pieces.pawn.promotes_to = ["rook", "rook"]', 2, "listed twice"),
        ("pieces.pawn.double_step = false", 2, '"none"'),
        ("checks = 3", 2, "[checks] with count"),
        ('[goal]\npieces = ["king"]', 2, '"region" is missing'),
        ("checks.count.white = 3", 2, '"black" is missing'),
        ("extinction.pieces = []", 2, "`extinction = false`"),
        ("version = 99", 2, "Upgrade"),
        ('name = "../elsewhere"', 2, "no slash"),
        ('castling_kingside_file = "G7"', 2, "letter of a file"),
        # Results
        ('stalemate = "loss"', 2, '"stalemated-side-loses"'),
        ('stalemate = "mated-side-loses"', 2, 'has no "mated-side"'),
        ('repetition = "repeater-scores-1.5"', 2, "from 0 to 1"),
        ('draws = "repeater-loses"', 2, '"black-wins"'),
        # Pieces and the start
        ('pieces.knight.moves = "NzB"', 2, '"zB"'),
        ('pieces.knight.moves = "knight"', 2, "Betza"),
        ('[pieces.camel]\nmoves = "C"', 2, 'Add `letter = "c"`'),
        ('[pieces.kangaroo]\nletter = "k"', 3, 'both have the letter "k"'),
        ("pieces.rook = false", 2, "castling"),
        ("pieces.queen = false", 2, "pieces.pawn.promotes_to"),
        (f'start = "{START}"', 2, "w KQkq"),
        (f'start = "{START.replace("Q", "X")} w -"', 2, '"X"'),
        (f'start = "{START.replace("R", "1")} w KQkq"', 2, "rook"),
        # Mechanics that do not go together
        ("[surrounding]", 2, "`royal = false`"),
        ("turns.moves = 2\n[chasing]", 3, "turns of one move"),
        ("pieces.king.petrifies = true", 2, "cannot turn to stone"),
        ("pieces.pawn.flips_back = true", 2, "Set `flips_to`"),
        (SIX_RANKS + 'pieces.pawn.promotion_zone = "rank 8"', 4, "ranks 1 to 6"),
    ],
)
def test_a_fault_is_reported_with_its_line_and_what_to_write(define, text, line, advice):
    message = refusal(define, text)
    assert message.startswith(f"mine.toml, line {line}: ")
    assert advice in message


@pytest.mark.parametrize("key", KEYS)
def test_a_slip_in_any_key_is_refused_with_the_right_key(define, key):
    name = key.split(".")[-1]
    message = refusal(define, f"{key}{name[-1]} = 1")
    assert "line 2" in message
    assert f'"{name}"' in message


@pytest.mark.parametrize("key", VALUE_KEYS)
def test_no_key_takes_a_value_of_another_type(define, key):
    wrong = ["nan" if key in ("bonus", "area.komi") else "1.5", "[1]", "1979-05-27", "{ a = 1 }"]
    wrong += ["1"] if bool in KEYS[key].choices else ["true"]
    for value in wrong:
        assert f"line 2: {key}" in refusal(define, f"{key} = {value}")


@pytest.mark.parametrize("key", [name for name in VALUE_KEYS if str in KEYS[name].choices])
def test_no_key_takes_just_any_text(define, key):
    needed = {"goal.region": '"d4"', "extinction.pieces": '"all"', "checks.count": "3"}
    needed |= {"walls.kind": '"duck"'}
    needed |= {"row.length": "5", "pieces.pawn.extra_moves.pawn.moves": '"W"'}
    lines = [f'{key} = "what w -"', *(f"{k} = {value}" for k, value in needed.items() if k != key)]
    assert f"line 2: {key}" in refusal(define, "\n".join(lines))


def test_the_lists_of_special_keys_name_real_keys():
    assert {key.name for key in KEYS.values()} >= BETZA_KEYS | PIECE_KEYS | REGION_KEYS
    assert KEYS.keys() >= results.SUBJECTS.keys()


def test_an_inherited_fault_names_the_file_that_set_the_key(write, define):
    write("base.toml", 'extends = "classical"\npieces.pawn.promotion_zone = "rank 8"')
    message = refusal(define, SIX_RANKS, parent="base.toml")
    assert "mine.toml: pieces.pawn.promotion_zone (inherited from base.toml, line 2)" in message


@pytest.mark.parametrize("text", ["castling = false", '[pieces.pawn]\ndouble_step = "all"'])
def test_a_file_without_parent_or_pieces_is_told_to_extend(write, text):
    with pytest.raises(VariantError, match='`extends = "classical"`'):
        variants.load(write("mine.toml", text))


@pytest.mark.parametrize(
    ("name", "meant"),
    [("torpedoe", "torpedo"), ("No_Castling", "no-castling"), ("standard", "classical")],
)
def test_a_mistyped_name_is_never_another_variant(define, name, meant):
    with pytest.raises(VariantError, match=f'Did you mean "{meant}"'):
        variants.load(name)
    assert f'line 1: extends: there is no variant "{name}". Did' in refusal(define, "", name)


def test_a_variant_that_needs_what_is_lacking_is_no_slip(define):
    with pytest.raises(VariantError, match="bughouse is not supported, as it needs two boards"):
        variants.load("bughouse")
    assert "line 1: extends: sittuyin is not supported" in refusal(define, "", "sittuyin")


def test_a_users_variant_named_like_a_builtin_is_never_replaced(write, define):
    write("torpedo.toml", 'extends = "torpedo"\nself_capture = true')
    own = variants.load("torpedo.toml")
    assert (own.name, own.rules.self_capture) == ("torpedo", True)
    assert not variants.load("builtin:torpedo").rules.self_capture
    with pytest.raises(VariantError, match="both a built-in variant and the file"):
        variants.load("torpedo")
    assert "both a built-in" in refusal(define, "", parent="torpedo")


@pytest.mark.parametrize("name", ["duck", "3check"])
def test_a_users_file_wins_over_a_later_name_with_a_notice(write, caplog, name):
    reader._note_shadowing.cache_clear()
    write(f"{name}.toml", f'extends = "{name}"\nself_capture = true')
    assert variants.load(name).rules.self_capture
    assert not variants.load(f"builtin:{name}").rules.self_capture
    assert f'write "builtin:{name}"' in caplog.text


def test_a_users_file_never_changes_a_builtin(write):
    write("classical.toml", 'extends = "builtin:classical"\nself_capture = true')
    reader.builtin.cache_clear()
    assert not variants.load("torpedo").rules.self_capture


WORDS = ["", "all", "none", "W", "a", "king", "draw", "rank 1", "empty", "mirrored"]
values = st.sampled_from(
    ["true", "false", "0", "1", "2", "12", "[]", '["king"]', '["pawn"]', "{}", *map(repr, WORDS)]
)
lines = st.tuples(st.sampled_from(list(KEYS)), st.sampled_from(["", "", ".black"]), values)


@settings(
    derandomize=True,
    deadline=None,
    max_examples=200,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(lines, min_size=1, max_size=2))
def test_any_file_loads_or_raises_a_variant_error(define, lines):
    with contextlib.suppress(VariantError):
        text = "\n".join(f"{key}{side} = {value}" for key, side, value in lines)
        assert define(text, "gardner").name == "mine"
