"""Scales on which runs scatter about equally whatever their level, so that they can be pooled."""

import math
from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class Scale(Enum):
    RATE = auto()  # values from 0 to 1, on the arcsine of the square root
    COUNT = auto()  # values from 0 up, on log(1 + value)
    PLAIN = auto()

    @property
    def usual_spread(self) -> float:
        """A cautious guess of the runs' standard deviation: 3 or 4 points of a rate, or 6%."""
        return {Scale.RATE: 0.04, Scale.COUNT: 0.06, Scale.PLAIN: 0.0}[self]

    def possible(self, means: Floats) -> Floats:
        return np.clip(means, 0, 1) if self is Scale.RATE else means

    def forward(self, means: Floats) -> Floats:
        if self is Scale.RATE:
            return np.asarray(np.arcsin(np.sqrt(np.clip(means, 0, 1))))
        return np.log1p(means) if self is Scale.COUNT else means

    def variance(self, means: Floats, scatter: Floats, sizes: Floats) -> Floats:
        """The variance of `forward(means)`, for `sizes` values whose own variance is `scatter`."""
        if self is Scale.RATE:
            # One more 0 and one more 1, or nothing but draws would pin White's score exactly.
            level = (sizes * means + 1) / (sizes + 2)
            squares = (sizes * (scatter + means**2) + 1) / (sizes + 2)
            return (squares - level**2) / (level * (1 - level)) / (4 * sizes)
        of_mean = scatter / np.maximum(sizes - 1, 1)
        return of_mean / (1 + means) ** 2 if self is Scale.COUNT else of_mean

    def limits(self, mean: float, half_width: float) -> tuple[float, float]:
        """The interval around `mean` that has this half-width on the scale."""
        if self is Scale.RATE:
            # Wilson's interval, for as many games as would give this half-width.
            pull = 4 * half_width**2
            centre = (mean + pull / 2) / (1 + pull)
            reach = math.sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
            return max(min(centre - reach, mean), 0.0), min(max(centre + reach, mean), 1.0)
        if self is Scale.COUNT:
            factor = math.exp(min(half_width, 30))
            return max((1 + mean) / factor - 1, 0.0), (1 + mean) * factor - 1
        return mean - half_width, mean + half_width

    def step(self, mean: float, distance: float) -> float:
        """The larger change in the value that a move of `distance` along the scale brings."""
        if self is Scale.RATE:
            angle = math.asin(math.sqrt(mean))
            ends = (max(angle - distance, 0), min(angle + distance, math.pi / 2))
            return max(abs(math.sin(end) ** 2 - mean) for end in ends)
        return (1 + mean) * math.expm1(min(distance, 30)) if self is Scale.COUNT else distance
