import numpy as np
import pandas as pd
import pytest

from analysis import AnalysisError, null_studies, summarise
from analysis.calibration.stopping import Stopping, simulate_stopping
from analysis.findings import Findings
from analysis.measures import openings
from analysis.measures.endings import endings
from analysis.measures.outcomes import is_draw, rates
from analysis.measures.stopping import result_means
from analysis.report.trust import checks
from analysis.statistics.estimates import Estimates, run_means
from analysis.statistics.scales import Scale

COUNTS = ["white_wins", "draws", "black_wins", "cut_off"]


@pytest.fixture
def stopped(results):
    def make(count, forecast=1.0, **changes):
        ending = {"white_score": forecast, "forecast": forecast, "termination": "stopped"}
        return results(count, weight=0, plies=20, **ending, **changes)

    return make


@pytest.fixture
def distinct(study):
    def make(*tables):
        games = pd.concat(tables, ignore_index=True)
        return study(games.assign(moves=games.index.astype(str)))

    return make


def only_row(data):
    (row,) = summarise(data).to_dict("records")
    return row


@pytest.mark.parametrize(("wrong", "finished"), [(0.01, 0.1), (0.04, 0.2), (0.1, 0.3)])
def test_estimates_are_unbiased_and_intervals_cover(wrong, finished):
    table = simulate_stopping(Stopping(wrong, finished), studies=300)
    assert (table["bias"].abs() < 3 * table["error"]).all()
    assert table["coverage"].between(0.92, 0.985).all()
    draws = table.loc["draw_rate"]
    assert abs(draws["naive_bias"]) > 3 * draws["error"]
    assert draws["naive_coverage"] < 0.92
    assert draws["cost"] < 1.2 + 6 * wrong / finished


def test_other_measures_are_unbiased_and_covered():
    random, shape = np.random.default_rng(0), (300, 600)
    decided = random.random(shape) < 0.7
    weight = np.where(decided, 5.0 * (random.random(shape) < 0.2), 1)
    plies = np.where(weight > 0, random.poisson(np.where(decided, 80, 120)), 30)
    games = pd.DataFrame({"variant": np.indices(shape)[0].ravel(), "weight": weight.ravel()})
    estimates = Estimates(run_means(games.assign(run=0), pd.Series(plies.ravel())), Scale.COUNT)
    levels = pd.DataFrame(map(estimates.level, estimates.names))
    assert levels["estimate"].mean() == pytest.approx(92, abs=0.3)
    assert 0.92 <= ((levels["low"] < 92) & (levels["high"] > 92)).mean() <= 0.99


def test_a_wrong_forecast_counts_by_its_weight(results, stopped, distinct):
    finished = results(white=6, draws=1, cut_off=1, weight=4, forecast=1.0, plies=100)
    data = distinct(results(draws=10, black=10), stopped(22), finished)
    row = only_row(data)
    assert [row[key] for key in ("games", *COUNTS)] == [50, 22, 14, 10, 4]
    assert (row["draw_rate"], row["white_score"]) == pytest.approx((14 / 46, 29 / 46))
    assert row["plies"] == pytest.approx((20 * 40 + 28 * 100) / 48)
    assert rates(data.games)["estimate"].tolist() == pytest.approx([14 / 46, 29 / 46])
    text = {it.title: it.text for it in checks(Findings(data))}["Decided games were stopped"]
    for words in ("22 stopped", "Another 8", "wrong in 1 (12.5%)", "1 reached the ply limit"):
        assert words in text


def test_counts_are_whole_with_any_weight_and_result(results, stopped, distinct):
    finished = results(white=2, weight=1 / 0.3, forecast=1.0).assign(white_score=[0.75, 0.5])
    row = only_row(distinct(stopped(8), finished))
    assert [row[key] for key in COUNTS] == [7, 3, 0, 0]
    assert row["white_score"] == pytest.approx(1 - (0.25 + 0.5) / 3)


