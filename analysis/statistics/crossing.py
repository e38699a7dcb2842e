"""Where a curve of scores crosses one half."""

import math
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from analysis.statistics.scales import Floats

_STEPS = 100  # between two measured values
_EDGE = 0.01  # scores nearer to 0 or 1 count as this near


class Crossing(NamedTuple):
    """`kind` says what is clear.

    crosses: each side is ahead somewhere. nears: one side is ahead somewhere, and other values
    may be even. misses: it is ahead everywhere. flat: no side is ever clearly ahead. several: the
    lead changes hands more than once. An interval that reaches the last value measured is open.
    """

    kind: Literal["crosses", "nears", "misses", "flat", "several"]
    value: float = math.nan
    low: float = math.nan
    high: float = math.nan


def crossing(x: Floats, scores: Floats, reaches: Floats, sides: NDArray[np.int64]) -> Crossing:
    """`x` rises. `reaches` are half of the scores' intervals, and `sides` the clear leads.

    The curve is straight between neighbours, in log-odds. The interval holds every place where it
    cannot be told from one half, between one side's last clear lead and the other's first.
    """
    clear = np.flatnonzero(sides)
    changes = np.flatnonzero(np.diff(sides[clear]))
    if not len(clear):
        return Crossing("flat", math.nan, -math.inf, math.inf)
    if len(changes) > 1:
        return Crossing("several")
    part = slice(clear[changes[0]], clear[changes[0] + 1] + 1) if len(changes) else slice(None)
    x, scores, reaches = x[part], np.clip(scores[part], _EDGE, 1 - _EDGE), reaches[part]
    leads = special.logit(scores)
    # At the scale on which a lead's interval meets 0 just as its score's meets one half.
    errors = reaches * np.divide(leads, scores - 0.5, np.full(len(x), 4.0), where=leads != 0)

    at = np.linspace(0, len(x) - 1, _STEPS * (len(x) - 1) + 1)

    def along(values: Floats) -> Floats:
        return np.asarray(np.interp(at, range(len(x)), values))

    grid, may_be_even = along(x), abs(along(leads)) <= along(errors)
    fits = [
        optimize.isotonic_regression(leads, weights=reaches**-2, increasing=it).x
        for it in (True, False)
    ]
    curve = along(min(fits, key=lambda it: float(((it - leads) ** 2) @ reaches**-2)))
    if curve.min() > 0 or curve.max() < 0:
        curve = along(leads)  # which gives the fairest of the values
    value = float(grid[np.argmin(abs(curve))])
    if not (len(changes) or may_be_even.any()):
        return Crossing("misses")
    ends = [*grid[may_be_even], value]
    low, high = (
        -math.inf if may_be_even[0] else min(ends),
        math.inf if may_be_even[-1] else max(ends),
    )
    return Crossing("crosses" if len(changes) else "nears", value, float(low), float(high))
