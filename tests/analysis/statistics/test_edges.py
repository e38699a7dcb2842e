"""Few games, few runs, and rates near 0 and 100%."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis import answer, summarise, verdicts
from analysis.calibration.intervals import Scenario, simulate, simulate_even, simulate_lengths
from analysis.findings import Findings
from analysis.measures.outcomes import pairwise
from analysis.report.trust import checks
from analysis.statistics.estimates import Estimates
from analysis.statistics.scales import Scale


def test_two_runs_give_intervals_that_a_reader_can_believe(results, study):
    draws = {"a": (2, 5), "b": (11, 5), "c": (3, 9)}
    tables = (
        results(40, count, 40 - count, variant=name, run=run)
        for name, counts in draws.items()
        for run, count in enumerate(counts)
    )
    base, row, _ = summarise(study(*tables, baseline="a", paired=True)).to_dict("records")
    assert row["draw_difference"] == pytest.approx(0.056, abs=0.001)
    assert -base["draw_rate_high"] < row["draw_difference_low"] < 0
    assert row["draw_difference_high"] < row["draw_rate_high"] < 0.3

    (row,) = summarise(study(results(200), results(199, 0, 1, run=1))).to_dict("records")
    assert 0.95 < row["white_score_low"] < 0.99


@pytest.mark.parametrize(("count", "games"), list(itertools.product((1, 2), (1, 2, 12))))
def test_no_interval_holds_an_impossible_value(results, study, count, games):
    noise = np.random.default_rng(games)
    tables = [
        results(*noise.multinomial(games, chances), variant=name, run=run).assign(
            plies=noise.choice([1, 2, 300], games)
        )
        for name, chances in {"a": (1, 0, 0), "b": (0, 1, 0), "c": (0.4, 0.2, 0.4)}.items()
        for run in range(count)
    ]
    sound = pd.concat(tables).assign(line=lambda it: it["game"], ply=0, legal_moves=30)
    sound["sound_moves"] = noise.choice([1, 30], len(sound))
    table = summarise(study(*tables, baseline="a", sound=sound))
    for pattern, least, most in (
        ("^(draw_rate|white_score|decisiveness)_(low|high)", 0, 1),
        ("^(draw|white_score)_difference", -1, 1),
        ("^(plies|sound_moves)_(low|high)", 1, np.inf),
        ("detectable", 0, 1),
    ):
        cells = table.filter(regex=pattern)
        assert not ((cells < least) | (cells > most)).any(axis=None)


def test_two_games_give_a_wide_length_and_no_finding(results, study):
    pgn = {"simulations": 0}
    first = results(white=2, **pgn).assign(plies=[62, 64])
    second = results(draws=2, variant="b", **pgn).assign(plies=[20, 21])
    data = study(first, second, baseline="a")
    row = summarise(data).iloc[0]
    assert (row["plies_low"], row["plies_high"]) == pytest.approx((51, 77), abs=1)
    assert verdicts(data)["b"].startswith("There are too few games")
    assert "shorter" not in verdicts(data)["b"]


def test_a_few_games_give_no_probability_and_no_edge(results, study):
    data = study(results(white=10), results(draws=2, variant="b"))
    assert pairwise(Findings(data).outcomes.draws, ["a", "b"]).empty
    assert answer(data)[0] == "There are too few games to judge a and b."
    assert "favour" not in verdicts(data)["a"]


def test_a_study_that_could_detect_nothing_says_so(results, study):
    tables = results(white=20, moves="x"), results(draws=20, moves="y", variant="b")
    data = study(*tables, baseline="a")
    blind = "This study could not detect any change"
    assert blind in verdicts(data)["b"]
    assert blind in answer(data)[1]
    assert blind in [it.title for it in checks(Findings(data))]


@pytest.mark.parametrize("games", [*range(1, 11), 200])
def test_few_games_cover_every_rate(games):
    """Exactly, by the binomial distribution."""
    levels = []
    for count in range(games + 1):
        mean = count / games
        run = {"group": "a", "run": 0, "mean": mean, "scatter": mean * (1 - mean)}
        table = pd.DataFrame([run | {"count": games, "size": games}])
        levels.append(Estimates(table, Scale.RATE).level("a"))
    _, low, high = np.array(levels).T
    rates = np.linspace(0.0005, 0.9995, 1000)[:, None]
    chances = stats.binom.pmf(np.arange(games + 1), games, rates)
    coverage = (chances * ((low <= rates) & (rates <= high))).sum(axis=1)
    assert coverage.min() > 0.87
    assert coverage.mean() > 0.945


@pytest.mark.parametrize(("runs", "games", "rate"), [(1, 5, 0.3), (2, 200, 0.01), (2, 200, 0.999)])
def test_differences_at_the_edges_are_covered(runs, games, rate):
    result = simulate(Scenario(runs, 3, games, rate, planted=0), studies=100)
    assert min(result["difference_coverage"], result["level_coverage"]) >= 0.9
    assert result["false_alarms"] <= 0.02


def test_two_lengths_are_covered_and_raise_no_alarm():
    result = simulate_lengths(2, studies=80)
    assert result["level_coverage"] >= 0.9
    assert result["false_alarms"] == 0


def test_many_even_variants_without_a_baseline_seldom_favour_a_side():
    assert simulate_even(Scenario(1, 300, 50, run_deviation=0), studies=20) <= 0.15
