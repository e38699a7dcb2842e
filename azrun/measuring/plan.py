"""Everything that a study measures of one agent, as data."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

from azrun.store.files import file_name
from azrun.store.manifest import Manifest
from azrun.store.row_files import gaps, list_parts
from azrun.store.runs import Run
from azrun.training.generations import milestones

WINNING_PIECES = ("queen", "rook")
# Work is counted in simulations a move. These stand for work that has no such number.
OPENING_WORK = 60
LINE_WORK = 4
PLAYOUT_WORK = 30
BOOK_PLIES = 30  # over which a book's searches are spread


@dataclass(frozen=True)
class Measurement:
    """`count` items, each with its own seed: games, lines, or pairs of games in a match."""

    table: str
    count: int
    work: int  # roughly, for one item
    positions: int  # of the milestone whose weights play
    options: dict[str, Any] = field(default_factory=dict)  # they become columns of the table

    @property
    def label(self) -> str:
        return "-".join([self.table.replace("_", "-"), *map(str, self.options.values())])

    @property
    def rival(self) -> str | None:
        """The variant whose agent of the same run takes part."""
        return self.options.get("rival")

    def folder(self, run: Run) -> Path:
        return run.path / f"measured-{self.positions}" / file_name(self.label)

    def missing(self, run: Run) -> list[range]:
        return list(gaps(list_parts(self.folder(run), self.count), self.count))

    def done(self, run: Run) -> int:
        return self.count - sum(map(len, self.missing(run)))


def measurements(manifest: Manifest, run: Run) -> list[Measurement]:
    """The games of the verdict come first."""
    final = [
        Measurement(table, count, work, run.positions, options)
        for table, count, work, options in _of_the_final_agent(manifest, run)
    ]
    along = [m for mark in milestones(run.inherited, run.budgets) for m in health(manifest, mark)]
    distinct: dict[Path, Measurement] = {}
    for measurement in final + along:
        if measurement.count:
            distinct.setdefault(measurement.folder(run), measurement)
    return list(distinct.values())


def health(manifest: Manifest, positions: int) -> list[Measurement]:
    settings = manifest.settings.health
    budget, playouts = settings.simulations, settings.rollout_playouts
    opponents: list[tuple[str, int, int, dict[str, int]]] = [
        ("random", settings.games, budget, {}),
        ("greedy", settings.games, budget, {}),
        ("rollout", settings.rollout_games, PLAYOUT_WORK * playouts, {"playouts": playouts}),
    ]
    found = []
    for name, games, work, own in opponents:
        options = {"opponent": name, "simulations": budget} | own
        if games and settings.games:
            found.append(Measurement("health", math.ceil(games / 2), work, positions, options))
    return found


def _of_the_final_agent(
    manifest: Manifest, run: Run
) -> Iterator[tuple[str, int, int, dict[str, Any]]]:
    measure, opening = manifest.settings.measure, manifest.settings.opening
    headline = {"simulations": measure.simulations}
    game_work = measure.simulations + OPENING_WORK

    yield "games", measure.games, game_work, headline
    for rung in measure.ladder:
        yield (
            "games",
            rung.games,
            rung.simulations + OPENING_WORK,
            {"simulations": rung.simulations},
        )
    yield "lines", measure.lines, LINE_WORK, {}
    yield "sound", measure.sound_lines, OPENING_WORK, {}
    for other in manifest.settings.variants:
        if other != run.variant and manifest.baseline in (other, run.variant):
            yield "distances", measure.distance_lines, 2 * LINE_WORK, {"rival": other}
    if budget := measure.best_play_simulations:
        book = {"book": measure.best_play_book} if measure.best_play_book else {}
        searches = max(measure.best_play_book // BOOK_PLIES, 1)
        yield "best_play", 1, budget * searches, {"simulations": budget} | book
    for piece in WINNING_PIECES:
        yield "won_endings", measure.ending_games, measure.simulations, headline | {"piece": piece}
    for margin in measure.margins:
        if opening.kind == "broad" and margin != opening.margin:
            yield "breadth", measure.margin_games, game_work, headline | {"margin": margin}
    for line in measure.set_openings:
        yield "set_openings", measure.set_opening_games, game_work, headline | {"opening": line}

    budgets = sorted({measure.simulations, *(rung.simulations for rung in measure.ladder)})
    matches: list[tuple[int, int, dict[str, Any]]] = [(b, a, {}) for a, b in pairwise(budgets)]
    if manifest.baseline not in (None, run.variant):
        matches.append((measure.simulations, measure.simulations, {"rival": manifest.baseline}))
    for own, theirs, rival in matches:
        options = {"simulations": own, "opponent_simulations": theirs} | rival
        yield "matches", math.ceil(measure.match_games / 2), own + theirs, options
