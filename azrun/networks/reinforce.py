"""REINFORCE with a learned baseline, for the fast network. It plays earlier selves, unsearched.

The learner's gradient for the logits is the policy less its target. The target here is
`policy + advantage * (played - policy)`, so that gradient is REINFORCE's. Once the policy has moved
away from the one that played, the same target also draws it back, which makes many steps safe.
"""

import math
from dataclasses import replace
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from azrun.arrays import Arrays
from azrun.networks.fast.bare.games import Walked, walk_games
from azrun.networks.fast.bare.kernel.walking import GAME
from azrun.networks.fast.kernel.move_features import COLUMNS
from azrun.networks.fast.network import FastNetwork
from azrun.networks.interface import Learned, SelfPlayResult, game_of
from azrun.networks.samples import Samples, result_for
from azrun.search.kernel.targets import CERTAIN
from azrun.seeds import Key, seeds_for

_POOL = "pool-"  # an earlier self's arrays are named "pool-GENERATION/NAME"
_GENERATIONS = "pool.generations"
_GAMES_IN_A_ROW = 64  # against one rival


class ReinforceNetwork(FastNetwork):
    """Its weights are any fast network's. The pool is part of the learner's state."""

    def describe_self_play(self) -> str:
        return (
            f"REINFORCE without a search, against itself and up to {self.settings.self_play.pool} "
            "earlier selves. The value is its baseline, and learns the game's result"
        )

    def players(self, agent: Learned) -> Arrays:
        return agent.weights | {k: it for k, it in agent.state.items() if k.startswith(_POOL)}

    def self_play(self, weights: Arrays, key: Key, games: range) -> SelfPlayResult:
        """Only the learner's own decisions are samples. It has each colour in turn."""
        variant, settings = self.variant, self.settings.self_play
        ours, pool = _split(weights)
        rivals, seeds = [ours, *pool.values()], seeds_for(key, games)
        records = np.zeros(len(games), GAME)
        records["seed"], records["rival"] = seeds, np.array(games) % 2
        records["plies"], records["random_plies"] = settings.max_plies, settings.random_plies
        for number, seed in enumerate(seeds.tolist()):
            records["start"][number] = variant.start(seed)

        parts, done, last = [self.no_samples()], 0, None
        for turn, row in groupby(number // _GAMES_IN_A_ROW for number in games):
            some = records[done : (done := done + len(list(row)))]
            rival = rivals[int(seeds_for((*key, "rival"), [turn])[0]) % len(rivals)]
            walked = walk_games(variant, ours, rival, some)
            scores = np.where(some["white_score"] < 0, 0.5, some["white_score"])  # cut off: drawn
            parts.append(with_targets(walked, np.repeat(scores, some["samples"]), settings.entropy))
            last = game_of(variant, int(some["seed"][-1]), walked.last_moves)
        plies, scores = records["plies"].copy(), records["white_score"]
        scores = np.where(scores < 0, math.nan, scores)
        return SelfPlayResult(Samples.concatenate(parts), plies, scores, int(plies.sum()), last)

    def learn(self, state: Arrays, samples: Samples, rate: float) -> Learned:
        own, pool = _split(state)
        learned, count = super().learn(own, samples, rate), int(state.get(_GENERATIONS, 0)) + 1
        pool[count] = learned.weights
        kept = {
            f"{_POOL}{generation}/{name}": array
            for generation in in_pool(count, self.settings.self_play.pool)
            for name, array in pool.get(generation, {}).items()
        }
        return learned._replace(state=learned.state | kept | {_GENERATIONS: np.array(count)})

    def no_samples(self) -> Samples:
        return _signed(super().no_samples())

    def is_in_range(self, samples: Samples) -> bool:
        return super().is_in_range(samples) and samples.moves[:, :COLUMNS].min(initial=0) >= 0

    def guess_simulation_seconds(self) -> float:
        return 2 * super().guess_simulation_seconds() / self.settings.self_play.simulations


def in_pool(generations: int, most: int) -> range:
    """Evenly spread over the whole run: when the pool is full, every second one leaves."""
    gap = 1 << (generations // (most + 1)).bit_length()
    return range(gap, generations + 1, gap)


def with_targets(walked: Walked, white_scores: NDArray[np.float64], entropy: float) -> Samples:
    """The advantage is the score less the expected one. `entropy` rewards that of the policy."""
    samples, counts = _signed(walked.samples), walked.samples.move_counts
    samples.outcomes[:] = result_for(walked.decisions["is_white"], white_scores)
    advantages = (samples.outcomes[:, 0] - walked.decisions["value"]) / 2
    policy, firsts = samples.moves[:, COLUMNS] / CERTAIN, np.cumsum(counts) - counts
    terms = -policy * np.log(np.maximum(policy, 1 / CERTAIN))  # of the entropy
    kept = 1 - advantages - entropy * np.add.reduceat(terms, firsts)
    target = np.repeat(kept, counts) * policy + entropy * terms
    target[walked.chosen] += advantages
    samples.moves[:, COLUMNS] = (CERTAIN * target).round()
    return samples


def _signed(samples: Samples) -> Samples:
    """The target of a move that did badly is below zero."""
    return replace(samples, moves=samples.moves.astype(np.int32))


def _split(arrays: Arrays) -> tuple[Arrays, dict[int, Arrays]]:
    """The learner's own, and those of the pool by generation, the earliest first."""
    own, pool = {}, dict[int, Arrays]()
    for key, array in arrays.items():
        if key.startswith(_POOL):
            generation, _, name = key.removeprefix(_POOL).partition("/")
            pool.setdefault(int(generation), {})[name] = array
        else:
            own[key] = array
    return own, dict(sorted(pool.items()))
