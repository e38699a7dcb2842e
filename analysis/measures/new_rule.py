"""Use of the new rule: whatever happens in a game that the baseline's rules would not give.

A second board follows the game under the baseline's rules. When it cannot follow, that is the new
rule at work, and it is set up again from the position reached.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.kernel.following import PATHS, Kind, follow
from analysis.kernel.replay import Numbers
from analysis.measures.replay import Track, starts
from variants.board import Board
from variants.errors import FenError
from variants.kernel.records import MAX_CELLS, Ending, Position
from variants.variant import Variant

_REPETITIONS = (Ending.REPETITION, Ending.PERPETUAL_CHECK, Ending.PERPETUAL_CHASE)
_KINDS = {
    Kind.DROP: "drop",
    Kind.CASTLING: "castling",
    Kind.EN_PASSANT: "en passant",
    Kind.MOVE: "{} move",
    Kind.CAPTURE: "capture of {}",
    Kind.OWN_CAPTURE: "capture of own {}",
    Kind.PASS: "pass",
    Kind.WALL: "wall",
    Kind.GATING: "gating",
}


class Use(NamedTuple):
    """What one game did that the baseline's rules do not."""

    compared: int  # plies whose position the baseline's rules could hold
    new_plies: list[int]  # illegal there, or with another effect
    barred: bool  # in some position a move of the baseline's was illegal
    new_ending: bool  # the baseline would have played on, or given another result
    played_on: bool  # the baseline would have ended the game earlier


class Uses(NamedTuple):
    games: pd.DataFrame  # a `Use` for each, by the index of the games
    kinds: dict[str, float]  # of the new moves, as "capture of own pawn", with their weights


def comparable(variant: Variant, baseline: Variant) -> bool:
    """Whether the baseline's rules can follow this variant's games at all."""
    own, other = variant.rules, baseline.rules
    if (own.files, own.ranks) != (other.files, other.ranks):
        return False
    return _follower(baseline, variant.board()) is not None


def _follower(baseline: Variant, board: Board) -> Board | None:
    """The same position under the baseline's rules, less any state that they lack."""
    fen = board.fen()
    placement, turn, castling, passed, *counters = fen.split()
    plain, clocks = re.sub(r"\[.*\]|~", "", placement), " ".join(counters[-2:])
    for text in (
        fen,
        f"{plain} {turn} {castling} {passed} {clocks}",
        f"{plain} {turn} {castling} - {clocks}",
        f"{plain} {turn} {re.sub('[^KQkq]', '', castling) or '-'} - {clocks}",  # less the gates
        f"{plain} {turn} - - {clocks}",
    ):
        try:
            return baseline.board(text)
        except FenError:
            continue
    return None


def _counterparts(variant: Variant, baseline: Variant) -> tuple[Numbers, Numbers]:
    """The kernel's `cells` and `hand_types`. Pieces are matched by their letters."""
    ours, theirs = variant.forms, baseline.forms
    known = {(theirs.symbols[cell], theirs.form(cell).unmoved): cell for cell in theirs.cells}
    cells, types = np.zeros(MAX_CELLS, np.int64), np.full(len(ours.types), -1, np.int64)
    for cell in ours.cells:
        symbol, form = ours.symbols[cell], ours.form(cell)
        keys = (symbol, form.unmoved), (symbol, False), (symbol.removesuffix("~"), False)
        cells[cell] = other = next((known[key] for key in keys if key in known), 0)
        if other and "[" in baseline.start_fen:
            types[ours.types.index(form.name)] = theirs.types.index(theirs.form(other).name)
    return cells, types


def uses(
    variant: Variant, baseline: Variant, games: pd.DataFrame, codes: Sequence[Numbers]
) -> Uses:
    """`codes` are those of the games' `replay`."""

    @cache
    def their_start(fen: str) -> Position:
        board, usual = variant.board(fen), baseline.board()
        same = usual.piece_map() == board.piece_map() and usual.turn == board.turn
        follower = usual if same and fen == variant.start_fen else _follower(baseline, board)
        return (follower or usual).position

    longest = max(map(len, codes), default=0)
    ours, theirs, start = Track.of(variant, longest), Track.of(baseline, longest), starts(variant)
    tables = (*_counterparts(variant, baseline), np.zeros(PATHS, np.int64))
    marks, weights = np.zeros(longest, np.int64), np.zeros((max(Kind) + 1) * MAX_CELLS)
    repeats_otherwise = _repetition_rules(variant) != _repetition_rules(baseline)
    rows = []
    for line, fen, termination, weight in zip(
        codes, games["start_fen"], games["termination"], games["weight"], strict=True
    ):
        ours.before[0], theirs.before[0] = start(fen), their_start(fen)
        compared, barred, played_on, ending, score, their_score = follow(
            *ours, *theirs, line, *tables, marks
        )
        (new,) = marks[: len(line)].nonzero()
        np.add.at(weights, marks[new], weight)
        new_ending = bool(ending) and score != their_score
        if ending in _REPETITIONS and (len(new) or compared < len(line)):
            new_ending = repeats_otherwise
        new_ending |= termination == "hook"
        rows.append(Use(compared, new.tolist(), barred, new_ending, played_on))
    baseline.check_hooks()
    kinds = defaultdict[str, float](float)
    for mark in weights.nonzero()[0].tolist():
        kind, cell = divmod(mark, MAX_CELLS)
        kinds[_KINDS[Kind(kind)].format(variant.forms.form(cell).name)] += weights[mark]
    return Uses(pd.DataFrame(rows, index=games.index, columns=list(Use._fields)), dict(kinds))


def _repetition_rules(variant: Variant) -> tuple[object, ...]:
    """Compared in place of the boards when the follower has lost the game's history."""
    rules = variant.rules
    return (
        rules.repetition,
        rules.repetition_count,
        rules.perpetual_check,
        rules.draws,
        rules.chasing,
    )
