"""What the network is shown of a position. Play and training both use this.

Everything is in the mover's view, mirrored so that the mover's king is on the left where the rules
allow it. A piece's *state* is whether it is attacked (no; yes; by a piece of lower rank) and
whether it is defended.
"""

import math

import numpy as np
from numpy.typing import NDArray

from azrun.kernel.jit import inlined, int64, kernel
from azrun.networks.fast.kernel.vectors import count_sets
from variants.kernel.attacks import cell_at, occupied_squares
from variants.kernel.endings import row_pieces
from variants.kernel.records import MAX_SQUARES, MAX_TYPES, Moves, Position, Record, Tables, record
from variants.kernel.squares import (
    SQUARES,
    Squares,
    first,
    lowest,
    nothing,
    only,
    read,
    rest,
    size,
    word,
    write,
)
from variants.mechanics.kernel.points import white_lead
from variants.mechanics.kernel.turns import turn_length

STATES = 6
CLOCK_ROWS = 16
CASTLING_ROWS = 8  # by owner, wing and whether the view is mirrored
WAIT_ROWS = 32
MOVE_NUMBER_ROWS = 128
CHECK_ROWS = 100
HAND_ROWS = 8  # one for each piece of a kind; the last stands for all further ones
_MOST_IN_HAND = 18
FLIGHT_ROWS = 9
MOBILITY_ROWS = 16
NEAR = 4  # files or ranks from a king; a piece further off counts as this far
NEAR_ROWS = (NEAR + 1) * (2 * NEAR + 1)
GAPS = 2  # a line that lacks more pieces than this to be a row is not shown
TURN_ROWS = 9  # the moves that are left of the turn, up to 8; and that a wall is due
LEAD_STEPS = 24  # a lead in points counts up to so many, either way
COUNT_ROWS = 16
MAX_FEATURES = (2 + 2 * GAPS) * MAX_SQUARES + 2 * MAX_TYPES * _MOST_IN_HAND + 32
_ANY_COUNT = 0xFFFF  # as a mask, it tells the compiler that an index is not from the end

# Where each group of input rows begins, after the pieces; 0 if the rules have no use for it.
LAYOUT = record(
    ("squares", np.int64),
    ("forms", np.int64),
    ("bias", np.int64),
    ("black", np.int64),
    ("clock", np.int64),
    ("castling", np.int64),
    ("castling_wait", np.int64),
    ("move_number", np.int64),
    ("en_passant", np.int64),
    ("checks", np.int64),
    ("hands", np.int64),
    ("mobility", np.int64),
    ("flights", np.int64),
    ("nearness", np.int64),
    ("gaps", np.int64),
    *((name, np.int64) for name in ("walls", "arrow", "gates", "barred", "turn", "passes")),
    *((name, np.int64) for name in ("lead", "leader", "count")),
    ("has_mechanics", np.bool_),  # any of those
    ("line_count", np.int64),
    ("lines", SQUARES, 4 * MAX_SQUARES),  # every set of squares that would make a row
    ("mirrors", np.bool_),
    (
        "offsets",
        np.uint8,
        (2, MAX_SQUARES, MAX_SQUARES),
    ),  # by a king's side and square, and another
    ("on_the_right", np.int8, (2, MAX_SQUARES)),  # by mover
    ("views", np.uint8, (2, 2, MAX_SQUARES)),  # by mover and by whether mirrored
)

# What the network needs of `Moves`, kept with each node of a search. A side's *cover* of a square
# is the number of ranks from that of its lowest attacker up, or 0 if it has none.
ATTACK_MAPS = record(
    ("mirrored", np.int64),
    ("loose", SQUARES),  # that neither side attacks
    ("cover", np.uint8, (3, 128)),  # the mover's, the other side's, and 1 where the mover has two
)


