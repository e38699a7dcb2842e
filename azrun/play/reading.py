"""A search as a person wants to read it, again and again while it grows."""

import math
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from azrun.agent import Agent, thinkers_of
from azrun.games.turns import turns_to_end
from azrun.play.carried import Opponent
from azrun.play.moves import move_number, numbered, written
from azrun.search.deep.search import DeepSearch
from azrun.search.interface import Searcher, Thought
from azrun.search.rollout import Rollout
from azrun.search.thinking import Thinker, Thinkers
from azrun.settings import SearchName
from variants import Board, Variant

DEFAULT_SIMULATIONS = 800
MOST_SIMULATIONS = 100_000
MOST_NODES = 10_000_000
NO_NETWORK = "Search without a network"

_REPORT_SECONDS = 0.15
_LONGEST_LINE = 12
_SCORED_MOVES = 4  # by a deep search, for a hint or in the opening
# A search has no chance in it, so without these every game would be the same.
_VARIED_MOVES = 5
_LEAST_OF_THE_VISITS = 1 / 3  # of the best move's
_MOST_VALUE_GIVEN_UP = 0.04  # two points of expected score


class Strength(NamedTuple):
    """With `deep_nodes`, the `simulations` do not count."""

    simulations: int = DEFAULT_SIMULATIONS
    deep_nodes: int | None = None
    search: SearchName = "auto"

    def __str__(self) -> str:
        return (
            f"{self.deep_nodes:,} deep nodes"
            if self.deep_nodes
            else f"{self.simulations:,} simulations"
        )


@dataclass(frozen=True)
class Candidate:
    uci: str
    san: str
    instinct: float | None  # the network's probability, before any search
    visits: int
    white_score: float | None  # None if the search has no value for it


@dataclass(frozen=True)
class Reading:
    candidates: list[Candidate]  # every legal move: the choice, then by visits and by instinct
    chances: tuple[float, float, float]  # of a win for White, a draw, and a win for Black
    plies_to_end: int | None  # if the result is proven
    line: str
    simulations: int  # or the nodes of a deep search
    seconds: float
    search: SearchName
    turns_to_end: int | None = None  # the winner's, if its line shows them


class Reader:
    """A search, ready to run. Without a network, a simulation is a random playout."""

    def __init__(self, variant: Variant, network: Opponent | None) -> None:
        self._raw_prior: Agent | None = None
        if network is None:
            self._thinkers = Thinkers(Thinker(Rollout(variant)))
        else:
            self._thinkers = thinkers_of(agent := network.agent(), reuse=False)
            is_plain = agent.prior_power == 1  # or else its search flattens the prior
            self._raw_prior = agent if is_plain else Agent(variant, network.weights, 1.0)
        self._thinkers.warm_up()

    def think(
        self,
        board: Board,
        strength: Strength,
        seconds: float | None = None,
        *,
        varied: bool = False,
    ) -> Iterator[Reading]:
        """The last reading is the answer.

        With `varied`, a network's choice in the opening is drawn from the moves it likes alike.
        """
        started = reported = time.monotonic()
        simulations = None if strength.deep_nodes else strength.simulations
        thinker, budget = self._thinkers.choose(
            strength.search, simulations, strength.deep_nodes, None
        )
        if isinstance(searcher := thinker.search, DeepSearch):
            searcher.lines = 1 if varied and move_number(board) > _VARIED_MOVES else _SCORED_MOVES
        else:
            budget = min(budget or 0, MOST_SIMULATIONS)
        priors = self._raw_prior.think(board, 0).priors.tolist() if self._raw_prior else None
        names = [written(board, move) for move in board.legal_moves]
        for thought in thinker.steps(board, budget or 0, seconds, random.getrandbits(63)):
            if (now := time.monotonic()) - reported >= _REPORT_SECONDS:
                yield _read(board, searcher, thought, names, priors, now - started)
                reported = time.monotonic()
        if varied and priors and searcher.line(thought.best).plies_to_end is None:
            thought = vary(board, thought)
        yield _read(board, searcher, thought, names, priors, time.monotonic() - started)


def vary(board: Board, thought: Thought) -> Thought:
    if move_number(board) > _VARIED_MOVES or not thought.visits.any():
        return thought
    best = board.legal_moves.index(thought.best)
    near = np.flatnonzero(
        (thought.visits >= _LEAST_OF_THE_VISITS * thought.visits[best])
        & (thought.values >= thought.values[best] - _MOST_VALUE_GIVEN_UP)
    )
    (chosen,) = random.choices(near.tolist(), thought.visits[near].tolist())
    return thought._replace(best=board.legal_moves[chosen], value=float(thought.values[chosen]))


def _read(
    board: Board,
    searcher: Searcher,
    thought: Thought,
    names: list[str],
    priors: list[float] | None,
    seconds: float,
) -> Reading:
    sign, best = 1 if board.turn else -1, thought.best.uci()
    visits, values = [int(count) for count in thought.visits], thought.values.tolist()
    candidates = [
        Candidate(
            move.uci(),
            names[index],
            priors[index] if priors else None,
            visits[index],
            (1 + sign * values[index]) / 2
            if visits[index] and not math.isnan(values[index])
            else None,
        )
        for index, move in enumerate(board.legal_moves)
    ]
    candidates.sort(key=lambda it: (it.uci != best, -it.visits, -(it.instinct or 0)))

    line, lead = searcher.line(thought.best), sign * thought.value
    draw = max(0.0, min(float(line.draw), 1 - abs(lead)))
    chances = (1 - draw + lead) / 2, draw, (1 - draw - lead) / 2
    text = numbered(board, line.moves[:_LONGEST_LINE])
    search: SearchName = "alpha-beta" if isinstance(searcher, DeepSearch) else "mcts"
    turns = turns_to_end(board, line, lead > 0)
    return Reading(
        candidates, chances, line.plies_to_end, text, sum(visits), seconds, search, turns
    )
