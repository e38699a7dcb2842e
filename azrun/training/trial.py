"""A short trial of whether a shipped agent is a good start for a variant.

The same board and pieces are not enough. Where the aim or the effect of a move changes much, as
when captures explode, what it knows misleads it, and it unlearns that more slowly than a new agent
learns the game. So it must beat an agent that has learned the variant for a few seconds.
"""

from azrun.games import pairs as match
from azrun.seeds import seed_for, seeds_for
from azrun.settings import NetworkSettings
from azrun.store.files import Arrays
from azrun.studies import tasks
from azrun.studies.settings import StudySettings
from azrun.training.generations import generations
from azrun.training.replay import Replay
from variants import Variant

PASS_MARK = 0.9  # of the decided games
GAMES, SIMULATIONS = 60, 32
MOST_POSITIONS = 100_000
_KEY = ("trial",)  # not the study's seed: every study of the same rules starts alike


def share_of_wins(variant: Variant, parent: Variant, weights: Arrays, budget: int) -> float:
    """Of the parent's agent. `budget` is the positions that a run from random weights would get.

    Draws are left out, since some rules force many on the best of players. So are the openings that
    one colour won twice, if the start position is new: it may be lost whoever plays it.
    """
    wide = StudySettings(network=NetworkSettings(width=weights["rows"].shape[1]))
    adopted = tasks.take_over(variant, wide, parent, weights).weights
    settings, seeds = StudySettings(), seeds_for(_KEY, range(GAMES))
    rival = _beginner(variant, settings, min(budget // 4, MOST_POSITIONS))
    plies = settings.self_play.max_plies
    scores = match.play_match(variant, adopted, rival, SIMULATIONS, seeds, plies)
    if variant.board().piece_map() != parent.board().piece_map():
        pairs = scores.reshape(-1, 2)
        scores = pairs[abs(pairs[:, 0] - pairs[:, 1]) < 1].ravel()
    decided = scores[scores != 0.5]
    return float((decided > 0.5).mean()) if len(decided) else 1.0


def _beginner(variant: Variant, settings: StudySettings, positions: int) -> Arrays:
    agent, replay = tasks.start(variant, settings, 0), Replay(settings.learner)
    played, length = 0, settings.self_play.max_plies / 2
    for generation in generations(settings, 0, [positions]):
        key = (*_KEY, generation.number)
        games = range(max(round((generation.positions - played) / length), 1))
        samples = tasks.self_play(variant, agent.weights, settings.self_play, key, games).samples
        played, length = played + len(samples), max(len(samples) / len(games), 1)
        replay.add(generation.number, samples, played)
        if replay:
            lesson = replay.draw(len(samples), seed_for(*key, "replay"))
            agent = tasks.learn(variant, settings, agent.state, lesson, generation.rate)
    return agent.weights
