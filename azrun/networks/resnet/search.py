"""An `Agent`'s search with a ResNet, and a way to have many agents' leaves share its batches."""

from collections import deque
from collections.abc import Callable, Sequence
from contextvars import ContextVar, copy_context
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from greenlet import getcurrent, greenlet

from azrun.arrays import Arrays
from azrun.kernel.jit import Records
from azrun.networks.interface import Result
from azrun.networks.resnet import devices
from azrun.networks.resnet.evaluator import Evaluator
from azrun.networks.resnet.forest import Forest
from azrun.networks.resnet.kernel.records import Method, Stage
from azrun.search.thinning import thin
from variants import Board, Variant


class Stepped(Protocol):
    def step(self) -> list[int]:
        """Evaluate one leaf of every search. Returns the slots that have finished."""


AnyForest = TypeVar("AnyForest", bound=Stepped)
# By the identities of variant and weights. Holding the weights keeps theirs from being reused.
_Forests = dict[tuple[int, int], tuple[Any, Arrays]]


class _Seat(NamedTuple):
    slot: int
    slots: int
    forests: _Forests


_seat: ContextVar[_Seat | None] = ContextVar("seat", default=None)


def together(jobs: Sequence[Callable[[], Result]], at_once: int) -> list[Result]:
    """Run plain functions that search with ResNets, and evaluate their leaves in shared batches.

    A job is paused inside each `Agent.think` until its search is done, and others run meanwhile.
    They take turns in one thread, in an order that the jobs alone decide.
    """
    slots, waiting = min(at_once, len(jobs)), deque(enumerate(jobs))
    forests: _Forests = {}
    running: dict[int, tuple[int, greenlet]] = {}
    results: dict[int, Result] = {}

    def resume(slot: int) -> None:
        while slot in running or waiting:
            if slot not in running:
                number, job = waiting.popleft()
                running[slot] = number, (paused := greenlet(job))
                paused.gr_context = context = copy_context()
                context.run(_seat.set, _Seat(slot, slots, forests))
            number, paused = running[slot]
            result = paused.switch()
            if not paused.dead:
                return
            results[number] = result
            del running[slot]

    with devices.running():
        try:
            for slot in range(slots):
                resume(slot)
            while running:
                for forest, _ in list(forests.values()):
                    for slot in forest.step():
                        resume(slot)
        finally:
            running.clear()  # after an error, this unwinds the other jobs
            forests.clear()
    return [results[number] for number in range(len(jobs))]


class Seated(Generic[AnyForest]):
    """A search in one slot of a forest. In `together`, a job has one tree for each network."""

    def __init__(self, variant: Variant, weights: Arrays, grow: Callable[[int], AnyForest]) -> None:
        """`grow` makes a forest of so many slots, if this network has none yet."""
        seat = _seat.get()
        self._shares = seat is not None
        self._slot, slots, forests = seat or _Seat(0, 1, {})
        if (key := (id(variant), id(weights))) not in forests:
            forests[key] = grow(slots), weights
        self._forest: AnyForest = forests[key][0]

    def _wait(self) -> None:
        """Until its slot has finished."""
        if self._shares:
            scheduler = getcurrent().parent
            assert scheduler is not None
            scheduler.switch()
        else:
            while not self._forest.step():
                pass


class ResNetSearch(Seated[Forest]):
    """It selects as AlphaZero does."""

    def __init__(self, variant: Variant, weights: Arrays, prior_power: float) -> None:
        super().__init__(
            variant, weights, lambda slots: Forest(variant, Evaluator(variant, weights), slots)
        )
        self._prior_power = prior_power

    @property
    def nodes(self) -> Records:
        nodes: Records = self._forest.trees.nodes[self._slot]
        return nodes

    @property
    def edges(self) -> Records:
        edges: Records = self._forest.trees.edges[self._slot]
        return edges

    def clear(self, board: Board, simulations: int, reuse: bool) -> None:
        state = self._forest.plant_board(self._slot, board, simulations)
        state["prior_power"], state["published"] = self._prior_power, True

    def run(self, board: Board, simulations: int, each_move: bool) -> int:
        state = self._forest.trees.state[self._slot]
        state["method"] = Method.EACH_MOVE if each_move else Method.BEST_MOVE
        state["budget"] += simulations
        if state["stage"] == Stage.IDLE:
            state["stage"] = Stage.SEARCHING
        self._wait()
        return int(state["chosen"])

    def thin(self, most: int) -> int:
        return len(thin(self.nodes, self.edges, self._forest.trees.state[self._slot], most))
