"""One measure across variants: its level in each, and its difference from the baseline.

Every interval is the wider of two: one from the pooled spread between runs, with Student's t, and
one from the scatter of games alone, so that runs which agree by luck never narrow it. Two or
three runs hardly show their spread, and t would make their intervals boundless, so a usual spread
stands in for the degrees of freedom that they lack.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special
from scipy.optimize import brentq

from analysis.statistics import Interval, dunnett
from analysis.statistics.scales import Floats, Scale
from analysis.statistics.spread import Spread, fit_spread
from analysis.statistics.weighted import weighted_run_means

CONFIDENCE = 0.95
POWER = 0.8
# A verdict reads two measures, the draw rate and White's score. They share one 5% risk.
ALARM_RATE = 0.025
# Length and opening breadth are remarked on beside it, at this further risk for each.
REMARK_RATE = 0.005
TOO_FEW = 10  # games or lines, copies counted once, of which no difference is a finding
FEWEST_DEGREES = 4
_TINY_VARIANCE = 1e-12
_LARGEST_STATISTIC = 1e4


NO_INTERVAL = Interval(math.nan, math.nan, math.nan)


class Difference(NamedTuple):
    estimate: float
    low: float
    high: float
    p_value: float  # allows for all the variants that are compared; NaN if the games are too few

    @property
    def found(self) -> bool:
        return self.p_value < ALARM_RATE

    @property
    def hinted(self) -> bool:
        """Its own interval excludes zero, but among many comparisons that can be chance."""
        return self.p_value >= ALARM_RATE and (self.low > 0 or self.high < 0)


NO_DIFFERENCE = Difference(math.nan, math.nan, math.nan, math.nan)


def columns(key: str, interval: Interval | Difference) -> dict[str, float]:
    """An interval as three cells of a table."""
    return {key: interval.estimate, f"{key}_low": interval.low, f"{key}_high": interval.high}


def gap_between(first: Interval, second: Interval) -> Interval:
    """Newcombe's interval for the first minus the second."""
    gap = first.estimate - second.estimate
    down = math.hypot(first.estimate - first.low, second.high - second.estimate)
    up = math.hypot(first.high - first.estimate, second.estimate - second.low)
    return Interval(gap, gap - down, gap + up)


def run_means(
    table: pd.DataFrame,
    values: pd.Series,
    by: str = "variant",
    *,
    guesses: pd.Series | None = None,
    surprise: float | None = None,
) -> pd.DataFrame:
    """Mean, scatter and count of `values` for each group and run, leaving out NaN.

    `size` is the count that intervals rest on. Copies of one game, where `table` has a column
    `copies`, reduce it by Kish's formula: 40 copies of a single game have the size 1. A table
    with a column `weight` goes to `weighted_run_means`, with `guesses` and `surprise`.
    """
    frame = pd.DataFrame(
        {
            "group": table[by],
            "run": table["run"],
            "value": values.astype(float),
            "copies": table.get("copies", 1),
        }
    )
    if "weight" in table and (table["weight"] != 1).any():
        frame = frame.assign(weight=table["weight"], guess=np.nan if guesses is None else guesses)
        return weighted_run_means(frame, surprise)
    frame = frame.dropna(subset="value")
    grouped = frame.groupby(["group", "run"], sort=False, observed=True)
    count = grouped["value"].size()
    return pd.DataFrame(
        {
            "mean": grouped["value"].mean(),
            "scatter": grouped["value"].var(ddof=0),
            "count": count,
            "size": count / grouped["copies"].mean(),
        }
    ).reset_index()


def _quantile(degrees: float, level: float = (1 + CONFIDENCE) / 2) -> float:
    return float(special.stdtrit(degrees or math.inf, level))


def _poisson_limit(rate: float, size: float, risk: float) -> float:
    """After one or two events, Wilson's lower limit is too high (Brown, Cai and DasGupta)."""
    return float(special.gammaincinv(rate * size, risk)) / size if 0 < rate * size < 2.5 else 1.0


