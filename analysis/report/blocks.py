"""What a section of the page is made of."""

import base64
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from analysis import wording
from analysis.report.files import csv_text

MOST_ROWS = 16  # of a table that starts unfolded


def data_address(kind: str, text: str) -> str:
    """A file inside the page, which may be sent alone."""
    return f"data:{kind};base64,{base64.b64encode(text.encode()).decode()}"


@dataclass(frozen=True)
class Figure:
    name: str  # of its file
    title: str
    reading: str  # how to read it
    svg: str
    folded: bool = False

    @property
    def address(self) -> str:
        return data_address("image/svg+xml", self.svg)


class Column(NamedTuple):
    """A column as shown. Where the table has `key_low` and `key_high`, they stand below it."""

    key: str
    heading: str
    style: Callable[[Any], str] = str
    interval_style: Callable[[Any], str] | None = None  # by default the same

    @property
    def is_text(self) -> bool:
        return self.style is str


class Cell(NamedTuple):
    text: str
    interval: str
    is_text: bool


VARIANT = Column("variant", "Rule set")


def whole(value: float) -> str:
    return wording.number(value, 0)


def signed(value: float) -> str:
    return wording.number(value, signed=True)


def precise(value: float) -> str:
    return wording.number(value, 2)


@dataclass(frozen=True, eq=False)
class Table:
    name: str  # of its file, which holds all of `frame`
    title: str
    reading: str
    frame: pd.DataFrame
    columns: Sequence[Column]
    shown: pd.DataFrame | None = None  # the rows for the page, if not all
    folded: bool = False
    notes: Sequence[str] = ()

    def __post_init__(self) -> None:
        frame = self.frame if self.shown is None else self.shown
        kept = [
            column
            for column in self.columns
            if column.key in frame and frame[column.key].notna().any()
        ]
        object.__setattr__(self, "columns", kept)
        object.__setattr__(self, "folded", self.folded or len(frame) > MOST_ROWS)

    @property
    def address(self) -> str:
        return data_address("text/csv", csv_text(self.frame))

    @property
    def rows(self) -> list[list[Cell]]:
        frame = self.frame if self.shown is None else self.shown
        return [[_cell(row, column) for column in self.columns] for row in frame.to_dict("records")]


def _cell(row: dict[Any, Any], column: Column) -> Cell:
    low, high = (row.get(f"{column.key}_{end}", math.nan) for end in ("low", "high"))
    interval = ""
    if not math.isnan(low):
        style = column.interval_style or column.style
        interval = " to ".join(style(end).removesuffix("%") for end in (low, high))
    value = row[column.key]
    return Cell(
        wording.MISSING if pd.isna(value) else column.style(value), interval, column.is_text
    )


@dataclass(frozen=True)
class LeftOut:
    """A part of the report that these data cannot give."""

    what: str
    why: str = ""
    setting: str = ""  # with which a study asks for it


@dataclass(frozen=True)
class Lead:
    """The answer with which a section begins."""

    text: str


Block = Figure | Table | LeftOut | Lead


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    leads: list[Lead]
    figures: list[Figure]
    tables: list[Table]
