"""Games played out again in compiled code, for their branching, material and moves."""

from collections.abc import Callable
from functools import cache, lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.kernel import replay as kernel
from analysis.kernel.replay import Numbers
from variants.errors import IllegalMoveError
from variants.kernel import records
from variants.kernel.records import Position
from variants.kernel.stepping import Boxed, boxed
from variants.notation.moves import Notation
from variants.variant import Variant

FIRST_WEIGHED_PLY = 20  # as in the paper; a quarter of the game if that is earlier


class Track(NamedTuple):
    """The memory in which a kernel plays one rule set's games, from `before`."""

    tables: Boxed
    before: Boxed
    after: Boxed
    history: Numbers
    moves: Boxed

    @classmethod
    def of(cls, variant: Variant, plies: int) -> "Track":
        before, after = (np.zeros(1, records.POSITION) for _ in range(2))
        history, moves = np.zeros(plies + 1, np.int64), np.zeros(1, records.MOVES)
        return cls(boxed(variant.tables), before, after, history, moves)


class Replay(NamedTuple):
    """Of one variant's games. Each stretch of equal material has a row in the last three."""

    codes: list[Numbers]  # of each game's moves
    branching: pd.Series  # each game's mean number of legal moves
    turns: pd.Series  # each game's, of both sides
    games: Numbers  # the stretch's game, by its place in the table
    plies: Numbers
    material: np.ndarray  # stretches × sides × types, with the pieces in hand


def starts(variant: Variant) -> Callable[[str], Position]:
    return cache(lambda fen: variant.board(fen).position)


@lru_cache(maxsize=4)
def _spellings(notation: Notation) -> dict[str, int]:
    """By a move's text. They are learnt from the notation as the texts turn up."""
    return {}


def _turns_before(position: Position) -> int:
    return 2 * int(position["move_number"]) + int(position["turn"])


def replay(variant: Variant, games: pd.DataFrame) -> Replay:
    texts = games["moves"].tolist()
    longest = max((text.count(" ") + 1 for text in texts), default=0)
    track, start = Track.of(variant, longest), starts(variant)
    rows = np.zeros((longest + 1, 2, len(variant.forms.types)), np.int64)
    lengths = np.zeros(longest + 1, np.int64)
    notation = variant.notation
    spellings = _spellings(notation)
    codes, branching, turns, plies, material = [], [], [], [], []
    for fen, text in zip(games["start_fen"], texts, strict=True):
        words = text.split()
        line = np.fromiter(map(spellings.get, words, repeat(0)), np.int64, len(words))
        first = min(FIRST_WEIGHED_PLY, len(words) // 4)
        while True:
            track.before[0] = start(fen)
            ply, legal, stretches = kernel.replay(*track, line, first, rows, lengths)
            if ply == len(words):
                break
            moves = track.moves["list"][0, : track.moves["count"][0]].tolist()
            if (code := notation.parse_uci(words[ply], moves)) is None:
                raise IllegalMoveError(f'"{words[ply]}" is not legal at ply {ply + 1}')
            spellings |= {notation.move(it).uci(): kernel.spelling(it) for it in moves}
            spellings[words[ply]] = kernel.spelling(code)
            line[ply:] = list(map(spellings.get, words[ply:], repeat(0)))
        codes.append(line)
        branching.append(legal / ply if ply else np.nan)
        last = (track.before, track.after)[ply % 2][0]  # the kernel swaps them at each ply
        turns.append(_turns_before(last) - _turns_before(start(fen)) + bool(last["made"]))
        plies.append(lengths[:stretches].copy())
        material.append(rows[:stretches].astype(np.uint8))
    variant.check_hooks()
    return Replay(
        codes,
        pd.Series(branching, index=games.index, dtype=float),
        pd.Series(turns, index=games.index, dtype=float),
        np.repeat(np.arange(len(games)), np.array(list(map(len, plies)), int)),
        np.concatenate([lengths[:0], *plies]),
        np.concatenate([rows[:0].astype(np.uint8), *material]),
    )
