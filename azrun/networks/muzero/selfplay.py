"""MuZero's self-play. Each game is a plain loop, and their searches share batches."""

import math
import random
from functools import partial

import numpy as np

from azrun.arrays import Arrays
from azrun.networks.interface import Network, SelfPlayResult, game_of
from azrun.networks.muzero.kernel.imagining import NODE, blend_outcomes
from azrun.networks.muzero.search import MuZeroSearch
from azrun.networks.muzero.unrolling import unrolled
from azrun.networks.resnet.planes import planes_of
from azrun.networks.samples import Samples, result_for
from azrun.search.kernel.plan import plan_of
from azrun.seeds import Seeds
from variants import Board


def play_games(network: Network, weights: Arrays, seeds: Seeds) -> SelfPlayResult:
    games = network.together([partial(_play, network, weights, it) for it in seeds.tolist()])
    samples = Samples.concatenate([network.no_samples(), *(it for it, _ in games)])
    boards, last = [board for _, board in games], None
    if boards:
        last = game_of(network.variant, int(seeds[-1]), [it.code for it in boards[-1].move_stack])
    return SelfPlayResult(
        samples,
        np.array([it.ply for it in boards], np.int64),
        np.array([end.white_score if (end := it.outcome()) else math.nan for it in boards]),
        len(samples) * network.settings.self_play.simulations,
        last,
    )


def _play(network: Network, weights: Arrays, seed: int) -> tuple[Samples, Board]:
    variant, settings, size = network.variant, network.settings.self_play, network.settings.network
    search = MuZeroSearch(variant, weights, settings.prior_power, settings)
    board, generator = variant.board(seed=seed), random.Random(seed)
    random_plies, turns, values = generator.randint(0, settings.random_plies), [], []
    while board.ply < settings.max_plies and not board.outcome():
        if board.ply < random_plies:
            board.push(generator.choice(board.legal_moves))
            continue
        turns.append(turn := search.explore(board, generator.getrandbits(64)))
        values.append((search.nodes[0]["value"], search.nodes[0]["draw"]))
        board.push(variant.notation.move(int(turn.seen.moves[turn.chosen])))

    last = np.zeros(1, NODE)
    if outcome := board.outcome():
        last["proven"], last["mover"] = True, board.turn
        last["value"], last["draw"] = result_for(board.turn, outcome.white_score)
    elif turns:  # it was cut off, and the last search's word stands
        last["mover"], (last["value"], last["draw"]) = turns[-1].is_white, values[-1]
    outcomes = np.array(values, np.float32).reshape(-1, 2)
    movers = np.array([it.is_white for it in turns], np.int8)
    blend_outcomes(outcomes, movers, last, plan_of(settings))
    return unrolled(turns, outcomes, board, planes_of(variant, size.history), size.unroll), board