class Estimates:
    """Intervals for one measure, from the table that `run_means` gives. None goes below `least`."""

    def __init__(
        self,
        runs: pd.DataFrame,
        scale: Scale,
        *,
        paired: bool = False,
        baseline: str | None = None,
        least: float = -math.inf,
    ) -> None:
        self.scale, self._least = scale, least
        self._groups, labels = pd.factorize(runs["group"].to_numpy())
        self.names: list[str] = list(labels)
        self.baseline = baseline if baseline in self.names else None
        self._rows = {name: self._groups == code for code, name in enumerate(self.names)}
        self._seeds = pd.factorize(runs["run"].to_numpy())[0]
        self._raw_means, scatter, self._counts, self._sizes = (
            runs[column].to_numpy(float) for column in ("mean", "scatter", "count", "size")
        )
        # A weighted run can overshoot what is possible. Clipping before pooling would be a bias.
        self._means = scale.possible(self._raw_means)
        self.runs = runs.assign(mean=self._means)
        self._sampling = np.maximum(
            scale.variance(self._means, scatter, self._sizes), _TINY_VARIANCE
        )

        # A variant whose games all give one value, such as one that cannot be drawn, says nothing
        # about how the others' runs scatter.
        pooled = np.zeros(len(runs), dtype=bool)
        for rows in self._rows.values():
            pooled[rows] = scatter[rows].any() or np.ptp(self._means[rows]) > 0
        self._pooled = pooled
        points = scale.forward(self._means)[pooled], self._sampling[pooled]
        self.spread = fit_spread(*points, [self._groups[pooled]])
        self._paired_spread = Spread()
        if paired:
            self._paired_spread = fit_spread(*points, [self._groups[pooled], self._seeds[pooled]])

    def mean(self, name: str) -> float:
        rows = self._rows[name]
        mean = np.average(self._raw_means[rows], weights=self._counts[rows])
        return float(self.scale.possible(np.asarray(mean)))

    def _error(self, name: str, spread: Spread) -> float:
        rows = self._rows[name]
        weights = self._counts[rows] / self._counts[rows].sum()
        return math.sqrt(weights**2 @ spread.variance(self._sampling[rows]))

    def _by_runs(self, name: str, spread: Spread, degrees: float) -> tuple[float, float]:
        """The error under that spread, and its degrees of freedom."""
        error = self._error(name, spread)
        if not (0 < degrees < FEWEST_DEGREES and self.scale.usual_spread):
            return error, degrees or math.inf
        usual, known = (
            self._error(name, Spread(self.scale.usual_spread**2)),
            degrees / FEWEST_DEGREES,
        )
        return math.sqrt(known * error**2 + (1 - known) * usual**2), FEWEST_DEGREES

    def _by_games(self, name: str) -> tuple[float, float]:
        """The same from the games alone. Unlike a rate's, a mean's scatter is an estimate."""
        degrees = math.inf if self.scale is Scale.RATE else max(round(self._size(name)) - 1, 1)
        return self._error(name, Spread()), degrees

    def _size(self, name: str) -> float:
        return float(self._sizes[self._rows[name]].sum())

    def has_enough(self, name: str) -> bool:
        return name in self._rows and round(self._size(name), 6) > TOO_FEW

    def _has_error(self, name: str) -> bool:
        """A single length, or a few equal ones, give no hint of their error. A result does."""
        varies = self._pooled[self._rows[name]].any() and self._size(name) > 1.001
        return bool(self.scale is Scale.RATE or varies or self.has_enough(name))

    @cached_property
    def _level_degrees(self) -> float:
        """Satterthwaite's degrees of freedom, where paired runs share their seed's luck."""
        if not self._paired_spread.degrees:
            return self.spread.degrees
        sampling = self._sampling[self._pooled]
        variants = len(np.unique(self._groups[self._pooled]))
        seeds = len(np.unique(self._seeds[self._pooled]))
        total = max(self.spread.variance(sampling).mean(), _TINY_VARIANCE)
        own = min(self._paired_spread.variance(sampling).mean() / total, 1) * (1 - 1 / variants)
        return float(1 / ((1 - own) ** 2 / (seeds - 1) + own**2 / self._paired_spread.degrees))

    def level(self, name: str, confidence: float = CONFIDENCE) -> Interval:
        if name not in self._rows:
            return NO_INTERVAL
        mean = self.mean(name)
        if not self._has_error(name):
            return Interval(mean, math.nan, math.nan)
        views = [self._by_games(name)]
        if self._pooled[self._rows[name]].any() and self.spread.degrees:
            views.append(self._by_runs(name, self.spread, self._level_degrees))
        reach = max(error * _quantile(degrees, (1 + confidence) / 2) for error, degrees in views)
        low, high = self.scale.limits(mean, reach)
        if self.scale is Scale.RATE:
            size, risk = self._size(name), 1 - confidence
            low = min(low, _poisson_limit(mean, size, risk))
            high = max(high, 1 - _poisson_limit(1 - mean, size, risk))
        return Interval(mean, max(low, min(self._least, mean)), high)

    def side(self, name: str, value: float) -> int:
        """1 if clearly above `value`, -1 if clearly below, allowing for the number of variants."""
        if not self.has_enough(name):
            return 0
        level = self.level(name, 1 - (1 - CONFIDENCE) / len(self.names))
        return (level.low > value) - (level.high < value)

    def _spread_between(self, name: str, other: str) -> Spread:
        """A seed's luck cancels only where both variants have the same runs."""
        first, second = self._rows[name], self._rows[other]
        matched = set(self._seeds[first]) == set(self._seeds[second])
        if matched and self._paired_spread.degrees and self._pooled[first | second].all():
            return self._paired_spread
        return self.spread

    def _contrasts(self, name: str, other: str) -> tuple["_Contrast", "_Contrast"]:
        """The comparison as the runs see it, and as the games alone do."""
        spread, means = self._spread_between(name, other), (self.mean(name), self.mean(other))
        by_runs, by_games = (
            _Contrast(self.scale, means, (first[0], second[0]), min(first[1], second[1]))
            for first, second in (
                [self._by_runs(it, spread, spread.degrees) for it in (name, other)],
                [self._by_games(it) for it in (name, other)],
            )
        )
        return by_runs, by_games

    def _difference(
        self, name: str, other: str, views: Sequence["_Contrast"], p_value: float
    ) -> Difference:
        lows, highs = zip(*(view.limits(_quantile(view.degrees)) for view in views), strict=True)
        enough = self.has_enough(name) and self.has_enough(other)
        return Difference(views[0].gap, min(lows), max(highs), p_value if enough else math.nan)

    @cached_property
    def differences(self) -> dict[str, Difference]:
        """Each other variant minus the baseline."""
        if self.baseline is None or not self._has_error(self.baseline):
            return {}
        names = [name for name in self.names if name != self.baseline and self._has_error(name)]
        if not names:
            return {}
        pairs = {name: self._contrasts(name, self.baseline) for name in names}
        p_values = dict.fromkeys(names, math.nan)
        if tested := [name for name in names if self.has_enough(name)]:
            views = zip(*(pairs[name] for name in tested), strict=True)
            p_values |= zip(tested, np.maximum(*map(_adjusted, views)).tolist(), strict=True)
        return {
            name: self._difference(name, self.baseline, pairs[name], p_values[name])
            for name in names
        }

    def difference(self, name: str) -> Difference:
        return self.differences.get(name, NO_DIFFERENCE)

    def between(self, name: str, other: str, tests: float = 1) -> Difference:
        """Any variant minus another. Its p-value allows for that many `tests`, after Bonferroni."""
        if not all(it in self._rows and self._has_error(it) for it in (name, other)):
            return NO_DIFFERENCE
        views = self._contrasts(name, other)
        tail = max(float(special.stdtr(view.degrees, -view.statistic())) for view in views)
        return self._difference(name, other, views, min(2 * tail * tests, 1))

    def probability_above(self, name: str, other: str) -> float:
        """The probability that `name` has the higher level, under flat priors."""
        change = self.between(name, other)
        return 1 - change.p_value / 2 if change.estimate > 0 else change.p_value / 2

    def is_erratic(self, name: str) -> bool:
        """Whether its runs scatter so much more than the others' that pooling flatters it."""
        own, rest = self._rows[name] & self._pooled, ~self._rows[name] & self._pooled
        points = self.scale.forward(self._means)
        others = fit_spread(points[rest], self._sampling[rest], [self._groups[rest]])
        if own.sum() < 2 or not others.degrees or not self.has_enough(name):
            return False
        ratio = points[own].var(ddof=1) / (self._sampling[own].mean() + others.between)
        return bool(special.fdtrc(own.sum() - 1, others.degrees, ratio) < 0.01)

    def run_count(self, name: str) -> int:
        return int(self._rows[name].sum())

    def detectable(self, name: str, growth: float = 1.0) -> float:
        """The smallest difference from the baseline that 80% of such studies would find.

        `growth` asks the same of a study with that many times the runs. It is infinite if no
        difference would do.
        """
        if self.baseline is None or name not in self.differences:
            return math.nan
        if min(self._size(name), self._size(self.baseline)) * growth <= TOO_FEW:
            return math.inf
        runs = self.run_count(name)
        distances = []
        for view in self._contrasts(name, self.baseline):
            degrees = view.degrees * (max(runs * growth - 1, 1) / max(runs - 1, 1))
            degrees = math.inf if degrees > 200 else degrees  # the same value, and a cached one
            critical = dunnett.critical_value(ALARM_RATE, len(self.differences), degrees)
            error = math.hypot(*view.errors) / math.sqrt(growth)
            distances.append((critical + _quantile(degrees, POWER)) * error)
        level = self.mean(self.baseline)
        size = self.scale.step(level, max(distances))
        return (
            math.inf if self.scale is Scale.RATE and size > max(level, 1 - level) - 1e-9 else size
        )

    def runs_to_detect(self, name: str, difference: float) -> int | None:
        """Runs for each variant that would find `difference`, or None if 1,000 would not."""
        runs = self.run_count(name)
        wanted = runs + 1
        while wanted <= 1000:
            if self.detectable(name, wanted / runs) <= difference:
                return wanted
            wanted += 1 if wanted < 10 else 5 if wanted < 50 else 50
        return None


