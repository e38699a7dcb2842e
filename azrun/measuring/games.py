"""The pure tasks of measuring: one function for each table, from seeds to rows.

A row's `item` says which seed it came from. A probe that does not apply to the rules gives none.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from azrun.games import pairs as match
from azrun.games import positions
from azrun.measuring import lines as measure
from azrun.measuring.plan import Measurement
from azrun.seeds import Key, seeds_for
from azrun.settings import OpeningSettings
from azrun.store.files import Arrays
from azrun.store.row_files import Row
from variants.variant import Variant

Seeds = NDArray[np.uint64]

LINE_PLIES = 20


class Rival(NamedTuple):
    variant: Variant
    weights: Arrays


class Subject(NamedTuple):
    variant: Variant
    weights: Arrays
    opening: OpeningSettings
    max_plies: int
    rival: Rival | None = None


def rows(subject: Subject, measurement: Measurement, key: Key, items: range) -> list[Row]:
    found = PROBES[measurement.table](subject, seeds_for(key, items), **measurement.options)
    return [row | {"item": items[row["item"]]} for row in found]


def _games(
    subject: Subject,
    seeds: Seeds,
    simulations: int,
    fen: str | None = None,
    book: int = 0,
    **opening: Any,
) -> list[Row]:
    variant, weights, usual, max_plies, _ = subject
    changed = usual.model_copy(update=opening)
    games = measure.play_games(variant, weights, changed, simulations, max_plies, seeds, fen, book)
    return [game | {"item": item} for item, game in enumerate(games)]


def _best_play(subject: Subject, seeds: Seeds, simulations: int, book: int = 0) -> list[Row]:
    return _games(subject, seeds, simulations, book=book, plies=0)


def _set_openings(subject: Subject, seeds: Seeds, simulations: int, opening: str) -> list[Row]:
    if positions.why_unplayable(subject.variant, opening):
        return []
    return _games(subject, seeds, simulations, positions.after_opening(subject.variant, opening))


def _won_endings(subject: Subject, seeds: Seeds, simulations: int, piece: str) -> list[Row]:
    if not positions.wins_against_bare_king(subject.variant, piece):
        return []
    found = []
    for item, seed in enumerate(seeds):
        fen = positions.against_bare_king(subject.variant, piece, int(seed))
        (game,) = _games(subject, seeds[item : item + 1], simulations, fen, plies=0)
        found.append(game | {"item": item})
    return found


def _lines(subject: Subject, seeds: Seeds) -> list[Row]:
    lines = measure.prior_lines(subject.variant, subject.weights, LINE_PLIES, seeds)
    return [_by_item(row) for row in lines]


def _sound(subject: Subject, seeds: Seeds) -> list[Row]:
    lines = measure.sound_lines(subject.variant, subject.weights, subject.opening, seeds)
    return [_by_item(row) for row in lines]


def _distances(subject: Subject, seeds: Seeds, rival: str) -> list[Row]:
    assert subject.rival is not None
    variant, weights = subject.variant, subject.weights
    lines = measure.line_distances(variant, weights, *subject.rival, LINE_PLIES, seeds)
    return [_by_item(row) for row in lines]


def _by_item(row: Row) -> Row:
    return {"item" if name == "line" else name: value for name, value in row.items()}


def _health(
    subject: Subject, seeds: Seeds, opponent: Any, simulations: int, playouts: int | None = None
) -> list[Row]:
    return _pairs(subject, seeds, opponent, simulations, playouts)


def _matches(
    subject: Subject,
    seeds: Seeds,
    simulations: int,
    opponent_simulations: int,
    rival: str | None = None,
) -> list[Row]:
    opponent = subject if rival is None else subject.rival
    if opponent is None:
        return []
    return _pairs(subject, seeds, opponent.weights, simulations, opponent_simulations)


def _pairs(
    subject: Subject, seeds: Seeds, opponent: Any, simulations: int, other_budget: int | None
) -> list[Row]:
    """Two games for each seed, one with each colour. Each pair is a match of its own."""
    variant, weights, _, max_plies, _ = subject
    found = []
    for item, seed in enumerate(seeds.tolist()):
        pair = seeds_for((seed,), range(2))
        scores = match.play_match(
            variant, weights, opponent, simulations, pair, max_plies, other_budget
        )
        found += [{"item": item, "score": score} for score in scores.tolist()]
    return found


PROBES: dict[str, Callable[..., list[Row]]] = {
    "games": _games,
    "breadth": _games,
    "best_play": _best_play,
    "set_openings": _set_openings,
    "won_endings": _won_endings,
    "lines": _lines,
    "sound": _sound,
    "distances": _distances,
    "health": _health,
    "matches": _matches,
}
