"""The pure tasks of training. They run in the workers."""

import time
from typing import NamedTuple

from azrun.networks import choice as learner
from azrun.networks import resnet
from azrun.networks.fast import learner as fast_learner
from azrun.networks.fast import selfplay
from azrun.networks.interface import Learned
from azrun.networks.samples import Samples
from azrun.seeds import Key, seeds_for
from azrun.settings import SelfPlaySettings
from azrun.store.files import Arrays
from azrun.studies.settings import StudySettings
from variants.variant import Variant

TIMED_SECONDS = 1.0


def self_play(
    variant: Variant, weights: Arrays, settings: SelfPlaySettings, key: Key, games: range
) -> selfplay.SelfPlayResult:
    return selfplay.play_games(variant, weights, settings, seeds_for(key, games))


def start(variant: Variant, settings: StudySettings, seed: int) -> Learned:
    return learner.start(variant, settings.network, seed % 2**32)


def adopt(variant: Variant, settings: StudySettings, parent: Variant, state: Arrays) -> Learned:
    return learner.adopt(variant, settings.network, parent, state)


def take_over(
    variant: Variant, settings: StudySettings, parent: Variant, weights: Arrays
) -> Learned:
    """Adopt a fast network of which only the weights for play were kept."""
    state = fast_learner.state_behind(parent, settings.network, weights)
    return adopt(variant, settings, parent, state)


def weights_under(
    variant: Variant, settings: StudySettings, trained_on: Variant, state: Arrays
) -> Arrays | None:
    """An agent's network for play under other rules, if board and pieces allow."""
    if not learner.can_adopt(variant, trained_on):
        return None
    return adopt(variant, settings, trained_on, state).weights


def learn(
    variant: Variant, settings: StudySettings, state: Arrays, samples: Samples, rate: float
) -> Learned:
    with resnet.using(settings.hardware):
        return learner.learn(variant, settings.network, settings.learner, state, samples, rate)


class TimedPlay(NamedTuple):
    samples: Samples
    games: int
    simulations: int
    seconds: float


def timed_play(
    variant: Variant, weights: Arrays, settings: SelfPlaySettings, key: Key, seconds: float
) -> TimedPlay:
    """Self-play for about so many seconds. One game before the clock starts loads the kernels."""
    selfplay.play_games(variant, weights, settings, seeds_for(key, [-1]))
    results, games, elapsed, started = [], range(0), 0.0, time.perf_counter()
    while elapsed < seconds:
        fitting = round(games.stop * (seconds - elapsed) / elapsed) if elapsed else 0
        games = range(games.stop, games.stop + max(4, min(fitting, 4 * games.stop)))
        results.append(selfplay.play_games(variant, weights, settings, seeds_for(key, games)))
        elapsed = time.perf_counter() - started
    samples = Samples.concatenate([result.samples for result in results])
    return TimedPlay(samples, games.stop, sum(result.simulations for result in results), elapsed)