class _Contrast(NamedTuple):
    """Two means, their standard errors on the scale, and the errors' degrees of freedom."""

    scale: Scale
    means: tuple[float, float]
    errors: tuple[float, float]
    degrees: float

    @property
    def gap(self) -> float:
        return self.means[0] - self.means[1]

    def limits(self, critical: float) -> tuple[float, float]:
        first, second = (
            Interval(mean, *self.scale.limits(mean, critical * error))
            for mean, error in zip(self.means, self.errors, strict=True)
        )
        _, low, high = gap_between(first, second)
        return low, high

    def statistic(self) -> float:
        """The critical value at which the interval touches zero: test and interval agree."""

        def clearance(critical: float) -> float:
            low, high = self.limits(critical)
            return low if self.gap > 0 else -high

        if abs(self.gap) < 1e-12:
            return 0.0
        bound = 4.0
        while clearance(bound) > 0:
            if bound > _LARGEST_STATISTIC:
                return bound
            bound *= 4
        return float(brentq(clearance, 0, bound, xtol=1e-5))


def _adjusted(contrasts: Sequence[_Contrast]) -> Floats:
    variances = np.array([view.errors for view in contrasts]) ** 2 + 1e-30
    return dunnett.adjusted_p_values(
        np.array([view.statistic() for view in contrasts]),
        variances[:, 1] / variances.sum(axis=1),
        min(view.degrees for view in contrasts),
    )
