"""Matches against fixed opponents, which tell whether an agent has learned to play."""

import random
from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from azrun.agent import Agent, Weights
from azrun.measuring.lines import opening_move, opening_plies
from azrun.search.kernel.greed import material_after
from azrun.search.rollout import Rollout
from azrun.settings import OpeningSettings
from variants import Board, Variant
from variants.notation.moves import Move

Player = Callable[[Board, random.Random], Move]


def play_match(
    variant: Variant,
    weights: Weights,
    opponent: Literal["random", "greedy", "rollout"] | Weights,
    simulations: int,
    seeds: NDArray[np.uint64],
    max_plies: int = 400,
    opponent_simulations: int | None = None,
) -> NDArray[np.float64]:
    """The agent's score in each game, as White in the even ones. A game cut off counts a half.

    Two agents would play one game over and over, so they start from broad openings: each pair of
    games has one, which the two agents choose by turns.
    """
    agent = Agent(variant, weights)
    if isinstance(opponent, str):
        rival = fixed_player(variant, opponent, opponent_simulations or simulations)
        choosers = []
    else:
        choosers = [agent, Agent(variant, opponent)]
        rival = searching_player(choosers[1], opponent_simulations or simulations)
    players = searching_player(agent, simulations), rival
    opening = OpeningSettings()
    plies = opening_plies([variant], opening) if choosers else 0

    scores = np.empty(len(seeds))
    for game, seed in enumerate(seeds.tolist()):
        generator = random.Random(seed)
        if game % 2 == 0:
            start = variant.board(seed=seed)
            while start.ply < plies and not start.outcome():
                chooser = choosers[(start.ply + game // 2) % 2]
                start.push(opening_move(chooser, start, opening, simulations, generator)[0])
        white, black = players[::-1] if game % 2 else players
        white_score = play_out(start.copy(), white, black, max_plies, generator)
        scores[game] = 1 - white_score if game % 2 else white_score
    return scores


def play_out(
    board: Board, white: Player, black: Player, max_plies: int, generator: random.Random
) -> float:
    while not (outcome := board.outcome()) and board.ply < max_plies:
        board.push((white if board.turn else black)(board, generator))
    return outcome.white_score if outcome else 0.5


def searching_player(agent: Agent, simulations: int) -> Player:
    return lambda board, _: agent.think(board, simulations, reuse=True).best


def fixed_player(variant: Variant, name: str, playouts: int) -> Player:
    if name == "rollout":
        return rollout_player(variant, playouts)
    return greedy_player(variant) if name == "greedy" else random_move


def rollout_player(variant: Variant, playouts: int) -> Player:
    search = Rollout(variant)
    return lambda board, generator: search.think(board, playouts, seed=generator.getrandbits(64))[0]


def random_move(board: Board, generator: random.Random) -> Move:
    return generator.choice(board.legal_moves)


def greedy_player(variant: Variant) -> Player:
    """It gains the most material that one move can, a piece being worth its rank by mobility."""
    worth = np.array([1 + variant.forms.rank[name] for name in variant.forms.types])

    def choose(board: Board, generator: random.Random) -> Move:
        moves, position = board.legal_moves, board.position
        leads = [material_after(variant.tables, position, move.code, worth) for move in moves]
        best = max(leads)
        return generator.choice([m for m, lead in zip(moves, leads, strict=True) if lead == best])

    return choose
