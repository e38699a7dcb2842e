"""Turns of several moves, and passing."""

import random

import chess
import pytest

import variants
from tests.variants.playing import ending, moves, play

MARSEILLAIS = variants.load("marseillais")


def sides(board, line):
    """Who made each move."""
    found = ""
    for uci in line.split():
        found += "w" if board.turn else "b"
        board.push_uci(uci)
    return found


@pytest.mark.parametrize("seed", range(6))
def test_marseillais_agrees_with_chess_in_which_the_turn_is_handed_back(seed):
    chooser, ours, theirs = random.Random(seed), MARSEILLAIS.board(), chess.Board()
    left, passed = 1, None
    while ours.ply < 150 and not ours.outcome():
        assert ours.turn == theirs.turn
        assert moves(ours) == {move.uci() for move in theirs.legal_moves}, ours.fen()
        move = chooser.choice(ours.legal_moves).uci()
        ours.push_uci(move)
        theirs.push_uci(move)
        left, passed = left - 1, theirs.ep_square or passed
        if left and not theirs.is_check():
            theirs.turn, theirs.ep_square = not theirs.turn, None
            continue
        pawn = passed and theirs.piece_type_at(passed + (-8 if theirs.turn else 8)) == chess.PAWN
        theirs.ep_square = passed if pawn and not theirs.piece_at(passed) else None
        left, passed = 2, None
    assert (ending(ours) or ("",))[0] == "checkmate" or not theirs.is_checkmate()


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("moves = 2", "wwbbwwbbww"),
        ("moves = 2\nfirst = 1", "wbbwwbbwwb"),
        ("growth = 1", "wbbwwwbbbb"),
        ("moves = { white = 1, black = 3 }", "wbbbwbbbwb"),
        ("moves.white = 2\nfirst = 3", "wwwbwwbwwb"),
    ],
)
def test_the_lengths_of_turns(define, text, order):
    board, found = define(f"[turns]\n{text}").board(), ""
    for _ in order:
        found += "w" if board.turn else "b"
        assert board.is_mid_turn() == (found[-2:] in ("ww", "bb"))
        board.push_uci(min(moves(board)))
    assert found == order


def test_turns_grow_from_the_first_players_first(define):
    board = define('first_move = "black"\nturns.growth = 1').board()
    assert sides(board, "a7a6 a2a3 b2b3 b7b6 c7c6 d7d6 c2c3") == "bwwbbbw"


def test_a_check_ends_the_turn_and_must_be_answered_at_once(define):
    board = define("turns.growth = 1").board()
    assert sides(board, "e2e4 f7f6 a7a6 d1h5") == "wbbw"
    assert (board.turn, moves(board)) == (False, {"g7g6"})
    assert sides(board, "g7g6 a6a5 a5a4 a4a3 h2h3") == "bbbbw"


def test_only_the_last_move_of_an_italian_turn_may_check(define):
    board = define('turns = { growth = 1, check = "last-move-only" }').board()
    assert "d1h5" not in moves(play(board, "e2e4 f7f6 g7g5"))
    assert "d1h5" not in moves(play(board, "a2a3"))
    assert ending(play(board, "a3a4 d1h5")) == ("checkmate", 1)


def test_an_answer_that_would_check_too_early_is_no_answer(define):
    fen = "4k3/8/8/8/8/8/PP6/K3r2R w - - 0 1"
    assert moves(define("turns.moves = 2").board(fen)) == {"h1e1"}
    italian = define('turns = { moves = 2, check = "last-move-only" }')
    assert ending(italian.board(fen)) == ("checkmate", 0)


@pytest.mark.parametrize(
    ("turn", "captures"),
    [
        ("e2e4 h1h2", {"d4e3"}),
        ("h1h2 e2e4", {"d4e3"}),
        ("e2e4 e4e5", set()),
        ("e2e3 e3e4", set()),
        ("c2c4 e2e4", {"d4e3"}),  # a position remembers one
    ],
)
def test_en_passant_waits_for_the_end_of_the_turn(turn, captures):
    board = MARSEILLAIS.board("k7/8/8/8/3p4/8/2P1P3/7K w - - 0 5")
    for uci in turn.split():
        board = MARSEILLAIS.board(play(board, uci).fen())
    assert {move.uci() for move in board.legal_moves if board.is_en_passant(move)} == captures
    assert "d4e3" not in moves(play(board, "a8a7"))


def test_en_passant_lapses_with_the_piece_that_passed(define):
    variant = define("self_capture = true", "marseillais")
    board = play(variant.board("k7/8/8/5K2/3p4/8/4P3/8 w - - 0 3"), "e2e4 f5e4")
    assert moves(board, "d4") == {"d4d3"}
    variant = define("pieces.king.royal = false\nsurrounding.suicide = true", "berolina")
    board = play(variant.board("k7/8/8/4p3/3p1p2/4p3/2P5/K7 w - - 0 1"), "c2e4")
    assert not any(map(board.is_en_passant, board.legal_moves))


@pytest.mark.parametrize(
    ("turn", "clock"), [("h1g1 g1f1", "8"), ("e2e3 h1g1", "0"), ("h1g1 e2e3", "0")]
)
def test_the_clock_counts_turns(turn, clock):
    board = play(MARSEILLAIS.board("k7/p7/8/8/8/8/4P3/7K w - - 7 5"), turn)
    assert board.fen().split()[-2:] == [clock, "5"]


def test_the_clock_runs_out_only_between_turns():
    board = MARSEILLAIS.board("k7/p7/8/8/8/8/4P3/7K w - - 99 80")
    assert ending(play(board, "h1g1")) is None
    assert ending(play(board.copy(), "e2e3")) is None
    assert ending(play(board, "g1f1")) == ("move-clock", 0.5)


def test_only_positions_between_turns_repeat():
    board = play(MARSEILLAIS.board(), "e2e3 " + "g8f6 f6g8 g1f3 f3g1 g8f6 f6g8 g1f3")
    assert ending(board) is None
    assert ending(play(board, "f3g1")) == ("repetition", 0.5)


def test_a_side_without_a_second_move_is_stalemated():
    board = MARSEILLAIS.board("7k/8/8/8/p7/8/P1q5/K7 w - - 0 5")
    assert ending(play(board, "a2a3")) == ("stalemate", 0.5)


def test_a_pass_is_no_answer_to_check_and_two_end_the_game(define):
    variant = define('passing = true\ntwo_passes = "last-mover-loses"')
    assert "e1e1" not in moves(variant.board("k3r3/8/8/8/8/8/8/4K3 w - - 0 1"))
    board = play(variant.board(), "e1e1 e7e5 0000")
    assert ending(board) is None
    assert ending(play(board, "e8e8")) == ("two-passes", 1)


def test_a_stuck_side_passes_in_place_of_stalemate(define):
    variant = define('passing.black = "when-stuck"')
    assert "e8e8" not in moves(play(variant.board(), "e2e4"))
    board = variant.board("k7/2Q5/8/8/8/8/8/7K b - - 0 1")
    assert [move.is_pass for move in board.legal_moves] == [True]
    assert ending(variant.board("K7/2q5/8/8/8/8/8/7k w - - 0 1")) == ("stalemate", 0.5)


def test_a_pass_gives_up_the_rest_of_a_turn_and_only_whole_turns_count(define):
    board = define("passing = true", "marseillais").board()
    assert sides(board, "e2e4 a7a6 0000 0000") == "wbbw"
    assert ending(board) is None
    assert ending(play(board, "0000")) == ("two-passes", 0.5)
