"""`Squares`: a set of up to 128 squares, which kernels hold in one vector of two words.

It has `&`, `|`, `^`, `~`, `<<`, `>>`, `-` (as integers) and a truth value. NumPy has no such
integer, so records store it as a `SQUARES` field, which kernels `read` and `write`.
"""

import operator
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.typing.templates import infer_global, make_concrete_template
from numba.extending import lower_builtin, models, register_model

from variants.kernel.jit import intrinsic

Squares: TypeAlias = int
SQUARES = np.dtype([("low", np.uint64), ("high", np.uint64)], align=True)

_WIDE = ir.IntType(128)
_WORD = ir.IntType(64)
WORDS = ir.VectorType(_WORD, 2)


class _SquaresType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Squares")


_squares = _SquaresType()


@register_model(_SquaresType)
class _SquaresModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, WORDS)  # type: ignore[no-untyped-call]


def mask(squares: Iterable[int]) -> Squares:
    return sum(1 << square for square in set(squares))


def members(squares: Squares) -> list[int]:
    found = []
    while squares:
        found.append((squares & -squares).bit_length() - 1)
        squares &= squares - 1
    return found


def pack(squares: Squares) -> tuple[int, int]:
    """What Python assigns to a `SQUARES` field."""
    return squares & (1 << 64) - 1, squares >> 64


def unpack(field: Any) -> Squares:
    return int(field["low"]) | int(field["high"]) << 64


def _on_integers(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Let `emit` take and give sets as 128-bit integers."""

    def converted(builder: Any, *values: Any) -> Any:
        wide = (builder.bitcast(it, _WIDE) if it.type == WORDS else it for it in values)
        result = emit(builder, *wide)
        return builder.bitcast(result, WORDS) if result.type == _WIDE else result

    return converted


def _unary(result: Any, argument: Any, emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    def typer(context: Any, value: Any) -> Any:
        return result(argument), lambda _, builder, __, values: _on_integers(emit)(builder, *values)

    return intrinsic(int)(typer)


@intrinsic(Squares)
def read(context: Any, field: Any) -> Any:
    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return builder.load(builder.bitcast(values[0], WORDS.as_pointer()), align=8)

    return _squares(field), emit


@intrinsic(object)
def write(context: Any, field: Any, squares: Any) -> Any:
    def emit(target: Any, builder: Any, __: Any, values: Any) -> Any:
        builder.store(values[1], builder.bitcast(values[0], WORDS.as_pointer()), align=8)
        return target.get_dummy_value()

    return types.none(field, _squares), emit


@intrinsic(Squares)
def nothing(context: Any) -> Any:
    return _squares(), lambda *_: WORDS(None)


def _shift(builder: Any, squares: Any, distance: Any) -> Any:
    return builder.shl(squares, builder.zext(builder.and_(distance, _WORD(127)), _WIDE))


def _shift_down(builder: Any, squares: Any, distance: Any) -> Any:
    return builder.lshr(squares, builder.zext(builder.and_(distance, _WORD(127)), _WIDE))


@_on_integers
def _contains(builder: Any, squares: Any, square: Any) -> Any:
    low = builder.trunc(squares, _WORD)
    high = builder.trunc(builder.lshr(squares, _WIDE(64)), _WORD)
    word = builder.select(builder.icmp_unsigned("<", square, _WORD(64)), low, high)
    return builder.trunc(builder.lshr(word, builder.and_(square, _WORD(63))), ir.IntType(1))


def _last(builder: Any, squares: Any) -> Any:
    return builder.xor(builder.trunc(builder.ctlz(squares, ir.IntType(1)(1)), _WORD), _WORD(127))


only = _unary(_squares, types.int64, lambda b, square: _shift(b, _WIDE(1), square))
size = _unary(types.int64, _squares, lambda b, x: b.trunc(b.ctpop(x), _WORD))
# `first` and `last` are undefined for the empty set.
first = _unary(types.int64, _squares, lambda b, x: b.trunc(b.cttz(x, ir.IntType(1)(1)), _WORD))
last = _unary(types.int64, _squares, _last)
rest = _unary(_squares, _squares, lambda b, x: b.and_(x, b.sub(x, _WIDE(1))))


@intrinsic(int)
def word(context: Any, squares: Any, index: Any) -> Any:
    """Squares 0 to 63, or 64 to 127. A loop over many squares is faster by words."""
    signature = types.int64(_squares, types.int64)
    return signature, lambda _, builder, __, values: builder.extract_element(*values)


@intrinsic(int)
def lowest(context: Any, bits: Any) -> Any:
    """The first square of a word, or 64."""
    signature = types.int64(types.int64)
    return signature, lambda _, builder, __, values: builder.cttz(*values, ir.IntType(1)(0))


@intrinsic(int)
def bit_count(context: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, values: builder.ctpop(*values)


@intrinsic(bool)
def contains(context: Any, squares: Any, square: Any) -> Any:
    signature = types.boolean(_squares, types.int64)
    return signature, lambda _, builder, __, values: _contains(builder, *values)


def _define(operation: Any, signature: Any, emit: Callable[..., Any]) -> None:
    """Give `Squares` one of Python's operators."""
    template = make_concrete_template(f"Squares.{operation.__name__}", operation, [signature])
    infer_global(operation, types.Function(template))
    lower_builtin(operation, *signature.args)(lambda _, builder, __, values: emit(builder, *values))


for _operation, _method in (
    (operator.and_, ir.IRBuilder.and_),
    (operator.iand, ir.IRBuilder.and_),
    (operator.or_, ir.IRBuilder.or_),
    (operator.ior, ir.IRBuilder.or_),
    (operator.xor, ir.IRBuilder.xor),
    (operator.ixor, ir.IRBuilder.xor),
    (operator.sub, _on_integers(ir.IRBuilder.sub)),
):
    _define(_operation, _squares(_squares, _squares), _method)
_define(operator.lshift, _squares(_squares, types.int64), _on_integers(_shift))
_define(operator.rshift, _squares(_squares, types.int64), _on_integers(_shift_down))
_define(operator.invert, _squares(_squares), lambda b, x: b.xor(x, WORDS([-1, -1])))
for _truth, _sign in ((bool, "!="), (operator.not_, "==")):
    _test = _on_integers(lambda b, x, sign=_sign: b.icmp_unsigned(sign, x, _WIDE(0)))
    _define(_truth, types.boolean(_squares), _test)
