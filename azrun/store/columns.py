"""Checking stored rows against the `TypedDict` that declares their columns.

A checksum shows that a file is as it was written. It does not show who wrote it, or for which run.
"""

from functools import cache
from typing import Annotated, Any, NamedTuple, get_args, get_origin, get_type_hints

import pyarrow
import pyarrow.compute

from azrun.errors import DamagedFileError
from azrun.store.row_files import Row, RowFile

_ARROW = {
    str: pyarrow.string(),
    int: pyarrow.int64(),
    float: pyarrow.float64(),
    bool: pyarrow.bool_(),
}


class Between(NamedTuple):
    """Annotates a column of numbers. NaN passes, as for a game that was cut off."""

    low: float
    high: float


def read_rows(file: RowFile, row: type, labels: Row, defaults: Row) -> Any:
    """The file's table. Raises DamagedFileError unless it holds such rows, with these labels."""
    table = file.table()
    if not len(table):  # a measure that does not apply to the rules
        return pyarrow.table({})
    for name in defaults.keys() - set(table.column_names):
        table = table.append_column(name, pyarrow.repeat(defaults[name], len(table)))
    declared = {"item": Annotated[int, Between(file.items[0], file.items[-1])]} | _columns(row)
    for name in [*labels, *declared]:
        is_whole = table.column_names.count(name) == 1 and not table[name].null_count
        if not is_whole or not (
            _is_all(table[name], labels[name])
            if name in labels
            else _fits(table[name], declared[name])
        ):
            raise DamagedFileError(f"{file.path} is damaged: its column {name} is not this run's.")
    return table.select([*labels, *declared])


@cache
def _columns(row: type) -> dict[str, Any]:
    return get_type_hints(row, include_extras=True)


def _is_all(column: Any, label: object) -> bool:
    return bool(column.type == pyarrow.scalar(label).type and column.unique().tolist() == [label])


def _fits(column: Any, declared: Any) -> bool:
    if get_origin(declared) is list:
        if not pyarrow.types.is_list(column.type):
            return False
        items = pyarrow.compute.list_flatten(column)
        return not len(items) or _fits(items, *get_args(declared))
    kind, *limits = get_args(declared) or [declared]
    if column.type != _ARROW[kind] or column.null_count:
        return False
    return not any(
        ((column.to_numpy() < low) | (column.to_numpy() > high)).any() for low, high in limits
    )
