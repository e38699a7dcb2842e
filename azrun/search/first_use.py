"""Kernels that no study needs are compiled when they are first used."""

from types import ModuleType

from azrun.events import Listener, Notice
from azrun.kernel.jit import CACHE
from variants.kernel.cache import SUFFIX


def announce_compiling(kernels: ModuleType, name: str, listener: Listener) -> None:
    """Explain the wait, unless the cache has machine code of that module."""
    *_, package, folder, module = kernels.__name__.split(".")
    if not any(CACHE.glob(f"{package}_{folder}/{module}.*{SUFFIX}")):
        listener(Notice(f"Compiling {name}. This takes up to a minute, once."))
