"""Elo, its interval and a sequential test, as plain functions of counts.

An observation is a pair of games from one opening, one with each colour. `Pairs` counts them by
their mean score: five values where games end 1, 1/2 or 0, and more under other rules.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from statistics import NormalDist
from typing import Literal, NamedTuple

import numpy as np

from analysis.statistics import Interval

Pairs = Mapping[float, int]

_Z = NormalDist().inv_cdf(0.975)
_ELO_PER_LOGIT = 400 / math.log(10)
_PENTANOMIAL = (0, 0.25, 0.5, 0.75, 1)
_HALVINGS = 44


def elo(score: float) -> float:
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return _ELO_PER_LOGIT * math.log(score / (1 - score))


def expected_score(elo: float) -> float:
    return 1 / (1 + math.exp(-elo / _ELO_PER_LOGIT))


def pentanomial(pairs: Pairs) -> list[int] | None:
    """The pairs that scored 0, 1/2, 1, 3/2 and 2 points. None if some scored otherwise."""
    return [pairs.get(it, 0) for it in _PENTANOMIAL] if set(pairs) <= {*_PENTANOMIAL} else None


def score_interval(pairs: Pairs) -> Interval:
    """By profile likelihood, so that neither a sweep nor all draws passes for certainty."""
    mean = _mean(pairs)

    def limit(edge: float) -> float:
        if mean == edge:
            return edge
        return _boundary(lambda score: 2 * _shortfall(pairs, score) <= _Z**2, mean, edge)

    return Interval(mean, limit(0.0), limit(1.0))


def elo_interval(pairs: Pairs) -> Interval:
    return Interval(*map(elo, score_interval(pairs)))


class SequentialTest(NamedTuple):
    """The generalised SPRT of H0, that the Elo is `elo0`, against H1, that it is `elo1`."""

    elo0: float
    elo1: float
    error: float = 0.05  # the chance of accepting either where the other holds

    @property
    def bound(self) -> float:
        return math.log((1 - self.error) / self.error)

    def log_likelihood_ratio(self, pairs: Pairs) -> float:
        null, other = (_shortfall(pairs, expected_score(it)) for it in (self.elo0, self.elo1))
        return null - other

    def accepted(self, pairs: Pairs) -> Literal["H0", "H1"] | None:
        ratio = self.log_likelihood_ratio(pairs)
        return None if abs(ratio) < self.bound else "H1" if ratio > 0 else "H0"


def ratings(players: Sequence[str], matches: Mapping[tuple[str, str], Pairs]) -> list[Interval]:
    """The Elo of each player above the first, fitted to all matches at once (Bradley-Terry).

    The matches must connect all players. Each gets one more pair, which counts as lost or won by
    halves; that keeps the rating and the interval of a sweep finite.
    """
    signs = np.array([[(it == a) - (it == b) for it in players[1:]] for a, b in matches], float)
    sizes, sums, squares = (
        np.array([sum(n * score**power for score, n in it.items()) for it in matches.values()])
        + extra
        for power, extra in enumerate((1, 0.5, 0.5))
    )
    logits = np.zeros(len(players) - 1)
    for _ in range(100):  # Newton's method, with its step held to a safe length
        expected = 1 / (1 + np.exp(-signs @ logits))
        inverse = np.linalg.inv(signs.T * (sizes * expected * (1 - expected)) @ signs)
        step = inverse @ signs.T @ (sums - sizes * expected)
        logits += step / max(np.abs(step).max(), 1)
    scatter = squares - 2 * expected * sums + sizes * expected**2
    errors = np.sqrt(np.diag(inverse @ (signs.T * scatter @ signs) @ inverse))
    limits = _ELO_PER_LOGIT * np.array([logits, logits - _Z * errors, logits + _Z * errors])
    return [Interval(0.0, 0.0, 0.0), *(Interval(*row) for row in limits.T.tolist())]


def _mean(pairs: Pairs) -> float:
    return sum(score * count for score, count in pairs.items()) / sum(pairs.values())


def _shortfall(pairs: Pairs, mean: float) -> float:
    """The log likelihood that is lost by holding the expected score at `mean`.

    The likeliest distribution on [0, 1] with that mean divides each observed share by
    1 + tilt * (score - mean), for the tilt that makes the sum below largest.
    """
    gaps = [(score - mean, count) for score, count in pairs.items()]

    def is_rising(tilt: float) -> bool:
        return sum(count * gap / (1 + tilt * gap) for gap, count in gaps) > 0

    tilt = _boundary(is_rising, -1 / (1 - mean), 1 / mean)
    return sum(count * math.log1p(tilt * gap) for gap, count in gaps)


def _boundary(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """Bisection. Neither end is tried, and the answer may be as good as either."""
    for _ in range(_HALVINGS):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return (inside + outside) / 2
