"""The optional gate: a new network plays only if it beats the one that played before it."""

import math
from functools import partial
from statistics import fmean

from azrun.arrays import Arrays
from azrun.games.pairs import play_pairs
from azrun.networks.interface import Learned, Network
from azrun.seeds import Key, seeds_for
from azrun.workers import groups
from azrun.workers.scheduler import Steps


def guard(
    network: Network, new: Learned, old: Arrays, key: Key
) -> Steps[tuple[Learned, float | None]]:
    """The agent to go on with, and the score of the new weights. The learner goes on either way.

    A snapshot holds the learner's state and the playing weights apart, so resuming needs no more.
    """
    gate = network.settings.gate
    if not gate.games:
        return new, None
    play = groups.Together(partial(_scores, network, new.weights, old, key), network)
    pieces = yield from groups.spread(play, math.ceil(gate.games / 2), network)
    score = fmean(score for piece in pieces for score in piece)
    return new if score > gate.score else new._replace(weights=old), score


def _scores(network: Network, new: Arrays, old: Arrays, key: Key, pairs: range) -> list[float]:
    """Each pair is a match of its own, so the number of workers changes nothing."""
    simulations, max_plies = network.settings.gate.simulations, network.settings.self_play.max_plies
    scores: list[float] = []
    for pair in pairs:
        seeds = seeds_for((*key, "gate", pair), range(2))
        scores += play_pairs(network.variant, new, old, simulations, seeds, max_plies).tolist()
    return scores
