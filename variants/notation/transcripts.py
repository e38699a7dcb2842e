"""Whole games, from their moves as written to UCI and our SAN, at the speed of the kernel."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from variants.errors import IllegalMoveError
from variants.kernel import records
from variants.kernel.records import Position
from variants.kernel.stepping import boxed
from variants.notation.kernel import following
from variants.notation.kernel.patterns import READINGS, Pattern
from variants.outcome import Outcome, from_kernel

if TYPE_CHECKING:
    from variants.variant import Variant

_NOTHING = Pattern(mask=0, value=1)
_REMEMBERED = 1 << 16


class Transcript(NamedTuple):
    """As far as the moves could be followed."""

    uci: list[str]
    san: list[str]
    ending: Outcome | None  # without the draw rules
    outcome: Outcome | None


class Transcriber:
    def __init__(self, variant: "Variant") -> None:
        self._variant, self._notation = variant, variant.notation
        prefixes = self._notation.prefixes
        self._prefixes = np.array([prefixes.index(prefix) for prefix in prefixes], np.int64)
        self._tables = boxed(variant.tables)
        self._packed = lru_cache(_REMEMBERED)(self._pack)
        self._spelt = lru_cache(_REMEMBERED)(self._spell)

    def read(self, start: Position, moves: Sequence[str]) -> Transcript:
        """It stops before a move that is illegal, ambiguous or no move at all."""
        patterns = np.frombuffer(b"".join(map(self._packed, moves)), following.PATTERN)
        spellings, history = np.empty(len(moves), np.int64), np.empty(len(moves) + 1, np.int64)
        positions, lists = np.zeros(2, records.POSITION), np.zeros(1, records.MOVES)
        positions[0] = start
        plies, ending, score, last_ending, last_score = following.follow(
            self._tables, positions, lists, history, patterns, self._prefixes, spellings
        )
        self._variant.check_hooks()
        spelt = list(map(self._spelt, spellings[:plies].tolist()))
        uci, san = [it[0] for it in spelt], [it[1] for it in spelt]
        return Transcript(
            uci, san, from_kernel(ending, score), from_kernel(last_ending, last_score)
        )

    def _pack(self, text: str) -> bytes:
        try:
            patterns = self._notation.readings.of(text)
        except IllegalMoveError:
            patterns = ()
        return np.array([*patterns, *[_NOTHING] * (READINGS - len(patterns))], np.int64).tobytes()

    def _spell(self, spelling: int) -> tuple[str, str]:
        rest, code = divmod(spelling, 1 << following.MOVER_SHIFT)
        rivals = bool(spelling & following.RIVAL_ON_FILE), bool(spelling & following.RIVAL_ON_RANK)
        takes, has_rivals = bool(spelling & following.CAPTURE), spelling & following.RIVAL
        san = self._notation.spell(code, rest & 127, takes, rivals if has_rivals else None)
        mark = "#" if spelling & following.MATE else "+" if spelling & following.CHECK else ""
        return self._notation.move(code).uci(), san + mark
