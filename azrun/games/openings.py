"""The first moves of games. They come from the rules, the agents and a seed, and from no book."""

import itertools
import statistics
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from azrun.agent import Agent
from azrun.errors import StudyError
from azrun.games.game import Choice, Game, Player
from azrun.games.players import random_player
from azrun.seeds import seed_for
from azrun.settings import OpeningSettings
from variants import Board, Variant
from variants.notation.moves import Move

RANDOM_PLIES = 4
_ATTEMPTS, _ATTEMPTS_A_PLY = 50, 5


_USUAL_PLIES = {"broad": 8, "visits": 20}
_LONG_GAME = 40  # plies of random play, from which on the opening has its usual length


def opening_plies(variants: Iterable[Variant], settings: OpeningSettings) -> int:
    """One length for a whole study: the usual one, cut down in step with its shortest game."""
    if settings.plies is not None:
        return settings.plies
    shortest = min(map(_typical_length, variants))
    return max(round(_USUAL_PLIES[settings.kind] * shortest / _LONG_GAME), 1)


@lru_cache(maxsize=64)
def _typical_length(variant: Variant) -> float:
    games = (Game.seeded(variant, seed) for seed in range(21))
    return statistics.median(
        it.play(random_player, random_player, _LONG_GAME).board.ply for it in games
    )


def opening_player(agent: Agent, opening: OpeningSettings, simulations: int) -> Player:
    def by_visits(game: Game) -> Choice:
        thought = agent.think(game.board, simulations)
        if agent.is_proven():
            return Choice(thought.best, thought.value)
        (move,) = game.generator.choices(game.board.legal_moves, thought.visits.tolist())
        return Choice(move, thought.value)

    def broadly(game: Game) -> Choice:
        moves, value = sound_moves(agent, game.board, opening)
        return Choice(game.generator.choice(moves), value)

    return by_visits if opening.kind == "visits" else broadly


def sound_moves(agent: Agent, board: Board, opening: OpeningSettings) -> tuple[list[Move], float]:
    """The moves within the margin of the best, and that one's value."""
    values = agent.think(board, opening.simulations, each_move=True).values
    return list(
        itertools.compress(board.legal_moves, values >= values.max() - opening.margin)
    ), float(values.max())


def by_turns(agents: Sequence[Agent], first: int) -> Player:
    """Broad openings, which the agents choose in turn. Without any, random moves."""
    players = [opening_player(it, OpeningSettings(), 0) for it in agents] or [random_player]
    return lambda game: players[(game.board.ply + first) % len(players)](game)


class Opening(NamedTuple):
    start_fen: str
    moves: list[str]  # in UCI


def match_openings(
    variant: Variant, choosers: Sequence[Agent], plies: int | None, seed: int
) -> Iterator[Opening]:
    """Random moves; or with `choosers`, the broad openings of measured games, chosen by turns.

    Players without chance would repeat a pair of games, so no position is used twice while others
    can be found. For that, openings grow longer where they must, unless `plies` is given.
    """
    seen = set()
    usual = opening_plies([variant], OpeningSettings()) if choosers else RANDOM_PLIES
    for number in itertools.count():
        found, chooser = None, by_turns(choosers, number)
        for attempt in range(_ATTEMPTS):
            game = Game.seeded(variant, seed_for(seed, "opening", number, attempt))
            length = usual + attempt // _ATTEMPTS_A_PLY if plies is None else plies
            if game.play(chooser, chooser, length).board.outcome():
                continue
            found = Opening(game.start_fen, game.moves)
            if (key := int(game.board.history[-1])) not in seen:
                seen.add(key)
                break
        if found is None:
            raise StudyError(
                f"Games of {variant.name} end within the opening. Lower --opening-plies."
            )
        yield found
