"""Scores as a logistic function of some advantages, and one advantage in units of another."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import optimize, special, stats

from analysis.statistics import Interval
from analysis.statistics.scales import Floats

_SLIGHT_PULL = 0.01  # which keeps a fit finite where one side won every game


@dataclass(frozen=True)
class Odds:
    """Log-odds for one more of each advantage.

    An interval is the wider of two: from the scatter of the runs, and from that of the games. The
    first is the honest one, and the second guards against a few runs that agree by luck.
    """

    coefficients: Floats
    spreads: list[Floats]  # covariances, each times the square of its critical value

    def interval(self, index: int) -> Interval:
        value = float(self.coefficients[index])
        reach = math.sqrt(max(it[index, index] for it in self.spreads))
        return Interval(value, value - reach, value + reach)

    def ratio(self, index: int, unit: int) -> Interval:
        """With Fieller's interval. It is NaN, and unbounded, if the unit may be worth nothing."""
        if self.interval(unit).low <= 0:
            return Interval(math.nan, -math.inf, math.inf)
        top, bottom = self.coefficients[[index, unit]]
        ends = []
        for spread in self.spreads:
            a, b = bottom**2 - spread[unit, unit], top * bottom - spread[index, unit]
            root = math.sqrt(max(b**2 - a * (top**2 - spread[index, index]), 0))
            ends += [(b - root) / a, (b + root) / a]
        return Interval(float(top / bottom), float(min(ends)), float(max(ends)))


def fit_odds(
    advantages: Floats, scores: Floats, runs: Any, guess: Floats | None = None, pull: float = 0
) -> Odds:
    """`advantages` is (games, kinds). `pull` is the precision of a prior around `guess`."""
    x, pull = advantages, max(pull, _SLIGHT_PULL)
    centre, prior = np.zeros(x.shape[1]) if guess is None else guess, pull * np.eye(x.shape[1])

    def loss(at: Floats) -> tuple[float, Floats]:
        lead, off = x @ at, at - centre
        total = np.sum(np.logaddexp(0, lead) - scores * lead) + pull * off @ off / 2
        return float(total), x.T @ (special.expit(lead) - scores) + pull * off

    def curvature(at: Floats) -> Floats:
        chance = special.expit(x @ at)
        return np.asarray(x.T * (chance * (1 - chance)) @ x + prior)

    found = optimize.minimize(loss, centre, jac=True, hess=curvature, method="trust-exact").x
    inverse = np.linalg.inv(curvature(found))
    influence = (x * (scores - special.expit(x @ found))[:, None]) @ inverse
    # With one more decisive game, or nothing but draws would pin every coefficient exactly.
    unseen = inverse @ (prior + x.T @ x / (4 * len(x))) @ inverse
    spreads = [stats.norm.isf(0.025) ** 2 * (influence.T @ influence + unseen)]
    by_run = np.array([influence[runs == it].sum(axis=0) for it in np.unique(runs)])
    if degrees := len(by_run) - 1:
        spreads.append(stats.t.isf(0.025, degrees) ** 2 * len(by_run) * np.cov(by_run.T))
    return Odds(found, spreads)
