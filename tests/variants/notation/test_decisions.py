"""Passes, walls, gatings and long turns, as they are written and read."""

import pytest

import variants
from tests.variants.playing import play
from variants import FenError, IllegalMoveError
from variants.notation.pgn import format_game
from variants.notation.transcripts import Transcriber

GATES = "r3k3/8/8/8/8/8/8/1N2K2R[HEh] w KBq - 0 1"
BACK_RANK = 'pieces.knight = { promotes_to = ["queen"], promotion_zone = "rank 3" }'
FLIPS = '[pieces.chick]\nflips_back = true\ndrop_flipped = true\npromotion_zone = "all"'


@pytest.mark.parametrize(
    ("parent", "text", "fen", "uci", "san"),
    [
        ("go", "", None, "P@e5 0000 P@d4", "P@e5 -- P@d4"),
        ("go", "files = 1\nranks = 1", None, "0000", "--"),
        ("janggi", "", None, "e2e2 a7b7", "-- Pab7"),
        ("othello", "", "8/8/8/8/8/7p/8/Pp6 b", "b1b1 P@c1", "-- P@c1"),
        ("duck", "", None, "e2e4 @e6 d7d5 @a3", "e4 @e6 d5 @a3"),
        ("gardner", 'walls.kind = "trail"', None, "b1c3,c3b1", "Nc3"),
        ("seirawan", "", GATES, "b1c3e e8c8h h1e1h", "Nc3/E O-O-O/He8 O-O/Hh1"),
        ("seirawan", BACK_RANK, GATES, "b1c3qe", "Nc3=Q/E"),
        ("seirawan", 'walls.kind = "duck"', GATES, "e1g1h @a1 a8a7 @a2", "O-O/He1 @a1 Ra7 @a2"),
        ("classical", "counting.moves = 9", "k7/8/8/8/1p6/8/P7/K7 w - 18 3 9", "a2a4", "a4"),
        ("dobutsu", FLIPS, "l2/3/3/2L[C] w", "+C@a1 a4b4 a1a2-", "+C@a1 Lb4 +Ca2=C"),
    ],
)
def test_a_line_reads_alike_in_both_notations(define, parent, text, fen, uci, san):
    variant, uci, san = define(text, parent), uci.split(), san.split()
    board = variant.board(fen)
    for line in (uci, san):
        assert Transcriber(variant).read(board.position, line)[:2] == (uci, san)
    for in_uci, in_san in zip(uci, san, strict=True):
        assert board.parse_san(in_san) == board.parse_uci(in_uci)
        assert board.san_and_push(board.parse_uci(in_uci)) == in_san
        again = variant.board(board.fen())
        assert (again.fen(), again.legal_moves) == (board.fen(), board.legal_moves)


def test_a_fen_holds_both_a_count_and_en_passant(define):
    board = define("counting.moves = 9").board("k7/8/8/8/1p6/8/P7/K7 w - 18 3 9")
    assert play(board, "a2a4").fen().endswith(" b - a3 count:4/18 0 9")


def test_a_transcript_stops_at_a_pass_that_is_not_allowed():
    for name, line in (("othello", ["P@d6", "--"]), ("classical", ["e4", "--"])):
        variant = variants.load(name)
        assert Transcriber(variant).read(variant.start(), line).san == line[:1]


def test_a_whole_turn_is_played_or_none_of_it():
    board = variants.load("duck").board()
    with pytest.raises(IllegalMoveError):
        board.push_uci("e2e4,@e7")
    assert board.ply == 0
    board.push_uci("e2e4,e4e5")
    board.push_san("d5,@a3")
    assert [move.uci() for move in board.move_stack] == ["e2e4", "@e5", "d7d5", "@a3"]


def test_a_trail_is_no_second_move_of_a_turn(define):
    board = play(define('walls.kind = "trail"\nturns.moves = 2').board(), "e2e4,e4e2")
    assert (board.ply, board.is_mid_turn()) == (1, True)


def test_pgn_numbers_turns():
    variant = variants.load("marseillais")
    game = format_game(variant, variant.start_fen, ["e4", "e5", "Nf6", "d4", "Nf3", "d5"], 0.5, {})
    assert "\n1. e4 e5,Nf6 2. d4,Nf3 d5 1/2-1/2\n" in game


KINGS = "k7/8/8/8/4P3/8/8/7K"


@pytest.mark.parametrize(
    ("name", "fen", "cause"),
    [
        ("classical", "k7/8/8/8/4*3/8/8/7K", "is a wall, and these rules have none"),
        ("classical", f"{KINGS} w - - made:1 0 1", "means nothing under these rules"),
        ("marseillais", f"{KINGS} w - - wall:e4 0 1", 'They know "made:" or "passer:"'),
        ("marseillais", f"{KINGS} w - - made:x 0 5", "Write it as made:1"),
        ("marseillais", f"{KINGS} w - - made:2 0 5", "leaves this turn no move"),
        ("marseillais", f"{KINGS} w - - passer:e2e4 0 5", "middle of a turn"),
        ("marseillais", f"{KINGS} w - - made:1 passer:d2d4 0 5", "does not fit"),
        ("marseillais", f"{KINGS} w - - made:1 passer:h3h1 0 5", "allows no en passant"),
        ("duck", f"{KINGS} w - - wall:z9 0 1", "Write it as wall:a1"),
        ("duck", "k7/8/8/8/2*1*3/8/8/7K", "one duck"),
        ("go", "9/9/9/9/9/9/9/9/9 b - - passes:3 0 1", "does not fit"),
        ("go", "9/9/9/9/9/9/9/9/9 b - - ko:j1 0 1", "does not fit"),
        ("seirawan", f"{KINGS}[H] w B - 0 1", 'the gate "B" needs a piece'),
        ("makruk", "k7/8/8/8/8/8/8/1R5K b - 99999 0 1", "no counting limit"),
    ],
)
def test_a_bad_fen_is_refused_with_its_cause(name, fen, cause):
    with pytest.raises(FenError, match=cause):
        variants.load(name).board(fen)


def test_a_side_that_owes_a_wall_cannot_be_in_check(define):
    with pytest.raises(FenError, match="is to put a wall is in check"):
        define('walls.kind = "anywhere"').board("k3r3/8/8/8/8/8/P7/4K3 w - - wall:a2 0 1")
