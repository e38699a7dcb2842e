"""Compiling every kernel once, so that worker processes find them all in the cache."""

from contextlib import suppress

import numpy as np
from filelock import FileLock, Timeout

from azrun.events import Listener, Notice
from azrun.games.pairs import play_pairs
from azrun.kernel.jit import CACHE
from azrun.networks.choice import network_for
from azrun.search.kernel.games import GamePlan
from azrun.settings import StudySettings
from variants import load
from variants.kernel import cache, jit

_FOLDERS = CACHE, jit.CACHE
_MARK = "complete"


def is_compiled() -> bool:
    for folder in _FOLDERS:
        if cache.remove_damaged(folder):
            (folder / _MARK).unlink(missing_ok=True)
    return all((folder / _MARK).exists() for folder in _FOLDERS)


def warm_up() -> None:
    """Use each kernel as a study does. With a full cache this only loads them."""
    variant, seeds = load("builtin:classical"), np.arange(2, dtype=np.uint64)
    small = {"network": {"width": 64}, "self_play": {"max_plies": 4, "random_plies": 0}}
    network = network_for(variant, StudySettings.model_validate(small))
    first = network.start(seed=0)
    samples = network.self_play(first.weights, (), range(2)).samples
    network.learn(first.state, samples.take(seeds), rate=1e-3)
    play_pairs(variant, first.weights, "greedy", 2, seeds, max_plies=2)
    play_pairs(variant, first.weights, "rollout", 2, seeds, max_plies=2)
    network.deep_search(first.weights).think(variant.board(), 1)
    if games := network.compiled_games(first.weights, GamePlan(2, 0, 2, 1, 1, 0.0, False)):
        games(0, None, False)
    for folder in _FOLDERS:
        with suppress(OSError):
            (folder / _MARK).touch()


def compile_kernels(listener: Listener) -> None:
    """Compile before the workers start, or each of them would."""
    if is_compiled():
        return
    lock = FileLock(CACHE / "compiling.lock")
    try:
        held = lock.acquire(timeout=0)
    except Timeout:
        listener(Notice("Another azrun is compiling the rules and the search. Waiting for it."))
        held = lock.acquire()
    with held:
        if not is_compiled():
            listener(
                Notice("Compiling the rules and the search. This takes a minute or two, once.")
            )
            warm_up()
