"""The benchmark's pure tasks, each of which times one part on one core."""

import sys
import time
from typing import NamedTuple

import numpy as np

from azrun.agent import Agent, Weights
from azrun.kernel.jit import entry, int64
from azrun.networks.fast.kernel.inference import set_priors, set_value
from azrun.search.kernel.tree import Tree
from azrun.studies import tasks
from azrun.studies.settings import StudySettings
from variants import Variant
from variants.kernel.generate import generate

_SIMULATIONS = 400
_PASSES = 10  # over a tree, in one call
_LONGEST_GAME = 120
_DEEPEST_PERFT = 12


class SearchParts(NamedTuple):
    """Positions a second."""

    move_generation: float
    value: float
    value_and_policy: float


@entry
def _revisit(tree: Tree, with_value: bool, with_policy: bool) -> int:
    """Work through every position of a finished search again, which spoils it. Counts them."""
    for _ in range(_PASSES):
        for index in range(tree.tally.nodes):
            generate(tree.tables, tree.nodes[index].position, tree.moves)
            if with_value:
                set_value(tree, index)
            if with_policy:
                set_priors(tree, index)
    return int64(_PASSES * tree.tally.nodes)


def search_parts(variant: Variant, weights: Weights, seconds: float) -> SearchParts:
    """On the positions that searches meet along a game.

    The network reads the attack maps of move generation, whose time is then taken off again.
    """
    agent, board = Agent(variant, weights), variant.board()
    spent, positions = np.zeros(3), 0
    while spent.sum() < seconds:
        if board.outcome() or board.ply == _LONGEST_GAME:
            board = variant.board()
        best = agent.think(board, _SIMULATIONS).best
        tree = agent.tree(_SIMULATIONS, board.ply)
        positions += _revisit(tree, True, True)  # untimed: it loads the code and fills the caches
        for stage in range(3):
            started = time.perf_counter()
            _revisit(tree, stage > 0, stage > 1)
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


def learner(variant: Variant, settings: StudySettings, weights: Weights, seconds: float) -> float:
    """Positions learned from in a second, in one pass over so many seconds of self-play."""
    samples = tasks.timed_play(variant, weights, settings.self_play, ("learner",), seconds).samples
    state = tasks.start(variant, settings, seed=0).state
    started = time.perf_counter()
    tasks.learn(variant, settings, state, samples, settings.learner.rate)
    return float(round(len(samples) / (time.perf_counter() - started)))


def warm_up(variant: Variant, settings: StudySettings) -> None:
    """Have a new worker load the kernels."""
    weights = tasks.start(variant, settings, seed=0).weights
    learner(variant, settings, weights, 1e-3)
    Agent(variant, weights).think(variant.board(), 1)


def peak_memory_mb() -> float | None:
    if sys.platform == "win32":
        return None
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6)
