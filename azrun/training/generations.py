"""A run's generations and learning rates, planned from its budgets alone."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from azrun.settings import LearnerSettings, StudySettings

CHECKPOINTS = 4  # times in each budget that the weights are kept and their strength is measured
GROWTH = 0.1  # a generation's size, as a share of all positions before it


class Generation(NamedTuple):
    number: int
    positions: int  # that the run should have played by its end
    rate: float
    checkpoint: bool
    last: bool  # of its budget


def checkpoint_positions(inherited: int, budgets: Sequence[int]) -> list[int]:
    return [mark for span in pairwise([inherited, *budgets]) for mark in _marks(*span)]


def generations(
    settings: StudySettings, inherited: int, budgets: Sequence[int]
) -> Iterator[Generation]:
    """Each budget is a running total, and has a schedule of its own.

    A generation's rate is that of its middle.
    """
    training = settings.training
    number, done = 0, inherited
    for start, budget in pairwise([inherited, *budgets]):
        peak = (start and training.restart_rate) or settings.learner.rate
        for mark in _marks(start, budget):
            while done < mark:
                size = min(
                    max(done * GROWTH, training.first_generation), training.largest_generation
                )
                step = (mark - done) // max(1, round((mark - done) / size))
                left = (budget - done - step / 2) / (budget - start)
                number, done = number + 1, done + step
                rate = peak * _fall(settings.learner, left)
                yield Generation(number, done, rate, done == mark, done == budget)


def _fall(learner: LearnerSettings, left: float) -> float:
    """The share of the first rate that holds when a share `left` of the budget is to come."""
    if learner.schedule == "steps":
        return 0.1 ** sum(1 - left >= share for share in learner.steps_at)
    return min(1, 2 * left)


def _marks(start: int, budget: int) -> list[int]:
    parts = range(1, CHECKPOINTS + 1)
    return sorted({start + (budget - start) * part // CHECKPOINTS for part in parts} - {start})
