"""The tables of pairs of games against an opponent, one with each colour."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, TypedDict

from azrun.arrays import Arrays
from azrun.measuring.table import OPENING_WORK, Measurement, Options, Score, Setup, Table, Wanted
from azrun.seeds import seeds_for
from azrun.store.manifest import Manifest
from azrun.store.runs import Run

if TYPE_CHECKING:
    import pandas as pd

    from azrun.games.players import Fixed

PLAYOUT_WORK = 30


class ScoreRow(TypedDict):
    score: Score


def _pairs(
    setup: Setup, opponent: Fixed | Arrays, budget: int, theirs: int | None, seeds: list[int]
) -> Iterator[list[ScoreRow]]:
    from azrun.games.pairs import play_pairs

    variant, weights, max_plies = setup.variant, setup.weights, setup.max_plies
    for pair in (seeds_for((seed,), range(2)) for seed in seeds):
        scores = play_pairs(variant, weights, opponent, budget, pair, max_plies, theirs)
        yield [ScoreRow(score=score) for score in scores.tolist()]


class Health(Table):
    """Against the fixed opponents, at each checkpoint."""

    name, row = "health", ScoreRow

    def wanted(self, manifest: Manifest, run: Run) -> Iterator[Wanted]:
        health = manifest.settings.health
        budget, playouts = health.simulations, health.rollout_playouts
        opponents: list[tuple[Fixed, int, int, Options]] = [
            ("random", health.games, budget, {}),
            ("greedy", health.games, budget, {}),
            ("rollout", health.rollout_games, PLAYOUT_WORK * playouts, {"playouts": playouts}),
        ]
        for checkpoint in run.checkpoints if health.games else []:
            for name, games, work, own in opponents:
                options = {"opponent": name, "simulations": budget} | own
                yield Wanted(math.ceil(games / 2), work, options, checkpoint)

    def play(self, setup: Setup, options: Options, seeds: list[int]) -> Iterator[list[ScoreRow]]:
        return _pairs(
            setup, options["opponent"], options["simulations"], options.get("playouts"), seeds
        )

    def for_analysis(self, rows: pd.DataFrame, measurement: Measurement) -> pd.DataFrame:
        run = measurement.run
        positions = measurement.checkpoint - run.foreign
        return measurement.total(rows).assign(score=rows["score"].mean(), positions=positions)


class Matches(Table):
    """Between neighbouring budgets, and against the baseline's agent where it can play."""

    name, row, rival_keeps_its_rules = "matches", ScoreRow, False

    def wanted(self, manifest: Manifest, run: Run) -> Iterator[Wanted]:
        measure = manifest.settings.measure
        rungs = (it.simulations for it in measure.ladder if it.simulations)
        budgets = sorted({measure.simulations, *rungs})
        matches: list[tuple[int, int, Options]] = [(b, a, {}) for a, b in pairwise(budgets)]
        if manifest.baseline not in (None, run.variant):
            matches.append((measure.simulations, measure.simulations, {"rival": manifest.baseline}))
        for own, theirs, rival in matches:
            options = {"simulations": own, "opponent_simulations": theirs} | rival
            yield Wanted(math.ceil(measure.match_games / 2), own + theirs, options)

    def play(self, setup: Setup, options: Options, seeds: list[int]) -> Iterator[list[ScoreRow]]:
        if opponent := setup.rival if "rival" in options else setup:
            budgets = options["simulations"], options["opponent_simulations"]
            yield from _pairs(setup, opponent.weights, *budgets, seeds)

    def for_analysis(self, rows: pd.DataFrame, measurement: Measurement) -> pd.DataFrame:
        total = measurement.total(rows).drop(columns="rival", errors="ignore")
        opponent = "baseline" if measurement.rival else "self"
        return total.assign(score=rows["score"].mean(), opponent=opponent)


class Gains(Table):
    """Against itself at half its training: what doubling that brought, whatever the rules."""

    name, row = "gains", ScoreRow

    def wanted(self, manifest: Manifest, run: Run) -> Iterator[Wanted]:
        games, budget = manifest.settings.measure.gain_games, manifest.settings.health.simulations
        if run.halfway < run.positions:
            options = {"simulations": budget, "earlier": run.halfway}
            yield Wanted(math.ceil(games / 2), 2 * budget + OPENING_WORK, options)

    def play(self, setup: Setup, options: Options, seeds: list[int]) -> Iterator[list[ScoreRow]]:
        assert setup.rival is not None
        return _pairs(setup, setup.rival.weights, options["simulations"], None, seeds)

    def for_analysis(self, rows: pd.DataFrame, measurement: Measurement) -> pd.DataFrame:
        total = measurement.total(rows).drop(columns=["simulations", "earlier"])
        return total.assign(score=rows["score"].mean(), positions=measurement.checkpoint)
