"""Copying many short runs of bytes, for which NumPy would need an index for every entry."""

from types import NoneType
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numpy.typing import NDArray

from azrun.kernel.jit import entry, inlined, int64
from variants.kernel.jit import intrinsic

Places = NDArray[np.int64]


@intrinsic(NoneType)
def _copy(context: Any, target: Any, source: Any, length: Any) -> Any:
    def emit(machine: Any, builder: Any, _: Any, values: Any) -> Any:
        to, start = (builder.inttoptr(it, cgutils.voidptr_t) for it in values[:2])
        cgutils.raw_memcpy(builder, to, start, values[2], 1)
        return machine.get_dummy_value()

    return types.none(types.int64, types.int64, types.int64), emit


@entry
def copy_spans(targets: Places, sources: Places, lengths: Places) -> None:
    """Between addresses in memory, which the caller must keep alive."""
    for span in range(len(lengths)):
        _copy(targets[span], sources[span], lengths[span])


@inlined
def copy_row(matrix: NDArray[Any], target: int, source: int) -> None:
    """Numba's own loop would not be vectorised, since the two might overlap."""
    start, length = int64(matrix.ctypes.data), matrix.strides[0]
    _copy(start + int64(target) * length, start + int64(source) * length, length)
