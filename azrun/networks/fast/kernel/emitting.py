"""What the intrinsics on rows share, as they emit LLVM's instructions."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

BLOCK = 64  # arrays are C-contiguous, and their rows are a multiple of this wide


class Matrix:
    def __init__(self, context: Any, builder: Any, numba_type: Any, value: Any) -> None:
        array = context.make_array(numba_type)(context, builder, value)
        self.data, self._builder = array.data, builder
        self.width = builder.extract_value(array.shape, numba_type.ndim - 1)

    def count(self, vector: Any) -> Any:
        """How many such vectors make a row."""
        return self._builder.udiv(self.width, self.width.type(vector.count))

    def place(self, row: Any, vector: Any = None, index: Any = None) -> Any:
        """A pointer to a row, or to the vector at that index in it."""
        start = self._builder.gep(self.data, [self._builder.mul(row, self.width)])
        if vector is None:
            return start
        start = self._builder.bitcast(start, vector.as_pointer())
        return self._builder.gep(start, [index], source_etype=vector)

    def load(self, row: Any, vector: Any, index: Any) -> Any:
        return self._builder.load(self.place(row, vector, index), align=1)


def matrices(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    """An intrinsic's arguments, with each array as a `Matrix`."""
    return [
        Matrix(context, builder, kind, value) if isinstance(kind, types.Array) else value
        for kind, value in zip(signature.args, values, strict=True)
    ]


def index_at(builder: Any, start: Any, offset: Any) -> Any:
    return builder.zext(builder.load(builder.gep(start, [offset])), cgutils.intp_t)


def by_double_blocks(
    builder: Any, matrix: Matrix, block: Any, emit: Callable[[Any, Any], None]
) -> None:
    """Call `emit` with the type and the index of vectors that make up a row: the fewest that do."""
    double, blocks = ir.VectorType(block.element, 2 * BLOCK), matrix.count(block)
    with cgutils.for_range(builder, matrix.count(double)) as pair:
        emit(double, pair.index)
    with builder.if_then(builder.trunc(blocks, ir.IntType(1))):
        emit(block, builder.sub(blocks, blocks.type(1)))
