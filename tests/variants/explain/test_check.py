import pytest

import variants
from variants.explain.check import check
from variants.explain.playtest import play_randomly
from variants.explain.reach import find_reaches
from variants.schema import WHITE


@pytest.mark.parametrize("name", variants.builtin_names())
def test_no_builtin_looks_unintended(name):
    assert check(variants.load(name), games=1).warnings == []


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("", "Nothing differs from gardner"),
        (
            'pieces.pawn.region = "ranks 1-4"',
            "The pawn can never promote: it cannot reach its last",
        ),
        ('pieces.pawn.promotion_zone.black = "rank 5"', "For Black, the pawn can never promote"),
        ("pieces.pawn.promotes_to = []", "The pawn can never promote, and ends up"),
        ('pieces.pawn.double_step = "rank 1"', "never stands where it may make its double step"),
        ('pieces.pawn.double_step.black = "rank 2"', "For Black, the pawn's double step would"),
        ('pieces.knight.moves = "bN"\npieces.pawn.promotes_to = ["rook"]', "knight can never move"),
        ('goal = { pieces = ["pawn"], region = "a1" }', "The goal cannot be reached: no pawn"),
        ('goal = { region = "c5", count = 2 }', "too few squares"),
        ('goal = { region = "rank 2" }', "over before it begins"),
        ('start = "k3r/5/5/5/4K"', "starts in check"),
        ('pieces.king.region = "a1-c2"', "White's king starts on e1, outside its region"),
        ('start = "k4/5/5/5/4R"', "For White, there is no king in the start"),
        ("row.length = 6", "does not fit"),
        ('pieces.camel = { letter = "c", moves = "C" }', "The camel never appears"),
        ("drops = true", "never anything to drop"),
        ("captures_to_hand = true", "can never be used"),
        ("gravity = true", "gravity has no effect without drops"),
        ("captures_demote = false", "captures_demote has no effect"),
        ('pieces.rook.promotion_zone = "rank 4"', "rook's way of promoting has no effect"),
        ("pieces.pawn.promotion_limit = 1", "pawn's promotion_limit has no effect"),
        ("pieces.pawn.drop_mate = false", "pawn's limit on drops has no effect"),
        ('pieces.rook.double_step = "rank 1"', "rook has no single forward step"),
        ('pieces.queen.region = "ranks 1-3"', "promotion to queen always puts it outside"),
        ('shuffle = "mirrored"\npieces.king.region = "files d-e"', "shuffle can put the king"),
        ("drops = true\ncaptures_to_hand = true", "pawn can be dropped where it can never move"),
        ("must_capture = true\nself_capture = true", "forced to take its own pieces"),
        ("pieces.rook.points = 5", "points has no effect without a result that goes by points"),
        ("bonus.black = 1", "bonus has no effect"),
        ('bonus = 1\ndraws = "leader-wins"', "cancels out"),
        ("area.komi = 7", "[area] has no effect"),
        ('passing.white = true\ntwo_passes = "white-wins"', "without passing for both sides"),
        ('passing = true\nstalemate = "white-wins"', "never a stalemate"),
        ('drop_where = "enclosing"', "drop_where has no effect without drops"),
        ('full_board = "white-wins"', "full_board has no effect"),
        ("gating = true", "No piece can enter by gating"),
        ('gating = true\nstart = "k4/5/5/5/4K[Qq] w E"', "For Black, the pieces in hand can never"),
        ("turns.first = 1", "[turns] has no effect"),
        ("duple_check = true", "duple_check has no effect"),
        ("[counting]", "[counting] has no effect"),
        ("pieces.rook.counting_limit = 8", "without [counting]"),
        ("pieces.rook.hops_own_kind = false", "rook's hops_own_kind has no effect"),
        ('start = "k4/5/*****/5/R3K"\ngoal.region = "last rank"', "goal cannot be reached"),
        ("castling = true", "no castling rights"),
        (
            'start = "k4/5/5/5/4K"\nmove_clock = 0\nrepetition_count = 0\n'
            "insufficient_material = false",
            "2 of 2 random games had not ended",
        ),
    ],
)
def test_what_looks_unintended_gets_a_warning(define, text, warning):
    warnings = check(define(text, "gardner"), games=2).warnings
    assert any(warning in it for it in warnings), warnings


@pytest.mark.parametrize(
    ("text", "name", "square"),
    [
        ('start = "k3n/5/5/5/4K"\nconversion = "adjacent"', "knight", 12),
        ('start = "k4/5/5/5/4K[N] w E"\ngating = true', "knight", 12),
        (
            'start = "k4/5/5/P4/4K"\n[pieces.pawn]\npromotes_to = []\nflips_to = "rook"\n'
            "flips_back = true",
            "pawn",
            0,
        ),
    ],
)
def test_reach_follows_conversion_gating_and_flipping_back(define, text, name, square):
    variant = define(text, "gardner")
    assert square in find_reaches(variant.rules, variant.board())[WHITE].squares[name]


def test_a_start_in_which_a_king_can_be_taken_is_a_fault_of_the_definition(define):
    with pytest.raises(variants.VariantError, match="check"):
        check(define('start = "k3R/5/5/5/4K"', "gardner"))


def test_random_games_follow_their_seed():
    variant = variants.load("connect-four")
    assert play_randomly(variant, 5, seed=1) == play_randomly(variant, 5, seed=1)
    assert play_randomly(variant, 5, seed=1) != play_randomly(variant, 5, seed=2)


def test_a_start_whose_turn_is_overruled_by_a_parent(define):
    text = 'files = 3\nranks = 3\nstart = "3/1p1/3 w"\n'
    (warning,) = check(define(text, "go"), games=1).warnings
    assert warning.endswith('Set first_move = "white".')
    assert check(define(text + 'first_move = "white"', "go"), games=1).warnings == []
