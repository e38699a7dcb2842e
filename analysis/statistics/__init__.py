"""Estimates, intervals and tests, as plain functions of numbers. They know no game."""

from typing import NamedTuple


class Interval(NamedTuple):
    """With 95% confidence."""

    estimate: float
    low: float
    high: float
