"""What a hook file can use.

`piece`, `square` and `region` are for the top of the file. Their results are constants of the
compiled hooks, which are given a `Position` and a `Move`.
"""

from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numba import types
from numba.extending import overload_method
from numpy.typing import NDArray

from variants.errors import VariantError
from variants.kernel.attacks import in_check, is_attacked, occupied_squares
from variants.kernel.play import play
from variants.kernel.records import scratch_like
from variants.kernel.squares import only
from variants.language import regions
from variants.schema import BLACK, WHITE
from variants.text import did_you_mean, listed

__all__ = [
    "BLACK",
    "BLACK_WINS",
    "DRAW",
    "NONE",
    "WHITE",
    "WHITE_WINS",
    "Move",
    "Position",
    "piece",
    "region",
    "square",
]

NONE = -1  # no piece, no side, no square
WHITE_WINS, DRAW, BLACK_WINS = 1.0, 0.5, 0.0


class _Game(NamedTuple):
    pieces: tuple[str, ...]
    files: int
    ranks: int


_game: ContextVar[_Game] = ContextVar("game")


def _current() -> _Game:
    try:
        return _game.get()
    except LookupError:
        raise VariantError('a hook file is run through its rule file: hooks = "FILE.py"') from None


def piece(name: str) -> int:
    """The kind of piece that the rule file calls `name`."""
    pieces = _current().pieces
    if name not in pieces:
        offer = did_you_mean(name, pieces) or f" The pieces are {listed(pieces)}"
        raise VariantError(f'there is no piece "{name}".{offer}')
    return pieces.index(name)


def square(name: str) -> int:
    """The number of a square such as "e4"."""
    game = _current()
    found = regions.squares(name, WHITE, game.files, game.ranks)
    if len(found) != 1:
        raise VariantError(f'"{name}" is not one square')
    return min(found)


def region(words: str) -> NDArray[np.bool_]:
    """A region as in a rule file, to be read as `table[side, square]`."""
    game = _current()
    table = np.zeros((2, game.files * game.ranks), np.bool_)
    for side in (WHITE, BLACK):
        table[side, sorted(regions.squares(words, side, game.files, game.ranks))] = True
    return table


class Move(NamedTuple):
    from_square: int  # NONE for a drop
    to_square: int  # for castling, the rook's square
    piece: int
    captured: int  # NONE if it captures nothing
    promotion: int  # NONE if it does not promote
    is_capture: bool
    is_drop: bool
    is_castling: bool
    code: int  # the kernel's


Method = TypeVar("Method", bound=Callable[..., Any])


def _compiled(method: Method) -> Method:
    """Lets compiled code call a method of `Position`."""

    @wraps(method)
    def choose(self: Any, *arguments: Any, **keywords: Any) -> Method | None:
        return method if self.instance_class is Position else None

    overload_method(types.BaseNamedTuple, method.__name__)(choose)
    return method


class Position(NamedTuple):
    """Files and ranks count from 0. What lies off the board is NONE, and never an error."""

    turn: int
    move_number: int
    clock: int  # plies since the move clock was reset
    files: int
    ranks: int
    tables: Any  # the kernel's
    record: Any

    @_compiled
    def square(self, file: int, rank: int) -> int:
        inside = 0 <= file < self.files and 0 <= rank < self.ranks
        return rank * self.files + file if inside else NONE

    @_compiled
    def file_of(self, square: int) -> int:
        return square % self.files if 0 <= square < self.files * self.ranks else NONE

    @_compiled
    def rank_of(self, square: int) -> int:
        return square // self.files if 0 <= square < self.files * self.ranks else NONE

    @_compiled
    def side_at(self, square: int) -> int:
        cell = self.record.cells[square] if 0 <= square < self.files * self.ranks else 0
        return cell & 1 if cell else NONE

    @_compiled
    def piece_at(self, square: int) -> int:
        cell = self.record.cells[square] if 0 <= square < self.files * self.ranks else 0
        return self.tables.cells[cell].type if cell else NONE

    @_compiled
    def find(self, side: int, piece: int) -> int:
        """The lowest square with such a piece."""
        for square in range(self.files * self.ranks):
            if self.side_at(square) == side and self.piece_at(square) == piece:
                return square
        return NONE

    @_compiled
    def on_board(self, side: int, piece: int) -> int:
        known = 0 <= side <= 1 and 0 <= piece < self.tables.types
        return self.record.counts[side, piece] if known else 0

    @_compiled
    def in_hand(self, side: int, piece: int) -> int:
        known = 0 <= side <= 1 and 0 <= piece < self.tables.types
        return self.record.hands[side, piece] if known else 0

    @_compiled
    def men(self, side: int) -> int:
        """How many pieces a side has on the board."""
        total = 0
        for piece in range(self.tables.types):
            total += self.on_board(side, piece)
        return total

    @_compiled
    def is_attacked(self, square: int, by: int) -> bool:
        if not (0 <= square < self.files * self.ranks and 0 <= by <= 1):
            return False
        occupied = occupied_squares(self.record)
        return is_attacked(self.tables, self.record, only(square + 0), by + 0, occupied)

    @_compiled
    def is_check(self) -> bool:
        return in_check(self.tables, self.record, self.turn)

    @_compiled
    def gives_check(self, move: Move) -> bool:
        after = scratch_like(self.record)
        play(self.tables, self.record, move.code, after)
        return in_check(self.tables, after, 1 - self.turn)
