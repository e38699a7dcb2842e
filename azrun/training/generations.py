"""A run's generations and learning rates, planned from its budgets alone."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from azrun.settings import StudySettings
from azrun.store.runs import checkpoints_between

GROWTH = 0.1  # a generation's size, as a share of all positions before it


class Generation(NamedTuple):
    number: int
    positions: int  # that the run should have played by its end
    rate: float
    checkpoint: bool
    last: bool  # of its budget
    progress: float = 1  # the share of the run's first budget that is spent


def generations(
    settings: StudySettings, inherited: int, budgets: Sequence[int]
) -> Iterator[Generation]:
    """Each budget is a running total, and has a schedule of its own.

    A generation's rate and progress are those of its middle.
    """
    number, done = 0, inherited
    for start, budget in pairwise([inherited, *budgets]):
        for mark in checkpoints_between(start, budget, settings.training.checkpoints):
            while done < mark:
                step = step_towards(settings, done, mark)
                left = (budget - done - step / 2) / (budget - start)
                number, done = number + 1, done + step
                rate = rate_at(settings, left, is_restart=start > 0)
                progress = 1 - left if start == inherited else 1
                yield Generation(number, done, rate, done == mark, done == budget, progress)


def step_towards(settings: StudySettings, done: int, mark: int) -> int:
    """The size of the next generation, such that some generation ends at the mark."""
    training = settings.training
    size = min(max(done * GROWTH, training.first_generation), training.largest_generation)
    return (mark - done) // max(1, round((mark - done) / size))


def rate_at(settings: StudySettings, left: float, is_restart: bool) -> float:
    """When a share `left` of a budget is to come."""
    learner = settings.learner
    peak = (is_restart and settings.training.restart_rate) or learner.rate
    if learner.schedule == "steps":
        return peak * 0.1 ** sum(1 - left >= share for share in learner.steps_at)
    return peak * min(1, 2 * left)
