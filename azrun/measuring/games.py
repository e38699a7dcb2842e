"""The tables of whole games: an opening, and then the search's best moves to the end."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated, Any, TypedDict

import pyarrow.compute

from azrun.measuring.table import (
    OPENING_WORK,
    Measurement,
    Options,
    Plies,
    Score,
    Setup,
    Table,
    Wanted,
)
from azrun.store.columns import Between
from azrun.store.manifest import Manifest
from azrun.store.runs import Run

if TYPE_CHECKING:
    import pandas as pd

    from azrun.games.game import Game

WINNING_PIECES = ("queen", "rook")
BOOK_PLIES = 30  # over which a book's searches are spread


class GameRow(TypedDict):
    start_fen: str
    moves: str  # in UCI, with spaces between
    san: str
    termination: str
    plies: Plies
    opening_plies: Plies
    white_score: Score  # NaN if it was cut off
    values: list[Annotated[float, Between(-0.01, 1.01)]]  # White's expected score before each ply


def play_games(
    setup: Setup, simulations: int, starts: Iterable[Game], book_size: int = 0, **opening: float
) -> Iterator[list[GameRow]]:
    """`opening` changes the setup's. With `book_size`, a book of so many positions plays on."""
    from azrun.agent import Agent
    from azrun.games.book import Book
    from azrun.games.openings import opening_player, opening_plies
    from azrun.games.players import searching_player

    agent, settings = Agent(setup.variant, setup.weights), setup.opening.model_copy(update=opening)
    plies = min(opening_plies([setup.variant], settings), setup.max_plies)
    opener, player = (
        opening_player(agent, settings, simulations),
        searching_player(agent, simulations),
    )
    for game in starts:
        if book_size:
            player = Book(agent, book_size, simulations, setup.max_plies)
        game.play(opener, opener, plies).play(player, player, setup.max_plies)
        yield [
            GameRow(
                start_fen=game.start_fen,
                moves=" ".join(game.moves),
                san=" ".join(game.san),
                termination=game.termination,
                plies=game.board.ply,
                opening_plies=min(plies, game.board.ply),
                white_score=game.white_score(math.nan),
                values=game.values,
            )
        ]


def _starts(setup: Setup, seeds: list[int], fen: str | None = None) -> Iterator[Game]:
    from azrun.games.game import Game

    return (Game.seeded(setup.variant, seed, fen) for seed in seeds)


def _at(simulations: int, games: int, **options: object) -> Wanted:
    return Wanted(games, simulations + OPENING_WORK, {"simulations": simulations} | options)


class Games(Table):
    """Those of the verdict, and of the ladder's other budgets."""

    name, row = "games", GameRow

    def wanted(self, manifest: Manifest, run: Run) -> Iterator[Wanted]:
        measure = manifest.settings.measure
        yield _at(measure.simulations, measure.games)
        yield from (_at(rung.simulations, rung.games) for rung in measure.ladder)

    def play(self, setup: Setup, options: Options, seeds: list[int]) -> Iterator[list[GameRow]]:
        return play_games(setup, options["simulations"], _starts(setup, seeds))

    def for_analysis(self, rows: pd.DataFrame, measurement: Measurement) -> pd.DataFrame:
        return rows.rename(columns={"item": "game"})

    def contradiction(self, rows: Any, items: range) -> str | None:
        """There is one game for each item, with as many moves and values as plies."""
        lengths = [[len(it.split()) for it in rows[name].to_pylist()] for name in ("moves", "san")]
        lengths.append(pyarrow.compute.list_value_length(rows["values"]).to_pylist())
        is_complete = len(rows) == len(items) and rows["item"].to_pylist() == list(items)
        agree = is_complete and lengths == [rows["plies"].to_pylist()] * 3
        return None if agree else "its games contradict themselves"


class Breadth(Games):
    """After narrower and broader openings."""

    name = "breadth"

    def wanted(self, manifest: Manifest, run: Run) -> Iterator[Wanted]:
        measure, opening = manifest.settings.measure, manifest.settings.opening
        for margin in measure.margins:
            if opening.kind == "broad" and margin != opening.margin:
                yield _at(measure.simulations, measure.margin_games, margin=margin)

    def play(self, setup: Setup, options: Options, seeds: list[int]) -> Iterator[list[GameRow]]:
        starts = _starts(setup, seeds)
        return play_games(setup, options["simulations"], starts, margin=options["margin"])


class SetOpenings(Games):
    name = "set_openings"

    def wanted(self, manifest: Manifest, run: Run) -> Iterator[Wanted]:
        measure = manifest.settings.measure
        for line in measure.set_openings:
            yield _at(measure.simulations, measure.set_opening_games, opening=line)

    def play(self, setup: Setup, options: Options, seeds: list[int]) -> Iterator[list[GameRow]]:
        from azrun.games import positions

        if not positions.why_unplayable(setup.variant, options["opening"]):
            fen = positions.after_opening(setup.variant, options["opening"])
            yield from play_games(setup, options["simulations"], _starts(setup, seeds, fen))


class BestPlay(Games):
    """One game without an opening."""

    name = "best_play"

    def wanted(self, manifest: Manifest, run: Run) -> Iterator[Wanted]:
        measure = manifest.settings.measure
        if budget := measure.best_play_simulations:
            book = {"book": measure.best_play_book} if measure.best_play_book else {}
            searches = max(measure.best_play_book // BOOK_PLIES, 1)
            yield Wanted(1, budget * searches, {"simulations": budget} | book)

    def play(self, setup: Setup, options: Options, seeds: list[int]) -> Iterator[list[GameRow]]:
        starts, book = _starts(setup, seeds), options.get("book", 0)
        return play_games(setup, options["simulations"], starts, book, plies=0)


class WonEndings(Games):
    """King and one piece against a bare king."""

    name = "won_endings"

    def wanted(self, manifest: Manifest, run: Run) -> Iterator[Wanted]:
        games, budget = (
            manifest.settings.measure.ending_games,
            manifest.settings.measure.simulations,
        )
        for piece in WINNING_PIECES:
            yield Wanted(games, budget, {"simulations": budget, "piece": piece})

    def play(self, setup: Setup, options: Options, seeds: list[int]) -> Iterator[list[GameRow]]:
        from azrun.games import positions
        from azrun.games.game import Game

        variant, piece = setup.variant, options["piece"]
        if positions.wins_against_bare_king(variant, piece):
            starts = (
                Game.seeded(variant, it, positions.against_bare_king(variant, piece, it))
                for it in seeds
            )
            yield from play_games(setup, options["simulations"], starts, plies=0)

    def for_analysis(self, rows: pd.DataFrame, measurement: Measurement) -> pd.DataFrame:
        ending = f"king and {measurement.options['piece']} against king"
        wins = int((rows["white_score"] == 1).sum())
        return measurement.total(rows).assign(ending=ending, wins=wins)
