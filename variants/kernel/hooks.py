"""Calls by the addresses that the tables hold: to a user's hooks, and to `variants.mechanics`.

A hook is a Numba `cfunc` of one of these signatures. The kernels are the same with any hook, and
rules that need no mechanics never wait for those to compile.
"""

from typing import Any

from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils

from variants.kernel.jit import intrinsic
from variants.kernel.records import POSITION, TABLES

_TABLES, _POSITION = from_dtype(TABLES), from_dtype(POSITION)
# (tables, position before the move, move) -> whether it is allowed
MOVE_FILTER = types.boolean(_TABLES, _POSITION, types.int32)
# (tables, position) -> White's score, or a negative number to play on
ENDING = types.float32(_TABLES, _POSITION)


def _call(signature: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        function = ir.FunctionType(
            context.get_value_type(signature.return_type),
            [context.get_value_type(argument) for argument in signature.args],
        )
        return builder.call(builder.inttoptr(values[0], function.as_pointer()), values[1:])

    return signature.return_type(types.int64, *signature.args), emit


@intrinsic(bool)
def call_move_filter(context: Any, address: Any, tables: Any, position: Any, move: Any) -> Any:
    return _call(MOVE_FILTER)


@intrinsic(float)
def call_ending(context: Any, address: Any, tables: Any, position: Any) -> Any:
    return _call(ENDING)


@intrinsic(object)
def invoke(context: Any, address: Any, arguments: Any) -> Any:
    """Call a `callback` that returns nothing, with a tuple of exactly the types that it takes."""

    def emit(target: Any, builder: Any, _: Any, values: Any) -> Any:
        _, call = _call(types.none(*arguments))
        call(target, builder, None, [values[0], *cgutils.unpack_tuple(builder, values[1])])
        return target.get_dummy_value()

    return types.none(types.int64, arguments), emit
