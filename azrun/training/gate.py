"""The optional gate: a new network plays only if it beats the one that played before it."""

import math
from functools import partial
from statistics import fmean

from azrun.games import pairs as match
from azrun.seeds import Key, seeds_for
from azrun.store.files import Arrays
from azrun.studies.settings import StudySettings
from azrun.training.snapshots import Checkpoint
from azrun.workers import groups
from azrun.workers.scheduler import Steps
from variants import Variant


def guard(
    variant: Variant, settings: StudySettings, now: Checkpoint, parent: Arrays, key: Key
) -> Steps[None]:
    """Put `parent` back in play unless the new weights beat it. The learner goes on either way.

    A checkpoint holds the learner's state and the playing weights apart, so resuming needs no more.
    """
    if not settings.gate.games:
        return
    play = groups.batching(
        partial(_scores, variant, settings, now.agent.weights, parent, key), settings
    )
    pieces = yield from groups.spread(play, math.ceil(settings.gate.games / 2), settings)
    now.gate_score = fmean(score for piece in pieces for score in piece)
    if now.gate_score <= settings.gate.score:
        now.agent = now.agent._replace(weights=parent)


def _scores(
    variant: Variant, settings: StudySettings, new: Arrays, parent: Arrays, key: Key, pairs: range
) -> list[float]:
    """Each pair is a match of its own, so the number of workers changes nothing."""
    simulations, max_plies = settings.gate.simulations, settings.self_play.max_plies
    scores: list[float] = []
    for pair in pairs:
        seeds = seeds_for((*key, "gate", pair), range(2))
        scores += match.play_match(variant, new, parent, simulations, seeds, max_plies).tolist()
    return scores
