"""Games in which pieces are only put down, and the first row wins.

A *threat* is an empty square that would complete a row.
"""

from azrun.kernel.jit import inlined, kernel
from azrun.search.proof.kernel.records import OPEN, REFUTED
from variants.kernel.attacks import occupied_squares
from variants.kernel.encoding import cell_of, encode, target_of
from variants.kernel.records import Position, Record, Tables
from variants.kernel.squares import Squares, first, nothing, only, read, rest, size, write


@inlined
def _playable(tables: Tables, position: Position) -> Squares:
    occupied = occupied_squares(position)
    empty = read(tables.board) & ~occupied
    return empty & (occupied << tables.files | read(tables.bottom)) if tables.gravity else empty


@inlined
def _holds_row(rows: Record, squares: Squares) -> bool:
    for index in range(rows.window_count):  # noqa: SIM110 (kernels have no generators)
        if not read(rows.windows[index]) & ~squares:
            return True
    return False


@inlined
def _follow_up(tables: Tables, state: Record, position: Position, frame: Record) -> int:
    """The answer, if it is enough for the waiting side to play on top of each move.

    Files with an odd number of empty squares are even in number, so a move at the bottom of one is
    answered in another. The mover is granted all of those, and nothing above a threat.
    """
    us, rows, playable = position.turn + 0, state.rows, _playable(tables, position)
    empty = read(tables.board) & ~occupied_squares(position)
    if size(empty) & 1:
        return OPEN
    theirs = empty & ~(read(rows.lower) | playable)
    ours, barred = empty ^ theirs, theirs & read(frame.threats[1 - us])
    while barred:
        barred = barred << tables.files & empty
        ours &= ~barred
    if _holds_row(rows, ours | read(position.pieces[us])):
        return OPEN
    if us == state.attacker:
        return REFUTED
    is_won = frame.depth >= size(empty) and _holds_row(rows, theirs | read(position.pieces[1 - us]))
    return size(empty) if is_won else OPEN


@kernel
def evident_answer(tables: Tables, state: Record, position: Position, frame: Record) -> int:
    if _playable(tables, position) & read(frame.threats[position.turn]):
        return 1 if position.turn == state.attacker else REFUTED
    return _follow_up(tables, state, position, frame) if state.follow_up else OPEN


@inlined
def allows_row(tables: Tables, position: Position, frame: Record, move: int) -> bool:
    """Whether the opponent completes a row after a move that completes none."""
    threats, target = read(frame.threats[1 - position.turn]), only(target_of(move))
    opened = target << tables.files if tables.gravity else nothing()
    return bool(threats & (_playable(tables, position) ^ target | opened))


@kernel
def row_priority(tables: Tables, rows: Record, position: Position, frame: Record, move: int) -> int:
    us, target = position.turn + 0, target_of(move)
    ours, theirs = read(position.pieces[us]), read(position.pieces[1 - us])
    priority, made = 0, nothing()
    for index in range(rows.through_count[target]):
        window = read(rows.through[target, index])
        own, other = size(window & ours), size(window & theirs)
        priority += rows.building[own] if other == 0 else 0
        priority += rows.blocking[other] if own == 0 else 0
        made |= window if other == 0 and own + 2 == tables.row_length else nothing()
    made &= ~(ours | only(target) | read(frame.threats[us]))
    while made:
        priority, made = priority + rows.threatening[us, first(made)], rest(made)
    if tables.gravity and only(target) << tables.files & read(frame.threats[us]):
        priority -= rows.spoiling
    return priority


@kernel
def carry(rows: Record, after: Position, frame: Record, child: Record) -> None:
    """Give `child` its threats and keys, once `frame.move` is played."""
    us, target = 1 - after.turn, target_of(frame.move)
    threats, empty = read(frame.threats[us]), ~occupied_squares(after)
    key = frame.row_keys[0] ^ rows.square_keys[target, 0]
    mirrored_key = frame.row_keys[1] ^ rows.square_keys[target, 1]
    for index in range(rows.through_count[target]):
        window = read(rows.through[target, index])
        missing = window & ~read(after.pieces[us])
        threats |= nothing() if rest(missing) else missing
        if not window ^ missing ^ only(target):
            key ^= rows.block_keys[us, target, index, 0]
            mirrored_key ^= rows.block_keys[us, target, index, 1]
    child.row_keys[0], child.row_keys[1] = key, mirrored_key
    write(child.threats[us], threats & empty)
    write(child.threats[1 - us], read(frame.threats[1 - us]) & empty)


@inlined
def as_stored(state: Record, frame: Record, move: int) -> int:
    """Of a position and its mirror image, the table knows the one with the lower key."""
    if not (state.only_rows and move and frame.row_keys[1] < frame.row_keys[0]):
        return move
    target = state.rows.mirror[target_of(move)]
    return encode(target, target, cell_of(move))
