import pytest

import variants
from variants import VariantError
from variants.family import common_ancestor
from variants.language.regions import squares
from variants.schema import BLACK, WHITE, BySide
from variants.stored import load_stored, to_toml


def test_several_parents_add_up_in_any_order(define):
    parents = ["torpedo", "stalemate-win", "pawn-back", "pawn-sideways"]
    variant = define("", parents)
    pawn = variant.rules.pieces["pawn"]
    assert (pawn.double_step, set(pawn.extra_moves)) == ("all", {"back", "sideways"})
    assert variant.rules.stalemate == "stalemated-side-loses"
    assert variant.ancestors == (*parents, "classical")
    assert define("", parents[::-1]).digest == variant.digest


def test_a_change_wins_over_the_ancestor_that_another_parent_leaves_alone(define):
    torpedo = variants.load("torpedo").digest
    assert define("", ["classical", "torpedo"]).digest == torpedo
    assert define("", ["torpedo", "classical"]).digest == torpedo


def test_parents_that_disagree_are_both_named(define):
    with pytest.raises(VariantError) as error:
        define("", ["torpedo", "semi-torpedo"])
    for part in ("line 1", "pieces.pawn.double_step", ' torpedo sets it to "all"', "semi-torpedo"):
        assert part in str(error.value)


def test_parents_may_agree_and_a_child_may_settle_a_dispute(define):
    assert not define("", ["gardner", "no-castling", "pawn-one-square"]).rules.castling
    settled = define('pieces.pawn.double_step = "rank 3"', ["torpedo", "semi-torpedo"])
    assert settled.rules.pieces["pawn"].double_step == "rank 3"


def test_a_piece_that_one_parent_removes_and_another_changes_is_a_conflict(define):
    with pytest.raises(VariantError, match=r"pieces\.pawn: .*racing-kings removes it"):
        define("", ["racing-kings", "torpedo"])
    assert "pawn" not in define("pieces.pawn = false", ["racing-kings", "torpedo"]).rules.pieces
    assert "pawn" not in define("", ["racing-kings", "self-capture"]).rules.pieces


def test_false_removes_an_ending_a_move_or_an_optional_value(define):
    classical = variants.load("classical").digest
    assert define("checks = false", "three-check").digest == classical
    assert define("pieces.pawn.extra_moves.sideways = false", "pawn-sideways").digest == classical
    assert define("bare_king = false", "shatranj").rules.bare_king is None


def test_a_piece_defined_after_its_removal_starts_afresh(define):
    pawn = define('pieces.pawn = { letter = "p", moves = "fW" }', "racing-kings").rules.pieces[
        "pawn"
    ]
    assert (pawn.promotes_to, pawn.double_step) == ([], "none")


def test_one_side_changes_and_the_other_inherits(define):
    rules = define('castling.white = false\npieces.pawn.double_step.white = "all"').rules
    assert rules.castling == BySide(white=False, black=True)
    double_step = rules.pieces["pawn"].double_step
    assert squares(double_step, WHITE, 8, 8) == set(range(64))
    assert squares(double_step, BLACK, 8, 8) == set(range(48, 56))


def test_each_parent_may_set_one_side(write, define):
    write("white.toml", 'extends = "classical"\nself_capture.white = true')
    write("black.toml", 'extends = "classical"\nself_capture.black = true')
    assert define("", ["white", "black"]).digest == variants.load("self-capture").digest


def test_paths_are_relative_to_the_file_that_has_them(write):
    write("family/base.toml", 'extends = "classical"\nmove_clock = 20')
    write("family/left/a.toml", 'extends = "../base.toml"\nmove_clock = 10')
    write("family/b.toml", 'extends = "base"\nself_capture = true')
    variant = variants.load(write("family/both.toml", "extends = ['left\\a.toml', 'b.toml']"))
    assert (variant.rules.move_clock, variant.rules.self_capture) == (10, True)
    assert variant.ancestors == ("a", "b", "base", "classical")


def test_an_edited_file_is_read_again(define):
    assert define("move_clock = 10").rules.move_clock == 10
    assert define("move_clock = 20").rules.move_clock == 20


def test_a_circle_and_an_endless_chain_are_refused(write):
    write("a.toml", 'extends = "b.toml"')
    write("b.toml", 'extends = "./a.toml"')
    with pytest.raises(VariantError, match=r"a\.toml extends b\.toml extends a\.toml"):
        variants.load("a.toml")
    for link in range(70):
        write(f"{link}.toml", f'extends = "{link + 1}.toml"')
    with pytest.raises(VariantError, match="64 files at most"):
        variants.load("0.toml")


def test_a_ladder_of_diamonds_is_read_and_stored_once_for_each_file(write):
    write("0a.toml", 'extends = "classical"')
    write("0b.toml", 'extends = "classical"')
    for level in range(1, 25):
        for name in "ab":
            write(f"{level}{name}.toml", f'extends = ["{level - 1}a", "{level - 1}b"]')
    stored = write("stored.toml", to_toml(variants.load("24a.toml")))
    assert len(load_stored(stored).ancestors) == 49


def test_connect_four_changes_size_by_two_keys(define):
    board = define("files = 5\nranks = 4", "connect-four").board()
    assert board.fen().startswith("5/5/5/5")
    assert len(board.legal_moves) == 5


@pytest.mark.parametrize(
    ("names", "ancestor"),
    [
        (["torpedo", "atomic"], "classical"),
        (["minishogi", "shogi"], "shogi"),
        (["mine.toml", "torpedo"], "torpedo"),
        (["mine.toml", "stalemate-win", "torpedo"], "classical"),
        (["mine.toml"], "classical"),
        (["gardner"], "classical"),
        (["torpedo", "connect-four"], None),
    ],
)
def test_common_ancestor(define, names, ancestor):
    define("", ["torpedo", "stalemate-win"])
    found = common_ancestor([variants.load(name) for name in names])
    assert (found and found.name) == ancestor


def test_a_lone_variant_is_compared_on_its_own_board(write):
    small = variants.load(write("small.toml", 'extends = "gardner"\nself_capture = true'))
    assert common_ancestor([small]).name == "gardner"


def test_a_namesake_is_no_ancestor(write):
    namesake = variants.load(write("own/shogi.toml", 'extends = "classical"'))
    assert common_ancestor([namesake, variants.load("minishogi")]) is None
