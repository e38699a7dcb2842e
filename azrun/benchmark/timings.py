"""The benchmark's pure tasks, each of which times one part on one core."""

import sys
import time
from typing import NamedTuple

import numpy as np

from azrun.agent import Agent
from azrun.arrays import Arrays
from azrun.networks.fast.kernel.searching import revisit
from azrun.networks.fast.search import FastSearch
from azrun.networks.fast.speed import timed_play
from azrun.networks.interface import Network
from azrun.search.kernel.games import GamePlan
from variants import Variant

_SIMULATIONS, _DEEP_NODES = 400, 20_000
_LONGEST_GAME = 120
_DEEPEST_PERFT = 12


class SearchParts(NamedTuple):
    """Positions a second."""

    move_generation: float
    value: float
    value_and_policy: float


def search_parts(variant: Variant, weights: Arrays, seconds: float) -> SearchParts:
    """On the positions that searches meet along a game.

    The network reads the attack maps of move generation, whose time is then taken off again.
    """
    agent, board = Agent(variant, weights), variant.board()
    assert isinstance(agent.search, FastSearch)
    spent, positions = np.zeros(3), 0
    while spent.sum() < seconds:
        if board.outcome() or board.ply == _LONGEST_GAME:
            board = variant.board()
        best = agent.think(board, _SIMULATIONS).best
        tree = agent.search.tree(_SIMULATIONS, board.ply)
        positions += revisit(tree, True, True)  # untimed: it loads the code and fills the caches
        for stage in range(3):
            started = time.perf_counter()
            revisit(tree, stage > 0, stage > 1)
            spent[stage] += time.perf_counter() - started
        board.push(best)
    spent[1:] -= spent[0]
    return SearchParts(*(positions / spent).round().tolist())


def perft(variant: Variant, seconds: float) -> tuple[int, float]:
    """The least depth that takes so long from the start position, and its leaves a second."""
    board = variant.board()
    board.perft(1)
    for depth in range(1, _DEEPEST_PERFT + 1):
        started = time.perf_counter()
        leaves = board.perft(depth)
        if (elapsed := time.perf_counter() - started) >= seconds:
            break
    return depth, float(round(leaves / elapsed))


def learner(network: Network, weights: Arrays, seconds: float) -> float:
    """Positions learned from in a second, in one pass over so many seconds of self-play."""
    samples = timed_play(network, weights, ("learner",), seconds).samples
    state = network.start(seed=0).state
    started = time.perf_counter()
    network.learn(state, samples, network.settings.learner.rate)
    return float(round(len(samples) / (time.perf_counter() - started)))


def warm_up(network: Network) -> None:
    """Have a new worker load the kernels."""
    weights = network.start(seed=0).weights
    learner(network, weights, 1e-3)
    Agent(network.variant, weights).think(network.variant.board(), 1)
    if games := network.compiled_games(weights, GamePlan(1, 0, 1, 0, 0, 0.0, False)):
        games(0, None, False)


def peak_memory_mb() -> float | None:
    if sys.platform == "win32":
        return None
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6)


def deep_search(network: Network, weights: Arrays, seconds: float) -> float:
    """Nodes a second, along games."""
    search, board, nodes = network.deep_search(weights), network.variant.board(), 0
    search.think(board, 1)
    started = time.perf_counter()
    while (elapsed := time.perf_counter() - started) < seconds or not nodes:
        if board.outcome() or board.ply == _LONGEST_GAME:
            board = network.variant.board()
        thought = search.think(board, _DEEP_NODES, reuse=True)
        nodes += int(thought.visits.sum())
        board.push(thought.best)
    return float(round(nodes / elapsed))
