"""A network with a search around it."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from azrun.arrays import Arrays
from azrun.networks.choice import network_of
from azrun.search.interface import Line, Thought
from azrun.search.thinking import Thinker, Thinkers
from variants import Board, Variant
from variants.notation.moves import Move

_KEPT_SHARE = 0.25  # of a full tree


class Agent:
    """The weights say which network it is. The search raises its prior to `prior_power`."""

    def __init__(self, variant: Variant, weights: Arrays, prior_power: float | None = None) -> None:
        self.network = network = network_of(variant, weights)
        self.weights = weights
        self.variant, self.prior_power = variant, prior_power or network.playing_power
        self.search = network.search(weights, self.prior_power)
        self._room: int | None = None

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
        self, board: Board, budget: int, step: int, *, reuse: bool = False, seed: int = 0
    ) -> Iterator[Thought]:
        """`think`, with a result after every `step` simulations. A proven result ends it early."""
        free = room = min(budget, self._room or budget)
        self._clear(board, room, reuse and room == budget)
        for done in range(0, max(budget, 1), step):
            due = min(step, budget - done)
            while due > free > 0:
                self.search.run(board, free, False)
                due, free = due - free, room + 1 - self.search.thin(int(_KEPT_SHARE * room))
            yield self._run(board, min(due, free), False)
            if self.is_proven() or due > free:
                return
            if not (free := free - due) and done + step < budget:
                free = room + 1 - self.search.thin(int(_KEPT_SHARE * room))

    def limit_tree(self, simulations: int) -> None:
        """Have `ponder` hold no more than so many, and forget the least visited lines to go on."""
        self._room = simulations

    def is_proven(self) -> bool:
        """Whether the latest search proved its position's result."""
        return bool(self.search.nodes[0]["proven"])

    def proven_moves(self) -> NDArray[np.bool_]:
        """For each of its root's moves, whether the latest search proved the result."""
        nodes = self.search.nodes
        children = self.search.edges["child"][: nodes[0]["end_edge"]]
        proven: NDArray[np.bool_] = nodes["proven"][children] & (children > 0)
        return proven

    def line(self, move: Move) -> Line:
        """What the latest search expects of one of its root's moves."""
        nodes, edges = self.search.nodes, self.search.edges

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
        self.search.clear(board, simulations, reuse)

    def _run(self, board: Board, simulations: int, each_move: bool) -> Thought:
        best = self.search.run(board, simulations, each_move)
        root = self.search.nodes[0]
        edges = self.search.edges[: root["end_edge"]].copy()
        move = self.variant.notation.move(int(edges["move"][best]))
        value = edges["value"][best] if edges["visits"][best] else root["value"]
        return Thought(
            move, float(value), edges["prior"], edges["visits"], edges["value"], float(root["draw"])
        )


def thinkers_of(agent: Agent, reuse: bool) -> Thinkers:
    network = agent.network
    if not network.searches_deeply:
        return Thinkers(Thinker(agent, reuse))
    # A first guess of the rate, since a step of a few nodes would end within the first round.
    deep = Thinker(network.deep_search(agent.weights), reuse, rate=100_000)
    return Thinkers(Thinker(agent, reuse), deep)
