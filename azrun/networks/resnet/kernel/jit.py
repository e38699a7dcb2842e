"""This package's decorators. Its kernels contain those of the rules and of the search."""

from pathlib import Path

from azrun import kernel as search_kernels
from variants.kernel.jit import SOURCES, Compiler

_compiler = Compiler(
    SOURCES, Path(search_kernels.__file__).parent, Path(__file__).parent, fastmath=True
)
kernel, inlined, entry = _compiler.kernel, _compiler.inlined, _compiler.entry
CACHE = _compiler.cache
