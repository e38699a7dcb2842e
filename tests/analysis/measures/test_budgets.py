import pandas as pd
import pytest

from analysis import AnalysisError, null_studies, summarise, verdicts
from analysis.findings import Findings
from analysis.report import balance
from analysis.report.figures import Painter
from analysis.report.trust import checks

DEEP = {"simulations": 0, "search": "alpha-beta", "nodes": 8000}


@pytest.fixture
def ladder(results, study):
    def make(*deep_results, **budget):
        """The second variant has 15 points fewer draws at the headline."""
        tables = [results(700, 300), results(850, 150, variant="b")]
        for name, counts in zip("ab", deep_results, strict=True):
            tables.append(results(*counts, variant=name, **DEEP | budget))
        return study(*tables, baseline="a")

    return make


def test_budgets_are_ordered_by_strength_and_the_headline_is_in_simulations(results, study):
    data = study(
        results(draws=9, **DEEP),
        results(draws=1, simulations=5000),
        results(draws=8, simulations=100, nodes=200),
        results(draws=3, **DEEP | {"nodes": 50}),
        results(draws=2),
    )
    table = summarise(data)
    assert list(table)[-2:] == ["search", "nodes"]
    assert table[["simulations", "search", "nodes", "games", "headline"]].to_numpy().tolist() == [
        [0, "alpha-beta", 50, 3, False],
        [100, "mcts", 0, 2, True],
        [100, "mcts", 200, 8, False],
        [0, "alpha-beta", 8000, 9, False],
        [5000, "mcts", 0, 1, False],
    ]


@pytest.mark.parametrize(
    ("deep_results", "nodes", "words"),
    [
        ([(30, 30), (55, 5)], 8000, "holds with more search."),
        ([(30, 30), (35, 25)], 8000, "too few to confirm the change in the draw rate with more"),
        ([(700, 300), (700, 300)], 50, "is smaller with less search"),
    ],
)
def test_verdicts_say_whether_a_deep_search_agrees(ladder, deep_results, nodes, words):
    assert words in verdicts(ladder(*deep_results, nodes=nodes))["b"]


def test_the_first_screen_says_what_few_deep_games_show_and_miss(ladder):
    texts = {it.title: it.text for it in checks(Findings(ladder((30, 30), (35, 25))))}
    assert "One strength only" not in texts
    for words in (
        "at 100 simulations and with a deep search of 8,000 nodes.",
        "50% of 60 games of a are drawn (38 to 62), against 30% at 100 simulations",
        "under 27 points in draws",
    ):
        assert words in texts["Some differences are not confirmed in other play"]


def test_figures_and_tables_put_the_deep_search_last(ladder):
    findings = Findings(ladder((30, 30), (35, 25)))
    blocks = balance.robustness(findings, Painter(findings.names, "a"))
    named = {getattr(block, "name", None): block for block in blocks}
    svg, table = named["draw-rate-by-simulations"].svg, named["by-simulations"]
    assert svg.index(">100<") < svg.index(">8,000<") < svg.index(">nodes<")
    assert [row[1].text for row in table.rows] == ["100", "8,000 nodes"] * 2
    assert list(table.frame)[-2:] == ["search", "nodes"]


def test_budgets_that_do_not_fit_are_refused(results, study):
    with pytest.raises(AnalysisError, match="given in simulations"):
        study(results(draws=1, **DEEP))
    with pytest.raises(AnalysisError, match="search that does not fit"):
        study(results(draws=1, search="alpha-beta"))
    with pytest.raises(AnalysisError, match="one search budget"):
        null_studies(pd.concat(results(1, **DEEP | {"nodes": nodes}) for nodes in (50, 80)))
