"""A deep search, as Python sees it."""

import math
from collections.abc import Iterator
from typing import Protocol

import numpy as np

from azrun.kernel.memory import zeros
from azrun.search.deep.kernel.records import (
    DEEPEST,
    ENTRY,
    FRAME,
    HEIGHT,
    MATE,
    NO_SCORE,
    PROVEN,
    ROOT_MOVE,
    SCALE,
    STATE,
    Stack,
)
from azrun.search.deep.style import style_for
from azrun.search.interface import Line, Thought
from variants import Board, Variant
from variants.kernel import records
from variants.kernel.stepping import boxed
from variants.notation.moves import Move

_ENTRIES_PER_NODE, _FEWEST_ENTRIES = 2, 1 << 14


class Evaluator(Protocol):
    """A network that the compiled search can call, with the tree that they work in."""

    def plant(self, board: Board, nodes: int) -> None:
        """Put the position at the root of a tree with room for so many nodes."""

    def deepen(self, stack: Stack, limit: int) -> None:
        """`alpha_beta.search`, with the stack's state boxed."""


class DeepSearch:
    """Its budget is in nodes, and the same calls give the same moves.

    In a `Thought`, visits are the nodes below each move. Only the best `lines` moves have a value,
    and the others NaN. Only the moves `among` these are searched, if there are any.
    """

    def __init__(self, variant: Variant, evaluator: Evaluator) -> None:
        self.variant, self._evaluator = variant, evaluator
        self.lines, self.among, self.deepest = 1, list[Move](), DEEPEST
        self.most_bytes = 256 << 20  # of the table, which doubles as a search fills it
        self.state = records.new(STATE)
        self.state["style"] = style_for(variant)
        self._table, self._frames = np.zeros(0, ENTRY), np.zeros(HEIGHT, FRAME)
        self._root_moves = np.zeros(0, ROOT_MOVE)
        self._history = b""  # the keys up to the latest root, if what was found there may be reused

    def think(self, board: Board, nodes: int, *, reuse: bool = False) -> Thought:
        return next(self.ponder(board, nodes, max(nodes, 1), reuse=reuse))

    def ponder(
        self, board: Board, budget: int, step: int, *, reuse: bool = False, seed: int = 0
    ) -> Iterator[Thought]:
        """With `reuse`, it keeps its table and histories from earlier in the same game."""
        if board.outcome():
            raise ValueError("the game is over")
        self._begin(board, reuse)
        while True:
            self._search_to(min(int(self.state["nodes"]) + step, budget))
            self.variant.check_hooks()
            yield self._thought()
            if self.state["finished"] or self.state["nodes"] >= budget:
                return

    def line(self, move: Move) -> Line:
        (found,) = self._root_moves[self._root_moves["move"] == move.code]
        if found["score"] == NO_SCORE:
            return Line([move], float(self._root_moves[self.state["best"]]["draw"]), None)
        moves = [self.variant.notation.move(it) for it in found["line"][: found["length"]].tolist()]
        score = abs(int(found["score"]))
        return Line(moves, float(found["draw"]), MATE - score if score > PROVEN else None)

    def forget(self) -> None:
        """The next search is of a new game."""
        self._history = b""

    def _search_to(self, limit: int) -> None:
        while True:
            # While it doubles, the table is there one and a half times.
            may_grow = 3 * self._table.nbytes <= self.most_bytes
            full = len(self._table) // _ENTRIES_PER_NODE if may_grow else math.inf
            stack = Stack(boxed(self.state), self._frames, self._root_moves, self._table)
            self._evaluator.deepen(stack, int(min(limit, full)))
            if self.state["finished"] or limit <= full:
                return
            old, self._table = self._table, zeros(2 * len(self._table), ENTRY)
            self._table.view(np.uint8).reshape(2, -1)[:] = old.view(np.uint8)

    def _begin(self, board: Board, reuse: bool) -> None:
        state, history = self.state, board.history.tobytes()
        is_same_game = reuse and self._history and history.startswith(self._history)
        if not is_same_game or self._table.nbytes > self.most_bytes:
            state["histories"] = state["corrections"] = state["age"] = 0
            self._table = zeros(_FEWEST_ENTRIES, ENTRY)
        self._history = history if reuse else b""

        legal = board.legal_moves
        self._root_moves = moves = np.zeros(len(legal), ROOT_MOVE)
        moves["move"], moves["score"] = [move.code for move in legal], NO_SCORE
        moves["allowed"] = [move in self.among for move in legal] if self.among else True
        state["deepest"] = min(self.deepest, DEEPEST)
        state["nodes"] = state["round"] = state["depth"] = state["finished"] = 0
        state["best"] = state["current"] = moves["allowed"].argmax()
        state["height"], state["lines"], state["age"] = -1, self.lines, state["age"] + 1
        root = self._frames[0]
        root["ply"], root["on_line"], root["before"] = board.ply, True, 1
        self._evaluator.plant(board, HEIGHT)

    def _thought(self) -> Thought:
        moves, best = self._root_moves, int(self.state["best"])
        values = np.array([_value(it) for it in moves["score"].tolist()], np.float32)
        waiting = np.flatnonzero(moves["allowed"] & (moves["searched"] != self.state["round"]))
        if moves["score"][best] < -PROVEN <= self.state["score"] and len(waiting):
            # The round has shown only that the moves so far lose. Another may not.
            best = int(max(waiting, key=lambda it: moves[["score", "nodes"]][it].tolist()))
            values[best] = _value(self.state["score"]) if math.isnan(values[best]) else values[best]
        move = self.variant.notation.move(int(moves["move"][best]))
        visits, draw = moves["nodes"].astype(np.float32), float(moves["draw"][best])
        return Thought(move, float(values[best]), moves["prior"].copy(), visits, values, draw)


def _value(score: int) -> float:
    return math.nan if score == NO_SCORE else math.tanh(score / (2 * SCALE))
