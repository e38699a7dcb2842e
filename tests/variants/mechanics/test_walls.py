import pytest

import variants
from tests.variants.playing import ending, moves, placement, play

DUCK = variants.load("duck")


def test_a_hole_stops_a_ride_but_not_a_leap(define):
    board = define('start = "k3r/5/4*/3*1/2N1K w -"', "gardner").board()
    assert board.walls() == [8, 14]
    assert not board.is_check()
    assert moves(board, "c1") == {"c1a2", "c1b3", "c1d3", "c1e2"}
    assert moves(board, "e1") == {"e1d1", "e1e2"}


def test_the_duck_follows_each_move_and_must_change_its_square():
    board = DUCK.board()
    assert board.perft(2) == 20 * 32
    play(board, "e2e4")
    assert board.turn and board.is_mid_turn()
    assert all(move.is_wall for move in board.legal_moves)
    assert moves(play(board, "@e6"), "e7") == set()
    assert "@e6" not in moves(play(board, "d7d5"))
    assert placement(play(board, "@a3")) == "rnbqkbnr/ppp1pppp/8/3p4/4P3/*7/PPPP1PPP/RNBQKBNR"


def test_the_duck_leaves_the_holes_where_they_are(define):
    board = define('start = "k4/5/2*2/5/4K w -"\nwalls.kind = "duck"', "gardner").board()
    assert placement(play(board, "e1e2 @a1 a5a4 @b1")) == "5/k4/2*2/4K/1*3"


def test_taking_the_king_needs_no_duck_and_a_side_without_a_move_wins():
    assert ending(play(DUCK.board("k7/8/8/8/8/8/8/R6K w - - 0 1"), "a1a8")) == ("extinction", 1)
    board = DUCK.board("7K/8/8/8/8/8/pp6/kb6 w - - 0 1")
    assert ending(play(board, "h8h7 @c2")) == ("stalemate", 0)


@pytest.mark.parametrize(("duck", "captures"), [("@a1", {"d4e3"}), ("@e3", set())])
def test_the_duck_can_cover_a_passed_square(duck, captures):
    board = play(DUCK.board("k7/8/8/8/3p4/8/4P3/7K w - - 0 1"), "e2e4")
    assert moves(play(DUCK.board(board.fen()), duck), "d4e") == captures


def test_a_duck_may_not_uncover_the_movers_king(define):
    variant = define('walls.kind = "duck"')
    board = variant.board("k3r3/8/8/8/4*3/8/P7/4K3 w - - 0 1")
    assert moves(play(board, "a2a3")) == {"@e2", "@e3", "@e5", "@e6", "@e7"}


@pytest.mark.parametrize(
    ("text", "rank"),
    [
        ("allow_checks = false", "3KR3"),
        ('turns = { moves = 2, check = "last-move-only" }', "3KR3"),
        ("royals_may_face = false", "4K3"),
    ],
)
def test_a_duck_may_not_uncover_what_the_rules_forbid(define, text, rank):
    board = define(f'walls.kind = "duck"\n{text}').board(f"4k3/8/8/8/4*3/8/P7/{rank} w - - 0 3")
    assert moves(play(board, "a2a3")) == {"@e2", "@e3", "@e5", "@e6", "@e7"}


def test_a_duck_that_alone_shields_the_king_stays(define):
    board = define('walls.kind = "duck"').board("k7/8/8/8/8/4r3/P3*3/4K3 w - - 0 1")
    (stay,) = play(board, "a2a3").legal_moves
    board.push(stay)
    assert (stay.is_pass, board.turn, board.walls()) == (True, False, [12])


def test_a_wall_cannot_answer_a_check_but_can_block_the_movers_own(define):
    variant = define('walls.kind = "anywhere"')
    assert moves(variant.board("k3r3/8/8/8/8/8/P7/4K3 w - - 0 1"), "a2") == set()
    board = play(variant.board("k7/pp6/8/8/8/8/8/4R2K w - - 0 1"), "e1e8")
    assert ending(board) is None
    assert not play(board.copy(), "@c8").is_check()
    assert ending(play(board, "@a1")) == ("checkmate", 1)


def test_a_wall_may_not_become_a_screen_for_an_enemy_cannon(define):
    variant = define('walls.kind = "anywhere"\npieces.rook.moves = "mRcpR"')
    board = play(variant.board("k7/8/8/8/4r3/8/P7/4K3 w - - 0 1"), "a2a3")
    assert moves(board, "@e") == {"@e5", "@e6", "@e7", "@e8"}


def test_amazons_has_its_published_first_turns(write):
    text = """
        files = 10
        ranks = 10
        start = "3q2q3/10/10/q8q/10/10/Q8Q/10/10/3Q2Q3"
        walls.kind = "arrow"
        pieces.amazon = { letter = "q", moves = "mQ" }
    """
    assert variants.load(write("mine.toml", text)).board().perft(2) == 2176


def test_a_trail_is_left_without_a_decision(define):
    board = define('walls.kind = "trail"', "gardner").board()
    assert board.push_uci("b1c3").uci() == "b1c3,c3b1"
    assert (board.turn, board.walls()) == (False, [1])


def test_a_move_after_which_no_wall_fits_is_not_allowed(define):
    board = define('walls = { kind = "anywhere", region = "e4" }').board()
    assert moves(board, "e2") == {"e2e3"}
    assert moves(play(board, "e2e3")) == {"@e4"}


def test_a_piece_turns_to_stone_when_it_captures(define):
    board = play(define("pieces.pawn.petrifies = true").board(), "e2e4 d7d5 e4d5")
    assert placement(board) == "rnbqkbnr/ppp1pppp/8/3*4/8/8/PPPP1PPP/RNBQKBNR"
    assert moves(board, "d8") == {"d8d7", "d8d6"}
