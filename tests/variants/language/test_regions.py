import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from variants import VariantError
from variants.language.regions import spell, square_name, squares
from variants.schema import BLACK, WHITE, BySide


def names(region, side):
    return " ".join(square_name(square, 3) for square in sorted(squares(region, side, 3, 4)))


@pytest.mark.parametrize(
    ("region", "white", "black"),
    [
        ("rank 2", "a2 b2 c2", "a3 b3 c3"),
        ("Ranks 1 and 3", "a1 b1 c1 a3 b3 c3", "a2 b2 c2 a4 b4 c4"),
        ("ranks 3 to 4", "a3 b3 c3 a4 b4 c4", "a1 b1 c1 a2 b2 c2"),
        ("last rank", "a4 b4 c4", "a1 b1 c1"),
        ("first 2 ranks except files a-b", "c1 c2", "c3 c4"),
        ("file a b1", "a1 b1 a2 a3 a4", "a1 a2 a3 a4 b4"),
        ("a1, c2", "a1 c2", "c3 a4"),
        ("c2 – b1", "b1 c1 b2 c2", "b3 c3 b4 c4"),
        ("all except first rank, last 2 ranks", "a2 b2 c2", "a3 b3 c3"),
        ("none", "", ""),
        (BySide(white="rank 4", black="rank 4"), "a4 b4 c4", "a4 b4 c4"),
        (BySide(white="none", black="last rank"), "", "a1 b1 c1"),
    ],
)
def test_regions(region, white, black):
    assert (names(region, WHITE), names(region, BLACK)) == (white, black)


@pytest.mark.parametrize(
    "region", ["", "rank 5", "rank 0", "d1", "file d", "last 5 ranks", "*8", "a1b2", "all except"]
)
def test_what_is_unclear_or_off_the_board_is_refused(region):
    with pytest.raises(VariantError):
        squares(region, WHITE, 3, 4)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sets(st.integers(0, 11)))
def test_spelling_reads_back(chosen):
    assert squares(spell(chosen, 3, 4), WHITE, 3, 4) == chosen
