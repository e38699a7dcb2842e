"""What defines a stored table, and one agent's share of it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NamedTuple

from azrun.arrays import Arrays
from azrun.errors import DamagedFileError
from azrun.seeds import seeds_for
from azrun.settings import OpeningSettings
from azrun.store.columns import Between, read_rows
from azrun.store.files import file_name
from azrun.store.manifest import Manifest
from azrun.store.row_files import Row, RowFile, gaps, list_row_files
from azrun.store.runs import Run

if TYPE_CHECKING:
    import pandas as pd

    from variants import Variant

Options = dict[str, Any]  # of a measurement. They become columns
Plies = Annotated[int, Between(0, 10_000)]
Score = Annotated[float, Between(0, 1)]

OPENING_WORK = 60  # see `Wanted.work`


class Wanted(NamedTuple):
    items: int  # each with its own seed: games, lines, or pairs of games
    work: int  # for one item, roughly, counted in simulations a move
    options: Options
    checkpoint: int | None = None  # whose weights play; by default the last


class Rival(NamedTuple):
    variant: Variant
    weights: Arrays


class Setup(NamedTuple):
    """All that a worker needs to play. The weights fit `variant`, wherever they were trained."""

    variant: Variant
    weights: Arrays
    opening: OpeningSettings
    max_plies: int
    rival: Rival | None = None
    finish_decided: float = 1


class Table(ABC):
    """A subclass is the whole definition of a table. `plan.TABLES` lists them."""

    name: ClassVar[str]  # as in `analysis.StudyData`
    row: ClassVar[type]  # a `TypedDict` of its own columns
    defaults: ClassVar[Row] = {}  # of the columns that earlier releases did not write
    rival_keeps_its_rules: ClassVar[bool] = True  # if an option names a `rival`

    @abstractmethod
    def wanted(self, manifest: Manifest, run: Run) -> Iterator[Wanted]:
        """What the study's settings ask of one run."""

    @abstractmethod
    def play(self, setup: Setup, options: Options, seeds: list[int]) -> Iterator[Sequence[Row]]:
        """The rows of each seed, which depend on it alone; or none, if the rules allow none."""

    @abstractmethod
    def for_analysis(self, rows: pd.DataFrame, measurement: Measurement) -> pd.DataFrame:
        """From the stored rows to those of `analysis.StudyData`."""

    def contradiction(self, rows: Any, items: range) -> str | None:
        """What is wrong with an Arrow table whose columns are each in order."""
        return None


@dataclass(frozen=True)
class Measurement:
    """The rows that one run's agent adds to a table, under one rule set and some options."""

    table: Table
    run: Run
    variant: str  # the rules that it plays by, which need not be those of its training
    count: int
    work: int
    options: Options
    checkpoint: int

    @property
    def label(self) -> str:
        """It names the folder and seeds the games, so it must never change."""
        return "-".join([self.table.name.replace("_", "-"), *map(str, self.options.values())])

    @property
    def rival(self) -> str | None:
        """The variant whose agent of the same run takes part."""
        return self.options.get("rival")

    @property
    def labels(self) -> Options:
        """The columns that are the same in all its rows."""
        return {"variant": self.variant, "run": self.run.number} | self.options

    @property
    def folder(self) -> Path:
        under = [] if self.variant == self.run.variant else ["under", file_name(self.variant)]
        return self.run.measured_path(self.checkpoint).joinpath(*under, file_name(self.label))

    def files(self) -> list[RowFile]:
        return list_row_files(self.folder, self.count)

    def missing(self) -> list[range]:
        return list(gaps(self.files(), self.count))

    def done(self) -> int:
        return self.count - sum(map(len, self.missing()))

    def read(self, file: RowFile) -> Any:
        """An Arrow table. Raises DamagedFileError unless the rows are of this measurement."""
        rows = read_rows(file, self.table.row, self.labels, self.table.defaults)
        if len(rows) and (fault := self.table.contradiction(rows, file.items)):
            raise DamagedFileError(f"{file.path} is damaged: {fault}.")
        return rows

    def rows(self, setup: Setup, items: range) -> list[Row]:
        """A pure task. A row's `item` says which seed it came from."""
        seeds = seeds_for((*self.run.key, self.label), items).tolist()
        played = zip(items, self.table.play(setup, self.options, seeds), strict=False)
        return [{**self.labels, **row, "item": item} for item, rows in played for row in rows]

    def total(self, rows: pd.DataFrame) -> pd.DataFrame:
        """One row of the labels, with the number of games."""
        return rows.iloc[:1][list(self.labels)].assign(games=len(rows))
