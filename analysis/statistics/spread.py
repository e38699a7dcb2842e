"""The spread between runs, pooled across variants.

This is a random-effects meta-regression in which each run is one study: Paule and Mandel's
estimate of the variance between runs, with Hartung and Knapp's scaling. When every run has
equally many games it is the analysis of variance of the runs' means.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq

from analysis.statistics.scales import Floats

Codes = NDArray[np.int64]


@dataclass(frozen=True)
class Spread:
    """A run's mean has the variance `scaling * (its sampling variance + between)`."""

    between: float = 0.0
    scaling: float = 1.0
    degrees: float = 0.0  # of freedom; 0 when no variant has a second run

    def variance(self, sampling: Floats) -> Floats:
        return self.scaling * (sampling + self.between)


def fit_spread(means: Floats, sampling: Floats, factors: list[Codes]) -> Spread:
    """How far `means` scatter around the sum of one effect for each of `factors`."""
    if len(means) < 2:
        return Spread()
    design = np.hstack([codes[:, None] == np.unique(codes) for codes in factors]).astype(float)
    degrees = len(means) - int(np.linalg.matrix_rank(design))
    if degrees == 0:
        return Spread()

    def misfit(between: float) -> float:
        weights = 1 / np.sqrt(sampling + between)
        effects = np.linalg.lstsq(design * weights[:, None], means * weights, rcond=1e-13)[0]
        return float(np.sum(((means - design @ effects) * weights) ** 2)) / degrees

    if (scaling := misfit(0.0)) <= 1:
        return Spread(0.0, scaling, degrees)
    ceiling = 2 * float(np.sum((means - means.mean()) ** 2)) / degrees
    # The reciprocal is nearly a straight line, so its root is found in a few steps.
    between = brentq(lambda trial: 1 / misfit(trial) - 1, 0.0, ceiling, rtol=1e-6, xtol=1e-15)
    return Spread(float(between), 1.0, degrees)
