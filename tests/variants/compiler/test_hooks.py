import pickle
import random
import textwrap
from pathlib import Path

import pytest

import variants
from variants import VariantError, loader
from variants.explain.describe import describe
from variants.stored import load_stored, to_toml

EXAMPLE = Path(variants.__file__).parent / "examples" / "no-retreat.toml"
LEAVES_A_MARK = '''
open("mark", "w").close()

def allow_move(position, move):
    """No drops."""
    return not move.is_drop
'''


@pytest.fixture
def hooked(write, define):
    def hooked(source, parent="classical"):
        write("mine.py", "from variants.hook_api import *\n" + textwrap.dedent(source).lstrip())
        return define('hooks = "mine.py"', parent)

    return hooked


def test_the_example_filters_the_moves_of_its_parent():
    variant, classical, chooser = (
        variants.load(EXAMPLE),
        variants.load("classical"),
        random.Random(1),
    )
    board, forbidden = variant.board(), 0
    while board.outcome() is None:
        plain, pieces, forwards = (
            classical.board(board.fen()),
            board.piece_map(),
            2 * board.turn - 1,
        )
        allowed = [
            move
            for move in plain.legal_moves
            if (move.to_square // 8 - move.from_square // 8) * forwards >= 0
            or plain.is_capture(move)
            or pieces[move.from_square].name == "king"
        ]
        assert set(board.legal_moves) == set(allowed)
        forbidden += len(plain.legal_moves) - len(allowed)
        board.push(chooser.choice(allowed))
    assert forbidden > 0


@pytest.mark.parametrize(
    ("fen", "score"), [("4k3/p7/8/8/8/8/8/4K3", 0.0), ("4k3/p7/8/8/8/8/Q7/4K3", 0.5)]
)
def test_the_example_ends_the_game_in_another_process_too(fen, score):
    board = pickle.loads(pickle.dumps(variants.load(EXAMPLE))).board(f"{fen} b - - 0 60")
    assert board.outcome() is None
    board.push_uci("e8e7")
    assert (board.outcome().termination, board.outcome().white_score) == ("hook", score)


def test_a_hook_sees_the_position_and_the_move(hooked):
    variant = hooked(
        """
        PAWN, ROOK, KING = piece("pawn"), piece("rook"), piece("king")
        CORNER, FAR = square("a1"), region("last 2 ranks")

        def sees_the_position(position):
            return (
                position.piece_at(CORNER) == ROOK
                and position.side_at(position.square(4, 7)) == BLACK
                and position.piece_at(position.square(8, 0)) == position.side_at(999) == NONE
                and position.file_of(position.find(WHITE, KING)) == 4
                and position.on_board(WHITE, PAWN) == 2
                and position.in_hand(WHITE, PAWN) == 1
                and position.is_attacked(CORNER + 8, WHITE)
                and not position.is_attacked(CORNER + 8, BLACK)
                and not position.is_check()
                and (position.clock, position.move_number) == (0, 9)
            )

        def allow_move(position, move):
            if move.is_drop:
                return move.piece == PAWN and FAR[WHITE, move.to_square] and move.to_square % 8 == 0
            special = move.is_castling or move.captured == PAWN or move.promotion == ROOK
            return sees_the_position(position) and (special or position.gives_check(move))
        """,
        "crazyhouse",
    )
    board = variant.board("4k3/7P/8/1Pp5/8/8/8/R3K3[P] w Q c6 0 9")
    found = {move.uci() for move in board.legal_moves}
    assert found == {"P@a7", "e1c1", "b5c6", "h7h8r", "h7h8q", "a1a8"}


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def ending(position)\n  pass", r"mine\.py, line 2: expected ':'"),
        ("X = 1", "defines no hook"),
        ("def allow_moves(position, move): return True", 'line 2: .*Did you mean "allow_move"'),
        ("def allow_move(move): return True", r"write `def allow_move\(position, move\):`"),
        ('X = piece("pwan")\ndef ending(p): pass', 'line 2 of .*Did you mean "pawn"'),
        ("X = 1 / 0\ndef ending(p): pass", "line 2 of .*ZeroDivisionError"),
        ("def allow_move(p, m):\n  return m.is_captur", 'line 3 of .*Did you mean "is_capture"'),
        ("def allow_move(p, m):\n  return m.piece == PAWN", 'line 3 of .*"PAWN" is not defined'),
        ('def allow_move(p, m):\n  return m.piece == piece("pawn")', "at the top of the file"),
        ("def allow_move(p, m):\n  if m.is_drop: return False", "True or False on every path"),
        ("def ending(p):\n  return WHITE", "WHITE_WINS"),
    ],
)
def test_a_faulty_hook_is_refused_when_it_is_loaded(hooked, source, message):
    with pytest.raises(VariantError, match=message) as error:
        hooked(source)
    assert str(error.value).startswith("mine.")


@pytest.mark.parametrize(
    "source",
    [
        "def allow_move(p, m):\n  return 1 // p.clock > 0",
        "def ending(p):\n  return p.move_number + 0.5",
    ],
)
def test_a_hook_that_fails_in_play_stops_the_game(hooked, source):
    variant = hooked(source)
    with pytest.raises(VariantError, match="the hook"):
        variant.board()


def test_stored_hooks_run_only_when_trusted(write, define):
    write("mine.py", LEAVES_A_MARK)
    write("mine.toml", 'extends = "classical"\nhooks = "mine.py"')
    write("child.toml", 'extends = "mine.toml"\nmove_clock = 9')
    variant = loader.inspect("child.toml")
    stored = write("run/child.toml", to_toml(variant))

    for load in (load_stored, variants.load, lambda path: define("", path.as_posix())):
        with pytest.raises(VariantError, match="--trust-hooks"):
            load(stored)
    skipped = load_stored(stored, hooks="skip")
    assert len(skipped.board().legal_moves) == len(skipped.parents[0].board().legal_moves) == 20
    assert describe(skipped.parents[0])[-1] == "A Python hook forbids some moves: No drops."
    assert not Path("mark").exists()

    trusted = load_stored(stored, hooks="trust")
    trusted.board()
    assert Path("mark").exists()
    assert trusted.digest == variant.digest != skipped.digest


def test_hooks_are_inherited_and_can_be_removed(define):
    example = variants.load(EXAMPLE)
    assert define("", [str(EXAMPLE), "torpedo"]).hooks == example.hooks
    assert define("hooks = false", str(EXAMPLE)).digest == variants.load("classical").digest
