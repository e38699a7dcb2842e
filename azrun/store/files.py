"""Files that are either whole or absent, and that tell when they have been damaged."""

import hashlib
import json
import os
import re
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from azrun.arrays import Arrays
from azrun.errors import DamagedFileError, StudyError
from azrun.store import packing
from variants.files import naming, patiently, remove, rename, replacing

ARRAYS_VERSION = 2
MOST_BYTES_READ = 250_000_000  # of a log or a table
LOGGED_NUMBERS = ("generation", "positions", "games", "seconds", "time")
PARTIAL = ".partial"
DEVICE_NAME = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def write_atomically(path: Path, content: bytes) -> None:
    with _replacing(path) as partial:
        partial.write_bytes(content)


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    """A temporary name to write to. Once flushed, that file takes the place of `path`."""
    with replacing(path, path.with_name(path.name + PARTIAL)) as partial:
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file.fileno())


def remove_leftovers(folder: Path) -> None:
    """Remove the temporary files of writes that were killed: ours, and those of safetensors."""
    for path in [*folder.rglob(f"*{PARTIAL}"), *folder.rglob(".tmp??????")]:
        remove(path)


def set_aside(path: Path) -> None:
    """Keep a damaged file under a name that nothing reads."""
    rename(path, path.with_name(path.name + ".damaged"))


def file_name(text: str) -> str:
    """A name that is safe on every file system, and different for different texts."""
    plain = re.sub(r"[^a-z0-9]+", "-", text.lower())[:48].strip("-")
    if plain and plain == text and not DEVICE_NAME.fullmatch(plain):
        return plain
    return f"{plain}_{hashlib.sha256(text.encode()).hexdigest()[:8]}"


def save_arrays(
    path: Path,
    arrays: Arrays,
    details: Mapping[str, Any] | None = None,
    *,
    packed: bool = False,
    base: Path | None = None,
) -> None:
    """Files that are kept should be `packed`, which loses nothing.

    With a `base`, a file beside it that has none, only the differences from that are packed.
    """
    dense = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    text = json.dumps(details or {})
    metadata = {"version": str(ARRAYS_VERSION), "details": text, "checksum": _checksum(dense, text)}
    if packed or base:
        dense, layouts = packing.pack(dense, _load(base, may_refer=False)[0] if base else {})
        metadata |= {"packed": json.dumps(layouts)} | ({"base": base.name} if base else {})
    with _replacing(path) as partial:
        partial.touch()
        usual_mode = partial.stat().st_mode  # safetensors makes its files private
        try:
            save_file(dense, partial, metadata)
        except SafetensorError as error:
            if (code := re.search(r"os error (\d+)", str(error))) is None:
                raise
            raise OSError(int(code[1]), os.strerror(int(code[1]))) from error
        with suppress(OSError):  # a file system without modes
            partial.chmod(usual_mode)


def load_arrays(path: Path) -> tuple[Arrays, dict[str, Any]]:
    """The arrays and details that were saved. Raises DamagedFileError for anything else."""
    return _load(path, may_refer=True)


def _load(path: Path, may_refer: bool) -> tuple[Arrays, dict[str, Any]]:
    try:
        with safe_open(path, framework="numpy") as file:
            metadata = file.metadata() or {}
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        version, text = int(metadata["version"]), metadata["details"]
        details = dict(json.loads(text))
        if "packed" in metadata and version <= ARRAYS_VERSION:
            base = _base(path, metadata["base"]) if may_refer and "base" in metadata else {}
            arrays = packing.unpack(arrays, json.loads(metadata["packed"]), base)
    except StudyError:
        raise
    except FileNotFoundError:
        raise DamagedFileError(f"{path} is missing.") from None
    except (
        SafetensorError,
        AttributeError,
        KeyError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        raise DamagedFileError(f"{path} is damaged: it cannot be read.") from error
    if version > ARRAYS_VERSION:
        raise StudyError(f"{path} was written by a newer azrun (format {version}). Upgrade azrun.")
    if metadata.get("checksum") != _checksum(arrays, text):
        raise DamagedFileError(f"{path} is damaged: its checksum is wrong.")
    return arrays, details


def _base(path: Path, name: str) -> Arrays:
    try:
        return _load(path.with_name(name), may_refer=False)[0]
    except DamagedFileError as error:
        raise DamagedFileError(f"{path} cannot be read without another file. {error}") from None


def _checksum(arrays: Arrays, details: str) -> str:
    checksum = zlib.crc32(details.encode())
    for name, array in sorted(arrays.items()):
        checksum = zlib.crc32(f"{name} {array.dtype.name} {array.shape}".encode(), checksum)
        checksum = zlib.crc32(array.reshape(-1).view(np.uint8).data, checksum)
    return f"{checksum:08x}"


@patiently
def append_line(path: Path, entry: Mapping[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with naming(path), path.open("ab+") as file:
        file.seek(max(file.tell() - 1, 0))
        was_cut_short = file.read(1) not in (b"", b"\n")
        file.write(b"\n" * was_cut_short + json.dumps(entry).encode() + b"\n")


def read_bytes(path: Path) -> bytes:
    if path.stat().st_size > MOST_BYTES_READ:
        raise DamagedFileError(f"{path} is damaged: it has over {MOST_BYTES_READ:,} bytes.")
    return path.read_bytes()


def read_lines(path: Path) -> list[dict[str, Any]]:
    """The entries of a log of JSON lines, without any line that is cut short or damaged."""
    entries = []
    for line in read_bytes(path).splitlines() if path.exists() else ():
        try:
            entry = json.loads(line)
        except (RecursionError, ValueError):
            continue
        if isinstance(entry, dict) and all(_is_count(entry.get(it, 0)) for it in LOGGED_NUMBERS):
            entries.append(entry)
    return entries


def _is_count(value: object) -> bool:
    return isinstance(value, int | float) and (value == 0 or 1e-9 < value < 1e15)
