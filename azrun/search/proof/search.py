"""One search for one aim, as Python sees it."""

import math

import numpy as np

from azrun.kernel.jit import Records
from azrun.search.proof import shortcuts
from azrun.search.proof.kernel import depth_first
from azrun.search.proof.kernel.records import (
    DEEPEST,
    FRAME,
    HORIZON,
    OPEN,
    REFUTED,
    STATE,
    Stack,
)
from azrun.search.proof.rows import fill_root, fill_rows, hash_key
from azrun.search.proof.shortcuts import Aim
from variants import Board
from variants.kernel.records import MOVES, POSITION, Ending
from variants.kernel.stepping import boxed
from variants.notation.moves import Move

SLICE = 50_000  # nodes, after which Python can hear a signal


class Search:
    """It searches `start`, which has no past, or a later board of that game.

    Searches of one game may share a `table`, whatever their aims.
    """

    def __init__(self, start: Board, aim: Aim, table: Records) -> None:
        self._start, self._aim, variant = start, aim, start.variant
        self._stack = Stack(
            np.zeros(1, STATE),
            np.zeros(1, MOVES),
            np.zeros(DEEPEST + 1, FRAME),
            np.zeros(DEEPEST + 1, POSITION),
            np.zeros((DEEPEST, variant.tables["move_bound"]), np.int64),
            np.zeros(DEEPEST + 1, np.int64),
            table,
        )
        self._state = state = self._stack.state[0]
        state["attacker"], state["bar"], state["least_win"] = *aim, 1 - aim.attacker
        state["salt"] = hash_key(aim)
        state["needs_check"] = shortcuts.needs_check(variant, aim)
        state["needs_clock"] = shortcuts.needs_clock(variant, aim)
        self.only_rows = state["only_rows"] = shortcuts.only_rows(variant, aim)
        if self.only_rows:
            fill_rows(state["rows"], variant)
            state["follow_up"] = shortcuts.allows_follow_up(start, aim)
            state["least_win"] = variant.tables["scores"][Ending.ROW, aim.attacker]
        self.depth, self._can_refute = 0, True

    @property
    def nodes(self) -> int:
        return int(self._state["nodes"])

    @property
    def least_win(self) -> float:
        """White's score in the attacker's worst ending that any win so far may rest on."""
        return float(self._state["least_win"])

    @property
    def move(self) -> Move:
        """The attacker's win or the defender's refutation, if the answer is that."""
        return self._start.variant.notation.move(int(self._stack.frames[0]["move"]))

    def begin(self, board: Board, depth: int) -> None:
        state, stack, plies = self._state, self._stack, board.ply + depth
        ignores = self.only_rows or shortcuts.ignores_repetition(self._start, self._aim, plies)
        state["needs_history"] = not ignores and shortcuts.can_repeat(board.variant, plies)
        # A refutation must hold beyond the horizon, where the repetitions may begin.
        self._can_refute = ignores or bool(state["needs_history"])
        state["height"], state["ply"], state["answer"] = 0, board.ply, OPEN
        stack.positions[0], stack.history[: board.ply + 1] = board.position, board.history
        self.depth = stack.frames[0]["depth"] = depth
        if self.only_rows:
            fill_root(stack.frames[0], state["rows"], board)

    def run(self, nodes: float) -> int:
        """Go on for so many nodes at most. The answer is as in `kernel.records`."""
        variant, limit = self._start.variant, self.nodes + nodes
        while self._state["answer"] == OPEN and self.nodes < limit:
            pause = math.ceil(min(limit, self.nodes + SLICE))
            depth_first.search(boxed(variant.tables), self._stack, pause)
            variant.check_hooks()
        answer = int(self._state["answer"])
        return HORIZON if answer == REFUTED and not self._can_refute else answer