def test_intervals_widen_as_fewer_forecasts_are_checked(results, stopped, distinct):
    def width(checked):
        finished = results(checked, weight=200 / max(checked, 1), forecast=1.0)
        row = only_row(distinct(results(draws=100), stopped(200 - checked), finished))
        assert row["draw_rate"] == pytest.approx(1 / 3)
        return row["draw_rate_high"] - row["draw_rate_low"]

    full, most, few, none = map(width, (200, 50, 5, 0))
    assert full < most < 1.1 * full < few < none
    assert none > 0.6


@pytest.mark.parametrize("ending", ["draws", "black", "cut_off"])
def test_one_surprise_among_few_games_gives_possible_figures(results, stopped, distinct, ending):
    finished = results(**{ending: 1}, weight=10, forecast=1.0)
    row = only_row(distinct(results(white=1), stopped(2), stopped(1, 0.5, run=1), finished))
    assert sorted(row[key] for key in COUNTS) in ([0, 0, 1, 4], [0, 1, 1, 3])
    for key in ("draw_rate", "white_score"):
        assert 0 <= row[f"{key}_low"] < row[key] < row[f"{key}_high"] <= 1
    assert row["draw_rate"] == pytest.approx(row["draws"] / (5 - row["cut_off"]))


def test_runs_are_pooled_before_they_are_clipped(results, stopped, distinct):
    finished = results(draws=1, weight=10, forecast=1.0)
    games = distinct(stopped(4), finished, stopped(15, run=1)).games
    estimates = Estimates(result_means(games, is_draw), Scale.RATE)
    assert estimates.mean("a") == pytest.approx(0.5)
    assert estimates.runs["mean"].tolist() == pytest.approx([1, 0])


def test_a_finished_game_is_a_copy_of_its_stopped_twins(results, stopped, study):
    finished = results(white=2, weight=5, forecast=1.0, moves="a1 b1 c1")
    row = only_row(study(stopped(8, moves="a1 b1"), stopped(1, moves="a1 b"), finished))
    assert row["distinct_games"] == 2


def test_endings_add_up_to_the_results(results, stopped, distinct):
    data = distinct(
        results(white=4, termination="goal"),
        results(white=3, weight=4, forecast=1.0, termination="checkmate", plies=90),
        stopped(17),
        stopped(6, 0.5),
    )
    findings = Findings(data)
    table = endings(data, findings.games, findings.outcomes.counts).set_index("termination")
    assert table["games"].to_dict() == {"stopped": 6, "checkmate": 18, "goal": 6}
    assert table["share"].tolist() == pytest.approx([0.2, 0.6, 0.2])
    np.testing.assert_equal(table["median_plies"].tolist(), [np.nan, 90, 40])


def test_set_openings_use_the_weights(results, stopped, distinct):
    data = distinct(stopped(18), results(white=1, draws=1, weight=10, forecast=1.0))
    (row,) = openings.set_openings(data, data.games.assign(opening="e4")).to_dict("records")
    assert (row["games"], row["draw_rate"], row["white_score"]) == pytest.approx((20, 0.5, 0.75))


def test_null_studies_of_stopped_games_seldom_raise_an_alarm():
    games = Stopping(0.05, 0.2, games=20 * 300).play(np.random.default_rng(0))
    games = games.assign(run=games.index % 20, game=games.index, moves=games.index.astype(str))
    alarms = null_studies(games.assign(simulations=64, start_fen=""), studies=100)
    assert alarms["any"].mean() <= 0.08


@pytest.mark.parametrize(
    "columns",
    [{"weight": 0}, {"weight": 5}, {"weight": 0.2, "forecast": 1}, {"weight": 0, "forecast": 0}],
)
def test_weights_that_do_not_fit_are_refused(results, study, columns):
    with pytest.raises(AnalysisError, match="weight that does not fit"):
        study(results(white=2, **columns))
