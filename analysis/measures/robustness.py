"""Whether a difference from the baseline holds under other search budgets and other openings."""

import math
from collections.abc import Mapping, Sequence
from enum import Enum

import pandas as pd

from analysis.measures.budgets import Budget
from analysis.measures.outcomes import Outcomes
from analysis.statistics import Interval
from analysis.statistics.estimates import ALARM_RATE, Difference, columns

Rungs = Mapping[Budget, Outcomes] | Mapping[float, Outcomes]  # by search budget, or by margin


class Holds(Enum):
    # Of a difference that was found at the headline:
    YES = "holds"  # every rung that tests it shows it too
    OPEN = "not confirmed"  # some rung can neither show it nor rule it out
    GROWS = "grows"  # only weaker play was tried, and there it is clearly smaller
    FADES = "fades"  # on some rung it is clearly smaller, and may be nothing
    REVERSES = "reverses"  # some rung is clearly the other way
    # Of one that was not:
    ELSEWHERE = "only elsewhere"
    NOWHERE = "none found"


def holds(
    headline: Difference, tests: Sequence[Difference], weaker: Sequence[Difference] = ()
) -> Holds:
    """Weak play shrinks real differences, so `weaker` rungs count against one only by reversing."""
    others = [*tests, *weaker]
    if not headline.found:
        # Each further rung is one more chance of a false alarm.
        elsewhere = any(other.p_value * len(others) < ALARM_RATE for other in others)
        return Holds.ELSEWHERE if elsewhere else Holds.NOWHERE

    def upright(difference: Difference) -> Interval:
        """The difference, signed so that the headline's is positive."""
        estimate, low, high, p_value = difference
        if math.isnan(p_value):  # too few games, which show nothing
            return Interval(estimate, -math.inf, math.inf)
        if headline.estimate > 0:
            return Interval(estimate, low, high)
        return Interval(-estimate, -high, -low)

    if any(upright(other).high < 0 for other in others):
        return Holds.REVERSES
    found = upright(headline)
    silent = [rung for rung in map(upright, tests or weaker) if rung.low <= 0]
    for rung in silent:
        error = math.hypot(found.estimate - found.low, rung.high - rung.estimate)
        if found.estimate - rung.estimate > error:
            return Holds.FADES if tests else Holds.GROWS
    return Holds.OPEN if silent else Holds.YES


def _finite(value: float) -> float:
    return value if math.isfinite(value) else math.nan


def ladder_table(rungs: Rungs, names: list[str]) -> pd.DataFrame:
    """A row for each variant and rung: its `margin`, or its `simulations`, `search` and `nodes`."""
    rows = []
    for name in names:
        for rung, results in rungs.items():
            if name not in results.counts.index:
                continue
            first, last = {"margin": rung}, {}
            if isinstance(rung, Budget):
                first = {"simulations": rung.simulations}
                last = {"search": rung.search, "nodes": rung.nodes}
            draws, score, length = results.draws, results.score, results.length
            rate = draws.level(name)
            rows.append(
                {
                    "variant": name,
                    **first,
                    **{str(label): int(row[name]) for label, row in results.counts.items()},
                    **columns("draw_rate", rate),
                    **columns("draw_difference", draws.difference(name)),
                    "draw_p_value": draws.difference(name).p_value,
                    "draw_detectable": _finite(draws.detectable(name)),
                    **columns("white_score", score.level(name)),
                    **columns("white_score_difference", score.difference(name)),
                    "white_score_p_value": score.difference(name).p_value,
                    "white_score_detectable": _finite(score.detectable(name)),
                    "decisiveness": 1 - rate.estimate,
                    "decisiveness_low": 1 - rate.high,
                    "decisiveness_high": 1 - rate.low,
                    **columns("plies", length.level(name)),
                    **columns("plies_difference", length.difference(name)),
                    **last,
                }
            )
    return pd.DataFrame(rows)
