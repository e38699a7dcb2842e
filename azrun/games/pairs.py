"""An agent's score in pairs of games, one with each colour."""

import random

import numpy as np
from numpy.typing import NDArray

from azrun.agent import Agent
from azrun.arrays import Arrays
from azrun.games.game import Game
from azrun.games.openings import by_turns, opening_plies
from azrun.games.players import Fixed, fixed_player, searching_player
from azrun.seeds import Seeds
from azrun.settings import OpeningSettings
from variants import Variant


def play_pairs(
    variant: Variant,
    weights: Arrays,
    opponent: Fixed | Arrays,
    simulations: int,
    seeds: Seeds,
    max_plies: int = 400,
    opponent_simulations: int | None = None,
) -> NDArray[np.float64]:
    """The agent's score in each game, as White in the even ones. A game cut off counts a half.

    Two agents would play one game over and over, so they start from broad openings: each pair of
    games has one, which the two agents choose by turns.
    """
    agent, budget = Agent(variant, weights), opponent_simulations or simulations
    if isinstance(opponent, str):
        rival, choosers = fixed_player(variant, opponent, budget), []
    else:
        choosers = [agent, Agent(variant, opponent)]
        rival = searching_player(choosers[1], budget)
    own, scores = searching_player(agent, simulations), np.empty(len(seeds))
    plies = opening_plies([variant], OpeningSettings()) if choosers else 0
    for number, seed in enumerate(seeds.tolist()):
        if number % 2 == 0:
            chooser = by_turns(choosers, number // 2)
            start = Game.seeded(variant, seed).play(chooser, chooser, plies)
            scores[number] = (
                start.fork(start.generator).play(own, rival, max_plies).white_score(0.5)
            )
        else:
            game = start.fork(random.Random(seed)).play(rival, own, max_plies)
            scores[number] = 1 - game.white_score(0.5)
    return scores
