"""Deep analysis of one game: a book of positions that grows where the best lines go.

A single search forgets what it found, and searches a position again for each order of moves that
reaches it. The book keeps one short search of every position, and backs the values up by minimax.
Each line is followed to a proven result, as in Cohen-Solal's "descent".
"""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from azrun.agent import Agent
from azrun.games.game import Choice, Game
from variants import Board

_CURIOSITY = 0.3  # UCB's constant, for values from -1 to 1
_SHARE = 0.15  # of the room that is left, for each move: early moves are the hard ones


@dataclass(eq=False, slots=True)
class _Entry:
    """The arrays go by `Board.legal_moves`, and values are the mover's."""

    white: bool  # is to move
    values: NDArray[np.float32]
    proven: NDArray[np.bool_]
    visits: NDArray[np.int32]
    searched: int  # the move of its own search, which prefers the soonest proven win
    children: dict[int, "_Entry"] = field(default_factory=dict)
    value: float = 0.0
    settled: bool = False

    def update(self) -> None:
        for index, child in self.children.items():
            self.values[index] = child.value if child.white == self.white else -child.value
            self.proven[index] = child.settled
        self.value = float(self.values.max())
        self.settled = bool(self.proven.all() or self.proven[self.values == 1].any())

    def most_promising(self, curiosity: float) -> int:
        doubt = np.sqrt(math.log(2 + self.visits.sum()) / (1 + self.visits))
        return int(np.where(self.proven, -np.inf, self.values + curiosity * doubt).argmax())


class Book:
    """It grows to about `size` positions, each of which shares `simulations` among its moves."""

    def __init__(self, agent: Agent, size: int, simulations: int, max_plies: int) -> None:
        self._agent, self._size = agent, size
        self._simulations, self._max_plies = simulations, max_plies
        # With the ply in the key there are no cycles. Repetitions go by the first line that came.
        self._entries: dict[tuple[int, int, int], _Entry] = {}

    def __call__(self, game: Game) -> Choice:
        """As a `Player`: grow from this position, and choose the best move."""
        board = game.board
        positions = math.ceil(_SHARE * (self._size - len(self._entries)))
        root, _ = self._entry(board)
        while positions > 0 and not root.settled:
            positions -= max(self._descend(board.copy(), root), 1)
        root.update()
        # Of equal moves: a proven win, and otherwise the one that took most work to answer.
        wins = root.proven & (root.values == 1)
        best = int(np.lexsort((root.visits, wins, root.values))[-1])
        if wins[root.searched]:
            best = root.searched
        return Choice(board.legal_moves[best], root.value)

    def _descend(self, board: Board, entry: _Entry) -> int:
        """Follow one line, and return the number of new positions. Only known ones are explored."""
        line, added = [entry], 0
        while not entry.settled:
            index = entry.most_promising(0 if added else _CURIOSITY)
            entry.visits[index] += 1
            board.push(board.legal_moves[index])
            if board.ply >= self._max_plies or board.outcome():
                break
            entry.children[index], is_new = self._entry(board)
            entry = entry.children[index]
            line.append(entry)
            added += is_new
        for entry in reversed(line):
            entry.update()
        return added

    def _entry(self, board: Board) -> tuple[_Entry, bool]:
        key = (board.ply, int(board.position["clock"]), int(board.history[-1]))
        if known := self._entries.get(key):
            return known, False
        moves = board.legal_moves
        thought = self._agent.think(board, max(self._simulations // len(moves), 1), each_move=True)
        proven, visits = self._agent.proven_moves(), np.zeros(len(moves), np.int32)
        entry = _Entry(board.turn, thought.values.copy(), proven, visits, moves.index(thought.best))
        entry.update()
        self._entries[key] = entry
        return entry, True
