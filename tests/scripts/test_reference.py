"""The comparison of the reference study with the paper."""

import pandas as pd
import pytest

from analysis.statistics.estimates import Difference
from scripts.reference import quoted, tables
from scripts.reference.agreement import rank_correlation, standing
from scripts.reference.page import FOLDER, filled

FEWER, MORE = Difference(-0.1, -0.15, -0.05, 0.001), Difference(0.1, 0.05, 0.15, 0.001)
HINT, NOTHING = Difference(-0.05, -0.09, -0.01, 0.1), Difference(-0.01, -0.05, 0.03, 0.9)


def study(slope, reach):
    """Draw rates that follow the paper's, with intervals of the differences of this half-width."""
    paper = quoted.estimates("draw_rate")
    rates = pd.Series({name: 0.4 + slope * (paper.mean(name) - 0.88) for name in paper.names})
    change = (rates - rates["classical"]).drop("classical")
    return pd.DataFrame(
        {
            "draw_rate": rates,
            "draw_difference_low": change - reach,
            "draw_difference_high": change + reach,
        }
    )


def test_the_quoted_counts_give_the_quoted_rates():
    assert quoted.estimates("white_score").mean("classical") == pytest.approx(0.518, abs=5e-4)
    draws = quoted.estimates("draw_rate")
    torpedo = draws.difference("torpedo")
    error = (0.7191 * 0.2809 / 10_000 + 0.882 * 0.118 / 10_001) ** 0.5
    assert torpedo.estimate == pytest.approx(-0.1628, abs=1e-4)
    assert torpedo.high - torpedo.low == pytest.approx(2 * 1.96 * error, rel=0.01)
    assert not draws.difference("self-capture").found


@pytest.mark.parametrize(
    ("ours", "theirs", "word"),
    [
        (FEWER, FEWER, "confirmed"),
        (MORE, FEWER, "contradicted"),
        (NOTHING, FEWER, "unresolved"),
        (HINT, FEWER, "unresolved, with a hint for"),
        (HINT, MORE, "unresolved, with a hint against"),
        (FEWER, NOTHING, "found only here"),
        (HINT, HINT, "found by neither"),
    ],
)
def test_a_difference_is_judged_by_its_direction(ours, theirs, word):
    assert standing(ours, theirs) == word


def test_the_rank_correlation_is_less_sure_when_the_rates_are():
    sure, unsure, opposite = (
        rank_correlation(study(slope, reach), "draw_rate").measured
        for slope, reach in ((1, 0.001), (1, 0.2), (-1, 0.001))
    )
    assert sure.estimate == unsure.estimate == -opposite.estimate == pytest.approx(1)
    assert sure.low > 0.9 and opposite.high < -0.9
    assert unsure.low < 0.1


def test_filling_the_page_replaces_only_its_marked_tables(tmp_path):
    page, own = tmp_path / "page.md", "Text.\n\n| own |\n"
    for old in ("", "\n| old |\n|---|\n"):
        page.write_text(f"<!-- table: draws -->\n{old}\n{own}")
        new = filled(page, {"draws": lambda _: "| new |"})
        assert new == f"<!-- table: draws -->\n\n| new |\n\n{own}"


def test_the_published_page_shows_the_published_figures():
    page = (FOLDER / "README.md").read_text(encoding="utf-8")
    assert page == filled(FOLDER / "README.md", tables.TABLES)
    assert all(f"<!-- table: {name} -->" in page for name in tables.TABLES)
