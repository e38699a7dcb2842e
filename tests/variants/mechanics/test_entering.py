"""Gating, setting up an army, and pieces that turn over."""

import pytest

import variants
from tests.variants.playing import moves, placement, play

SEIRAWAN = variants.load("seirawan")
PLACEMENT = """
start = "8/pppppppp/8/8/8/8/PPPPPPPP/8[KQRRBBNNkqrrbbnn] w - - 0 1"
drops = true
must_drop = true
castling_drop_file = "e"
pieces.bishop.drop_on_both_colours = true
""" + "".join(
    f'pieces.{name}.drop_region = "rank 1"\n'
    for name in ("king", "queen", "rook", "bishop", "knight")
)


def test_a_gate_serves_once():
    board = SEIRAWAN.board()
    assert moves(board, "b1c3") == {"b1c3", "b1c3h", "b1c3e"}
    assert board.push_uci("b1c3h").gating == "hawk"
    assert placement(board).endswith("RHBQKBNR[Eeh]")
    assert moves(play(board, "g8f6"), "b1a3") == {"b1a3"}
    assert moves(play(board, "g1f3 f6g8 f3g1"), "g8f6") == {"g8f6"}


def test_castling_opens_both_gates():
    board = SEIRAWAN.board("k7/8/8/8/8/8/8/4K2R[H] w K - 0 1")
    castlings = {board.san(it): it.uci() for it in board.legal_moves if board.is_castling(it)}
    assert castlings == {"O-O": "e1g1", "O-O/He1": "e1g1h", "O-O/Hh1+": "h1e1h"}


def test_an_entering_piece_does_not_free_a_pinned_one():
    assert moves(SEIRAWAN.board("k7/8/8/8/8/8/8/r2NK3[H] w D - 0 1"), "d1") == set()


@pytest.mark.parametrize(
    ("text", "fen"),
    [
        ("allow_checks = false", "1k6/8/8/8/8/8/8/1N2K3[E] w B - 0 3"),
        ('turns = { moves = 2, check = "last-move-only" }', "1k6/8/8/8/8/8/8/1N2K3[E] w B - 0 3"),
        ("", "kr6/8/8/8/8/8/8/1N6[K] w B - 0 3"),
    ],
)
def test_an_entering_piece_obeys_the_rules_on_check(define, text, fen):
    assert moves(define(text, "seirawan").board(fen), "b1c3") == {"b1c3"}


def test_placement_has_its_published_count(define):
    assert define(PLACEMENT).board().perft(3) == 50560


def test_bishops_are_placed_on_both_colours_and_a_placed_king_may_castle(define):
    board = play(define(PLACEMENT).board(), "B@b1 K@d8")
    assert moves(board, "B@") == {"B@a1", "B@c1", "B@e1", "B@g1"}
    assert play(board, "R@h1 R@h8 K@e1").fen().split()[2] == "K"


def test_castling_keys_differ_by_side(define):
    board = define('castling_queenside_file.black = "b"').board("r3k3/8/8/8/8/8/8/R3K3 w Qq - 0 1")
    assert placement(play(board, "e1c1")).endswith("2KR4")
    assert placement(play(board.variant.board("r3k3/8/8/8/8/8/8/4K3 b q"), "e8b8")).startswith(
        "1kr5"
    )


def test_a_piece_turns_over_with_each_move_and_is_dropped_either_way_up(define):
    text = 'flips_back = true\ndrop_flipped = true\npromotion_zone = "all"'
    board = define(f"[pieces.chick]\n{text}", "dobutsu").board("l2/3/3/1CL[C] w")
    assert moves(board, "b1") == {"b1b2+"}
    assert {"C@a1", "+C@a1"} <= moves(board)
    assert placement(play(board, "b1b2+ a4b4 b2a2-")) == "1l1/3/C2/2L[C]"


def test_promotion_by_capture(define):
    text = 'promotes_on_capture = true\npromotion_zone = "all"\npromotes_to = ["rook"]'
    board = play(define(f"[pieces.pawn]\n{text}").board(), "e2e4 d7d5")
    assert moves(board, "e4") == {"e4e5", "e4d5r"}
