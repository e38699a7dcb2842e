"""A short trial of the agents that a variant's runs could start from.

The same board and pieces are not enough. Where the aim or the effect of a move changes much, what
an agent knows misleads it, and it may unlearn that more slowly than a new agent learns the game. So
the winner must also beat a beginner, which has learned the variant for a few seconds.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from azrun.arrays import Arrays
from azrun.games.pairs import play_pairs
from azrun.networks.choice import network_for
from azrun.networks.interface import Learned
from azrun.seeds import seeds_for
from azrun.settings import StudySettings
from azrun.training import loop
from azrun.training.candidates import CHESS, RANDOM, Candidate
from azrun.training.generations import generations
from azrun.training.loop import Snapshot
from azrun.workers.scheduler import run_here
from variants import Variant

SIMULATIONS = 32
ROUND, ROUNDS = 16, 5  # games, and how often
CLEAR_LEAD = 6  # in pairs of games, which ends a match early
BEGINNER_POSITIONS = 40_000
# The share of the decided pairs that a challenger needs. A beginner has its training before it.
# The last revision's agents share their luck with it, as the chess agents do with a baseline of
# chess, so that it cancels out: they are preferred.
TO_WIN, AS_PREFERRED, AS_BEGINNER = 0.5, 0.3, 0.3
KEY = ("trial",)  # not the study's seed: every study of the same rules starts alike


class Entrant(NamedTuple):
    name: str
    is_preferred: bool
    carry: Callable[[], Learned]


def enter(variant: Variant, candidates: Sequence[Candidate]) -> list[Entrant]:
    """By their first agents."""
    return [
        Entrant(it.name, it.positions > 0 or it.name == CHESS, it.carrying(variant))
        for it in candidates
    ]


class Result(NamedTuple):
    winner: int | None  # among the candidates; None for random weights
    scores: dict[str, float]  # of each, in its last match


def choose(variant: Variant, candidates: Sequence[Entrant], budget: int) -> Result:
    """Each plays the best before it. A run from random weights would get `budget` positions."""
    best, weights, scores = 0, candidates[0].carry().weights, {}

    def wins(name: str, challenger: Arrays, needed: float) -> bool:
        scores[name], share = _match(variant, challenger, weights)
        scores[candidates[best].name] = 1 - scores[name]
        return share > needed

    for number, candidate in enumerate(candidates[1:], 1):
        challenger = candidate.carry().weights
        if wins(candidate.name, challenger, AS_PREFERRED if candidate.is_preferred else TO_WIN):
            best, weights = number, challenger
    positions = min(budget // 4, BEGINNER_POSITIONS)
    if positions and wins(RANDOM, beginner(variant, positions), AS_BEGINNER):
        return Result(None, scores)
    return Result(best, scores)


def _match(variant: Variant, ours: Arrays, theirs: Arrays) -> tuple[float, float]:
    """Our score, and our share of the decided pairs, since some rules force a draw or a win."""
    pairs, plies = np.zeros(0), StudySettings().self_play.max_plies
    while len(pairs) < ROUNDS * ROUND / 2 and abs(np.sign(pairs - 0.5).sum()) < CLEAR_LEAD:
        seeds = seeds_for((*KEY, len(pairs)), range(ROUND))
        scores = play_pairs(variant, ours, theirs, SIMULATIONS, seeds, plies)
        pairs = np.append(pairs, scores.reshape(-1, 2).mean(axis=1))
    return float(pairs.mean()), int((pairs > 0.5).sum()) / max(int((pairs != 0.5).sum()), 1)


def beginner(variant: Variant, positions: int) -> Arrays:
    network = network_for(variant, StudySettings())
    now = Snapshot.first(network.start(0), network.settings)
    run_here(loop.train(network, now, generations(network.settings, 0, [positions]), KEY))
    return now.agent.weights
