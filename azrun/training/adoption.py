"""Whether a shipped agent, taken over as it is, suits new rules: `training.start = "shipped"`."""

from azrun.arrays import Arrays
from azrun.games.pairs import play_pairs
from azrun.networks.choice import network_for
from azrun.seeds import seeds_for
from azrun.settings import NetworkSettings, StudySettings
from azrun.training.trial import KEY, SIMULATIONS, beginner
from variants import Variant

PASS_MARK = 0.9  # of the decided games
GAMES, RIVAL_POSITIONS = 60, 100_000


def share_of_wins(variant: Variant, parent: Variant, weights: Arrays, budget: int) -> float:
    """Of the parent's agent, against a beginner.

    Draws are left out. So are the openings that one colour won twice, if the start position is
    new: it may be lost whoever plays it.
    """
    wide = StudySettings(network=NetworkSettings(width=weights["rows"].shape[1]))
    adopted = network_for(variant, wide).take_over(parent, weights).weights
    rival = beginner(variant, min(budget // 4, RIVAL_POSITIONS))
    seeds, plies = seeds_for(KEY, range(GAMES)), wide.self_play.max_plies
    scores = play_pairs(variant, adopted, rival, SIMULATIONS, seeds, plies)
    if variant.board().piece_map() != parent.board().piece_map():
        pairs = scores.reshape(-1, 2)
        scores = pairs[abs(pairs[:, 0] - pairs[:, 1]) < 1].ravel()
    decided = scores[scores != 0.5]
    return float((decided > 0.5).mean()) if len(decided) else 1.0
