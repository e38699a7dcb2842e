"""Where games come from: files, compressed or not, folders, zip archives and standard input."""

import io
import os
import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path, PurePath, PurePosixPath
from typing import Any, NamedTuple

from xopen import xopen

from analysis.data import AnalysisError
from variants.text import excerpt

STANDARD_INPUT = "-"
_BUFFER = 1 << 18


class Source(NamedTuple):
    name: str  # says nothing of where it lies, since a report is passed on
    path: Path | None  # None for standard input
    size: int = 0  # the bytes that `advance` will hear of; 0 if unknown
    member: str | None = None  # of a zip archive

    def __str__(self) -> str:
        return self.name if self.member or not self.path else str(self.path)

    @contextmanager
    def open(self, advance: Callable[[int], None]) -> Iterator[io.BufferedReader]:
        """Its bytes, unpacked as they are read."""
        with ExitStack() as stack:
            raw: Any = sys.stdin.buffer if self.path is None else self.path.open("rb")
            stack.enter_context(nullcontext() if self.path is None else raw)
            if self.member:
                raw = stack.enter_context(zipfile.ZipFile(raw).open(self.member))
            counted = io.BufferedReader(_Counted(raw, self.name, advance), _BUFFER)
            unpacked: Any = stack.enter_context(xopen(counted, "rb", threads=0))
            yield unpacked


class _Counted(io.RawIOBase):
    def __init__(self, file: Any, name: str, advance: Callable[[int], None]) -> None:
        self._file, self.name, self._advance = file, name, advance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self._file.readinto(buffer)
        self._advance(count)
        return count


def find_sources(places: Iterable[str | os.PathLike[str] | Source]) -> list[Source]:
    return [
        source
        for place in places
        for source in ([place] if isinstance(place, Source) else _in_place(os.fspath(place)))
    ]


def _in_place(place: str) -> list[Source]:
    if place == STANDARD_INPUT:
        return [Source("standard input", None)]
    path = Path(place)
    if not path.is_dir():
        found = _in_file(path, path.name)
    else:
        within = sorted(it.relative_to(path) for it in path.rglob("*") if it.is_file())
        wanted = (it for it in within if _is_named(it, ".pgn", ".zip"))
        found = [source for it in wanted for source in _in_file(path / it, it.as_posix())]
    if not found:
        raise AnalysisError(f"{path} holds no file that is named .pgn.")
    return found


def _in_file(path: Path, name: str) -> list[Source]:
    if path.suffix.lower() != ".zip":
        return [Source(excerpt(name, 1000), path, path.stat().st_size)]
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
    except zipfile.BadZipFile:
        raise AnalysisError(f"{path} is cut short, or is no zip archive.") from None
    return [
        Source(excerpt(f"{name}/{it.filename}", 1000), path, it.file_size, it.filename)
        for it in members
        if not it.is_dir() and _is_named(PurePosixPath(it.filename), ".pgn")
    ]


def _is_named(path: PurePath, *suffixes: str) -> bool:
    """Hidden files do not count: macOS puts a "._games.pgn" beside "games.pgn"."""
    is_hidden = any(part.startswith(".") for part in path.parts)
    return not is_hidden and any(suffix.lower() in suffixes for suffix in path.suffixes)
