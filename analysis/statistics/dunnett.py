"""Dunnett's allowance for comparing many variants with one baseline.

scipy.stats.dunnett takes raw samples and integrates at random. Here the statistics come from a
fitted model and a report must repeat exactly, so the integral is done by quadrature.
"""

import math
from functools import cache

import numpy as np
from scipy import special, stats
from scipy.optimize import brentq

from analysis.statistics.scales import Floats

_BASELINE_ERRORS, _ERROR_WEIGHTS = special.roots_hermitenorm(20)


@cache
def _estimated_deviations(degrees: float) -> tuple[Floats, Floats]:
    """Nodes and weights for an estimated standard deviation over the true one."""
    if math.isinf(degrees):
        return np.ones(1), np.ones(1)
    # Even steps in the normal quantile reach the rare small estimates that make large statistics.
    quantiles = np.linspace(-5, 5, 31)
    weights = np.exp(-(quantiles**2) / 2)
    nodes = np.sqrt(stats.chi2.ppf(special.ndtr(quantiles), degrees) / degrees)
    return nodes, weights / weights.sum()


def tail(statistic: float, shares: Floats, degrees: float) -> float:
    """The chance that some comparison exceeds `statistic` in size when nothing differs.

    `shares` holds the baseline's share of each comparison's variance.
    """
    if len(shares) == 1:
        return float(2 * special.stdtr(degrees, -statistic))
    deviations, weights = _estimated_deviations(degrees)
    shares = np.clip(shares, 0, 0.8)  # keeps the integrand smooth, and errs towards caution
    bound = statistic * deviations[:, None, None]
    shift = _BASELINE_ERRORS[:, None] * np.sqrt(shares)
    own = np.sqrt(1 - shares)
    inside = special.ndtr((shift + bound) / own) - special.ndtr((shift - bound) / own)
    return max(1 - float(weights @ inside.prod(axis=2) @ _ERROR_WEIGHTS / _ERROR_WEIGHTS.sum()), 0)


def adjusted_p_values(statistics: Floats, shares: Floats, degrees: float) -> Floats:
    """Step-down p-values: each statistic is judged among those that are no larger."""
    order = np.argsort(-statistics)
    tails = [
        tail(float(statistics[index]), shares[order[rank:]], degrees)
        for rank, index in enumerate(order)
    ]
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(tails)
    return adjusted


@cache
def critical_value(alarm_rate: float, comparisons: int, degrees: float) -> float:
    """The statistic that the largest of equally precise comparisons exceeds at `alarm_rate`."""
    shares = np.full(comparisons, 0.5)
    return float(brentq(lambda value: tail(value, shares, degrees) - alarm_rate, 0, 1e4))
