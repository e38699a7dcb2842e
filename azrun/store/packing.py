"""Arrays in fewer bytes, without loss.

Each becomes its difference from a base, as whole numbers with the sign in the lowest bit. Then the
bytes of equal rank are put together, so that the many high bytes of zero compress well.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from azrun.arrays import Arrays

MOST_BYTES = 2_000_000_000  # that a file unpacks to
Layouts = dict[str, tuple[str, tuple[int, ...]]]  # each array's type and shape


def pack(arrays: Arrays, base: Arrays) -> tuple[Arrays, Layouts]:
    import pyarrow

    packed = {}
    for name, array in arrays.items():
        change = _as_integers(array) - _as_integers(_fitting(base, name, array.dtype, array.shape))
        folded = change << 1 ^ change >> 8 * array.itemsize - 1
        planes = folded.view(np.uint8).reshape(-1, array.itemsize).T.tobytes()
        packed[name] = np.frombuffer(pyarrow.compress(planes, "zstd", asbytes=True), np.uint8)
    return packed, {name: (it.dtype.name, it.shape) for name, it in arrays.items()}


def unpack(packed: Arrays, layouts: Layouts, base: Arrays) -> Arrays:
    """Raises KeyError, TypeError or ValueError for what `pack` did not make."""
    import pyarrow

    arrays, room = {}, MOST_BYTES
    for name, content in packed.items():
        kind, shape = np.dtype(layouts[name][0]), tuple(map(int, layouts[name][1]))
        size = math.prod(shape) * kind.itemsize
        if kind.kind not in "biuf" or not 0 <= size <= room:
            raise ValueError("no array of numbers, or too large a one")
        room -= size
        try:
            planes = pyarrow.decompress(content.tobytes(), size, "zstd")
        except OSError as error:
            raise ValueError(error) from None
        by_rank = np.frombuffer(planes, np.uint8).reshape(kind.itemsize, -1)
        folded = np.stack(list(by_rank), axis=1).view(f"u{kind.itemsize}").reshape(-1)
        change = (folded >> 1 ^ -(folded & 1)).view(f"i{kind.itemsize}")
        whole = change + _as_integers(_fitting(base, name, kind, shape))
        arrays[name] = whole.view(kind).reshape(shape)
    return arrays


def _as_integers(array: NDArray[Any]) -> NDArray[Any]:
    return array.reshape(-1).view(f"i{array.itemsize}")


def _fitting(base: Arrays, name: str, kind: np.dtype[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    found = base.get(name)
    fits = found is not None and (found.dtype, found.shape) == (kind, shape)
    return base[name] if fits else np.zeros(1, kind)
