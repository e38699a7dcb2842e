"""Timing the fast network: for the benchmark, and for turning minutes into positions."""

import time
from typing import NamedTuple

import numpy as np

from azrun.arrays import Arrays
from azrun.networks.interface import Network, Pace, bytes_of
from azrun.networks.samples import Samples
from azrun.seeds import Key

TIMED_SECONDS = 1.0


class TimedPlay(NamedTuple):
    samples: Samples
    games: int
    simulations: int
    seconds: float


def timed_play(network: Network, weights: Arrays, key: Key, seconds: float) -> TimedPlay:
    """Self-play for about so many seconds. One game before the clock starts loads the kernels."""
    network.self_play(weights, key, range(-1, 0))
    results, games, elapsed, started = [], range(0), 0.0, time.perf_counter()
    while elapsed < seconds:
        fitting = round(games.stop * (seconds - elapsed) / elapsed) if elapsed else 0
        games = range(games.stop, games.stop + max(4, min(fitting, 4 * games.stop)))
        results.append(network.self_play(weights, key, games))
        elapsed = time.perf_counter() - started
    samples = Samples.concatenate([result.samples for result in results])
    return TimedPlay(samples, games.stop, sum(result.simulations for result in results), elapsed)


def pace(network: Network) -> Pace:
    """An untrained network plays at another speed, so this one learns a little first."""
    agent, rate = network.start(seed=0), network.settings.learner.rate
    for seconds in (TIMED_SECONDS / 2, TIMED_SECONDS / 2, 2 * TIMED_SECONDS):
        play = timed_play(network, agent.weights, ("timing",), seconds)
        batch = play.samples.take(np.random.default_rng(0).permutation(len(play.samples)))
        started = time.perf_counter()
        agent = network.learn(agent.state, batch, rate)
    positions = max(len(play.samples), 1)
    return Pace(
        device="the CPU",
        cards=0,
        simulations=max(play.simulations, 1) / play.seconds,
        played=positions / play.seconds,
        learned=positions / (time.perf_counter() - started),
        plies=positions / play.games,
        position_bytes=bytes_of(play.samples.arrays()) / positions,
        state_bytes=bytes_of(agent.state),
        weights_bytes=bytes_of(agent.weights),
        tree_bytes=0,
        step_bytes=0,
    )
