"""The means of many candidates, each measured by the same few runs.

A run has a leaning that all its candidates share, and a quirk for each. The leanings cancel when
candidates are compared, and count when one is set against a fixed mark.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special, stats

from analysis.statistics.scales import Floats

FALSE_ALARMS = 0.01  # for all comparisons with one mark, or with one candidate
DRAWS = 4000
FEWEST_SHRUNK = 4  # candidates. Fewer say too little about each other
_PRIOR_GAMES = 10  # at the variance of all candidates, in that of each
_OUTLIERS = 0.03  # the share of candidates that may be quite unlike the rest


@dataclass(frozen=True)
class Levels:
    means: Floats
    sampling: Floats  # the variance of each mean, from its games
    quirks: float  # that which the runs' quirks add
    leaning: float  # that which all the means share
    runs: int

    @classmethod
    def of(cls, candidates: Any, runs: Any, values: Any) -> Self:
        """Candidates count from 0. Each must have games in every run, and about as many."""
        rows = pd.DataFrame({"candidate": candidates, "run": runs, "value": values})
        cells = rows.groupby(["candidate", "run"])["value"].mean().unstack().to_numpy(float)
        own, (count, width) = rows.groupby("candidate")["value"], cells.shape
        games, means = own.size().to_numpy(float), own.mean().to_numpy(float)
        # With one more game that is 1 off, or a rate that was never seen would be sure to be 0.
        squares = own.var(ddof=0).to_numpy(float) * games + 1
        usual = (squares - 1).sum() / max((games - 1).sum(), 1)
        sampling = (squares + _PRIOR_GAMES * usual) / (games - 1 + _PRIOR_GAMES) / games
        if width < 2:
            return cls(means, sampling, 0, 0, width)

        offsets, quirks = cells - cells.mean(axis=1, keepdims=True), 0.0
        for _ in range(3):  # the weights depend on the quirks, and settle at once
            weights = 1 / (sampling + quirks)
            leanings = np.average(offsets, axis=0, weights=weights)
            scatter = ((offsets - leanings) ** 2).sum(axis=1) / (width - 1) / width
            if count > 1:
                kept = 1 - weights / weights.sum()  # of a candidate's scatter, by `leanings`
                excess = weights**2 @ (scatter - kept * sampling) / (weights**2 @ kept)
                quirks = max(float(excess), 0)
        leaning = leanings.var(ddof=1) / width - 1 / (1 / (sampling + quirks)).sum()
        return cls(means, sampling, quirks, max(float(leaning), 0), width)

    @property
    def variances(self) -> Floats:
        return self.sampling + self.quirks

    def reach(self, chance: float = 0.05) -> Floats:
        """Half of each mean's interval, which misses with this chance."""
        leaning, degrees = self.leaning, max(self.runs - 1, 1)
        total = self.variances + leaning
        doubt = (self.quirks**2 / max(len(self.means) - 1, 1) + leaning**2) / degrees
        freedom = total**2 / np.maximum(doubt, 1e-6 * total**2)  # Satterthwaite's
        return np.asarray(stats.t.isf(chance / 2, freedom) * np.sqrt(total))

    def sides(self, mark: float) -> NDArray[np.int64]:
        """1 or -1 for those clearly above or below the mark, allowing for their number."""
        gaps = self.means - mark
        return (np.sign(gaps) * (abs(gaps) > self.reach(FALSE_ALARMS / len(gaps)))).astype(int)

    def draws(self, seed: int = 0) -> Floats:
        """(DRAWS, candidates): what the true means may be, shrunk towards each other."""
        random, shape = np.random.default_rng(seed), (DRAWS, len(self.means))
        if len(self.means) < FEWEST_SHRUNK:
            return random.normal(self.means, self.reach() / stats.norm.isf(0.025), shape)
        centres, priors = self._priors(random)
        trust = priors / (priors + self.variances)
        found = centres + trust * (self.means - centres)
        found += np.sqrt(trust * self.variances) * random.normal(size=shape)
        found += self.leaning**0.5 * random.standard_t(max(self.runs - 1, 1), (DRAWS, 1))
        return np.asarray(found)

    def _priors(self, random: np.random.Generator) -> tuple[Floats, Floats]:
        """For each draw, the centre of the true means, and each one's variance around it.

        Both have flat priors, and are integrated over a grid.
        """
        means, variances = self.means, self.variances
        noise, steps = variances.mean(), np.linspace(0.01, 1, 30)[:, None]
        spread = 3 * np.sqrt(means.var() + noise) * steps**2
        error = np.sqrt((spread**2 + noise) / len(means))
        centres = (np.median(means) + error * np.linspace(-5, 5, 21)).reshape(-1, 1)
        usual = np.repeat(spread**2, 21, axis=0)
        wide = usual + np.ptp(means) ** 2
        as_usual, as_outlier = (
            np.log(share) + stats.norm.logpdf(means, centres, np.sqrt(it + variances))
            for share, it in ((1 - _OUTLIERS, usual), (_OUTLIERS, wide))
        )
        either = np.logaddexp(as_usual, as_outlier)
        areas = np.repeat(steps * error, 21)
        chosen = random.choice(
            len(areas), DRAWS, p=special.softmax(either.sum(axis=1) + np.log(areas))
        )
        is_usual = random.random((DRAWS, len(means))) < np.exp(as_usual - either)[chosen]
        return centres[chosen], np.where(is_usual, usual[chosen], wide[chosen])


def places(losses: Floats) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The best and the worst place that each may have, from 1, given draws of their losses.

    Shrinking has taken out the luck of being one of many, and each is set against all the others.
    """
    means, spread = losses.mean(axis=0), np.atleast_2d(np.cov(losses.T))
    own = np.diag(spread)
    errors = np.sqrt(np.maximum(own[:, None] + own - 2 * spread, 0))
    is_worse = means[:, None] - means > stats.norm.isf(FALSE_ALARMS / len(means)) * errors
    return 1 + is_worse.sum(axis=1), len(means) - is_worse.sum(axis=0)
