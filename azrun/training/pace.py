"""How fast one worker plays and learns under a study's settings, and how large things are."""

import time
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from azrun.networks import resnet
from azrun.search.kernel.tree import EDGE
from azrun.settings import SelfPlaySettings
from azrun.studies import tasks
from azrun.studies.settings import StudySettings
from variants import Variant

_CPU_BATCH = 32  # a CPU is no faster with more, and a large network's timing would take long
# Replay, messages, checkpoints and health games are not timed. They count beside the fast network.
_BOOKKEEPING = 1.1
_SAMPLE_GAMES = SelfPlaySettings(simulations=2, random_plies=0, max_plies=120)


class Pace(NamedTuple):
    device: str
    cards: int  # that the workers of this machine share; 0 on the CPU
    simulations: float  # a second
    played: float  # positions a second
    learned: float  # positions a second
    plies: float  # in an untrained agent's game
    position_bytes: float
    state_bytes: int
    weights_bytes: int
    tree_bytes: float  # of all the searches of one worker
    step_bytes: float  # the activations that a gradient step keeps

    def workers_at_once(self, workers: int) -> int:
        return min(self.cards or workers, workers)


def measure(variant: Variant, settings: StudySettings) -> Pace:
    """A task. It takes some seconds."""
    if settings.network.kind != "resnet":
        return _of_fast_network(variant, settings)
    with resnet.using(settings.hardware):
        return _of_resnet(variant, settings)


def positions_a_minute(variant: Variant, settings: StudySettings, workers: int) -> float:
    """A task. Self-play is shared among the workers; learning is not."""
    pace = measure(variant, settings)
    sharing = pace.workers_at_once(min(workers, tasks_in_a_generation(settings, pace)))
    seconds = 1 / (pace.played * sharing) + settings.learner.reuse / pace.learned
    return 60 / (seconds * (_BOOKKEEPING if settings.network.kind == "fast" else 1))


def tasks_in_a_generation(settings: StudySettings, pace: Pace) -> int:
    group = settings.self_play.games_per_task if settings.network.kind == "resnet" else 1
    return int(settings.training.largest_generation / pace.plies / group) + 1


def _of_fast_network(variant: Variant, settings: StudySettings) -> Pace:
    """An untrained network plays at another speed, so this one has a first lesson."""
    agent, rate = tasks.start(variant, settings, seed=0), settings.learner.rate
    for seconds in (tasks.TIMED_SECONDS / 2, tasks.TIMED_SECONDS / 2, 2 * tasks.TIMED_SECONDS):
        play = tasks.timed_play(variant, agent.weights, settings.self_play, ("timing",), seconds)
        lesson = play.samples.take(np.random.default_rng(0).permutation(len(play.samples)))
        started = time.perf_counter()
        agent = tasks.learn(variant, settings, agent.state, lesson, rate)
    positions = max(len(play.samples), 1)
    return Pace(
        device="the CPU",
        cards=0,
        simulations=max(play.simulations, 1) / play.seconds,
        played=positions / play.seconds,
        learned=positions / (time.perf_counter() - started),
        plies=positions / play.games,
        position_bytes=_bytes(play.samples.arrays()) / positions,
        state_bytes=_bytes(agent.state),
        weights_bytes=_bytes(agent.weights),
        tree_bytes=0,
        step_bytes=0,
    )


def _of_resnet(variant: Variant, settings: StudySettings) -> Pace:
    from azrun.networks.resnet import devices, learner, speed
    from azrun.networks.resnet.evaluator import Evaluator
    from azrun.networks.resnet.forest import Indifferent
    from azrun.networks.resnet.kernel.records import NODE
    from azrun.networks.resnet.selfplay import Games

    network, play, seconds = settings.network, settings.self_play, tasks.TIMED_SECONDS
    agent = learner.start(variant, network, 0)
    with devices.running():
        judge = Evaluator(variant, agent.weights)
        kind = judge.device.where.type
        batch = min(play.parallel_games, _CPU_BATCH) if kind == "cpu" else play.parallel_games
        leaves = speed.leaves_a_second(speed.endless(variant, judge, play, batch), seconds)

    seeds = np.arange(16, dtype=np.uint64)
    games = Games(variant, Indifferent(judge.planes), _SAMPLE_GAMES, seeds).play()
    samples, squares = games.samples, judge.planes.squares
    node_bytes = NODE.itemsize + samples.move_counts.mean() * EDGE.itemsize
    piece = learner.piece_size(network, squares, settings.learner.batch)
    return Pace(
        device=devices.describe(judge.device),
        cards=devices.cards_shared(judge.device),
        simulations=leaves,
        played=leaves / (play.simulations + 1),
        learned=speed.learned_a_second(
            variant, network, settings.learner, agent.state, samples, seconds / 2
        ),
        plies=float(games.plies.mean()),
        position_bytes=_bytes(samples.arrays()) / len(samples),
        state_bytes=_bytes(agent.state) * (2 if settings.learner.optimiser == "sgd" else 3),
        weights_bytes=_bytes(agent.weights),
        tree_bytes=play.parallel_games * play.simulations * node_bytes,
        # Each layer keeps its convolution's output and its own.
        step_bytes=2
        * piece
        * learner.activations(network, squares)
        * judge.device.learning.itemsize,
    )


def _bytes(arrays: Mapping[str, NDArray[Any]]) -> int:
    return sum(array.nbytes for array in arrays.values())
