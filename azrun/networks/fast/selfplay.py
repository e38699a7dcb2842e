"""Self-play: weights and seeds in, training samples out."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from azrun.agent import Weights
from azrun.networks.fast.kernel import selfplay as kernel
from azrun.networks.fast.kernel.features import MAX_FEATURES
from azrun.networks.fast.search import FastSearch
from azrun.networks.resnet import is_resnet
from azrun.networks.samples import Samples
from azrun.search.kernel.gumbel import CONTENDER
from azrun.search.kernel.plan import contender_room, plan_of
from azrun.settings import SelfPlaySettings
from variants import Variant
from variants.kernel import records

_ROOM = 20_000  # positions, about, that one call of the kernel plays


class Game(NamedTuple):
    start: str  # a FEN
    moves: list[str]  # in UCI


class SelfPlayResult(NamedTuple):
    samples: Samples
    plies: NDArray[np.int64]  # by game
    white_scores: NDArray[np.float64]  # by game; NaN if it was cut off
    simulations: int
    last_game: Game | None  # None without seeds


def play_games(
    variant: Variant, weights: Weights, settings: SelfPlaySettings, seeds: NDArray[np.uint64]
) -> SelfPlayResult:
    """One game for each seed, on which alone it depends, but for a ResNet's rounding."""
    if is_resnet(weights):
        from azrun.networks.resnet import devices, evaluator, selfplay

        with devices.running():
            judge = evaluator.Evaluator(variant, weights)
            return selfplay.Games(variant, judge, settings, seeds).play()

    longest, plan = settings.max_plies, plan_of(settings)
    tree = FastSearch(variant, weights, settings.prior_power).tree(settings.simulations, longest)
    tree.tally["published"] = plan.puct
    bound = int(variant.tables["move_bound"])
    contenders, spare = np.zeros(contender_room(settings), CONTENDER), np.zeros(bound, np.float32)
    room = Samples.empty(
        longest + _ROOM, longest * MAX_FEATURES + 64 * _ROOM, longest * bound + 32 * _ROOM
    )
    played = np.zeros(longest, np.int64)
    starts, games = np.zeros(len(seeds), records.POSITION), np.zeros(len(seeds), kernel.GAME)
    games["seed"], starts[:] = seeds, variant.start()
    for number, seed in enumerate(seeds.tolist() if variant.rules.shuffle != "none" else ()):
        starts[number] = variant.start(seed)

    parts, done = [], 0
    while done < len(games):
        notes = kernel.Notes(records.new(kernel.FILLED), **room.arrays())
        done += kernel.play_games(
            tree, plan, starts[done:], games[done:], contenders, spare, notes, played
        )
        variant.check_hooks()
        parts.append(_filled(room, *notes.filled.tolist()))
    plies, scores = games["plies"].copy(), games["white_score"]
    return SelfPlayResult(
        Samples.concatenate(parts),
        plies,
        np.where(scores < 0, math.nan, scores),
        int(tree.tally["simulations"]),
        game_of(variant, int(seeds[-1]), played[: plies[-1]].tolist()) if parts else None,
    )


def game_of(variant: Variant, seed: int, codes: list[int]) -> Game:
    moves = [variant.notation.move(code).uci() for code in codes]
    return Game(variant.fens.format(variant.start(seed)), moves)


def _filled(room: Samples, positions: int, features: int, moves: int) -> Samples:
    sizes = (positions, features, positions, moves, positions)
    return Samples(
        *(it[:size].copy() for it, size in zip(room.arrays().values(), sizes, strict=True))
    )
