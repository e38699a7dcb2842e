"""Rules that are each simple, where they meet."""

import pytest

import variants
from tests.variants.playing import moves, play
from variants.errors import FenError
from variants.explain.describe import describe


def test_a_double_step_that_nothing_can_answer_counts_towards_repetition(define):
    board = play(define('en_passant = "none"').board(), "e2e4 " + "g8f6 g1f3 f6g8 f3g1 " * 2)
    assert board.outcome().termination == "repetition"


def test_a_royal_piece_is_never_taken_en_passant(define):
    variant = define('pieces.king.double_step = "rank 2"')
    board = play(variant.board("k7/8/8/8/3p4/8/4K3/8 w - - 0 1"), "e2e4")
    assert moves(board, "d4") == {"d4d3"}
    assert moves(variant.board("k7/8/8/8/3pK3/8/8/8 b - e3 0 1"), "d4") == {"d4d3"}


@pytest.mark.parametrize(
    "fen",
    [
        "k7/8/8/8/3pK3/8/8/8 b - e3 0 1",
        "k7/8/8/8/3pR3/8/8/7K b - e3 0 1",
        "k7/8/8/3pP3/8/8/8/7K b - e4 0 1",
        "k7/8/8/8/3p3P/8/8/7K b - e3h4 0 1",
    ],
)
def test_a_fen_cannot_grant_an_en_passant_that_no_move_allows(fen):
    with pytest.raises(FenError, match="no piece can just have passed"):
        variants.load("classical").board(fen)


@pytest.mark.parametrize(
    ("text", "taken"),
    [
        ('en_passant = "e3"', True),
        ('en_passant = "none"', False),
        ('en_passant = "file a"', False),
        ('pieces.pawn.double_step.white = "none"', False),
    ],
)
def test_en_passant_in_a_fen_follows_the_rules(define, text, taken):
    board = define(text).board("k7/8/8/8/3pP3/8/8/7K b - e3 0 1")
    assert ("d4e3" in moves(board)) == taken


def test_giving_the_move_to_the_other_side_clears_en_passant(define):
    variant = define('start = "k7/8/8/8/4P3/8/3P4/7K b - e3"\nfirst_move = "white"')
    assert moves(variant.board(), "d2") == {"d2d3", "d2d4"}


@pytest.mark.parametrize(
    ("text", "fen", "allowed"),
    [
        ("", "kn2r3/8/8/8/8/8/8/1R2K3 w - - 0 1", True),
        ("", "kn2r2k/8/8/8/8/8/8/1R2K3 w - - 0 1", False),
        (
            'extinction = { pieces = ["queen"] }\npieces.queen.royal = true',
            "qn2r2k/8/8/8/8/8/5Q2/1R2K3 w - - 0 1",
            True,
        ),
    ],
)
def test_an_explosion_excuses_a_check_only_if_it_ends_the_game(define, text, fen, allowed):
    board = define(f"explosions = true\n{text}").board(fen)
    assert board.is_check()
    assert ("b1b8" in moves(board)) == allowed
    assert not allowed or play(board, "b1b8").outcome().white_score == 1


@pytest.mark.parametrize(
    ("text", "castlings"),
    [
        ('pieces.king.region = "files c-f"', {"e1c1"}),
        ('pieces.rook.region = "all except file d"', {"e1g1"}),
        ('castling_kingside_file = "c"', {"e1a1", "e1h1"}),
    ],
)
def test_castling_keeps_to_regions_and_is_never_ambiguous(define, text, castlings):
    board = define(text).board("4k3/8/8/8/8/8/8/R3K2R w KQ - 0 1")
    assert {move.uci() for move in board.legal_moves if board.is_castling(move)} == castlings


def test_a_shuffled_starts_fen_says_which_of_two_pieces_castles(define):
    variant = define('castling_king = "bishop"', "chess960")
    for seed in range(30):
        board = variant.board(seed=seed)
        assert variant.board(board.fen()).history[0] == board.history[0]


def test_checks_in_the_start_cannot_overrule_the_count(define):
    start = 'start = "4k3/8/8/8/8/8/8/R3K3 w - - 3+3 0 1"\n'
    assert "3+3" in define(start + "checks.count = 3").start_fen
    with pytest.raises(variants.VariantError, match=r"line 2.*`checks.count` says 5\+5"):
        define(start + "checks.count = 5")


def test_a_piece_without_a_letter_cannot_be_unlimited(define):
    with pytest.raises(variants.VariantError, match="Give it a letter"):
        define("pieces.tokin.unlimited = true", "shogi")


@pytest.mark.parametrize(
    ("parent", "text", "words"),
    [
        ("classical", 'start = "4k3/8/8/8/8/8/8/R3K3 B -"', "Black moves first"),
        ("shogi", "captures_demote = false", "only if it has a letter"),
        ("antichess", "self_capture = true", "even if only a side's own pieces"),
        ("crazyhouse", "must_drop = true\nmust_capture = true", "unless it can capture"),
    ],
)
def test_what_is_said_is_what_is_played(define, parent, text, words):
    assert words in " ".join(describe(define(text, parent)))


def test_an_import_whose_king_would_castle_out_of_its_region_is_refused(write):
    path = write("mine.ini", "[mine:chess]\nmobilityRegionWhiteKing = d1 e1 f1\n")
    with pytest.raises(variants.VariantError, match=r"line 2.*castle out of"):
        variants.load(path)
