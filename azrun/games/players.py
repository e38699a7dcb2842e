"""Our own players: agents, and the fixed opponents that tell whether an agent has learned."""

from typing import Literal

import numpy as np

from azrun.games.game import Choice, Game, Player
from azrun.search.interface import Searcher
from azrun.search.kernel.greed import material_after
from azrun.search.rollout import Rollout
from variants import Variant

Fixed = Literal["random", "greedy", "rollout"]


def searching_player(search: Searcher, budget: int) -> Player:
    def choose(game: Game) -> Choice:
        thought = next(search.ponder(game.board, budget, max(budget, 1), reuse=True))
        return Choice(thought.best, thought.value, thought.draw)

    return choose


def fixed_player(variant: Variant, name: str, playouts: int) -> Player:
    if name == "rollout":
        return rollout_player(variant, playouts)
    return greedy_player(variant) if name == "greedy" else random_player


def rollout_player(variant: Variant, playouts: int) -> Player:
    think = Rollout(variant).think
    return lambda game: Choice(
        *think(game.board, playouts, seed=game.generator.getrandbits(64))[:2]
    )


def random_player(game: Game) -> Choice:
    return Choice(game.generator.choice(game.board.legal_moves))


def greedy_player(variant: Variant) -> Player:
    """It gains the most material that one move can, a piece being worth its rank by mobility."""
    worth = np.array([1 + variant.forms.rank[name] for name in variant.forms.types])

    def choose(game: Game) -> Choice:
        moves, position = game.board.legal_moves, game.board.position
        leads = [material_after(variant.tables, position, move.code, worth) for move in moves]
        best = max(leads)
        equals = [move for move, lead in zip(moves, leads, strict=True) if lead == best]
        return Choice(game.generator.choice(equals))

    return choose
