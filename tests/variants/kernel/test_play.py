"""Each kind of rule, from its line in a file to the moves and results on a board."""

import pytest

import variants


def moves(board, start=""):
    return {move.uci() for move in board.legal_moves if move.uci().startswith(start)}


def play(board, line):
    for uci in line.split():
        board.push_uci(uci)
    return board


def ending(board):
    outcome = board.outcome()
    return outcome and (outcome.termination.value, outcome.white_score)


@pytest.mark.parametrize("method", ["push", "san", "is_capture"])
def test_text_in_place_of_a_move_is_explained(method):
    board = variants.load("classical").board()
    with pytest.raises(TypeError, match=r"not 'e2e4'.*push_uci"):
        getattr(board, method)("e2e4")
    assert board.ply == 0


@pytest.mark.parametrize(
    ("name", "fen", "move", "termination"),
    [
        ("stalemate-win", "k7/8/1K6/8/8/8/8/4B3 w - - 0 1", "Bg3", "stalemate"),
        ("classical", "kn6/8/1K6/3N4/8/8/8/8 w - - 0 1", "Nc7", "checkmate"),
    ],
)
def test_material_that_can_still_win_is_no_draw(name, fen, move, termination):
    board = variants.load(name).board(fen)
    assert board.outcome() is None
    board.push_san(move)
    assert ending(board) == (termination, 1.0)


@pytest.mark.parametrize(
    "text",
    [
        'stalemate = "stalemated-side-scores-0.25"',
        'goal = { pieces = ["king"], region = "d4" }',
        "checks.count = 3",
        'repetition = "repeater-loses"',
        'move_clock_result = "black-wins"',
        'pieces.bishop.moves = "BN"',
        'pieces.bishop.promotes_to = ["queen"]',
        'pieces.king.region = "a1-b3"',
    ],
)
def test_a_lone_bishop_is_no_draw_once_the_rules_let_it_win(define, text):
    fen = "k7/8/8/8/8/8/8/1K2B3 w - - 0 1"
    assert ending(variants.load("classical").board(fen)) == ("insufficient-material", 0.5)
    assert define(text).board(fen).outcome() is None


def test_en_passant_follows_a_double_step_from_any_rank():
    board = play(variants.load("torpedo").board("4k3/8/8/3p4/8/4P3/8/4K3 w - - 0 1"), "e3e5 d5e4")
    assert board.fen() == "4k3/8/8/8/4p3/8/8/4K3 w - - 0 2"


def test_castling_by_one_square_is_not_the_kings_step(define):
    text = """
        start = "r2k1r/pppppp/6/6/PPPPPP/R2K1R w KQkq"
        castling = true
        castling_queenside_file = "b"
        castling_kingside_file = "e"
    """
    board = define(text, "los-alamos").board()
    assert moves(board, "d1") == {"d1c1", "d1e1", "d1f1", "d1b1"}
    assert play(board.copy(), "d1e1").fen().startswith("r2k1r/pppppp/6/6/PPPPPP/R3KR b kq")
    assert play(board.copy(), "d1f1").fen().startswith("r2k1r/pppppp/6/6/PPPPPP/R2RK1 b kq")


@pytest.mark.parametrize(
    ("betza", "targets"),
    [
        ("R2", "d5 c4 b4 e4 f4 d3 d2"),
        ("fmRfcB", "d5 f6"),
        ("fnN", "c6 e6"),
        ("fnH", ""),
        ("fH", "d7"),
        ("fpR", "d7 d8"),
        ("fgQ", "d7 g7"),
        ("lbNN", "c2"),
    ],
)
def test_kinds_of_movement(define, betza, targets):
    variant = define(f'pieces.knight.moves = "{betza}"')
    board = variant.board("k7/8/3P1p2/8/3N4/8/8/7K w - - 0 1")
    assert moves(board, "d4") == {f"d4{target}" for target in targets.split()}


def test_a_first_move_is_gone_even_back_on_the_first_square(define):
    board = define('pieces.knight.moves = "NifD"').board()
    assert "g1g3" in moves(board)
    play(board, "g1f3 a7a6 f3g1 a6a5")
    assert "g1g3" not in moves(board) | moves(board.variant.board(board.fen()))
    assert "b1b3" in moves(board)


