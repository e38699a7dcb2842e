"""Counting, chasing, facing kings, duple check and safe goals."""

import pytest

import variants
from tests.variants.playing import ending, moves, play
from variants.notation.points import points


def board_of(name, fen):
    return variants.load(name).board(fen)


def test_a_bare_king_counts_from_the_pieces_on_the_board_up_to_the_limit():
    board = board_of("makruk", "k7/8/8/8/8/8/1m6/1R2K1R1 w - - 0 1")
    assert play(board, "b1b2").fen().split()[3:5] == ["16", "8"]
    play(board, "a8a7 e1e2 a7a6 e2e3 a6a5 e3e4 a5a4 e4e5")
    assert ending(board) is None
    assert ending(play(board, "a4a3")) == ("counting", 0.5)


def test_nothing_is_counted_while_a_pawn_is_left():
    assert play(board_of("makruk", "k7/8/8/8/8/7P/1m6/1R2K3 w"), "b1b2").fen().split()[3] == "-"


@pytest.mark.parametrize(
    ("fen", "end"),
    [
        ("3k5/9/9/c8/9/9/9/9/1R7/4K4 w", ("perpetual-chase", 0)),
        ("3k5/9/9/c7r/9/9/9/9/1R7/4K4 w", ("repetition", 0.5)),  # the cannon is defended
    ],
)
def test_a_perpetual_chase_loses(fen, end):
    assert ending(play(board_of("xiangqi", fen), "b2a2 a7b7 a2b2 b7a7 " * 2)) == end


def test_facing_generals_must_be_parted_or_end_the_game_by_points():
    board = board_of("janggi", "9/4k4/9/9/9/9/9/9/4K4/P8 w")
    assert moves(board, "a1") == set()
    assert ending(play(board.copy(), "e2d2")) is None
    assert ending(play(board, "e2e2")) == ("facing-royals", 1)  # 2 points to 1.5


def test_janggi_starts_with_the_points_that_its_players_count():
    assert points(variants.load("builtin:janggi").board()) == (72, 73.5)


def test_a_cannon_neither_hops_nor_takes_a_cannon():
    board = board_of("janggi", "9/3k5/9/c8/9/9/p8/9/4K4/Cc7 w")
    assert moves(board, "a1") == {"a1a5", "a1a6"}


def test_one_of_two_kings_may_be_left_attacked_but_not_both():
    assert not board_of("spartan", "k1k5/8/8/8/8/8/8/R6K b - - 0 1").is_check()
    board = board_of("spartan", "k1k5/7h/8/8/8/8/8/R1R4K b - - 0 1")
    assert board.is_check()
    assert moves(board, "h7") == set()


def test_a_king_that_may_not_flee_can_only_take_the_checker(define):
    variant = define("royals_may_flee = false")
    assert moves(variant.board("k7/8/8/8/8/8/4r3/4K3 w - - 0 1")) == {"e1e2"}
    assert ending(variant.board("k7/8/8/8/4r3/8/8/4K3 w - - 0 1")) == ("checkmate", 0)


@pytest.mark.parametrize(
    ("when", "safe", "attacked", "spared"),
    [
        ("at-once", True, True, None),
        ("unattacked", True, False, True),
        ("after-reply", False, False, True),
        ("unattacked-or-after-reply", True, False, True),
    ],
)
def test_when_a_goal_counts(define, when, safe, attacked, spared):
    variant = define(f'goal.when = "{when}"', "dobutsu")
    assert bool(ending(play(variant.board("3/L2/2l/3 w"), "a3a4"))) == safe
    board = play(variant.board("1g1/L2/2l/3 w"), "a3a4")
    assert bool(ending(board)) == attacked
    assert not spared or ending(play(board, "b4c4")) == ("goal", 1)
