"""Capture by surrounding, superko and area scoring."""

import random
import subprocess
from pathlib import Path

import pytest

from tests.variants.playing import ending, moves, placement, play

GNU_GO = Path("/usr/games/gnugo")
KO = "5/1Pp2/P1Pp1/1Pp2/5 b"


@pytest.fixture
def go(define):
    return lambda text="", size=5: define(f"files = {size}\nranks = {size}\n{text}", "go")


def test_a_group_is_taken_with_its_last_liberty(go):
    board = go().board("5/5/pp3/PPp2/P1p2 b")
    assert placement(play(board, "P@b1")) == "5/5/pp3/2p2/1pp2"


def test_suicide_is_a_matter_of_its_key(go):
    fen = "3P1/4P/P4/pP3/1P3 b"
    assert not {"P@a1", "P@e5"} & moves(go().board(fen))
    board = go("surrounding.suicide = true").board(fen)
    assert "P@e5" not in moves(board)  # one stone's suicide repeats the board
    assert placement(play(board, "P@a1")) == "3P1/4P/P4/1P3/1P3"


def test_a_ko_is_retaken_only_after_a_move_elsewhere(go):
    board = play(go().board(KO), "P@b3")
    assert placement(board) == "5/1Pp2/Pp1p1/1Pp2/5"
    assert "P@c3" not in moves(board)
    assert " ko:c3 " in board.fen()
    assert moves(board.variant.board(board.fen())) == moves(board)
    assert "P@c3" in moves(play(board, "P@e5 P@e1"))
    assert "P@c3" in moves(play(go("surrounding.superko = false").board(KO), "P@b3"))


def test_a_ko_may_be_retaken_by_another_kind_of_stone(go):
    variant = go('pieces.other = { letter = "o", unlimited = true }')
    board = play(variant.board(KO), "P@b3")
    assert moves(board) & {"P@c3", "O@c3"} == {"O@c3"}
    assert "O@c3" in moves(variant.board(board.fen()))


def test_superko_bars_a_longer_cycle_whoever_is_to_move(go):
    """Black sends two stones, White takes them, and taking one back would repeat the board."""
    fen = "5/5/5/PPpp1/1p1p1 b"
    board = play(go().board(fen), "P@a1 P@c1")
    assert placement(board) == "5/5/5/PPpp1/2Pp1"
    assert "P@b1" not in moves(board)
    free = play(go("surrounding.superko = false").board(fen), "P@a1 P@c1 P@b1")
    assert (placement(free), free.turn) == (fen.split()[0], True)


@pytest.mark.parametrize(
    ("text", "fen", "score"),
    [
        ("area.komi = 0", "1Pp2/1Pp2/1Pp2/1Pp2/1Pp2", 0),  # 10 to 15
        ("area.komi = 4.5", "1Pp2/1Pp2/1Pp2/1Pp2/1Pp2", 0),
        ("area.komi = 5", "1Pp2/1Pp2/1Pp2/1Pp2/1Pp2", 0.5),
        ("area.komi = 5.5", "1Pp2/1Pp2/1Pp2/1Pp2/1Pp2", 1),
        ("area.komi = 5.5", "1Pp2/1Pp2/1Pp1P/1Pp2/1Pp2", 1),
        ("area.komi = -6", "1Pp2/1Pp2/1Pp1P/1Pp2/1Pp2", 0.5),  # 11 to 5: no stone is dead
        ("area.komi = 24.5", "5/5/2p2/5/5", 0),
        ("area.komi = 0", "5/5/5/5/5", 0.5),
        ('area.komi = 0.5\nfirst_move = "white"', "5/5/5/5/5", 0),
        ("area = false", "1Pp2/1Pp2/1Pp2/1Pp2/1Pp2", 0.5),
    ],
)
def test_two_passes_end_the_game_by_area(go, text, fen, score):
    assert ending(play(go(text).board(fen), "0000 0000")) == ("two-passes", score)


@pytest.mark.skipif(not GNU_GO.exists(), reason="GNU Go is not installed")
@pytest.mark.parametrize(("size", "games"), [(2, 30), (3, 20), (5, 4), (9, 1)])
def test_legal_moves_agree_with_gnu_go(go, size, games):
    variant, chooser, commands, expected = go(size=size), random.Random(size), [], []

    def vertex(move):
        rank, file = divmod(move.to_square, size)
        return "pass" if move.is_pass else f"{'ABCDEFGHJ'[file]}{rank + 1}"

    for _ in range(games):
        board = variant.board()
        commands += [f"boardsize {size}", "clear_board"]
        while not board.outcome() and board.ply < 300:
            colour = "white" if board.turn else "black"
            drops = [move for move in board.legal_moves if not move.is_pass]
            expected.append((sorted(map(vertex, drops)), board.fen()))
            move = chooser.choice(drops or board.legal_moves)
            commands += [f"1 all_legal {colour}", f"play {colour} {vertex(move)}"]
            board.push(move)
    options = ["--mode", "gtp", "--chinese-rules", "--positional-superko"]
    answers = subprocess.run(
        [GNU_GO, *options], input="\n".join([*commands, ""]), capture_output=True, text=True
    ).stdout.splitlines()
    found = [sorted(line.split()[1:]) for line in answers if line.startswith("=1")]
    assert any("ko:" in fen for _, fen in expected)
    for theirs, (ours, fen) in zip(found, expected, strict=True):
        assert ours == theirs, fen
