"""How kernels are compiled."""

import hashlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

import numba
import numba.extending
from numba.core.registry import cpu_target

from variants.kernel import cache

Function = TypeVar("Function", bound=Callable[..., Any])
Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

# Numba's annotations know neither its settings nor the options used here.
_config: Any = numba.config
_njit: Any = numba.njit
_with_address: Any = numba.types.CompileResultWAP

# Kernels allocate nothing, so they do without reference counts, which can triple a call's cost.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_LOCATOR = f"{cache.__name__}.Locator"


def _machine() -> str:
    """All but the sources that machine code depends on. A home folder may serve many machines."""
    processor = cpu_target.target_context.codegen().magic_tuple()
    return f"{numba.__version__} {_config.BOUNDSCHECK} {sys.implementation.cache_tag} {processor}"


class Compiler:
    """Decorators for the kernels of `packages`, which lie in folders named `kernel`.

    Numba notices an edit to a cached function's own file, but not to a callee's. So the cache is
    named by a hash of all the sources in those folders, and a kernel from elsewhere is refused.
    """

    def __init__(self, *packages: Path, fastmath: bool = False) -> None:
        digest = hashlib.sha256(_machine().encode())
        self._sources = [it for package in packages for it in sorted(package.rglob("kernel/*.py"))]
        for source in self._sources:
            digest.update(source.read_bytes())
        self.cache = cache.open_folder(digest.hexdigest()[:16])
        # Numba would give a function the `forceinline` of whichever caller is compiled first.
        self._options = {**_OPTIONS, "fastmath": fastmath, "forceinline": False}

    def kernel(self, function: Function) -> Function:
        """Compile a function that only other kernels call."""
        return self._compile(function, no_cpython_wrapper=True)

    def inlined(self, function: Function) -> Function:
        """The same, for a function whose call would cost as much as its body."""
        return self._compile(function, no_cpython_wrapper=True, forceinline=True)

    def entry(self, function: Function) -> Function:
        """Compile a function that Python calls, and cache it with all that it calls."""
        return self._cached(function)

    def callback(self, function: Function) -> Function:
        """The same, for one that kernels call by its `address`."""
        return self._cached(function, no_cfunc_wrapper=False)

    def _cached(self, function: Function, **options: bool) -> Function:
        # Numba reads the settings as it decorates. Other people's functions keep their own folder.
        previous = _config.CACHE_DIR, _config.CACHE_LOCATOR_CLASSES
        _config.CACHE_DIR, _config.CACHE_LOCATOR_CLASSES = str(self.cache), _LOCATOR
        try:
            compiled = self._compile(function, cache=True, nogil=True, **options)
        finally:
            _config.CACHE_DIR, _config.CACHE_LOCATOR_CLASSES = previous
        cache.guard(compiled, self.cache)
        return compiled

    def implements(
        self, declared: Callable[..., Any], kind: type
    ) -> Callable[[Function], Function]:
        """In kernels, `declared` becomes the decorated kernel if its first argument is a `kind`.

        That is a named tuple. A function passed as an argument would do, but cannot be cached.
        """

        def register(function: Any) -> Any:
            options: Any = {
                key: it for key, it in function.targetoptions.items() if key != "nopython"
            }

            @numba.extending.overload(declared, jit_options=options, strict=False)
            def choose(first: Any, *others: Any) -> Any:
                return function.py_func if getattr(first, "instance_class", None) is kind else None

            return function

        return register

    def _compile(self, function: Function, **options: bool) -> Function:
        if Path(function.__code__.co_filename) not in self._sources:
            raise TypeError(f"{function.__name__} must lie in a folder named kernel")
        return cast(Function, _njit(**self._options | options)(function))


def address(callback: Any, *argument_types: Any) -> int:
    """Compiles it, or loads it from the cache."""
    callback.compile(argument_types)
    return int(_with_address(callback.overloads[argument_types]).address)


def intrinsic(
    returns: type[Value],
) -> Callable[[Callable[Concatenate[Any, Arguments], Any]], Callable[Arguments, Value]]:
    """Numba's decorator, typed as kernels call the result: without the typing context."""
    return lambda typer: cast(Callable[..., Value], numba.extending.intrinsic(typer))


PACKAGE = Path(__file__).parents[1]
_compiler = Compiler(PACKAGE)
kernel, inlined, entry = _compiler.kernel, _compiler.inlined, _compiler.entry
callback = _compiler.callback
CACHE = _compiler.cache
