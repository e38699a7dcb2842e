"""The visual editor's changes to a rule file."""

import random

import pytest
from pydantic import TypeAdapter

import variants
from azrun.web.editor import design, moves
from azrun.web.editor.edits import Edit
from azrun.web.editor.setup import Setup
from azrun.web.workspace.drafts import check_name
from variants import VariantError
from variants.language import betza, reader

CHESS = 'extends = "classical"\n'
TERMS = "W F D N A H C Z G K R B Q NN R3 Q2 fW bsW flF fB ffN fsN lfN blC vD hrN lhZ WW2".split()  # noqa: SIM905


def edit(text, kind, **fields):
    return TypeAdapter(Edit).validate_python({"kind": kind, **fields}).apply(text, "mine")


def start(text):
    return design.read(text, "mine").rules.start


def test_any_steps_are_spelt_so_that_they_read_back():
    chance = random.Random(0)
    special = ["mRcpR", "gQ", "nN", "ifmnD", "fceF", "fmceW", "mceK"]
    for _ in range(300):
        terms = [chance.choice(["", "m", "c"]) + it for it in chance.sample(TERMS, 3)]
        steps = betza.parse(" ".join([*terms, chance.choice(special)]))
        some = set(chance.sample(steps, chance.randint(0, len(steps))))
        assert set(betza.parse(moves.spell(some))) == some
    for notation in ("Q", "K", "BN", "fmWfceF", "NN", "cpRmR"):
        assert moves.spell(betza.parse(notation)) == notation


@pytest.mark.parametrize(
    ("before", "click", "after"),
    [
        ("N", ((2, 2), True, "both", "all"), "BN"),
        ("Q", ((0, 3), False, "both", "all"), "B"),
        ("W", ((0, 2), True, "both", "none"), "fRsWbW"),
        ("fmW", ((1, 1), False, "captures", "mirror"), "fmWfcF"),
        ("gQ", ((1, 2), False, "moves", "mirror"), "gQffmN"),
    ],
)
def test_a_click_draws_on_an_empty_square_and_clears_a_marked_one(before, click, after):
    assert moves.toggled(before, *click) == after


@pytest.mark.parametrize(
    "text",
    [
        '# a\nextends = "classical"  # b\n\n# c\n[pieces.rook]\nmoves = "R4"\n\n# d\n[goal]\n'
        'region = "d4"  # e\n',
        'Extends = “classical” # a\npieces.pawn.moves = { white = "fW" } # b\n',
        'extends = "classical"\npieces = { knight = { moves = "K" } } # a',
        (reader.BUILTIN_FOLDER / "capablanca.toml").read_text(),
    ],
)
def test_edits_keep_every_comment_however_the_file_is_laid_out(text):
    comments = [line[line.index("#") :] for line in text.splitlines() if "#" in line]
    for kind, fields in [
        ("add", {"piece": "zebra"}),
        ("moves", {"piece": "zebra", "side": 0, "moves": "Z"}),
        ("moves", {"piece": "pawn", "side": 1, "moves": "fK"}),
        ("promote", {"piece": "zebra", "offered": True}),
        ("remove", {"piece": "rook"}),
        ("set", {"keys": {"checks.count": 3, "self_capture": True}}),
    ]:
        text = edit(text, kind, **fields)
    rules = design.read(text, "mine").rules
    assert (rules.pieces["zebra"].moves, rules.checks.count, rules.self_capture) == ("Z", 3, True)
    assert "rook" not in rules.pieces and "zebra" in rules.pieces["pawn"].promotes_to
    assert [line[line.index("#") :] for line in text.splitlines() if "#" in line] == comments


def test_a_board_changes_size_around_its_kings_and_pawns():
    assert start(edit(CHESS, "resize", files=9, ranks=6)).startswith(
        "rnbqkbnr1/ppppppppp/9/9/PPPPPPPPP/RNBQKBNR1 w KQkq"
    )
    assert start(edit(CHESS, "resize", files=4, ranks=5)).startswith("rnbk/pppp/4/PPPP/RNBK w Qq")


def test_a_castling_right_goes_and_comes_with_its_rook_unless_it_was_denied():
    without = edit(CHESS, "place", squares={7: ""})
    assert " w Qkq " in start(without)
    assert " w KQkq " in start(edit(without, "place", squares={7: "R"}))
    denied = CHESS + 'start = "r3k2r/8/8/8/8/8/8/R3K2R b Kq"'
    assert " b Kq " in start(edit(denied, "place", squares={20: "P"}))


@pytest.mark.parametrize(("piece", "gone"), [("rook", {"rook", "dragon"}), ("dragon", {"dragon"})])
def test_either_side_of_a_piece_that_flips_can_be_removed(piece, gone):
    texts = 'extends = "shogi"', edit('extends = "shogi"', "remove", piece=piece)
    before, after = (design.read(it, "mine").rules.pieces.keys() for it in texts)
    assert before - after == gone


def test_an_edit_that_would_break_the_rules_or_bring_python_is_refused():
    with pytest.raises(VariantError, match="region"):
        edit('extends = "king-of-the-hill"', "resize", files=3, ranks=8)
    with pytest.raises(VariantError, match="Python is not run"):
        edit(CHESS, "set", keys={"hooks": "mine.py"})


@pytest.mark.parametrize(
    ("parent", "rights"), [("classical", "KQkq"), ("seirawan", "KQkqBCDFGbcdfg")]
)
def test_a_wall_is_placed_and_costs_no_right(parent, rights):
    text = edit(
        edit(f'extends = "{parent}"\n', "place", squares={27: "*"}), "place", squares={28: "P"}
    )
    assert "/3*P3/" in start(text)
    assert start(text).split()[2] == rights
    assert design.view(design.read(text, "mine"))["squares"][27] == "*"


def test_a_draft_may_extend_a_built_in_of_fairy_stockfish_and_share_a_later_name():
    assert design.view(design.read('extends = "courier"', "mine"))["files"] == 12
    check_name("duck")


def test_stones_on_an_empty_board_leave_the_first_move_to_its_side():
    setup = Setup.of(variants.load("builtin:go").rules).placed({0: "p"})
    assert setup.fen().endswith("/p8 b - -")
