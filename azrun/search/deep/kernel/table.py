"""The transposition table."""

from types import NoneType
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from azrun.kernel.jit import inlined, int32, uint64
from azrun.search.deep.kernel.records import MATE, PROVEN, Stack
from variants.kernel.jit import intrinsic
from variants.kernel.records import Position, Record, Tables

LOWER, UPPER, EXACT = 1, 2, 3

_MIX = 0x2545F4914F6CDD1D
_STALE_CLOCK = 0.8  # of the limit. Beyond it, scores depend too much on the clock, which no key has
_KEPT_QUARTERS = 14  # an entry makes way for one that is this much shallower


@intrinsic(NoneType)
def _prefetch(context: Any, entry: Any) -> Any:
    def emit(target: Any, builder: Any, _: Any, values: Any) -> Any:
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        address = builder.bitcast(values[0], cgutils.voidptr_t)
        builder.call(function, [address, word(0), word(3), word(1)])
        return target.get_dummy_value()

    return types.none(entry), emit


@inlined
def entry_of(stack: Stack, position: Position) -> Record:
    """Its place follows from the pieces and the turn, so it is known before the moves are."""
    return stack.table[uint64((position.key >> 32 ^ position.turn) & len(stack.table) - 1)]


@inlined
def prefetch(stack: Stack, position: Position) -> None:
    _prefetch(entry_of(stack, position))


@inlined
def key_of(tables: Tables, position: Position, history_key: int) -> int:
    """With the number of the move while the rules read it. Hooks may read the clock too."""
    number = min(position.move_number, tables.castling_from_move)
    if tables.move_filter | tables.ending_hook:
        number = position.move_number << 16 | position.clock
    return int32(history_key ^ number * _MIX)


@inlined
def stored_score(entry: Record, distance: int) -> int:
    """An entry counts a mate from its own position, and the search from the root."""
    score = entry.score + 0
    return int(
        score - distance if score > PROVEN else score + distance if score < -PROVEN else score
    )


@inlined
def outlasts_clock(tables: Tables, position: Position, entry: Record) -> bool:
    if not tables.clock_limit:
        return True
    if abs(entry.score) > PROVEN:
        return bool(position.clock + MATE - abs(entry.score) < tables.clock_limit)
    return bool(position.clock < _STALE_CLOCK * tables.clock_limit)


@inlined
def store(stack: Stack, position: Position, frame: Record, bound: int, distance: int) -> None:
    entry, quarters = entry_of(stack, position), int(4 * max(frame.depth, 0))
    is_same, age = entry.bound != 0 and entry.check == frame.key, stack.state.age & 255
    if entry.age == age and bound != EXACT and quarters + _KEPT_QUARTERS < entry.quarters:
        return
    if frame.best_move or not is_same:
        entry.move, entry.prior = frame.best_move, int(255 * frame.best_prior)
    best = frame.best
    entry.score = best + distance if best > PROVEN else best - distance if best < -PROVEN else best
    entry.check, entry.raw, entry.quarters = frame.key, frame.raw, min(quarters, 255)
    entry.bound, entry.age = bound, age
