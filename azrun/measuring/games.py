"""The tables of whole games: an opening, and then the search's best moves to the end."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import TYPE_CHECKING, Any, ClassVar

import pyarrow.compute

from azrun.measuring.game_rows import DealtRow, GameRow, simulations_in
from azrun.measuring.table import (
    OPENING_WORK,
    Measurement,
    Options,
    Setup,
    Table,
    Wanted,
)
from azrun.settings import simulations_for
from azrun.store.manifest import Manifest
from azrun.store.runs import Run

if TYPE_CHECKING:
    import pandas as pd


WINNING_PIECES = ("queen", "rook")
BOOK_PLIES = 30  # over which a book's searches are spread


def _play(
    setup: Setup, options: Options, starts: Iterable[tuple[int, str | None]], **opening: float
) -> Iterator[list[GameRow]]:
    from azrun.measuring.playing import play_games

    return play_games(setup, options, starts, **opening)


def _at(simulations: int, games: int, **options: object) -> Wanted:
    return Wanted(games, simulations + OPENING_WORK, {"simulations": simulations} | options)


class Games(Table):
    """Those of the verdict, and of the ladder's other budgets."""

    name = "games"
    row: ClassVar[type] = GameRow
    defaults = {"weight": 1.0, "forecast": math.nan}

    def wanted(self, manifest: Manifest, run: Run) -> Iterator[Wanted]:
        measure = manifest.settings_of(run.variant).measure
        yield _at(measure.simulations, measure.games)
        for rung in measure.ladder:
            if rung.deep_nodes:
                work = simulations_for(rung.deep_nodes) + OPENING_WORK
                yield Wanted(rung.games, work, {"search": rung.search, "nodes": rung.deep_nodes})
            elif rung.simulations:
                yield _at(rung.simulations, rung.games)

    def play(self, setup: Setup, options: Options, seeds: list[int]) -> Iterator[list[GameRow]]:
        return _play(setup, options, zip(seeds, repeat(None)))

    def for_analysis(self, rows: pd.DataFrame, measurement: Measurement) -> pd.DataFrame:
        options = measurement.options
        return rows.rename(columns={"item": "game"}).assign(
            simulations=simulations_in(options),
            search=options.get("search", "mcts"),
            nodes=options.get("nodes", 0),
        )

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
        return _play(setup, options, zip(seeds, repeat(None)), margin=options["margin"])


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
            yield from _play(setup, options, zip(seeds, repeat(fen)))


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
        return _play(setup._replace(finish_decided=1), options, zip(seeds, repeat(None)), plies=0)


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

        variant, piece = setup.variant, options["piece"]
        if positions.wins_against_bare_king(variant, piece):
            starts = ((it, positions.against_bare_king(variant, piece, it)) for it in seeds)
            yield from _play(setup._replace(finish_decided=1), options, starts, plies=0)

    def for_analysis(self, rows: pd.DataFrame, measurement: Measurement) -> pd.DataFrame:
        ending = f"king and {measurement.options['piece']} against king"
        wins = int((rows["white_score"] == 1).sum())
        return measurement.total(rows).assign(ending=ending, wins=wins)


class Dealt(Games):
    """Those of `value` and `sweep`, which `dealt.py` plays."""

    name, row = "dealt", DealtRow
    defaults = {}

    def wanted(self, manifest: Manifest, run: Run) -> Iterator[Wanted]:
        budget = manifest.settings.measure.simulations
        for number, it in enumerate(manifest.experiment.rounds if manifest.experiment else []):
            options = {"round": number, "simulations": budget}
            yield Wanted(it.games.get(run.variant, 0), budget + OPENING_WORK, options)

    def for_analysis(self, rows: pd.DataFrame, measurement: Measurement) -> pd.DataFrame:
        return rows

    def contradiction(self, rows: Any, items: range) -> str | None:
        return None if rows["item"].to_pylist() == list(items) else "it lacks some of its games"
