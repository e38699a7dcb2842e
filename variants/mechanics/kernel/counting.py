"""A limit on the moves in which an ending must be won, as in makruk."""

from variants.kernel.encoding import PROMOTION
from variants.kernel.jit import inlined, kernel
from variants.kernel.play import is_capture
from variants.kernel.records import Position, Tables
from variants.kernel.squares import read, size


@inlined
def _is_delayed(tables: Tables, position: Position) -> bool:
    delaying = 0
    for kind in range(tables.types):
        if tables.mechanics.delaying_count >> kind & 1:
            delaying += position.counts[0, kind] + position.counts[1, kind]
    return delaying > 0


@kernel
def _limit(tables: Tables, position: Position, side: int) -> int:
    """The plies that `side` may count, or 0."""
    if _is_delayed(tables, position) or size(read(position.pieces[1 - side])) <= 1:
        return 0
    least = 0
    for kind in range(tables.types if size(read(position.pieces[side])) == 1 else 0):
        for number in range(min(position.counts[1 - side, kind], 2)):
            moves = tables.mechanics.counting_limits[kind, number]
            least = moves if moves and (moves < least or not least) else least
    return int(2 * (least or tables.mechanics.counting_moves))


@kernel
def count_on(tables: Tables, before: Position, move: int, position: Position) -> None:
    us, captures = before.turn + 0, is_capture(before, move)
    ours, theirs = size(read(position.pieces[us])), size(read(position.pieces[1 - us]))
    head_start = 2 * (ours + theirs) if tables.mechanics.counts_from_pieces else 0
    if position.count_limit and not before.made:
        position.count += 1
    if head_start and captures and ours == 1 and _is_delayed(tables, before):
        limit = _limit(tables, position, us)
        if limit:
            position.count_limit, position.count = limit, head_start - 1
    if not position.count_limit or (theirs == 1 and (captures or move & PROMOTION != 0)):
        limit = _limit(tables, position, 1 - us)
        if limit:
            position.count_limit, position.count = limit, head_start if theirs == 1 else 0
