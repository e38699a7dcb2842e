"""A move as an integer: origin, target and the cell that arrives in 7 bits each, then flags.

Castling goes from the king's square to the rook's. A drop has its target for an origin.
A wall is dropped as the cell `WALL`, and a pass is a drop of nothing.
"""

from numba.extending import register_jitable

TARGET_SHIFT = 7
CELL_SHIFT = 14
DROP = 1 << 21
CASTLING = 1 << 22
EN_PASSANT = 1 << 23
PROMOTION = 1 << 24
GATE_SHIFT = 25  # of 1 more than the type that enters behind the move, in 5 bits
GATE_AT_ROOK = 1 << 30
GATING = 63 << GATE_SHIFT
WALL = 1

# These serve both Python and the kernels.
_shared = register_jitable(forceinline=True, _nrt=False)


@_shared
def encode(origin: int, target: int, cell: int) -> int:
    return origin | target << TARGET_SHIFT | cell << CELL_SHIFT


@_shared
def origin_of(move: int) -> int:
    return move & 127


@_shared
def target_of(move: int) -> int:
    return move >> TARGET_SHIFT & 127


@_shared
def cell_of(move: int) -> int:
    return move >> CELL_SHIFT & 127


@_shared
def gated_type(move: int) -> int:
    """-1 if no piece enters."""
    return (move >> GATE_SHIFT & 31) - 1


@_shared
def is_pass(move: int) -> bool:
    return cell_of(move) == 0


@_shared
def is_wall(move: int) -> bool:
    return cell_of(move) == WALL
