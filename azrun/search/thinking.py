"""Searching for a time, by the clock, or until told to stop."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass

from azrun.errors import StudyError
from azrun.search.interface import Searcher, Thought
from azrun.settings import SearchName, is_deep, simulations_for
from variants import Board

MOST_SIMULATIONS = 1_000_000
_USUAL_DEEP_RATE = 700_000  # nodes a second. A measured rate could stick at a stall
_MOVES_TO_GO = 30  # that a clock is spread over, unless the time control says
_INCREMENT_SHARE = 0.8
_MOST_OF_THE_CLOCK = 0.75
_STEP_SECONDS = 0.01  # between two looks at the time
_STEPS_IN_A_MOVE = 12  # at least
_HEADROOM = 4  # a timed search gets room for this many times the usual rate


def seconds_for_a_move(clock: float, increment: float, moves_to_go: int | None = None) -> float:
    share = clock / max(moves_to_go or _MOVES_TO_GO, 1) + _INCREMENT_SHARE * increment
    return max(min(share, _MOST_OF_THE_CLOCK * clock), 0.0)


@dataclass
class Thinker:
    """Cuts a search into steps of a few milliseconds, whatever the speed of its network."""

    search: Searcher
    reuse: bool = False  # as in `Agent.think`
    done: int = 0  # new simulations or nodes of the latest search, so far
    rate: float = 0.0  # of those a second, lately
    is_warm: bool = False

    def warm_up(self) -> None:
        """Load the compiled code and learn the rate, off anybody's clock."""
        board = self.search.variant.board()
        if self.is_warm or board.outcome():
            return
        self.is_warm = True
        list(self.search.ponder(board, 1, 1))
        for _ in range(3):
            list(self.steps(board, 4 * self._step(None), None))
        list(self.search.ponder(board, 1, 1))  # without reuse, so that no game builds on these

    def steps(
        self, board: Board, budget: int, seconds: float | None, seed: int = 0
    ) -> Iterator[Thought]:
        """At least one result. It ends at either limit, or when the result is proven."""
        started, step = time.perf_counter(), self._step(seconds)
        if seconds is not None and self.rate:  # a tree takes time to allocate
            room = int(_HEADROOM * self.rate * seconds) + step
            budget = min(budget, 1 << room.bit_length())
        thoughts = self.search.ponder(board, budget, step, reuse=self.reuse, seed=seed)
        kept = 0
        for count, thought in enumerate(thoughts, 1):
            elapsed = time.perf_counter() - started
            visits = int(thought.visits.sum())
            kept = max(visits - min(step, budget), 0) if count == 1 else kept
            self.done = visits - kept
            if count > 2:
                self.rate = self.done / elapsed
            yield thought
            if seconds is not None and elapsed * (1 + 0.5 / count) >= seconds:
                return

    def _step(self, seconds: float | None) -> int:
        span = _STEP_SECONDS if seconds is None else min(_STEP_SECONDS, seconds / _STEPS_IN_A_MOVE)
        return max(int(self.rate * span), 1)


@dataclass
class Thinkers:
    """A player's searches, of which each move gets the one that is better at its budget."""

    tree: Thinker
    deep: Thinker | None = None

    def warm_up(self) -> None:
        for thinker in filter(None, (self.tree, self.deep)):
            thinker.warm_up()

    def choose(
        self, search: SearchName, simulations: int | None, nodes: int | None, seconds: float | None
    ) -> tuple[Thinker, int | None]:
        """With its budget, if it has one. `simulations` are always the tree search's."""
        if simulations is not None:
            return self.tree, simulations
        if search == "alpha-beta" and not self.deep:
            raise StudyError('This player has no alpha-beta search. Choose "mcts" or "auto".')
        if self.deep:
            in_time = math.inf if seconds is None else seconds * _USUAL_DEEP_RATE
            if is_deep(search, min(nodes or math.inf, in_time)):
                return self.deep, nodes
        return self.tree, nodes and min(simulations_for(nodes), MOST_SIMULATIONS)
