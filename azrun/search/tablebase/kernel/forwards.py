"""A position's value from those after its moves."""

from azrun.kernel.jit import inlined, int64, kernel
from azrun.search.tablebase.kernel.indexing import locate
from azrun.search.tablebase.kernel.records import PASSING, WIN, Base
from variants.kernel.encoding import EN_PASSANT, PROMOTION, origin_of, target_of
from variants.kernel.generate import generate
from variants.kernel.play import is_capture, play
from variants.kernel.records import Position, Tables
from variants.kernel.squares import contains, read


@inlined
def backed_up(value: int) -> int:
    """A value as the other side saw it, a ply earlier."""
    return 1 - value if value > 0 else -1 - value if value < 0 else 0


@kernel
def _look_up(base: Base, number: int, position: Position, plies: int) -> int:
    """Of table `number`, only values of fewer than `plies` are known yet. The others count as 0."""
    found, index = locate(base.directory, position, base.scratch[0])
    value = int64(base.values[base.directory[found].start + index])
    if found == number and (WIN - abs(value) >= plies or (value < 0 and base.unknown[index])):
        return 0
    return value


@kernel
def _allows_en_passant(tables: Tables, base: Base) -> bool:
    """Whether the second position does. If so, its moves are listed."""
    after = base.scratch[0].positions[1]
    if read(after.passed):
        generate(tables, after, base.scratch[0].moves[1])
    return bool(read(after.passed))


@kernel
def _value_after(tables: Tables, base: Base, number: int, move: int, plies: int) -> int:
    """The tables know no right to capture en passant, so those captures are tried here."""
    scratch = base.scratch[0]
    after, replies = scratch.positions[1], scratch.moves[1]
    play(tables, scratch.positions[0], move, after)
    value = _look_up(base, number, after, plies)
    if not _allows_en_passant(tables, base):
        return backed_up(value)
    best = -WIN
    for index in range(replies.count):
        reply = replies.list[index] + 0
        if reply & EN_PASSANT:
            play(tables, after, reply, scratch.positions[2])
            best = max(best, backed_up(_look_up(base, number, scratch.positions[2], plies)))
        else:
            best = max(best, value)
    return backed_up(best)


@kernel
def best_value(tables: Tables, base: Base, number: int, plies: int) -> int:
    """Of the first position, once its moves are listed. It notes the best of them."""
    scratch, best = base.scratch[0], -WIN
    for index in range(scratch.moves[0].count):
        move = scratch.moves[0].list[index] + 0
        value = _value_after(tables, base, number, move, plies)
        if value > best:
            best, scratch.best_move = value, move
    return best


@kernel
def best_exit(tables: Tables, base: Base, number: int) -> tuple[int, int]:
    """Likewise, the best value that leaves the table, and how many moves stay in it."""
    scratch, best, staying = base.scratch[0], -WIN, 0
    position = scratch.positions[0]
    for index in range(scratch.moves[0].count):
        move = scratch.moves[0].list[index] + 0
        if move & PROMOTION or is_capture(position, move):
            best = max(best, _value_after(tables, base, number, move, int64(0)))
            continue
        staying += 1
        reach = tables.reach[position.cells[origin_of(move)], origin_of(move)]
        if contains(read(reach.exposed), target_of(move)):
            play(tables, position, move, scratch.positions[1])
            if _allows_en_passant(tables, base):
                return -WIN, PASSING
    return best, staying
