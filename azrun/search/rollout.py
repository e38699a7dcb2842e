"""Rollout MCTS: a search for any rules that needs no training."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from azrun.search.interface import Line, Thought
from azrun.search.kernel.rollout import HORIZON, NODE, SEARCH_STATE, roll_out
from variants import Board, Variant
from variants.kernel import records
from variants.kernel.stepping import boxed
from variants.notation.moves import Move


class Rollout:
    """It answers as an `Agent` does, with even priors. A simulation is one random playout."""

    def __init__(self, variant: Variant) -> None:
        self.variant = variant
        self._nodes = np.zeros(1, NODE)

    def think(self, board: Board, simulations: int, *, seed: int = 0) -> Thought:
        return next(self.ponder(board, simulations, max(simulations, 1), seed=seed))

    def ponder(
        self, board: Board, budget: int, step: int, *, reuse: bool = False, seed: int = 0
    ) -> Iterator[Thought]:
        """`think`, with a result after every `step` simulations."""
        if board.outcome():
            raise ValueError("the game is over")
        simulations = max(budget, 1)
        self._nodes = nodes = np.zeros(simulations + 1, NODE)
        tables, moves = boxed(self.variant.tables), np.zeros(1, records.MOVES)
        positions, state = np.zeros(3, records.POSITION), np.zeros(1, SEARCH_STATE)
        positions[0], state[0] = board.position, (1, seed % 2**64)
        history = np.concatenate([board.history, np.zeros(HORIZON, np.int64)])
        for done in range(0, simulations, step):
            playouts = min(step, simulations - done)
            roll_out(tables, positions, moves, history, board.ply, nodes, state, playouts)
            self.variant.check_hooks()
            yield self._thought(board)

    def line(self, move: Move) -> Line:
        """The most visited moves after one of the latest search's first moves."""
        found = [i for i in self._children(0) if self._nodes[i]["move"] == move.code]
        if not found:
            return Line([move], 0.0, None)
        first, moves = self._nodes[found[0]], [move]
        while (found := self._children(self._best(found))) and self._visits(found).max() > 1:
            moves.append(self._move(self._best(found)))
        return Line(moves, first["draws"] / first["visits"], 1 if first["ends_game"] else None)

    def _thought(self, board: Board) -> Thought:
        children, legal = self._children(0), board.legal_moves
        places = {move.code: place for place, move in enumerate(legal)}
        tried = [places[code] for code in self._nodes["move"][children].tolist()]
        visits, values = np.zeros((2, len(legal)), np.float32)
        visits[tried] = self._visits(children)
        values[tried] = 2 * self._nodes["points"][children] / self._visits(children) - 1
        best = self._move(self._best(children))
        priors = np.full(len(legal), 1 / len(legal), np.float32)
        return Thought(best, float(values[places[best.code]]), priors, visits, values)

    def _children(self, parent: int) -> list[int]:
        found, index = [], int(self._nodes[parent]["first_child"])
        while index:
            found.append(index)
            index = int(self._nodes[index]["next_sibling"])
        return found

    def _best(self, siblings: list[int]) -> int:
        """A move that wins at once; or else the most visited, and of those the best scoring."""
        nodes = self._nodes[siblings]
        wins = nodes["ends_game"] & (nodes["points"] == nodes["visits"])
        return siblings[int(np.lexsort((nodes["points"], nodes["visits"], wins))[-1])]

    def _visits(self, indices: list[int]) -> NDArray[np.float64]:
        visits: NDArray[np.float64] = self._nodes["visits"][indices]
        return visits

    def _move(self, index: int) -> Move:
        return self.variant.notation.move(int(self._nodes[index]["move"]))