@inlined
def map_attacks(
    tables: Tables, layout: Record, position: Position, moves: Moves, maps: Record
) -> None:
    us = position.turn & 1
    king = read(position.royals) & read(position.pieces[us])
    maps.mirrored = 0
    if layout.mirrors and size(king) == 1:
        maps.mirrored = layout.on_the_right[us, first(king)]
    for owner in range(2):
        count_sets(moves.attacks_below[us ^ owner, 1], tables.ranks_of_pieces, maps.cover, owner)
    count_sets(moves.attacks_twice, 1, maps.cover, 2)
    write(maps.loose, ~read(moves.attacks[0]) & ~read(moves.attacks[1]))


@inlined
def state_of(tables: Tables, cell: int, threat: int, defence: int) -> int:
    """From the cover that each side has of the piece's square."""
    by_lower = int64(threat) + tables.cells[cell].rank > tables.ranks_of_pieces
    return 2 * (int(threat != 0) + int(by_lower)) + int(defence != 0)


@inlined
def _side_features(
    tables: Tables, layout: Record, position: Position, mirrored: int, side: int,
    features: NDArray[np.int32], count: int,
) -> int:  # fmt: skip
    """Castling rights, checks and the hand of one side."""
    owner = side ^ position.turn
    king = position.castling_king[side]
    rooks = read(position.castlers) & read(position.pieces[side]) & ~only(king)
    while rooks:
        features[count] = layout.castling + 4 * owner + 2 * int(first(rooks) > king) + mirrored
        count, rooks = count + 1, rest(rooks)
    if layout.checks:
        features[count] = layout.checks + owner * CHECK_ROWS + position.checks_left[side]
        count += 1
    for kind in range(tables.types if layout.hands else 0):
        for held in range(min(position.hands[side, kind], _MOST_IN_HAND)):
            row = (2 * kind + owner) * HAND_ROWS + min(held, HAND_ROWS - 1)
            features[count] = layout.hands + row
            count += 1
    return count


@inlined
def _piece_features(
    tables: Tables, layout: Record, position: Position, moves: Moves, maps: Record, owner: int,
    features: NDArray[np.int32], count: int,
) -> int:  # fmt: skip
    """One side's pieces, where each stands in relation to the enemy king, and its free squares."""
    us, mirrored, squares = position.turn & 1, maps.mirrored & 1, layout.squares
    side, count = us ^ owner, count & _ANY_COUNT
    enemies = read(position.pieces[side ^ 1])
    royals, king, besieges = read(position.royals) & enemies, 0, 0
    if royals:
        king, besieges = first(royals), 1
        steps = read(tables.reach[cell_at(position, king), king].quiet)
        flights = min(size(steps & ~enemies & ~read(moves.attacks[side])), FLIGHT_ROWS - 1)
        features[count] = layout.flights + (owner ^ 1) * FLIGHT_ROWS + flights
        count += 1
    for half in range(2):
        pieces = word(read(position.pieces[side]), half)
        while pieces:
            square, pieces = 64 * half + lowest(pieces), pieces & pieces - 1
            cell = cell_at(position, square)
            piece, seen = (cell ^ us) - 2, int64(layout.views[us, mirrored, square])
            state = state_of(tables, cell, maps.cover[owner ^ 1, square], maps.cover[owner, square])
            features[count] = (piece * squares + seen) * STATES + state
            offset = int64(layout.offsets[side ^ 1, king, square])
            features[count + 1] = layout.nearness + piece * NEAR_ROWS + offset
            count = count + 1 + besieges & _ANY_COUNT
    return count


@kernel
def _gap_features(
    tables: Tables, layout: Record, position: Position, mirrored: int, side: int,
    features: NDArray[np.int32], count: int,
) -> int:  # fmt: skip
    """The empty squares of the lines in which one side lacks one piece for a row, or two.

    Their rows also go by whether the number of empty squares is odd. Where the board fills up, that
    decides who must move last, and a sum of rows could not learn it for each square.
    """
    empty = read(tables.board) & ~occupied_squares(position)
    counted = row_pieces(tables, position, side)
    lacks_one = lacks_two = nothing()
    for index in range(layout.line_count):
        lacking = read(layout.lines[index]) & ~counted
        lacks = 0 if lacking & ~empty else size(lacking)
        lacks_one |= lacking if lacks == 1 else nothing()
        lacks_two |= lacking if lacks == 2 else nothing()
    for gap in range(GAPS):
        squares = lacks_two & ~lacks_one if gap else lacks_one
        group = (2 * gap + (side ^ position.turn)) * 2 + size(empty) % 2
        while squares:
            square, squares = first(squares), rest(squares)
            seen = layout.views[position.turn, mirrored, square]
            features[count] = layout.gaps + group * layout.squares + seen
            count += 1
    return count


