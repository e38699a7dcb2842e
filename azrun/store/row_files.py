"""Measured rows, as Parquet files of one batch each.

A file is named `<first item>-<item after the last>-<CRC-32>.parquet`. So a listing tells what has
been measured, and any damage shows.
"""

import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow
import pyarrow.parquet

from azrun.errors import DamagedFileError, StudyError
from azrun.store.files import MOST_BYTES_READ, read_bytes, write_atomically

Row = Mapping[str, Any]

TABLE_VERSION = 2
VERSION_KEY = b"azrun.version"
MOST_CELLS = 20_000_000  # in one file
NAME = re.compile(r"([0-9]{1,9})-([0-9]{1,9})-([0-9a-f]{8})\.parquet")


class RowFile(NamedTuple):
    path: Path
    items: range
    checksum: int

    def content(self) -> bytes:
        content = read_bytes(self.path)
        if zlib.crc32(content) != self.checksum:
            raise DamagedFileError(f"{self.path} is damaged: its checksum is wrong.")
        return content

    def table(self) -> Any:
        content = self.content()
        try:
            # An Arrow thread that lets go of `content` while Python exits aborts the process.
            file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(content), pre_buffer=False)
            version = int((file.metadata.metadata or {}).get(VERSION_KEY, 1))
            if version <= TABLE_VERSION and _fits_in_memory(file.metadata):
                table = file.read(use_threads=False).replace_schema_metadata()
                table.validate(full=True)
                return table
        except (pyarrow.ArrowException, OSError, ValueError) as error:
            raise DamagedFileError(f"{self.path} is damaged: it cannot be read.") from error
        if version <= TABLE_VERSION:
            raise DamagedFileError(f"{self.path} is damaged: it unpacks to too much.")
        raise StudyError(
            f"{self.path} was written by a newer azrun (format {version}). Upgrade azrun."
        )


def _fits_in_memory(metadata: Any) -> bool:
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    cells = sum(it.column(index).num_values for it in groups for index in range(it.num_columns))
    return bool(cells <= MOST_CELLS and sum(it.total_byte_size for it in groups) <= MOST_BYTES_READ)


def write_row_file(folder: Path, items: range, rows: Sequence[Row]) -> None:
    sink = pyarrow.BufferOutputStream()
    table = pyarrow.Table.from_pylist(rows, metadata={VERSION_KEY: str(TABLE_VERSION)})
    pyarrow.parquet.write_table(table, sink, compression="zstd")
    content = sink.getvalue().to_pybytes()
    name = f"{items.start:07}-{items.stop:07}-{zlib.crc32(content):08x}.parquet"
    write_atomically(folder / name, content)


def list_row_files(folder: Path, count: int) -> list[RowFile]:
    """The files that hold any of the first `count` items, in order.

    Where two copies of a folder were merged, files may overlap. Only the first of those counts.
    """
    matches = ((path, NAME.fullmatch(path.name)) for path in sorted(folder.glob("*.parquet")))
    files = (RowFile(path, range(int(m[1]), int(m[2])), int(m[3], 16)) for path, m in matches if m)
    kept: list[RowFile] = []
    for file in files:
        if file.items and (kept[-1].items.stop if kept else 0) <= file.items.start < count:
            kept.append(file)
    return kept


def gaps(files: Sequence[RowFile], count: int) -> Iterator[range]:
    """The stretches of the first `count` items that no file holds."""
    reached = 0
    for items in (*(file.items for file in files), range(count, count)):
        if reached < items.start:
            yield range(reached, items.start)
        reached = max(reached, items.stop)
