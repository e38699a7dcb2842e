"""Fixed groups of games, for a network whose searches share their batches.

torch rounds differently in batches of different sizes. So which games share their batches must
follow from the settings alone, and never from the number of workers.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, pairwise
from typing import Any

from azrun.networks.interface import Network
from azrun.workers import scheduler
from azrun.workers.scheduler import Result, Steps


@dataclass(frozen=True)
class Grouped:
    """A task whose items are the numbers of groups. It gives a result for each."""

    func: Callable[[range], Any]  # named as in `partial`
    groups: Sequence[range]

    def __call__(self, numbers: range) -> list[Any]:
        return [self.func(self.groups[number]) for number in numbers]


@dataclass(frozen=True)
class Together:
    """Has a function that plays its items one by one play them side by side."""

    func: Callable[[range], list[Any]]
    network: Network

    def __call__(self, items: range) -> list[Any]:
        jobs = [partial(self.func, range(item, item + 1)) for item in items]
        return list(chain.from_iterable(self.network.together(jobs)))


def cut(count: int, most: int) -> list[range]:
    """As few groups of equal size as can be."""
    groups = max(math.ceil(count / most), 1)
    return [range(*ends) for ends in pairwise(count * n // groups for n in range(groups + 1))]


def spread(
    function: Callable[[range], Result], count: int, network: Network
) -> Steps[list[Result]]:
    """`scheduler.spread` over so many games. Where there are groups, each gives a result."""
    if not network.games_per_task:
        return (yield from scheduler.spread(function, range(count)))
    task = Grouped(function, cut(count, network.games_per_task))
    pieces = yield from scheduler.spread(task, range(len(task.groups)))
    return list(chain.from_iterable(pieces))


def within(groups: Sequence[range], gaps: Sequence[range]) -> list[range]:
    """What the groups have of the items in the gaps."""
    both = (range(max(a.start, b.start), min(a.stop, b.stop)) for a in gaps for b in groups)
    return [items for items in both if items]
