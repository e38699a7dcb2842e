"""The statistics of sweeps and valuations, on simulated games."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from analysis.measures.standings import Standings
from analysis.statistics import levels
from analysis.statistics.crossing import crossing
from analysis.statistics.levels import Levels, places
from analysis.statistics.odds import fit_odds

RUNS = 4


@pytest.fixture(autouse=True)
def few_draws(monkeypatch):
    monkeypatch.setattr(levels, "DRAWS", 500)


@pytest.fixture
def random():
    return np.random.default_rng(0)


def played(random, truth, each, quirks=0.02, leanings=0.01):
    """Candidates, runs and scores. Runs differ, in all candidates alike and in each by itself."""
    chances = truth[:, None] + random.normal(0, quirks, (len(truth), RUNS))
    chances = np.clip(chances + random.normal(0, leanings, RUNS), 0, 1)
    candidates, runs = np.divmod(np.repeat(np.arange(chances.size), np.repeat(each, RUNS)), RUNS)
    return candidates, runs, random.binomial(2, chances[candidates, runs]) / 2


def measured(random, truth, each, **spread):
    return Levels.of(*played(random, truth, np.full(len(truth), each), **spread))


def games_of(candidates, runs, scores):
    columns = {"candidate": candidates, "run": runs, "white_score": scores}
    return pd.DataFrame(columns).assign(plies=80, choices=math.nan)


def test_200_even_candidates_give_no_finding_although_many_look_uneven(random):
    findings = naive = 0
    for _ in range(25):
        found = measured(random, np.full(200, 0.5), 20)
        best, _ = places(found.draws())
        findings += bool(found.sides(0.5).any() or best.max() > 1)
        naive += np.count_nonzero(abs(found.means - 0.5) > found.reach())
    assert findings <= 2
    assert naive > 25 * 5


def test_games_for_the_contenders_make_no_finding_either(random):
    for _ in range(3):
        truth, games = np.full(200, 0.5), []
        each = np.full(200, 8)
        for _ in range(2):
            games.append(games_of(*played(random, truth, each, quirks=0, leanings=0)))
            standings = Standings.of(pd.concat(games, ignore_index=True), ["fair"], [0] * 200)
            each = (3000 * standings.shares()).round().astype(int)
        table = standings.table
        assert not (table["favours"].any() or table["settled"].any())
        assert (table["rank_low"] == 1).all()
        assert table["white_score"].std() < standings.scores.means.std() / 3


def test_shrunk_estimates_are_nearer_and_their_intervals_cover(random):
    errors, covered = np.zeros(2), []
    for _ in range(25):
        truth = random.normal(0.53, 0.025, 24)
        found = measured(random, truth, 40)
        draws = found.draws()
        errors += [np.sum((it - truth) ** 2) for it in (draws.mean(axis=0), found.means)]
        low, high = np.quantile(draws, [0.025, 0.975], axis=0)
        covered.append((low < truth) & (truth < high))
    assert errors[0] < 0.65 * errors[1]
    assert 0.92 < np.mean(covered) < 0.99


def test_intervals_hold_the_spread_between_runs(random):
    even = np.full(6, 0.5)
    found = [measured(random, even, 500, quirks=0.04, leanings=0.02) for _ in range(50)]
    assert 0.9 < np.mean([abs(it.means - 0.5) < it.reach() for it in found]) < 0.99
    assert np.mean([abs(it.means - 0.5) < 1.96 * it.sampling**0.5 for it in found]) < 0.7


def test_what_was_never_seen_may_still_happen(random):
    assert (measured(random, np.zeros(3), 15, quirks=0, leanings=0).reach() > 0.025).all()


def test_one_lopsided_candidate_among_many_is_not_shrunk_away(random):
    truth = np.array([0.8, *[0.5] * 99])
    found = measured(random, truth, 30)
    assert found.draws()[:, 0].mean() == pytest.approx(found.means[0], abs=0.02)
    assert np.flatnonzero(found.sides(0.5)).tolist() == [0]


def test_places_are_settled_where_gaps_are_clear_and_games_go_to_the_rest(random):
    truth = np.array([0.9, 0.5, 0.505, 0.7, 0.495, 0.02])
    games = games_of(*played(random, truth, np.full(6, 400), quirks=0, leanings=0))
    standings = Standings.of(games, ["fair"], [0] * 6)
    assert standings.table["settled"].tolist() == [True, False, False, True, False, True]
    assert standings.table["rank"][[3, 0, 5]].tolist() == [4, 5, 6]
    assert standings.shares()[[1, 2, 4]].sum() > 0.8

    assert Standings.of(games, ["decisive"], [0] * 6).table["rank"][5] == 1
    proven = Standings.of(games, ["fair"], [0, -1, 0, 0, 0, 0])
    assert proven.table.loc[1, ["rank", "favours"]].tolist() == [6, -1]
    assert standings.fair_value([0, 1], [1, 2]).kind == "nears"
    assert proven.fair_value([0, 1], [1, 2]).high < 2


@pytest.mark.parametrize("slope", [0.3, -0.08])
def test_the_fair_value_is_found_and_its_interval_covers(random, slope):
    x, found = np.arange(24.0, 43, 2), []
    for _ in range(40):
        scores = measured(random, expit(slope * (x - 33.3)), 60)
        found.append(crossing(x, scores.means, scores.reach(), scores.sides(0.5)))
    assert np.mean([it.kind == "crosses" for it in found]) > 0.9
    assert np.mean([it.low <= 33.3 <= it.high for it in found]) >= 0.92
    assert np.mean([it.value for it in found]) == pytest.approx(33.3, abs=0.04 / abs(slope))
    assert np.median([it.high - it.low for it in found]) < 0.6 / abs(slope)


@pytest.mark.parametrize(
    ("truth", "kind"),
    [
        ([0.5, 0.5, 0.5, 0.5], "flat"),
        ([0.9, 0.8, 0.7, 0.65], "misses"),
        ([0.9, 0.7, 0.5, 0.5], "nears"),
        ([0.8, 0.2, 0.2, 0.8], "several"),
    ],
)
def test_a_curve_that_does_not_cross_once_gets_no_bounded_fair_value(random, truth, kind):
    scores = measured(random, np.array(truth), 200, quirks=0, leanings=0)
    found = crossing(np.arange(4.0), scores.means, scores.reach(), scores.sides(0.5))
    assert found.kind == kind
    assert not math.isfinite(found.high)
    assert math.isnan(found.value) == (kind != "nears")


def odds_games(random, pawn, spread, count=1500):
    """A pawn, and two pieces worth three. Each of six runs has values of its own."""
    pieces = random.integers(-1, 2, (count, 2))
    x = np.column_stack([random.integers(-2, 3, count) - 2 * pieces.sum(axis=1), pieces])
    runs = np.arange(count) % 6
    worth = pawn * (np.array([1, 3, 3]) + random.normal(0, spread, (6, 3)) * [0, 1, 1])
    return x.astype(float), random.binomial(2, expit((x * worth[runs]).sum(axis=1))) / 2, runs


def test_values_in_pawns_cover_the_truth_when_runs_disagree(random):
    found = [fit_odds(*odds_games(random, 0.5, 0.6)).ratio(1, 0) for _ in range(100)]
    assert 0.91 <= np.mean([it.low < 3 < it.high for it in found]) < 1
    assert np.mean([it.estimate for it in found]) == pytest.approx(3, abs=0.1)

    games = (odds_games(random, 0.5, 0.6) for _ in range(40))
    blind = [fit_odds(x, scores, 0 * runs).ratio(1, 0) for x, scores, runs in games]
    assert np.mean([it.low < 3 < it.high for it in blind]) < 0.8


def test_a_worthless_pawn_is_no_unit(random):
    x, scores, runs = odds_games(random, 0, 0)
    for found in (scores, np.full(len(x), 0.5), np.ones(len(x))):
        value = fit_odds(x, found, runs).ratio(1, 0)
        assert math.isnan(value.estimate) and value[1:] == (-math.inf, math.inf)
