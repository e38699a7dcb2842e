import pytest

import variants
from tests.variants.playing import ending, moves, placement, play

OTHELLO, ATAXX = variants.load("othello"), variants.load("ataxx")


def test_only_enclosed_lines_turn():
    board = OTHELLO.board("8/8/8/8/P7/p1P5/pp6/1pp1P3 w")
    assert placement(play(board, "P@a1")) == "8/8/8/8/P7/P1P5/PP6/Ppp1P3"


def test_a_side_that_cannot_enclose_passes_and_the_count_decides():
    board = OTHELLO.board("8/8/8/8/8/7p/8/Pp6 b")
    assert [move.is_pass for move in board.legal_moves] == [True]
    assert ending(play(board, "0000 P@c1 0000 0000")) == ("two-passes", 1)
    assert ending(play(OTHELLO.board("8/8/8/8/8/8/8/pP6 b"), "P@c1")) == ("stalemate", 0)


def test_a_stone_clones_or_jumps_and_wins_its_neighbours():
    fen = "7/7/7/2p4/2pp3/7/P6 w"
    assert moves(ATAXX.board(fen), "P@") == {"P@a2", "P@b1", "P@b2"}
    assert placement(play(ATAXX.board(fen), "P@b2")) == "7/7/7/2p4/2Pp3/1P5/P6"
    assert placement(play(ATAXX.board(fen), "a1b3")) == "7/7/7/2P4/1PPp3/7/7"


def test_ataxx_with_gaps_has_its_published_count(define):
    board = define('start = "P5p/7/2*1*2/7/2*1*2/7/p5P"', "ataxx").board()
    assert [board.perft(depth) for depth in range(1, 5)] == [14, 196, 4184, 86528]


@pytest.mark.parametrize(
    ("text", "score"), [("", 1), ("bonus.black = 1", 0.5), ("bonus.white = -2", 0)]
)
def test_a_full_board_goes_to_the_leader(define, text, score):
    board = define(f'files = 5\nranks = 1\nstart = "P1ppp"\n{text}', "ataxx").board()
    assert ending(play(board, "P@b1")) == ("full-board", score)


def test_a_lone_drop_wins_nothing_where_it_needs_support(define):
    variant = define('conversion = "adjacent-if-supported"\ndrop_where = "anywhere"', "ataxx")
    board = variant.board("7/7/7/7/7/7/P1p4 w")
    assert placement(play(board.copy(), "P@d1")).endswith("P1pP3")
    assert placement(play(board, "P@b1")).endswith("PPP4")


def test_a_king_is_not_converted_and_a_conversion_answers_check(define):
    board = define('conversion = "adjacent"').board("4k3/4r3/8/8/8/8/8/3RK3 w - - 0 1")
    assert placement(play(board, "d1d7")) == "4k3/3RR3/8/8/8/8/8/4K3"
    assert board.is_check()


def test_where_drops_may_go(define):
    text = 'files = 3\nranks = 2\nstart = "3/p2"\ndrop_where = "clear-of-enemy"\n'
    assert moves(define(text, "othello").board()) == {"P@b2", "P@c1", "P@c2"}
    assert moves(define(text + 'first_drops = "a1 b1"', "othello").board()) == {"P@b1"}
