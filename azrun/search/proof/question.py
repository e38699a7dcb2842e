"""Whether one side can reach one aim, and how soon."""

import math

from azrun.kernel.jit import Records
from azrun.search.proof.kernel.records import DEEPEST, OPEN, REFUTED
from azrun.search.proof.search import SLICE, Search
from azrun.search.proof.shortcuts import Aim
from variants import Board
from variants.kernel.records import Ending
from variants.schema import WHITE

_DEEPENING_SHARE = 0.1  # of the nodes, beside a search to the end of the game
_STEADY_PLIES = 16  # for every so many, the horizon grows by a further move at a time


class Question:
    """The aim cannot be reached within `safe` plies, and can within `plies` unless that is None."""

    def __init__(self, start: Board, aim: Aim, table: Records) -> None:
        self.start, self.aim = start, aim
        self.safe, self.is_refuted = 0, not aim.can_be_met(start.variant, *Ending)
        self.plies: int | None = None
        self.search = Search(start, aim, table)
        self.search.begin(start, 1 if start.position["turn"] == aim.attacker else 2)
        self._searches, self.depth = [self.search], DEEPEST  # of the search that refuted it
        self._cost, self._nodes_before = 0, 0  # of the latest horizon, and up to its end
        if self.search.only_rows:
            rules = start.variant.rules
            self._searches.append(Search(start, aim, table))
            self._searches[1].begin(start, rules.files * rules.ranks - len(start.piece_map()))

    @property
    def nodes(self) -> int:
        return sum(it.nodes for it in self._searches)

    @property
    def is_open(self) -> bool:
        return self.plies is None and not self.is_refuted and self.safe < DEEPEST

    @property
    def is_shortest(self) -> bool:
        return self.plies == self.safe + 1

    @property
    def white_score(self) -> float:
        """What the attacker is sure of, once it has won."""
        scores = [it.least_win for it in self._searches]
        return min(scores) if self.aim.attacker == WHITE else max(scores)

    def advance(self) -> None:
        """Search a little more: for any win, and after that for a shorter one."""
        deepens = self.plies is not None or self.search.nodes <= _DEEPENING_SHARE * self.nodes
        search = self.search if deepens else self._searches[-1]
        answer = search.run(SLICE)
        if answer == OPEN:
            return
        if answer == REFUTED:
            self.is_refuted, self.depth = True, search.depth
        elif answer >= 0:
            self.plies = answer
        else:
            self.safe = search.depth
        self.search.begin(self.start, self._next_depth())

    def _next_depth(self) -> int:
        if self.plies is not None:
            return math.ceil((self.safe + self.plies - 1) / 2)
        cost = self.search.nodes - self._nodes_before
        moves = 1 if cost > 2 * self._cost else 1 + self.safe // _STEADY_PLIES
        self._cost, self._nodes_before = cost, self.search.nodes
        return min(self.safe + 2 * moves, DEEPEST)
