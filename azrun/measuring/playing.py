"""Playing measured games: an opening, and then a search's best moves. Nobody resigns.

Of the games that become decided, only a random share is finished. Each of those stands for the ones
that stopped, by its weight, so no figure is biased.
"""

import math
from collections.abc import Callable, Iterable, Iterator

from azrun.agent import Agent
from azrun.games.book import Book
from azrun.games.game import CUT_OFF, Game, Player
from azrun.games.openings import opening_player, opening_plies
from azrun.games.players import searching_player
from azrun.measuring.game_rows import GameRow, simulations_in
from azrun.measuring.table import Options, Setup
from azrun.networks.choice import network_of
from azrun.search.compiled_games import Played
from azrun.search.kernel import stopping
from azrun.search.kernel.games import GamePlan
from azrun.seeds import seed_for
from azrun.settings import OpeningSettings, simulations_for

STOPPED = "stopped"

Play = Callable[[int, str | None, bool], Played]  # from a seed, a FEN, and whether it may stop


def play_games(
    setup: Setup, options: Options, starts: Iterable[tuple[int, str | None]], **opening: float
) -> Iterator[list[GameRow]]:
    """From seeds, each with a FEN or None. `opening` changes the setup's."""
    settings = setup.opening.model_copy(update=opening)
    plies = min(opening_plies([setup.variant], settings), setup.max_plies)
    play, share = _player_of_games(setup, options, settings, plies), setup.finish_decided
    for seed, fen in starts:
        may_stop = seed_for(seed, "finish") >= share * 2**64
        game = play(seed, fen, may_stop)
        forecast = game.forecast if share < 1 else math.nan
        is_decided = not math.isnan(forecast)
        if is_decided and may_stop:
            score, termination, weight = forecast, STOPPED, 0.0
        else:
            score, termination = (
                (game.outcome.white_score, game.outcome.termination.value)
                if game.outcome
                else (math.nan, CUT_OFF)
            )
            weight = 1 / share if is_decided else 1.0
        yield [
            GameRow(
                start_fen=game.start_fen,
                moves=" ".join(game.moves),
                san=" ".join(game.san),
                termination=termination,
                plies=len(game.moves),
                opening_plies=min(plies, len(game.moves)),
                white_score=score,
                values=game.values,
                weight=weight,
                forecast=forecast,
            )
        ]


def _player_of_games(setup: Setup, options: Options, opening: OpeningSettings, plies: int) -> Play:
    variant, weights = setup.variant, setup.weights
    network, simulations = network_of(variant, weights), simulations_in(options)
    if simulations and "book" not in options:
        each = opening.simulations if opening.kind == "broad" else 0
        plan = GamePlan(simulations, 0, setup.max_plies, plies, each, opening.margin, False)
        if compiled := network.compiled_games(weights, plan):
            return compiled

    agent = Agent(variant, weights)
    opener = opening_player(agent, opening, simulations or simulations_for(options["nodes"]))
    search = agent if simulations else network.deep_search(weights)

    def play(seed: int, fen: str | None, may_stop: bool) -> Played:
        game = Game.seeded(variant, seed, fen).play(opener, opener, plies)
        player = searching_player(search, simulations or options["nodes"])
        if "book" in options:
            player = Book(agent, options["book"], simulations, setup.max_plies)
        forecast = _until_decided(game, player, setup.max_plies)
        if math.isnan(forecast) or not may_stop:
            game.play(player, player, setup.max_plies)
        return Played(
            game.start_fen, game.moves, game.san, game.values, game.board.outcome(), forecast
        )

    return play


def _until_decided(game: Game, player: Player, max_plies: int) -> float:
    """The forecast, or NaN if the game ends before there is one."""
    leaning, streak, is_decided = -1.0, 0, False
    while game.board.ply < max_plies and not game.board.outcome():
        if is_decided:
            return leaning
        game.play(player, player, game.board.ply + 1)
        lead = 2 * game.values[-1] - 1
        leaning, streak, is_decided = stopping.follow(leaning, streak, lead, game.last.draw)
    return math.nan
