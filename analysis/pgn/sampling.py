"""The games of one group, of which only so many are kept, however many come."""

import random
from typing import Any

import pandas as pd

ROWS_AT_ONCE = 2_000  # as Python objects, which take several times the room of a table
_SLACK = 1.25  # times its size, at which a sample is thinned


class Sample:
    """Each game draws a lot, and the lowest lots stay. So most of a long file is never replayed."""

    def __init__(self, size: int | None) -> None:
        self.size, self.offered = size, 0
        self._random, self._lot, self._bar = random.Random(0), 0.0, 1.0
        self._rows: list[dict[str, Any]] = []
        self._tables: list[pd.DataFrame] = []

    @property
    def is_thinned(self) -> bool:
        return self._bar < 1

    def wants_next(self) -> bool:
        self.offered, self._lot = self.offered + 1, self._random.random()
        return self._lot < self._bar

    def add(self, row: dict[str, Any]) -> None:
        self._rows.append(row | {"lot": self._lot})
        if len(self._rows) == ROWS_AT_ONCE:
            self._gather(_SLACK)

    def tables(self) -> list[pd.DataFrame]:
        self._gather(1)
        return [table.drop(columns="lot") for table in self._tables]

    def _gather(self, slack: float) -> None:
        self._tables += [pd.DataFrame(self._rows)] if self._rows else []
        self._rows = []
        if self.size and sum(map(len, self._tables)) > slack * self.size:
            lots = pd.concat([table["lot"] for table in self._tables])
            self._bar = float(lots.sort_values().iloc[self.size])
            kept = [table[table["lot"] < self._bar] for table in self._tables]
            self._tables = [pd.concat(kept, ignore_index=True)]
