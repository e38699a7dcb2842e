"""A network with a search around it."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from azrun.networks.fast.search import FastSearch
from azrun.networks.resnet import is_resnet
from azrun.search.kernel.tree import Tree
from variants import Board, Variant
from variants.notation.moves import Move

Weights = dict[str, NDArray[Any]]

# Self-play's few simulations teach a sharp prior. A longer search does better with a flatter one.
_PLAYING_POWER = 0.55


class Thought(NamedTuple):
    """The result of a search. The arrays go by `Board.legal_moves`; values are the mover's."""

    best: Move
    value: float
    priors: NDArray[np.float32]
    visits: NDArray[np.float32]
    values: NDArray[np.float32]


class Line(NamedTuple):
    moves: list[Move]
    draw: float  # the chance of one; the root's own if the first move was never tried
    plies_to_end: int | None  # if the result is proven


class Search(Protocol):
    """A tree of the records of `azrun.search.kernel.tree`, and the network that guides it."""

    @property
    def nodes(self) -> NDArray[np.void]: ...

    @property
    def edges(self) -> NDArray[np.void]: ...

    def clear(self, board: Board, simulations: int, reuse: bool) -> None:
        """Begin a tree, with room for that many simulations. `reuse` is as in `Agent.think`."""

    def run(self, board: Board, simulations: int, each_move: bool) -> int:
        """Grow the tree, and return the best root edge."""


class Agent:
    """The weights say which network it is. The search raises its prior to `prior_power`."""

    def __init__(
        self, variant: Variant, weights: Weights, prior_power: float | None = None
    ) -> None:
        self.variant = variant
        self._search: Search
        if is_resnet(weights):
            from azrun.networks.resnet.search import ResNetSearch  # with torch, which takes a while

            self._search = ResNetSearch(variant, weights, prior_power or 1)
        else:
            self._search = FastSearch(variant, weights, prior_power or _PLAYING_POWER)

    def tree(self, simulations: int, plies: int) -> Tree:
        """The fast network's tree, with room for that many simulations that far into a game."""
        if not isinstance(self._search, FastSearch):
            raise TypeError("only the fast network has a tree that kernels can take")
        return self._search.tree(simulations, plies)

    def think(
        self, board: Board, simulations: int, *, each_move: bool = False, reuse: bool = False
    ) -> Thought:
        """With `each_move`, every legal move gets that many simulations. 0 gives the prior.

        With `reuse`, the fast network adds them to what it found one or two plies before, if that
        search was with `reuse` too.
        """
        moves = len(board.legal_moves) if each_move else 1
        self._clear(board, simulations * moves, reuse)
        return self._run(board, simulations, each_move)

    def ponder(
        self, board: Board, simulations: int, step: int, *, reuse: bool = False
    ) -> Iterator[Thought]:
        """`think`, with a result after every `step` simulations. A proven result ends it early."""
        self._clear(board, simulations, reuse)
        for done in range(0, max(simulations, 1), step):
            yield self._run(board, min(step, simulations - done), False)
            if self._search.nodes[0]["proven"]:
                return

    def proven_moves(self) -> NDArray[np.bool_]:
        """For each of its root's moves, whether the latest search proved the result."""
        nodes = self._search.nodes
        children = self._search.edges["child"][: nodes[0]["end_edge"]]
        proven: NDArray[np.bool_] = nodes["proven"][children] & (children > 0)
        return proven

    def line(self, move: Move) -> Line:
        """What the latest search expects of one of its root's moves."""
        nodes, edges = self._search.nodes, self._search.edges

        def edges_of(index: int) -> NDArray[np.void]:
            return edges[nodes[index]["first_edge"] : nodes[index]["end_edge"]]

        edge = edges_of(0)[edges_of(0)["move"] == move.code][0]
        reached, moves = nodes[edge["child"]], [move]
        is_proven = edge["child"] and reached["proven"]
        while edge["child"] and (node := nodes[edge["child"]])["has_priors"]:
            tried = edges_of(edge["child"])[edges_of(edge["child"])["child"] > 0]
            if node["proven"]:
                after = nodes[tried["child"]]
                on_course = after["plies_to_end"] == node["plies_to_end"] - 1
                tried = tried[after["proven"] & on_course & (tried["value"] == node["value"])]
            if not len(tried):
                break
            edge = tried[np.argmax(tried["visits"] + tried["value"] / 4)]
            moves.append(self.variant.notation.move(int(edge["move"])))
        plies_to_end = int(reached["plies_to_end"]) + 1 if is_proven else None
        return Line(moves, float(reached["draw"]), plies_to_end)

    def _clear(self, board: Board, simulations: int, reuse: bool) -> None:
        if board.outcome():
            raise ValueError("the game is over")
        self._search.clear(board, simulations, reuse)

    def _run(self, board: Board, simulations: int, each_move: bool) -> Thought:
        best = self._search.run(board, simulations, each_move)
        root = self._search.nodes[0]
        edges = self._search.edges[: root["end_edge"]].copy()
        move = self.variant.notation.move(int(edges["move"][best]))
        value = edges["value"][best] if edges["visits"][best] else root["value"]
        return Thought(move, float(value), edges["prior"], edges["visits"], edges["value"])
