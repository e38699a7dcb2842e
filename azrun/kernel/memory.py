"""Arrays that kernels read at random, laid out as the processor likes them."""

import contextlib
import mmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from variants.kernel.records import CACHE_LINE

_HUGE_PAGE = 2 << 20


def aligned(array: NDArray[Any]) -> NDArray[Any]:
    """A copy that starts on a cache line, so that no vector load straddles two.

    On Linux a large one lies in huge pages, whose addresses the processor can all remember.
    """
    if array.nbytes >= _HUGE_PAGE // 4 and hasattr(mmap, "MADV_HUGEPAGE"):
        boundary = _HUGE_PAGE
        pages = mmap.mmap(-1, array.nbytes + 2 * _HUGE_PAGE, flags=mmap.MAP_PRIVATE)
        with contextlib.suppress(OSError):  # a kernel without them
            pages.madvise(mmap.MADV_HUGEPAGE)
        memory = np.frombuffer(pages, np.uint8)
    else:
        boundary, memory = CACHE_LINE, np.empty(array.nbytes + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % boundary
    copy = memory[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy
