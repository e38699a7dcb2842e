"""The layout of all that the kernels read and write.

Each is a NumPy record, which a kernel receives as one pointer. A square is `rank * files + file`.
A cell is what stands on a square: 0 for nothing, or else `2 * form + side`. A form is a piece type
together with what the rules remember about the piece (see `variants.compiler.forms`).
"""

from enum import IntEnum
from typing import Any, TypeAlias

import numpy as np
from numba import types
from numba.core import cgutils

from variants.kernel.jit import intrinsic
from variants.kernel.rays import FAN
from variants.kernel.squares import SQUARES

MAX_SQUARES = 120
MAX_TYPES = 32
MAX_CELLS = 128
MAX_PATHS = (1 << 16) - 1
MAX_MOVES = 1 << 14
MAX_IN_HAND = 127
CACHE_LINE = 64  # bytes
CHASES = 4  # pieces of a side whose chase is followed at once
MOVES_AT_ONCE = 4  # that are written to the list, of which the last few may be none

Tables: TypeAlias = Any
Position: TypeAlias = Any
Moves: TypeAlias = Any
Record: TypeAlias = Any


class Ending(IntEnum):
    NONE = 0
    CHECKMATE = 1
    STALEMATE = 2
    INSUFFICIENT_MATERIAL = 3
    REPETITION = 4
    PERPETUAL_CHECK = 5
    MOVE_CLOCK = 6
    BARE_KING = 7
    EXTINCTION = 8
    GOAL = 9
    CHECKS = 10
    ROW = 11
    HOOK = 12
    TWO_PASSES = 13
    FULL_BOARD = 14
    FACING_ROYALS = 15
    PERPETUAL_CHASE = 16
    COUNTING = 17


class PathKind(IntEnum):
    RIDE = 0
    LAME = 1
    CANNON = 2
    GRASSHOPPER = 3


class Arrival(IntEnum):
    """When a piece in its goal counts."""

    AT_ONCE = 0
    UNATTACKED = 1
    AFTER_REPLY = 2
    UNATTACKED_OR_AFTER_REPLY = 3


def record(*fields: tuple[Any, ...]) -> np.dtype[np.void]:
    return np.dtype(list(fields), align=True)


def new(layout: np.dtype[np.void]) -> Record:
    """A record of zeros, which starts on a cache line."""
    memory = np.zeros(layout.itemsize + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + layout.itemsize].view(layout)[0]


# Moves that other pieces can block. A line holds up to two opposite rays: `low` has the squares
# numbered below the piece's own, `high` those above. A lame leap has its blockers in `low`, and its
# target in `high`.
PATH = record(
    ("low", SQUARES),
    ("high", SQUARES),
    ("kind", np.int8),
    ("quiet", np.bool_),
    ("captures", np.bool_),
    ("en_passant", np.bool_),
    ("wary", np.bool_),  # a hop that neither passes nor captures its own kind
)

# The moves of one cell from one square. Its fan does the work of the paths from `end_loose` on.
# It takes two cache lines, of which attacks read only the first.
REACH = record(
    ("quiet", SQUARES),  # leaps
    ("captures", SQUARES),  # leaps
    ("threats", SQUARES),  # all that it could capture on, given the right blockers
    ("first_path", np.uint16),
    ("end_loose", np.uint16),
    ("end_path", np.uint16),
    ("fan", np.uint16),
    ("key", np.int64),
    ("steps", SQUARES),  # as `threats`, of its quiet moves
    ("en_passant", SQUARES),  # leaps
    ("exposed", SQUARES),  # targets that lay it open to capture en passant
    ("resets_clock", SQUARES),  # targets
)

CELL = record(
    ("region", SQUARES),
    ("livable", SQUARES),  # where it may arrive without promoting
    ("promotion_zone", SQUARES),
    ("drop_region", SQUARES),
    ("goal", SQUARES),
    ("type", np.int8),
    ("rank", np.int8),  # by mobility on an empty board; royal pieces rank highest
    ("moved", np.int8),  # the cell that it becomes by moving
    ("hand_type", np.int8),  # what its captor gets
    ("royal_up_to", np.int8),  # 0: never royal
    ("promotion_limit", np.int8),
    ("drop_file_limit", np.int8),  # 0: none
    ("drop_type", np.int8),  # what leaves the hand when it is dropped
    ("flipped_drop", np.int8),  # another cell as which it may be dropped, or 0
    ("promotion_count", np.int8),
    ("promotions", np.int8, MAX_TYPES),
    ("flips", np.bool_),
    ("must_promote", np.bool_),
    ("promotes_on_capture", np.bool_),
    ("survives_explosions", np.bool_),
    ("drop_mate", np.bool_),
    ("drop_mate_loses", np.bool_),
    ("unlimited", np.bool_),
    ("one_way", np.bool_),  # no position before one of its moves can come back
    ("in_rows", np.bool_),
    ("harmless_alone", np.bool_),  # it cannot mate with only the kings for company
    ("harmless_on_one_colour", np.bool_),  # nor can any number that share a square colour
    ("keeps_apart", np.bool_),  # it never meets a piece on the other colour, and always has a move
)

