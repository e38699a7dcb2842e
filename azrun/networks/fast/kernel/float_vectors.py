"""The learner's inner loops, as LLVM vectors of float32 whose sums stay in registers."""

from types import NoneType
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from azrun.networks.fast.kernel.emitting import BLOCK, by_double_blocks, index_at, matrices
from variants.kernel.jit import intrinsic
from variants.kernel.rays import shuffle

_INTEGER = ir.IntType(32)
_WEIGHTS = ir.VectorType(ir.FloatType(), BLOCK)
_FAST = {"flags": ["fast"]}


@intrinsic(NoneType)
def combine(
    context: Any, out: Any, row: Any, rows: Any, picks: Any, factors: Any, start: Any, end: Any
) -> Any:
    """`out[row] = factors[start:end] @ rows[picks[start:end]]`."""

    def emit(target: Any, builder: Any, *call: Any) -> Any:
        output, at, terms, chosen, scales, first, last = matrices(target, builder, *call)

        def add_up(vector: Any, block: Any) -> None:
            total = cgutils.alloca_once_value(builder, vector(None))
            with cgutils.for_range(builder, last, first) as loop:
                scale = builder.load(builder.gep(scales.data, [loop.index]))
                scale = builder.insert_element(vector(None), scale, _INTEGER(0))
                term = terms.load(index_at(builder, chosen.data, loop.index), vector, block)
                term = builder.fmul(
                    shuffle(builder, scale, scale, [0] * vector.count), term, **_FAST
                )
                builder.store(builder.fadd(builder.load(total), term, **_FAST), total)
            builder.store(builder.load(total), output.place(at, vector, block), align=1)

        by_double_blocks(builder, output, _WEIGHTS, add_up)
        return target.get_dummy_value()

    number = types.int64
    return types.none(out, number, rows, picks, factors, number, number), emit


@intrinsic(float)
def dot(context: Any, left: Any, row: Any, right: Any, right_row: Any) -> Any:
    """`left[row] @ right[right_row]`."""

    def emit(machine: Any, builder: Any, *call: Any) -> Any:
        one, at, other, taken = matrices(machine, builder, *call)
        total = cgutils.alloca_once_value(builder, _WEIGHTS(None))
        with cgutils.for_range(builder, one.count(_WEIGHTS)) as block:
            factors = one.load(at, _WEIGHTS, block.index), other.load(taken, _WEIGHTS, block.index)
            product = builder.fmul(*factors, **_FAST)
            builder.store(builder.fadd(builder.load(total), product, **_FAST), total)
        sums = builder.load(total)
        while (half := sums.type.count // 2) > 0:
            parts = (shuffle(builder, sums, sums, range(it, it + half)) for it in (0, half))
            sums = builder.fadd(*parts)
        return builder.extract_element(sums, _INTEGER(0))

    return types.float32(left, types.int64, right, types.int64), emit
