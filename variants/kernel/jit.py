"""How kernels are compiled, and where the machine code is kept."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

import numba
import numba.extending
import platformdirs
from numba.core.caching import UserProvidedCacheLocator

Function = TypeVar("Function", bound=Callable[..., Any])
Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

# Numba's annotations know neither its settings nor the options used here.
_config: Any = numba.config
_njit: Any = numba.njit

# Kernels allocate nothing, so they do without reference counts, which can triple a call's cost.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class _Locator(UserProvidedCacheLocator):
    """Lets all installations of the same sources share their machine code."""

    @classmethod
    def get_suitable_cache_subpath(cls, py_file: str) -> str:
        return "_".join(Path(py_file).parts[-3:-1])


class Compiler:
    """Decorators for the kernels whose sources lie in `folders`.

    Numba notices an edit to a cached function's own file, but not to a callee's. So the cache is
    named by a hash of all the sources.
    """

    def __init__(self, *folders: Path, fastmath: bool = False) -> None:
        digest = hashlib.sha256(f"{numba.__version__} {_config.BOUNDSCHECK}".encode())
        for folder in folders:
            for source in sorted(folder.glob("*.py")):
                digest.update(source.read_bytes())
        self.cache = _writable_folder(digest.hexdigest()[:16])
        # Numba would give a function the `forceinline` of whichever caller is compiled first.
        self._options = {**_OPTIONS, "fastmath": fastmath, "forceinline": False}

    def kernel(self, function: Function) -> Function:
        """Compile a function that only other kernels call."""
        return cast(Function, _njit(no_cpython_wrapper=True, **self._options)(function))

    def inlined(self, function: Function) -> Function:
        """The same, for a function whose call would cost as much as its body."""
        compile_ = _njit(no_cpython_wrapper=True, **self._options | {"forceinline": True})
        return cast(Function, compile_(function))

    def entry(self, function: Function) -> Function:
        """Compile a function that Python calls, and cache it with all that it calls."""
        # Numba reads the settings as it decorates. Other people's functions keep their own folder.
        previous = _config.CACHE_DIR, _config.CACHE_LOCATOR_CLASSES
        _config.CACHE_DIR, _config.CACHE_LOCATOR_CLASSES = str(self.cache), f"{__name__}._Locator"
        try:
            return cast(Function, _njit(cache=True, nogil=True, **self._options)(function))
        finally:
            _config.CACHE_DIR, _config.CACHE_LOCATOR_CLASSES = previous


def intrinsic(
    returns: type[Value],
) -> Callable[[Callable[Concatenate[Any, Arguments], Any]], Callable[Arguments, Value]]:
    """Numba's decorator, typed as kernels call the result: without the typing context."""
    return lambda typer: cast(Callable[..., Value], numba.extending.intrinsic(typer))


def _cache_roots() -> Iterator[Path]:
    if chosen := os.environ.get("AZRUN_CACHE"):
        yield Path(chosen)
    yield platformdirs.user_cache_path("azrun")
    # A cache holds machine code, so a shared folder with a guessable name will not do.
    os.environ["AZRUN_CACHE"] = tempfile.mkdtemp(prefix="azrun-")  # workers inherit it
    yield Path(os.environ["AZRUN_CACHE"])


def _writable_folder(name: str) -> Path:
    for root in _cache_roots():
        try:
            (root / name).mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=root / name).close()
        except OSError:
            continue
        return root / name
    raise OSError("No folder can hold the compiled code. Set AZRUN_CACHE to a writable one.")


SOURCES = Path(__file__).parent
_compiler = Compiler(SOURCES)
kernel, inlined, entry = _compiler.kernel, _compiler.inlined, _compiler.entry
