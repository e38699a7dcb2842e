import pytest

import variants
from variants.explain import phrases
from variants.explain.describe import describe, differences
from variants.language.definition import difference
from variants.language.entries import PRESENT, Entry, entries_of, to_rules
from variants.language.keys import every_key, key_at
from variants.notation.drawing import draw
from variants.schema import Chasing, Surrounding


def test_several_parents_are_told_as_one_difference(define):
    assert describe(define("", ["torpedo", "stalemate-win"])) == [
        "The rules are those of classical, except as follows.",
        "The pawn may make a double step from any square.",
        "On stalemate, the stalemated side loses.",
    ]


@pytest.mark.parametrize(
    ("parent", "text", "sentence"),
    [
        ("classical", "move_clock = 50", "The rules are the same as in classical."),
        ("classical", "castling.black = false", "For Black, castling is not allowed."),
        ("classical", 'draws = "black-wins"', "Whenever the game would be drawn, Black wins."),
        (
            "classical",
            'stalemate = "stalemated-side-scores-0.25"',
            "On stalemate, the stalemated side scores 0.25 and the other 0.75.",
        ),
        (
            "classical",
            'pieces.king.region = "d1-f3"',
            "The king is confined to d1-f3 for White and d6-f8 for Black.",
        ),
        ("classical", "passing = true", "After two passes in a row, the game is drawn."),
        (
            "classical",
            'castling_queenside_file.black = "b"',
            "For Black, the king may castle with a rook on its first rank, "
            "and lands on file b or g.",
        ),
        (
            "marseillais",
            "turns = { moves = 1, first = false, growth = 1 }",
            "A turn is one move, and one move more for each earlier turn of either side. "
            "A check ends the turn.",
        ),
        ("go", "area.komi = 1", "The second player gets 1 point more (komi)."),
        ("go", "area.komi = 0", "There is no komi."),
        (
            "classical",
            "turns.moves = 2",
            "En passant is for a turn's first move, against the other side's last double step.",
        ),
        ("gardner", "turns.moves = 2", "A turn is two moves. A check ends the turn."),
        (
            "classical",
            'walls.kind = "trail"',
            "The square that a piece leaves becomes a wall, which nothing enters or rides over. "
            "A check must be answered by the move itself.",
        ),
        (
            "classical",
            "pieces.king.royal_up_to = 1",
            "The king is royal while its side has at most one king: it may not be left in check.",
        ),
        ("three-check", "checks = false", "Checks are not counted."),
        (
            "pawn-back",
            "pieces.pawn.extra_moves.back = false",
            'The pawn no longer has its "back" moves.',
        ),
    ],
)
def test_a_change_is_said_back(define, parent, text, sentence):
    assert describe(define(text, parent))[-1] == sentence


@pytest.mark.parametrize(
    ("text", "white", "black"),
    [
        ('white = "rank 2"', "may make a double step from rank 2", "has no double step"),
        ('black = "b2"', "has no double step", "may make a double step from b2"),
    ],
)
def test_a_double_step_of_one_side_is_told_side_by_side(define, text, white, black):
    assert describe(define(f"pieces.pawn.double_step.{text}", "gardner"))[1:] == [
        f"For White, the pawn {white}.",
        f"For Black, the pawn {black}.",
    ]


@pytest.mark.parametrize(
    ("betza", "words"),
    [
        ("R4", "moves up to four squares orthogonally"),
        ("nN", "moves by a knight's leap (unless blocked)"),
        ("DA", "moves by a leap of two squares orthogonally or diagonally"),
        ("mWmN", "moves without capturing one square orthogonally, or by a knight's leap"),
        ("C", "moves by a leap of 3 by 1"),
        ("rfN", "moves by a leap of 2 forwards and 1 right"),
        ("cpR", "captures any distance orthogonally over exactly one piece"),
        ("ifD", "moves by a leap of two squares forwards if it has not yet moved"),
    ],
)
def test_moves_in_words(betza, words):
    assert phrases.moves(betza) == words


EVERYTHING = """
captures_to_hand = true
drops = true
bare_king = "bared-side-loses"
perpetual_check = "checker-loses"
extinction.pieces = ["queen"]
goal.region = "d4"
checks.count = 3
row.length = 5
pieces.pawn.extra_moves.pawn.moves = "W"
pieces.pawn.royal = true
turns.moves = 2
walls.kind = "anywhere"
counting.moves = 64
area.komi = 1
"""
OTHER_VALUES = {
    "start": "8/8/8/8/8/8/8/K6k w KQkq",
    "first_move": "black",
    "shuffle": "mirrored",
    "letter": "x",
    "moves": "Z",
    "flips_to": "rook",
    "castling_king": "queen",
    "castling_notation": "king-to-rook",
    "castling_queenside_file": "b",
    "castling_kingside_file": "f",
    "if_both": "mover",
    "directions": ["vertical"],
    "pieces": ["rook"],
    "castling_drop_file": "e",
    "first": 3,
    "check": "last-move-only",
    "kind": "arrow",
    "when": "unattacked",
    "conversion": "enclosed",
    "drop_where": "beside-own",
}
NOTATION_ONLY = {"version", "pawn"}


def test_every_key_shows_in_the_description(define):
    # No game can have these beside the others, but they can be described.
    apart = {"surrounding": Surrounding(), "chasing": Chasing(exempt=["pawn"])}
    rules = define(EVERYTHING).rules.model_copy(update=apart)
    entries = entries_of(rules)
    changed_keys = set()
    for path, entry in entries.items():
        key, value = key_at(path), entry.value
        if entry is PRESENT or key.name in NOTATION_ONLY:
            continue
        if path[0] == "pieces" and path[1] != "pawn":
            continue
        if key.name in OTHER_VALUES and not isinstance(value, int):
            other = OTHER_VALUES[key.name]
        elif bool in key.choices:
            other = value is False
        elif int in key.choices or isinstance(value, int | float):
            other = (value or 0) + 1
        elif isinstance(value, list):
            other = ["knight"]
        else:
            other = "rank 3" if "region" in key.expected() else "white-scores-0.1"
        changed = to_rules(entries | {path: Entry(other)})
        assert difference(changed, rules), path
        assert differences(changed, rules), path
        changed_keys.add(key.name)
    assert changed_keys == {it.name for it in every_key().values() if not it.table} - NOTATION_ONLY


def test_a_board_is_drawn_with_flipped_pieces_and_hands():
    assert draw("k2/1+P1/2K[Gp] w - - 0 1") == [
        " 3   k  .  .",
        " 2   . +P  .",
        " 1   .  .  K",
        "     a  b  c",
        "In hand: Gp",
    ]
    assert draw(variants.load("capablanca").start_fen)[2] == " 6  " + " ".join("." * 10)
