"""A short trial of whether a shipped agent is a good start for a variant.

The same board and pieces are not enough. Where the aim or the effect of a move changes much, as
when captures explode, what it knows misleads it, and it unlearns that more slowly than a new agent
learns the game. So it must beat an agent that has learned the variant for a few seconds.
"""

from azrun.arrays import Arrays
from azrun.games.pairs import play_pairs
from azrun.networks.choice import network_for
from azrun.networks.interface import Network
from azrun.seeds import seeds_for
from azrun.settings import NetworkSettings, StudySettings
from azrun.training import loop
from azrun.training.generations import generations
from azrun.training.loop import Snapshot
from azrun.workers.scheduler import run_here
from variants import Variant

PASS_MARK = 0.9  # of the decided games
GAMES, SIMULATIONS = 60, 32
BEGINNER_POSITIONS = 100_000
_KEY = ("trial",)  # not the study's seed: every study of the same rules starts alike


def share_of_wins(variant: Variant, parent: Variant, weights: Arrays, budget: int) -> float:
    """Of the parent's agent. `budget` is the positions that a run from random weights would get.

    Draws are left out, since some rules force many on the best of players. So are the openings that
    one colour won twice, if the start position is new: it may be lost whoever plays it.
    """
    wide = StudySettings(network=NetworkSettings(width=weights["rows"].shape[1]))
    adopted = network_for(variant, wide).take_over(parent, weights).weights
    settings, seeds = StudySettings(), seeds_for(_KEY, range(GAMES))
    rival = _beginner(network_for(variant, settings), min(budget // 4, BEGINNER_POSITIONS))
    plies = settings.self_play.max_plies
    scores = play_pairs(variant, adopted, rival, SIMULATIONS, seeds, plies)
    if variant.board().piece_map() != parent.board().piece_map():
        pairs = scores.reshape(-1, 2)
        scores = pairs[abs(pairs[:, 0] - pairs[:, 1]) < 1].ravel()
    decided = scores[scores != 0.5]
    return float((decided > 0.5).mean()) if len(decided) else 1.0


def _beginner(network: Network, positions: int) -> Arrays:
    now = Snapshot.first(network.start(0), network.settings)
    run_here(loop.train(network, now, generations(network.settings, 0, [positions]), _KEY))
    return now.agent.weights