SIDE = record(
    ("en_passant", SQUARES),
    ("self_capture", np.bool_),
    ("must_capture", np.bool_),
    ("drops", np.bool_),
    ("captures_to_hand", np.bool_),
    ("must_drop", np.bool_),
    ("starts_royal", np.bool_),
    ("extinct_as_a_whole", np.bool_),
    ("extinct_types", np.int64),  # a bit for each type
    ("drop_cells", np.int8, MAX_TYPES),
    ("castling_king_to", np.int8, 2),  # queenside, kingside
    ("castling_rook_to", np.int8, 2),
)

# What `variants.mechanics` reads. The first five are the addresses of its kernels, or 0.
MECHANICS = record(
    *((name, np.int64) for name in ("aftermath", "hand_over", "restrict", "conclude", "judge")),
    ("holes", SQUARES),  # the start's walls
    ("wall_regions", SQUARES, 2),
    ("first_drops", SQUARES, 2),
    ("homes", SQUARES, 2),  # where a piece that may chase may be chased
    ("compass_origins", SQUARES, 8),  # the squares from which that step stays on the board
    ("compass_steps", np.int64, 8),  # the straight ones first
    *((name, np.int64) for name in ("walls", "conversion", "drop_where", "first_turn", "growth")),
    *((name, np.int64) for name in ("counting_moves", "clock_checks")),
    *(
        (name, np.int64, 2)
        for name in ("turn_lengths", "passing", "dropped_king", "castling_rooks")
    ),
    ("castling_kings", np.int64, 2),
    # These and `castling_rooks` have a bit for each type.
    *((name, np.int64) for name in ("petrifying", "on_both_colours", "riders", "exempt")),
    ("delaying_count", np.int64),
    ("points", np.int64, MAX_TYPES),
    ("counting_limits", np.int64, (MAX_TYPES, 2)),  # with one, and with more; 0: none
    ("bonus", np.float64),  # White's, less Black's
    ("by_points", np.int8, len(Ending)),  # its subject is the leader. `NONE` stands for any draw
    *((name, np.bool_) for name in ("surrounding", "suicide", "superko", "area", "gating")),
    *((name, np.bool_) for name in ("counting", "counts_from_pieces", "chasing", "full_board")),
    *((name, np.bool_) for name in ("facing_ends", "checks_last", "royals_stay", "facing_bars")),
    *((name, np.bool_) for name in ("limits_walls", "wings_differ")),
    ("restricts", np.bool_),  # some rule must look at each move
)

TABLES = record(
    ("reach", REACH, (MAX_CELLS, MAX_SQUARES)),
    ("fans", FAN, MAX_CELLS * MAX_SQUARES),
    ("board", SQUARES),
    ("bottom", SQUARES),
    ("light", SQUARES),
    ("files", np.int64),
    ("types", np.int64),
    ("ranks_of_pieces", np.int64),
    ("first_player", np.int64),
    ("move_bound", np.int64),  # no position has more moves
    ("move_filter", np.int64),  # the address of a hook, or 0
    ("ending_hook", np.int64),
    ("castling_from_move", np.int64),
    ("repetition_count", np.int64),
    ("clock_limit", np.int64),  # plies; 0: none
    ("extinct_at_most", np.int64),
    ("extinct_opponent_at_least", np.int64),
    ("goal_count", np.int64),  # 0: no goal
    ("goal_arrival", np.int64),
    ("row_length", np.int64),  # 0: rows end nothing
    ("row_steps", np.int64, 4),
    ("row_origins", SQUARES, 4),  # the squares from which that step stays on the board
    ("careful", np.bool_),  # pins do not tell which moves are legal
    ("changing_royals", np.bool_),
    ("duple_check", np.bool_),
    ("flips_escape_check", np.bool_),
    ("filters", np.bool_),  # some rule forbids otherwise legal moves
    ("special_endings", np.bool_),
    ("explosions", np.bool_),
    ("gravity", np.bool_),
    ("allow_checks", np.bool_),
    ("royals_may_face", np.bool_),
    ("en_passant_promotes", np.bool_),
    ("drop_checks", np.bool_),
    ("counts_checks", np.bool_),
    ("promotion_resets_clock", np.bool_),
    ("captures_are_final", np.bool_),
    ("perpetual_check", np.bool_),
    ("plain_repetition", np.bool_),  # its result does not depend on who repeats, or how
    ("dead_kings", np.bool_),  # two bare kings are a proven draw
    ("dead_apart", np.bool_),  # so are armies that keep apart, each on its colour
    ("bare_king", np.bool_),
    ("bare_king_reply", np.bool_),
    ("extinction", np.bool_),
    ("extinct_mover_first", np.bool_),
    ("goal_reply", np.bool_),
    ("goal_or_full", np.bool_),
    ("mechanics", MECHANICS),
    ("draw_score", np.float64),  # White's
    ("scores", np.float64, (len(Ending), 2)),  # White's, by ending and by its subject
    ("sides", SIDE, 2),
    ("cells", CELL, MAX_CELLS),
    ("single", SQUARES, MAX_SQUARES),
    ("neighbours", SQUARES, MAX_SQUARES),
    ("file_of", SQUARES, MAX_SQUARES),
    ("rank_of", SQUARES, MAX_SQUARES),
    ("hand_keys", np.int64, (2, MAX_TYPES)),
    ("paths", PATH, MAX_PATHS),
)

