"""The network's inner loops, as LLVM vectors that suit any processor.

Weights are int16. Left to itself, Numba widens every product to 64 bits, which is far slower.
"""

from collections.abc import Sequence
from types import NoneType
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from azrun.networks.fast.kernel.emitting import BLOCK, Matrix, by_double_blocks, index_at, matrices
from variants.kernel.jit import intrinsic
from variants.kernel.rays import shuffle

GROUP = 8  # dot products that are made together
ONE = 1024  # the int16 that stands for 1.0

_SHORTS = ir.VectorType(ir.IntType(16), BLOCK)
_INTEGER = ir.IntType(32)
_HALF = ir.VectorType(ir.IntType(16), BLOCK // 2)
_PRODUCTS, _SUMS = ir.VectorType(_INTEGER, BLOCK // 2), ir.VectorType(_INTEGER, BLOCK // 4)
_FLOATS = ir.VectorType(ir.FloatType(), GROUP)
_BYTES = ir.VectorType(ir.IntType(8), 128)


def _call(builder: Any, name: str, *arguments: Any) -> Any:
    """One of LLVM's functions of two int16 vectors."""
    kind = arguments[0].type
    name, signature = f"llvm.{name}.v{kind.count}i16", ir.FunctionType(kind, [kind, kind])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


@intrinsic(NoneType)
def sum_rows(context: Any, rows: Any, indices: Any, count: Any, sums: Any, row: Any) -> Any:
    """`sums[row] = rows[indices[:count]].sum(axis=0)`, saturating."""

    def emit(target: Any, builder: Any, *call: Any) -> Any:
        terms, chosen, many, output, at = matrices(target, builder, *call)

        def add_up(vector: Any, block: Any) -> None:
            total = cgutils.alloca_once_value(builder, vector(None))
            with cgutils.for_range(builder, many) as loop:
                term = terms.load(index_at(builder, chosen.data, loop.index), vector, block)
                builder.store(_call(builder, "sadd.sat", builder.load(total), term), total)
            builder.store(builder.load(total), output.place(at, vector, block), align=1)

        by_double_blocks(builder, output, _SHORTS, add_up)
        return target.get_dummy_value()

    return types.none(rows, indices, types.int64, sums, types.int64), emit


@intrinsic(NoneType)
def activate(context: Any, sums: Any, row: Any) -> Any:
    """Clip `sums[row]` to the range from 0 to `ONE`, in place."""

    def emit(target: Any, builder: Any, *call: Any) -> Any:
        matrix, at = matrices(target, builder, *call)
        with cgutils.for_range(builder, matrix.count(_SHORTS)) as block:
            units = _call(builder, "smax", matrix.load(at, _SHORTS, block.index), _SHORTS(None))
            units = _call(builder, "smin", units, _SHORTS([ONE] * BLOCK))
            builder.store(units, matrix.place(at, _SHORTS, block.index), align=1)
        return target.get_dummy_value()

    return types.none(sums, types.int64), emit


def _add_neighbours(builder: Any, one: Any, other: Any, lanes: int) -> Any:
    even, odd = (shuffle(builder, one, other, range(start, lanes, 2)) for start in range(2))
    return builder.add(even, odd)


def _store_products(
    builder: Any, left: Matrix, row: Any, right: Matrix, groups: Sequence[Sequence[Any]], out: Any
) -> None:
    """Store the product of a row of `left` with the sum of each group of rows of `right`.

    Adding up one vector's lanes costs as much as a product, so all are added up together.
    """
    totals = [cgutils.alloca_once_value(builder, _SUMS(None)) for _ in groups]
    with cgutils.for_range(builder, left.count(_HALF)) as block:
        factor = builder.sext(left.load(row, _HALF, block.index), _PRODUCTS)
        for total, (first, *others) in zip(totals, groups, strict=True):
            weights = right.load(first, _HALF, block.index)
            for other in others:
                weights = _call(builder, "sadd.sat", weights, right.load(other, _HALF, block.index))
            products = builder.mul(factor, builder.sext(weights, _PRODUCTS))
            # Adding neighbours is what x86 does in one instruction with the multiplication.
            pairs = _add_neighbours(builder, products, products, _PRODUCTS.count)
            builder.store(builder.add(builder.load(total), pairs), total)
    sums = [builder.load(total) for total in totals]
    while len(sums) > 1:
        twos = zip(sums[::2], sums[1::2], strict=True)
        sums = [_add_neighbours(builder, *two, 2 * _SUMS.count) for two in twos]
    floats = builder.sitofp(_add_neighbours(builder, sums[0], sums[0], _SUMS.count), _FLOATS)
    scaled = builder.fmul(floats, _FLOATS([ONE**-2] * GROUP))
    builder.store(scaled, builder.bitcast(out, _FLOATS.as_pointer()), align=1)


@intrinsic(NoneType)
def multiply(context: Any, left: Any, row: Any, right: Any, start: Any, out: Any) -> Any:
    """`out[i] = left[row] @ right[i]`, for `GROUP` values of `i` from `start` on."""

    def emit(target: Any, builder: Any, *call: Any) -> Any:
        one, at, other, first, output = matrices(target, builder, *call)
        groups = [[builder.add(first, first.type(offset))] for offset in range(GROUP)]
        _store_products(builder, one, at, other, groups, builder.gep(output.data, [first]))
        return target.get_dummy_value()

    return types.none(left, types.int64, right, types.int64, out), emit


@intrinsic(NoneType)
def multiply_pairs(
    context: Any, left: Any, row: Any, right: Any, pairs: Any, start: Any, out: Any
) -> Any:
    """The same with `right[pairs[i, 0]] + right[pairs[i, 1]]` in place of `right[i]`."""

    def emit(target: Any, builder: Any, *call: Any) -> Any:
        one, at, other, chosen, first, output = matrices(target, builder, *call)
        places = [chosen.place(builder.add(first, first.type(offset))) for offset in range(GROUP)]
        groups = [
            [index_at(builder, it, first.type(column)) for column in range(2)] for it in places
        ]
        _store_products(builder, one, at, other, groups, builder.gep(output.data, [first]))
        return target.get_dummy_value()

    return types.none(left, types.int64, right, pairs, types.int64, out), emit


@intrinsic(NoneType)
def count_sets(context: Any, sets: Any, count: Any, counts: Any, row: Any) -> Any:
    """`counts[row, square]` = how many of the first `count` of `sets` hold the square.

    `sets` is a `SQUARES` field, or the first of several in a row. A row has 128 bytes.
    """

    def emit(target: Any, builder: Any, *call: Any) -> Any:
        first, many, output, at = matrices(target, builder, *call)
        packed = builder.bitcast(first, ir.VectorType(_BYTES.element, 16).as_pointer())
        squares = range(_BYTES.count)
        total = cgutils.alloca_once_value(builder, _BYTES(None))
        with cgutils.for_range(builder, many) as loop:
            bits = builder.load(builder.gep(packed, [loop.index]), align=1)
            bits = shuffle(builder, bits, bits, [square // 8 for square in squares])
            bits = builder.and_(bits, _BYTES([1 << square % 8 for square in squares]))
            held = builder.sext(builder.icmp_unsigned("!=", bits, _BYTES(None)), _BYTES)
            builder.store(builder.sub(builder.load(total), held), total)
        builder.store(builder.load(total), output.place(at, _BYTES, at.type(0)), align=1)
        return target.get_dummy_value()

    return types.none(sets, types.int64, counts, types.int64), emit
