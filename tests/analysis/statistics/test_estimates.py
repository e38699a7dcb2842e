import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis import AnalysisError, null_studies
from analysis.calibration.intervals import Scenario, simulate
from analysis.statistics import dunnett
from analysis.statistics.estimates import Estimates
from analysis.statistics.scales import Scale


def estimates(means, *, scale=Scale.RATE, games=500, scatter=None, **options):
    runs = pd.DataFrame(
        {"group": name, "run": run, "mean": mean, "count": games, "size": games}
        | {"scatter": mean * (1 - mean) if scatter is None else scatter}
        for name, values in means.items()
        for run, mean in enumerate(values)
    )
    return Estimates(runs, scale, baseline=next(iter(means)), **options)


MEANS = {"a": [10.0, 12.5, 11.0], "b": [13.0, 16.0, 13.5], "c": [9.0, 12.0, 12.5]}


def test_equal_runs_give_the_classical_t_intervals():
    two = {name: MEANS[name] for name in "ab"}
    for paired, test in ((False, stats.ttest_ind), (True, stats.ttest_rel)):
        found = estimates(two, scale=Scale.PLAIN, scatter=1, paired=paired).difference("b")
        expected = test(two["b"], two["a"])
        assert (found.low, found.high) == pytest.approx(expected.confidence_interval(), rel=1e-4)
        assert found.p_value == pytest.approx(expected.pvalue, rel=1e-3)


def test_the_largest_difference_gets_dunnetts_p_value():
    found = estimates(MEANS, scale=Scale.PLAIN, scatter=1).difference("b")
    expected = stats.dunnett(MEANS["b"], MEANS["c"], control=MEANS["a"], rng=0)
    assert found.p_value == pytest.approx(expected.pvalue[0], abs=2e-3)


@pytest.mark.parametrize(
    ("comparisons", "degrees", "tabled"),
    [(1, 5, 2.57), (4, 5, 3.48), (9, 20, 2.95), (4, math.inf, 2.44)],
)
def test_dunnetts_critical_values(comparisons, degrees, tabled):
    assert dunnett.critical_value(0.05, comparisons, degrees) == pytest.approx(tabled, abs=0.01)


def test_one_run_gives_wilsons_interval():
    level = estimates({"a": [0.3]}, games=50).level("a")
    assert level[1:] == pytest.approx(stats.binomtest(15, 50).proportion_ci(method="wilson"))


def test_runs_that_agree_by_luck_do_not_narrow_the_interval():
    twice = estimates({"a": [0.3, 0.3]}, games=50).level("a")
    once = estimates({"a": [0.3]}, games=100).level("a")
    assert twice.low <= once.low < once.high <= twice.high
    often = estimates({"a": [0.3] * 5}, games=20).level("a")
    assert often == pytest.approx(once)


def test_runs_that_disagree_widen_every_variants_interval():
    calm = estimates({"a": [0.3, 0.3], "b": [0.4, 0.4]}).level("a")
    wild = estimates({"a": [0.3, 0.3], "b": [0.3, 0.5]}).level("a")
    assert wild.high - wild.low > 2 * (calm.high - calm.low)


def test_a_variant_without_draws_lends_no_precision():
    alone = estimates({"a": [0.2, 0.3]}).level("a")
    assert estimates({"a": [0.2, 0.3], "b": [0, 0], "c": [0, 0]}).level("a") == alone


def test_a_missing_run_is_not_taken_as_paired():
    means = {"a": [0.1, 0.3, 0.5], "b": [0.15, 0.35, 0.55], "c": [0.1, 0.3]}
    found = estimates(means, games=5000, paired=True)
    assert found.difference("b").low > 0
    assert found.difference("c").low < 0 < found.difference("c").high


def test_a_variant_whose_runs_scatter_alone_is_named():
    found = estimates({"a": [0.3, 0.31, 0.3], "b": [0.4, 0.41, 0.39], "c": [0.2, 0.5, 0.35]})
    assert [name for name in "abc" if found.is_erratic(name)] == ["c"]


def test_the_runs_that_it_asks_for_are_enough():
    found = estimates({"a": [0.25, 0.28], "b": [0.27, 0.3], "c": [0.22, 0.27]})
    target = found.detectable("b") / 2
    runs = found.runs_to_detect("b", target)
    assert found.detectable("b", runs / 2) <= target < found.detectable("b", (runs - 1) / 2)


@pytest.mark.parametrize("runs", [2, 3, 5])
def test_intervals_cover_the_truth(runs):
    result = simulate(Scenario(runs, run_deviation=0.15, paired=runs == 3), studies=400, seed=runs)
    assert 0.92 <= result["difference_coverage"] <= 0.98
    assert 0.92 <= result["level_coverage"] <= 0.98
    assert result["false_alarms"] <= 0.05


def test_the_detectable_difference_is_found_four_times_in_five():
    size = simulate(Scenario(3), studies=60)["detectable"]
    assert 0.7 <= simulate(Scenario(3, planted=size), studies=200)["power"] <= 0.9


def test_null_studies_seldom_raise_an_alarm(results):
    random = np.random.default_rng(0)
    counts = [random.multinomial(200, random.dirichlet([80, 50, 70])) for _ in range(20)]
    games = pd.concat([results(*count, run=run) for run, count in enumerate(counts)])
    alarms = null_studies(games.reset_index(drop=True), studies=200)
    assert 0 < alarms["any"].mean() <= 0.08
    with pytest.raises(AnalysisError, match="Too few agents"):
        null_studies(games.reset_index(drop=True), paired=True)