@kernel
def _square_features(
    view: NDArray[np.uint8], start: int, squares: Squares, features: NDArray[np.int32], count: int
) -> int:
    while squares and start:
        features[count] = start + int64(view[first(squares)])
        count, squares = count + 1, rest(squares)
    return count


@kernel
def _mechanics_features(
    tables: Tables, layout: Record, position: Position, mirrored: int, features: NDArray[np.int32],
    count: int,
) -> int:  # fmt: skip
    view = layout.views[position.turn, mirrored]
    shooter = only(position.arrival + 0) if position.walling else nothing()
    count = _square_features(view, layout.walls, read(position.walls), features, count)
    count = _square_features(view, layout.arrow, shooter, features, count)
    count = _square_features(view, layout.gates, read(position.gates), features, count)
    count = _square_features(view, layout.barred, read(position.barred), features, count)
    if layout.turn:
        left = turn_length(tables, position) - position.made
        features[count] = layout.turn + min(max(left, 0), TURN_ROWS - 2)
        features[count + 1] = layout.turn + TURN_ROWS - 1
        count += 1 + position.walling
    if layout.passes and position.passes:
        features[count] = layout.passes
        count += 1
    if layout.lead:
        lead = white_lead(tables, position) * (1 - 2 * position.turn)
        sign, steps = int(lead > 0) - int(lead < 0), min(math.ceil(abs(lead)), LEAD_STEPS)
        features[count] = layout.lead + LEAD_STEPS + sign * steps
        features[count + 1] = layout.leader + 2 * (sign + 1) + int(position.passes > 0)
        count += 2
    if layout.count and position.count_limit:
        left = max(position.count_limit - position.count, 0)
        features[count] = layout.count + min(int(1.5 * math.sqrt(left)), COUNT_ROWS - 1)
        count += 1
    return count


@inlined
def position_features(
    tables: Tables, layout: Record, position: Position, moves: Moves, maps: Record,
    features: NDArray[np.int32],
) -> int:  # fmt: skip
    """Write the position's input rows, and return their number."""
    us, mirrored, count = position.turn & 1, maps.mirrored & 1, 0
    for owner in range(2):
        side = us ^ owner
        count = _piece_features(tables, layout, position, moves, maps, owner, features, count)
        count = _side_features(tables, layout, position, mirrored, side, features, count)
        if layout.gaps:
            count = _gap_features(tables, layout, position, mirrored, side, features, count)

    features[count] = layout.bias
    features[count + 1] = layout.mobility + min(int(2 * math.sqrt(moves.count)), MOBILITY_ROWS) - 1
    count += 2
    if layout.black and us:
        features[count] = layout.black
        count += 1
    if layout.clock:
        used = min(position.clock * CLOCK_ROWS // tables.clock_limit, CLOCK_ROWS - 1)
        features[count] = layout.clock + used
        count += 1
    wait = tables.castling_from_move - position.move_number
    if wait > 0 and layout.castling_wait:
        features[count] = layout.castling_wait + min(wait, WAIT_ROWS) - 1
        count += 1
    if layout.move_number:
        features[count] = layout.move_number + min(position.move_number, MOVE_NUMBER_ROWS) - 1
        count += 1
    if read(position.passed):
        features[count] = layout.en_passant + int64(layout.views[us, mirrored, position.passer])
        count += 1
    if layout.has_mechanics:
        count = _mechanics_features(tables, layout, position, mirrored, features, count)
    return count