POSITION = record(
    ("pieces", SQUARES, 2),
    ("walls", SQUARES),
    ("royals", SQUARES),  # of both sides, with those that are royal only when few
    ("castlers", SQUARES),  # the kings and rooks that may still castle
    ("passed", SQUARES),  # where the last mover can be taken en passant
    ("key", np.int64),  # of the board and the hands
    ("move_number", np.int32),
    ("clock", np.int32),  # plies
    ("reversible", np.int32),  # plies back to the oldest position that could come again
    ("turn", np.int8),
    ("passer", np.int8),  # the square of the piece that passed
    ("mate_loses", np.bool_),  # the last move was a drop that loses if it mates
    ("castling_king", np.int8, 2),
    ("checks_left", np.int8, 2),
    ("counts", np.int8, (2, MAX_TYPES)),  # on the board
    ("hands", np.int8, (2, MAX_TYPES)),
    ("cells", np.int8, MAX_SQUARES),
    # The rest is 0 without `variants.mechanics`.
    ("made", np.int8),  # moves of this turn
    ("walling", np.bool_),  # the last of them still lacks its wall
    ("arrival", np.int8),  # where that move ended
    ("passes", np.int8),  # turns in a row
    ("passing", np.int8, 2),  # origin and target of this turn's move that allows en passant
    ("count", np.int16),  # plies, towards `count_limit`
    ("count_limit", np.int16),  # 0: nothing is counted
    ("chased", np.int8, (2, CHASES)),  # squares, by the side that is chased
    ("chase_lengths", np.int8, (2, CHASES)),  # moves in a row
    ("gates", SQUARES),
    ("barred", SQUARES),  # to drops, by superko
)

# What move generation finds out about a position.
MOVES = record(
    ("count", np.int64),
    ("ending", np.int64),
    ("white_score", np.float64),  # if there is an ending
    ("in_check", np.bool_),
    ("attacks", SQUARES, 2),  # by side
    ("attacks_twice", SQUARES),  # the mover's
    ("attacks_below", SQUARES, (2, MAX_TYPES + 1)),  # by that side's pieces of a lower rank
    ("evasions", SQUARES),  # where another piece must go to end the check
    ("pinned", SQUARES),
    ("pins", SQUARES, MAX_SQUARES),  # where a pinned piece may go
    ("targets", SQUARES, MAX_SQUARES),  # of each of the mover's pieces, whatever the checks
    ("list", np.int32, MAX_MOVES + MOVES_AT_ONCE),
)


@intrinsic(Record)
def scratch_like(context: Any, model: Any) -> Any:
    """An uninitialised record of the same layout, which lasts until the calling kernel returns."""

    def emit(target: Any, builder: Any, _: Any, __: Any) -> Any:
        # Not `cgutils.alloca_once`, whose zero fill takes LLVM minutes to optimise.
        with builder.goto_entry_block():
            memory = builder.alloca(target.get_data_type(model))
        memory.align = 64
        return memory

    return model(model), emit


@intrinsic(object)
def assign(context: Any, destination: Any, source: Any) -> Any:
    """Copy one record over another."""

    def emit(target: Any, builder: Any, _: Any, values: Any) -> Any:
        cgutils.raw_memcpy(builder, values[0], values[1], cgutils.intp_t(source.size), 1)
        return target.get_dummy_value()

    return (types.none(destination, source), emit) if destination == source else None
