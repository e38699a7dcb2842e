"""Quick and rough functions of float32, for loops in which the library's would cost too much."""

from typing import Any

from llvmlite import ir
from numba import types

from azrun.kernel.jit import float32, inlined, int32
from variants.kernel.jit import intrinsic

_LEAST = float32(-30)  # a smaller power counts as this, so that no probability is 0
_BIAS, _FRACTION_BITS = 127, 23
_DOUBLINGS = float32(1.4426950408889634)  # in a factor of e
_TERMS = tuple(map(float32, (0.69304402, 0.24128268, 0.05224090, 0.01342655)))  # of 2^x on [0, 1]


@intrinsic(int)
def bits_of(context: Any, number: Any) -> Any:
    """Those of positive numbers compare as the numbers do."""

    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return builder.zext(builder.bitcast(values[0], ir.IntType(32)), ir.IntType(64))

    return types.int64(types.float32), emit


@intrinsic(float)
def _from_bits(context: Any, bits: Any) -> Any:
    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return builder.bitcast(values[0], ir.FloatType())

    return types.float32(types.int32), emit


@inlined
def rough_exp(power: float) -> float:
    """Good to about five digits, for powers up to 80."""
    biased = max(float32(power), _LEAST) * _DOUBLINGS + float32(_BIAS)
    whole = int32(biased)
    part = biased - float32(whole)
    rise = part * (_TERMS[0] + part * (_TERMS[1] + part * (_TERMS[2] + part * _TERMS[3])))
    return _from_bits(int32(whole << _FRACTION_BITS)) * (float32(1) + rise)


@inlined
def rough_log(number: float) -> float:
    """Exact at the powers of 2, and straight between them."""
    doublings = float32(bits_of(number) - (_BIAS << _FRACTION_BITS)) * float32(0.5**_FRACTION_BITS)
    return doublings / _DOUBLINGS
