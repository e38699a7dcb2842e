"""This package's decorators. Its kernels contain the rules' kernels, so both name the cache."""

from pathlib import Path

from variants.kernel.jit import PACKAGE, Compiler

_compiler = Compiler(PACKAGE, Path(__file__).parents[1])
kernel, inlined, entry = _compiler.kernel, _compiler.inlined, _compiler.entry
