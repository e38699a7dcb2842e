"""This package's decorators. Its kernels contain the rules' kernels, so both name the cache."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from variants.kernel.jit import PACKAGE, Compiler

Floats = NDArray[np.float32]
Records = NDArray[np.void]

_compiler = Compiler(PACKAGE, Path(__file__).parents[1], fastmath=True)
kernel, inlined, entry = _compiler.kernel, _compiler.inlined, _compiler.entry
implements, CACHE = _compiler.implements, _compiler.cache

# Numba compiles a function anew for each type of argument, and takes each constant for a type.
int64 = cast(Callable[[Any], int], np.int64)
int32 = cast(Callable[[Any], int], np.int32)
uint64 = cast(Callable[[Any], int], np.uint64)  # as an index, it needs no test of its sign
float32 = cast(Callable[[Any], float], np.float32)
