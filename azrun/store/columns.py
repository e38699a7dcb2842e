"""What the rows of each measurement must hold.

A checksum shows that a file is as it was written. It does not show who wrote it, or for which run.
"""

import math
from typing import Any

import pyarrow
import pyarrow.compute

from azrun.errors import DamagedFileError
from azrun.measuring.plan import Measurement
from azrun.store.row_files import Part
from azrun.store.runs import Run

_GAMES = (
    *("start_fen", "moves", "san", "termination"),
    *("plies", "opening_plies", "white_score", "values"),
)
_COLUMNS = {
    **dict.fromkeys(("games", "breadth", "best_play", "set_openings", "won_endings"), _GAMES),
    **dict.fromkeys(("health", "matches"), ("score",)),
    "lines": ("ply", "san", "surprisal", "entropy", "legal_moves"),
    "sound": ("ply", "sound_moves", "legal_moves"),
    "distances": ("surprisal", "other_surprisal", "extra_candidates"),
}
_TEXT = ("start_fen", "moves", "san", "termination")
_WHOLE = {
    **dict.fromkeys(("ply", "plies", "opening_plies"), (0, 10_000)),
    **dict.fromkeys(("legal_moves", "sound_moves"), (0, 100_000)),
}
_REAL = {  # NaN stands for a game that was cut off, or for a measure that does not apply
    **dict.fromkeys(("white_score", "score"), (0, 1)),
    **dict.fromkeys(("surprisal", "other_surprisal"), (-1, math.inf)),
    **dict.fromkeys(("entropy", "extra_candidates"), (-1e5, 1e5)),
}


def read_rows(part: Part, run: Run, measurement: Measurement) -> Any:
    """The part's table. Raises DamagedFileError unless it holds rows of this measurement."""
    table = part.table()
    if not len(table):  # a measure that does not apply to the rules
        return pyarrow.table({})
    labels = {"variant": run.variant, "run": run.number} | measurement.options
    wanted = [*labels, "item", *_COLUMNS[measurement.table]]
    for name in wanted:
        if table.column_names.count(name) != 1 or not _fits(name, table[name], part, labels):
            raise DamagedFileError(f"{part.path} is damaged: its column {name} is not this run's.")
    if "moves" in wanted and not _are_games(table, part):
        raise DamagedFileError(f"{part.path} is damaged: its games contradict themselves.")
    return table.select(wanted)


def _fits(name: str, column: Any, part: Part, labels: dict[str, Any]) -> bool:
    if column.null_count:
        return False
    if name in labels:
        expected = pyarrow.scalar(labels[name])
        return bool(column.type == expected.type and column.unique().tolist() == [labels[name]])
    if name in _TEXT:
        return bool(column.type == pyarrow.string())
    if name == "values":
        if not pyarrow.types.is_list(column.type):
            return False
        values = pyarrow.compute.list_flatten(column)
        return not len(values) or _within(values, pyarrow.float64(), -0.01, 1.01)
    if name in _REAL:
        return _within(column, pyarrow.float64(), *_REAL[name])
    return _within(column, pyarrow.int64(), *_WHOLE.get(name, (part.items[0], part.items[-1])))


def _within(column: Any, kind: Any, low: float, high: float) -> bool:
    if column.type != kind or column.null_count:
        return False
    numbers = column.to_numpy()
    return not ((numbers < low) | (numbers > high)).any()


def _are_games(table: Any, part: Part) -> bool:
    """One for each item, with as many moves and values as plies."""
    plies = table["plies"].to_pylist()
    lengths = [[len(it.split()) for it in table[name].to_pylist()] for name in ("moves", "san")]
    lengths.append(pyarrow.compute.list_value_length(table["values"]).to_pylist())
    is_complete = len(table) == len(part.items) and table["item"].to_pylist() == list(part.items)
    return is_complete and all(counts == plies for counts in lengths)
