"""Self-play: weights and seeds in, training samples out."""

import math

import numpy as np

from azrun.arrays import Arrays
from azrun.networks.fast.kernel import selfplay as kernel
from azrun.networks.fast.kernel.features import MAX_FEATURES
from azrun.networks.fast.kernel.move_features import COLUMNS
from azrun.networks.fast.search import FastSearch
from azrun.networks.interface import SelfPlayResult, game_of
from azrun.networks.samples import Samples
from azrun.search.kernel.gumbel import CONTENDER
from azrun.search.kernel.plan import contender_room, plan_of
from azrun.seeds import Seeds
from azrun.settings import SelfPlaySettings
from variants import Variant
from variants.kernel import records

ROOM = 20_000  # positions, about, that one call of the kernel plays


def play_games(
    variant: Variant, weights: Arrays, settings: SelfPlaySettings, seeds: Seeds
) -> SelfPlayResult:
    """One game for each seed, on which alone it depends."""
    longest, plan = settings.max_plies, plan_of(settings)
    tree = FastSearch(variant, weights, settings.prior_power).tree(settings.simulations, longest)
    tree.state["published"] = plan.puct
    bound = int(variant.tables["move_bound"])
    contenders, spare = np.zeros(contender_room(settings), CONTENDER), np.zeros(bound, np.float32)
    room = room_for(longest + ROOM, longest * MAX_FEATURES + 64 * ROOM, longest * bound + 32 * ROOM)
    played, movers = np.zeros(longest, np.int64), np.zeros(longest, np.int8)
    starts, games = np.zeros(len(seeds), records.POSITION), np.zeros(len(seeds), kernel.GAME)
    games["seed"] = seeds
    for number, seed in enumerate(seeds.tolist()):
        starts[number] = variant.start(seed)

    parts, done = [], 0
    while done < len(games):
        buffer = kernel.Buffer(records.new(kernel.FILLED), **room.arrays())
        done += kernel.play_games(
            tree, plan, starts[done:], games[done:], contenders, spare, buffer, played, movers
        )
        variant.check_hooks()
        parts.append(filled_part(room, *buffer.filled.tolist()))
    plies, scores = games["plies"].copy(), games["white_score"]
    return SelfPlayResult(
        Samples.concatenate(parts or [room_for()]),
        plies,
        np.where(scores < 0, math.nan, scores),
        int(tree.state["simulations"]),
        game_of(variant, int(seeds[-1]), played[: plies[-1]].tolist()) if parts else None,
    )


def filled_part(room: Samples, positions: int, features: int, moves: int) -> Samples:
    sizes = (positions, features, positions, moves, positions)
    return Samples(
        *(it[:size].copy() for it, size in zip(room.arrays().values(), sizes, strict=True))
    )


def room_for(positions: int = 0, features: int = 0, moves: int = 0) -> Samples:
    """Uninitialised."""
    return Samples(
        np.empty(positions, np.int32),
        np.empty(features, np.int32),
        np.empty(positions, np.int32),
        np.empty((moves, COLUMNS + 1), np.uint16),
        np.empty((positions, 2), np.float32),
    )
