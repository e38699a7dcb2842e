"""Fixed groups of games, for a ResNet.

torch rounds differently in batches of different sizes. So which games share their batches must
follow from the settings alone, and never from the number of workers.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, pairwise
from typing import Any, TypeVar

from azrun.networks import resnet
from azrun.settings import HardwareSettings
from azrun.studies.settings import StudySettings
from azrun.workers import scheduler
from azrun.workers.scheduler import Steps

Result = TypeVar("Result")


@dataclass(frozen=True)
class Grouped:
    """A task whose items are the numbers of groups. It gives a result for each."""

    func: Callable[[range], Any]  # named as in `partial`
    groups: Sequence[range]
    hardware: HardwareSettings

    def __call__(self, numbers: range) -> list[Any]:
        with resnet.using(self.hardware):
            return [self.func(self.groups[number]) for number in numbers]


@dataclass(frozen=True)
class _Together:
    func: Callable[[range], list[Any]]
    at_once: int

    def __call__(self, items: range) -> list[Any]:
        from azrun.networks.resnet.search import together

        jobs = [partial(self.func, range(item, item + 1)) for item in items]
        return list(chain.from_iterable(together(jobs, self.at_once)))


def cut(count: int, settings: StudySettings) -> list[range]:
    """Groups of equal size, as few as `self_play.games_per_task` allows."""
    groups = max(math.ceil(count / settings.self_play.games_per_task), 1)
    return [range(*ends) for ends in pairwise(count * n // groups for n in range(groups + 1))]


def spread(
    function: Callable[[range], Result], count: int, settings: StudySettings
) -> Steps[list[Result]]:
    """`scheduler.spread` over so many games. For a ResNet, each result is that of one group."""
    if settings.network.kind != "resnet":
        return (yield from scheduler.spread(function, range(count)))
    task = Grouped(function, cut(count, settings), settings.hardware)
    pieces = yield from scheduler.spread(task, range(len(task.groups)))
    return list(chain.from_iterable(pieces))


def of_missing(
    function: Callable[[range], list[Any]],
    count: int,
    missing: Sequence[range],
    settings: StudySettings,
) -> Grouped:
    """The task that plays what is missing of so many items, each group side by side."""
    overlaps = (
        range(max(group.start, gap.start), min(group.stop, gap.stop))
        for gap in missing
        for group in cut(count, settings)
    )
    return Grouped(batching(function, settings), [it for it in overlaps if it], settings.hardware)


def batching(
    function: Callable[[range], list[Result]], settings: StudySettings
) -> Callable[[range], list[Result]]:
    """For a ResNet, have a function that plays its items one by one play them side by side."""
    if settings.network.kind != "resnet":
        return function
    return _Together(function, settings.self_play.parallel_games)