def test_a_region_confines_a_piece(define):
    board = define('pieces.queen.region = "ranks 1-4"').board("3qk3/8/8/8/8/8/8/3QK3 w - - 0 1")
    assert moves(board, "d1d") == {"d1d2", "d1d3", "d1d4"}
    assert moves(play(board, "e1f1"), "d8d") == {"d8d7", "d8d6", "d8d5"}


def test_rules_by_side_and_black_first(define):
    board = define('first_move = "black"\npieces.pawn.double_step.black = "none"').board()
    assert moves(board, "e7") == {"e7e6"}
    assert moves(play(board, "e7e6"), "e2") == {"e2e3", "e2e4"}


def test_optional_and_limited_promotion(define):
    text = """
        pieces.pawn = { promotion_zone = "last 2 ranks", must_promote = false }
        pieces.queen.promotion_limit = 1
        allow_stranded = false
    """
    board = define(text).board("8/P7/1P6/7k/8/8/8/2Q1K3 w - - 0 1")
    assert moves(board, "b6") == {"b6b7", "b6b7r", "b6b7b", "b6b7n"}
    assert moves(board, "a7") == {"a7a8r", "a7a8b", "a7a8n"}


SHUFFLING = "g1f3 g8f6 f3g1 f6g8 " * 2
STALEMATE = "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1"


@pytest.mark.parametrize(
    ("text", "fen", "line", "expected"),
    [
        ('stalemate = "stalemated-side-scores-0.25"', STALEMATE, "", ("stalemate", 0.75)),
        ('draws = "black-wins"', STALEMATE, "", ("stalemate", 0.0)),
        ('draws = "black-wins"', None, SHUFFLING, ("repetition", 0.0)),
        ('repetition = "repeater-loses"', None, SHUFFLING, ("repetition", 1.0)),
        ("repetition_count = 4", None, SHUFFLING, None),
        ('checkmate = "mated-side-wins"', None, "f2f3 e7e5 g2g4 d8h4", ("checkmate", 1.0)),
        (
            'move_clock = 1\nmove_clock_result = "last-mover-wins"',
            None,
            "g1f3 g8f6",
            ("move-clock", 0.0),
        ),
        (
            'perpetual_check = "checker-loses"',
            "7k/8/8/8/8/8/8/K5R1 w - - 0 1",
            "g1h1 h8g8 h1g1 g8h8 " * 2,
            ("perpetual-check", 0.0),
        ),
        ("checks.count = { white = 1, black = 5 }", None, "e2e4 f7f6 d1h5", ("checks", 1.0)),
        ('goal = { region = "rank 4", count = 2 }', None, "a2a4 a7a5 b2b4", ("goal", 1.0)),
        (
            'extinction = { pieces = ["pawn"], at_most = 7 }',
            None,
            "e2e4 d7d5 e4d5",
            ("extinction", 1.0),
        ),
        (
            'bare_king = "bared-side-wins"',
            "k7/8/8/8/8/8/r7/KR6 w - - 0 1",
            "a1a2",
            ("bare-king", 0.0),
        ),
    ],
)
def test_each_ending_has_the_result_that_was_set(define, text, fen, line, expected):
    assert ending(play(define(text).board(fen), line)) == expected


def test_shogis_limits_on_pawn_drops():
    minishogi = variants.load("minishogi")
    drops = moves(minishogi.board("k4/2G2/1G3/4P/4K[P] w - - 0 1"), "P@")
    assert {"P@a3", "P@d4"} <= drops
    assert not {"P@a4", "P@e3", "P@d5"} & drops  # mate, a second pawn on a file, stranded


def test_four_in_a_row_wins():
    board = play(variants.load("connect-four").board(), "P@a1 P@b1 P@a2 P@b2 P@a3 P@b3")
    assert moves(board) == {"P@a4", "P@b4", "P@c1", "P@d1", "P@e1", "P@f1", "P@g1"}
    assert ending(play(board, "P@a4")) == ("row", 1.0)
