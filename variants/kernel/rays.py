"""Following all of a piece's rays at once, with vectors and without a branch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils

from variants.kernel.jit import intrinsic
from variants.kernel.squares import WORDS, Squares, pack

RAYS_EACH_WAY = 4
_LANES = 2 * RAYS_EACH_WAY
_VECTOR = ir.VectorType(ir.IntType(64), _LANES)

# The rays towards higher squares, and then those towards lower ones with their bits reversed, so
# that the nearest square is always the lowest bit. A row holds their low words or their high ones.
FAN = np.dtype([("words", np.uint64, (2, _LANES))], align=True)


def pack_fan(upwards: Sequence[Squares], downwards: Sequence[Squares]) -> list[tuple[int, ...]]:
    """What Python assigns to a `FAN`'s words."""
    rays = [0] * _LANES
    rays[: len(upwards)] = upwards
    for lane, ray in enumerate(downwards, RAYS_EACH_WAY):
        rays[lane] = int(f"{ray:0128b}"[::-1], 2)
    return list(zip(*map(pack, rays), strict=True))


def shuffle(builder: Any, one: Any, other: Any, lanes: Sequence[int]) -> Any:
    """Some lanes of two vectors, which are numbered through."""
    order = ir.VectorType(ir.IntType(32), len(lanes))
    return builder.shuffle_vector(one, other, order(list(lanes)))


def _reversed(builder: Any, words: Any) -> Any:
    signature = ir.FunctionType(WORDS, [WORDS])
    reverse = cgutils.get_or_insert_function(builder.module, signature, "llvm.bitreverse.v2i64")
    return builder.call(reverse, [shuffle(builder, words, words, [1, 0])])


@intrinsic(Squares)
def slide(context: Any, fan: Any, occupied: Any) -> Any:
    """The squares of a `FAN`'s rays, up to and including the first piece on each."""

    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        rows, both_ways = builder.bitcast(values[0], _VECTOR.as_pointer()), values[1]
        reached, blockers = [], []
        for word in range(2):
            rays = builder.load(builder.gep(rows, [ir.IntType(64)(word)]), align=8)
            lanes = [word] * RAYS_EACH_WAY + [2 + word] * RAYS_EACH_WAY
            pieces = shuffle(builder, both_ways, _reversed(builder, both_ways), lanes)
            blockers.append(builder.and_(rays, pieces))
            borrowed = builder.sub(blockers[word], _VECTOR([1] * _LANES))
            reached.append(builder.and_(rays, builder.xor(blockers[word], borrowed)))
        gets_through = builder.icmp_unsigned("==", blockers[0], _VECTOR(None))
        low, high = reached[0], builder.select(gets_through, reached[1], _VECTOR(None))

        def joined(one: Any, other: Any, lanes: list[int], distance: int) -> Any:
            halves = (lanes, [lane + distance for lane in lanes])
            return builder.or_(*(shuffle(builder, one, other, half) for half in halves))

        twos = joined(low, high, [0, 8, 2, 10, 4, 12, 6, 14], 1)
        fours = joined(twos, twos, [0, 1, 4, 5], 2)
        up, down = (shuffle(builder, fours, fours, lanes) for lanes in ([0, 1], [2, 3]))
        return builder.or_(up, _reversed(builder, down))

    return occupied(fan, occupied), emit
