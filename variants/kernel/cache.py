"""Where machine code is kept. A damaged file is compiled again, and by one process only."""

import hashlib
import os
import pickle
import re
import shutil
import tempfile
import time
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import platformdirs
from filelock import FileLock
from numba.core import caching, compiler_lock, serialize

UNUSED_SECONDS = 30 * 86_400  # after which another version's folder is removed
SUFFIX = ".code"
_FOLDER = re.compile(r"[0-9a-f]{16}")
_compiling: list[object] = []


class Locator(caching.UserProvidedCacheLocator):
    """Lets all installations of the same sources share their machine code."""

    @classmethod
    def get_suitable_cache_subpath(cls, py_file: str) -> str:
        return "_".join(Path(py_file).parts[-3:-1])


class _Files:
    """In place of Numba's index and data files: one file for a signature, ending in a checksum."""

    def __init__(self, stem: Path) -> None:
        self._stem = stem

    def path(self, signature: Any) -> Path:
        digest = hashlib.sha256(str(signature).encode()).hexdigest()[:12]
        return Path(f"{self._stem}-{digest}{SUFFIX}")

    def load(self, key: tuple[Any, ...]) -> Any:
        content = _whole(self.path(key[0]))
        saved_key, code = pickle.loads(content) if content else (None, None)
        return code if saved_key == key else None

    def save(self, key: tuple[Any, ...], code: Any) -> None:
        path, content = self.path(key[0]), serialize.dumps((key, code))
        draft = path.with_suffix(f".{uuid.uuid4().hex[:8]}")
        with suppress(OSError):  # the code runs all the same
            try:
                draft.write_bytes(content + _checksum(content))
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)


def guard(dispatcher: Any, folder: Path) -> None:
    """Give a cached function our files, and have other processes wait while it compiles."""
    cache, compile_now = dispatcher._cache, dispatcher.compile
    files = cache._cache_file = _Files(Path(cache.cache_path, cache._impl.filename_base))

    def compile_once(signature: Any) -> Any:
        if signature in dispatcher.overloads or _whole(files.path(signature)):
            return compile_now(signature)
        # Numba's lock comes first: the thread that holds it may be on its way to ours.
        ours = FileLock(folder / "entry.lock", is_singleton=True)
        with _noted(), compiler_lock.global_compiler_lock, ours:
            return compile_now(signature)

    dispatcher.compile = compile_once


@contextmanager
def _noted() -> Iterator[None]:
    _compiling.append(None)
    try:
        yield
    finally:
        _compiling.pop()


def is_compiling() -> bool:
    """Whether a thread is compiling, or waiting for another process to."""
    return bool(_compiling)


def remove_damaged(folder: Path) -> bool:
    """Whether there was any."""
    damaged = [path for path in folder.glob(f"*/*{SUFFIX}") if not _whole(path)]
    for path in damaged:
        with suppress(OSError):
            path.unlink()
    return bool(damaged)


def _checksum(content: bytes) -> bytes:
    return b"%08x" % zlib.crc32(content)


def _whole(path: Path) -> bytes | None:
    try:
        content = path.read_bytes()
    except OSError:
        return None
    return content[:-8] if content[-8:] == _checksum(content[:-8]) else None


def _roots() -> Iterator[Path]:
    if chosen := os.environ.get("AZRUN_CACHE"):
        yield Path(chosen)
    yield platformdirs.user_cache_path("azrun")
    # A cache holds machine code, so a shared folder with a guessable name will not do.
    os.environ["AZRUN_CACHE"] = tempfile.mkdtemp(prefix="azrun-")  # workers inherit it
    yield Path(os.environ["AZRUN_CACHE"])


def open_folder(name: str) -> Path:
    """A writable folder, whose time of change is now: that is how others know it to be in use."""
    for root in _roots():
        try:
            (root / name).mkdir(parents=True, exist_ok=True)
            tempfile.NamedTemporaryFile(dir=root / name).close()
        except OSError:
            continue
        _remove_unused(root)
        return root / name
    raise OSError("No folder can hold the compiled code. Set AZRUN_CACHE to a writable one.")


def _remove_unused(root: Path) -> None:
    """Versions that do not touch their folder show their use in the times of its files."""
    long_ago = time.time() - UNUSED_SECONDS
    for folder in root.glob("?" * 16):
        with suppress(OSError):
            if _FOLDER.fullmatch(folder.name) and folder.stat().st_mtime < long_ago:
                files = [path.stat() for path in folder.glob("*kernel*/*")]
                if files and max(max(it.st_atime, it.st_mtime) for it in files) < long_ago:
                    shutil.rmtree(folder)
