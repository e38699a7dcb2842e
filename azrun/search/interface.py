"""What every search answers, and what is asked of it."""

import math
from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from variants import Board, Variant
from variants.notation.moves import Move


class Thought(NamedTuple):
    """The result of a search. The arrays go by `Board.legal_moves`; values are the mover's."""

    best: Move
    value: float
    priors: NDArray[np.float32]
    visits: NDArray[np.float32]
    values: NDArray[np.float32]
    draw: float = math.nan  # the chance of one


class Line(NamedTuple):
    moves: list[Move]
    draw: float  # the chance of one; the root's own if the first move was never tried
    plies_to_end: int | None  # if the result is proven


class TreeSearch(Protocol):
    """A tree of the records of `azrun.search.kernel.tree`, and the network that guides it."""

    @property
    def nodes(self) -> NDArray[np.void]: ...

    @property
    def edges(self) -> NDArray[np.void]: ...

    def clear(self, board: Board, simulations: int, reuse: bool) -> None:
        """Begin a tree, with room for that many simulations. `reuse` is as in `Agent.think`."""

    def run(self, board: Board, simulations: int, each_move: bool) -> int:
        """Grow the tree, and return the best root edge."""

    def thin(self, most: int) -> int:
        """Drop all but about that many nodes, as `thinning.thin` does. Returns how many stay."""


class Searcher(Protocol):
    """It may be given a seed, and told that the position follows the last one that it searched."""

    variant: Variant

    def ponder(
        self, board: Board, budget: int, step: int, *, reuse: bool = False, seed: int = 0
    ) -> Iterator[Thought]:
        """Search, with a result after every `step` of the budget. A proven result ends it early."""

    def line(self, move: Move) -> Line:
        """What the latest search expects of one of its root's moves."""
