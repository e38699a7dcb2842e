import math
from collections import Counter

import numpy as np
import pytest
from scipy import optimize

from analysis.statistics import elo

SCORES = np.linspace(0, 1, 5)
SHAPE = np.array([0.12, 0.2, 0.36, 0.2, 0.12])


def shares_at(rating):
    """The pentanomial distribution of that shape, tilted to the rating's expected score."""

    def tilted(tilt):
        weights = SHAPE * np.exp(tilt * SCORES)
        return weights / weights.sum()

    return tilted(
        optimize.brentq(lambda t: tilted(t) @ SCORES - elo.expected_score(rating), -40, 40)
    )


def draw(generator, rating, pairs):
    return Counter(generator.choice(SCORES, pairs, p=shares_at(rating)).tolist())


def test_elo_is_the_logistic_scale():
    assert elo.elo(10 / 11) == pytest.approx(400)
    assert elo.expected_score(-400) == pytest.approx(1 / 11)
    assert (elo.elo(0), elo.elo(1)) == (-math.inf, math.inf)


def test_a_long_match_has_the_normal_interval_of_its_pairs():
    pairs = dict(zip(SCORES.tolist(), (1000, 2000, 4000, 2500, 1500), strict=True))
    sample = np.repeat(SCORES, list(pairs.values()))
    half = 1.96 * sample.std() / math.sqrt(len(sample))
    expected = sample.mean(), sample.mean() - half, sample.mean() + half
    assert elo.score_interval(pairs) == pytest.approx(expected, abs=5e-5)
    assert elo.pentanomial(pairs) == [1000, 2000, 4000, 2500, 1500]
    assert elo.pentanomial({0.375: 1}) is None


def test_neither_a_sweep_nor_all_draws_is_certain():
    reach = math.exp(-(1.959964**2) / 2 / 10)
    assert elo.score_interval({1: 10}) == pytest.approx((1, reach, 1))
    assert elo.score_interval({0.5: 10}) == pytest.approx((0.5, reach / 2, 1 - reach / 2))
    assert elo.elo_interval({0: 10})[:2] == (-math.inf, -math.inf)


def test_the_likelihood_ratio_is_that_of_the_likeliest_distributions():
    counts = np.array([3, 9, 20, 14, 6])

    def most(rating):
        facts = np.array([np.ones(5), SCORES]), [1, elo.expected_score(rating)]
        return -optimize.minimize(
            lambda shares: -counts @ np.log(shares),
            np.full(5, 0.2),
            bounds=[(1e-6, 1)] * 5,
            constraints=optimize.LinearConstraint(facts[0], facts[1], facts[1]),
            tol=1e-12,
        ).fun

    pairs = dict(zip(SCORES.tolist(), counts.tolist(), strict=True))
    ratio = elo.SequentialTest(0, 30).log_likelihood_ratio(pairs)
    assert ratio == pytest.approx(most(30) - most(0), abs=1e-4)


def test_intervals_cover_the_truth():
    generator = np.random.default_rng(1)
    found = [elo.elo_interval(draw(generator, 100, 20)) for _ in range(100)]
    assert 0.9 <= np.mean([it.low <= 100 <= it.high for it in found]) < 1


@pytest.mark.parametrize(("truth", "right"), [(0, "H0"), (100, "H1")])
def test_the_sequential_test_is_seldom_wrong(truth, right):
    generator, test, verdicts = np.random.default_rng(2), elo.SequentialTest(0, 100), []
    shares = shares_at(truth)
    for _ in range(100):
        pairs = Counter()
        while not pairs or not (verdict := test.accepted(pairs)):
            pairs[float(generator.choice(SCORES, p=shares))] += 1
        verdicts.append(verdict)
    assert verdicts.count(right) >= 90


def test_ratings_are_fitted_to_all_matches():
    generator, truth = np.random.default_rng(3), {"a": 0, "b": 150, "c": 200}
    meetings, covered = [("b", "a"), ("c", "b"), ("a", "c")], []
    for _ in range(100):
        matches = {(x, y): draw(generator, truth[x] - truth[y], 50) for x, y in meetings}
        first, _, last = elo.ratings(list(truth), matches)
        covered.append(last.low <= 200 <= last.high)
    assert first == (0, 0, 0)
    assert 0.89 <= np.mean(covered) < 1
    swept = elo.ratings(["a", "b"], {("b", "a"): {1: 20}})[1]
    assert 0 < swept.low < swept.estimate < swept.high < math.inf
