"""Arrays that kernels read at random, laid out as the processor likes them."""

import contextlib
import mmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from variants.kernel.records import CACHE_LINE

_HUGE_PAGE = 2 << 20


def zeros(shape: int | tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
    """They start on a cache line, so that no vector load straddles two.

    On Linux, many lie in huge pages, whose addresses the processor can all remember.
    """
    size = int(np.prod(shape)) * dtype.itemsize
    if size >= _HUGE_PAGE // 4 and hasattr(mmap, "MADV_HUGEPAGE"):
        boundary = _HUGE_PAGE
        pages = mmap.mmap(-1, size + 2 * _HUGE_PAGE, flags=mmap.MAP_PRIVATE)
        with contextlib.suppress(OSError):  # a kernel without them
            pages.madvise(mmap.MADV_HUGEPAGE)
        memory = np.frombuffer(pages, np.uint8)
    else:
        boundary, memory = CACHE_LINE, np.zeros(size + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % boundary
    return memory[start : start + size].view(dtype).reshape(shape)


def aligned(array: NDArray[Any]) -> NDArray[Any]:
    """A copy, laid out as `zeros` are."""
    copy = zeros(array.shape, array.dtype)
    copy[...] = array
    return copy
