"""Compiling every kernel once, so that worker processes find them all in the cache."""

import sys

import numpy as np

from azrun.kernel.jit import CACHE

# Numba keeps the code of each Python apart.
_MARK = CACHE / f"complete-{sys.implementation.cache_tag}"


def is_compiled() -> bool:
    return _MARK.exists()


def warm_up() -> None:
    """Use each kernel as a study does. With a full cache this only loads them."""
    import variants
    from azrun.games import pairs as match
    from azrun.networks import choice as learner
    from azrun.networks.fast import selfplay
    from azrun.settings import LearnerSettings, NetworkSettings, SelfPlaySettings

    variant, network = variants.load("builtin:classical"), NetworkSettings(width=64)
    seeds = np.arange(2, dtype=np.uint64)
    first = learner.start(variant, network, seed=0)
    settings = SelfPlaySettings(max_plies=4, random_plies=0)
    samples = selfplay.play_games(variant, first.weights, settings, seeds).samples
    learner.learn(variant, network, LearnerSettings(), first.state, samples.take(seeds), rate=1e-3)
    match.play_match(variant, first.weights, "greedy", 2, seeds, max_plies=2)
    match.play_match(variant, first.weights, "rollout", 2, seeds, max_plies=2)
    _MARK.touch()
