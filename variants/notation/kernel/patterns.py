"""What a written move says of the move that it means. These serve both Python and the kernels."""

from typing import Any, NamedTuple

from numba.extending import register_jitable

from variants.kernel.encoding import CASTLING, DROP, EN_PASSANT, cell_of, origin_of, target_of

ANY = -1
READINGS = 5  # of one text, at most. The first that fits any move counts

_shared = register_jitable(forceinline=True, _nrt=False)


class Pattern(NamedTuple):
    mask: int  # the bits of the move that are known
    value: int
    file: int = ANY  # of its origin
    rank: int = ANY
    movers: int = ANY  # a bit for each form
    arrivals: int = ANY
    may_capture: int = True
    wing: int = ANY  # of castling: 1 for the kingside


@_shared
def captures(move: int, cells: Any) -> bool:
    return bool(move & EN_PASSANT or (cells[target_of(move)] and not move & (CASTLING | DROP)))


@_shared
def fits(pattern: Any, move: int, cells: Any, files: int) -> bool:
    """`pattern` has the fields of a `Pattern`, and `cells` is the board before the move."""
    if move & pattern.mask != pattern.value:
        return False
    origin = origin_of(move)
    mover = cell_of(move) if move & DROP else cells[origin] + 0
    return bool(
        pattern.movers >> (mover >> 1) & 1 != 0
        and pattern.arrivals >> (cell_of(move) >> 1) & 1 != 0
        and (pattern.file == ANY or pattern.file == origin % files)
        and (pattern.rank == ANY or pattern.rank == origin // files)
        and (pattern.wing == ANY or pattern.wing == (target_of(move) > origin))
        and (pattern.may_capture != 0 or not captures(move, cells))
    )
