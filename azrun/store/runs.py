"""One run of one variant, and where its files are."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from azrun.arrays import Arrays
from azrun.seeds import Key
from azrun.store import carried
from azrun.store.files import load_arrays, read_lines

CHECKPOINTS = 4  # times in each budget that the weights are kept and their strength is measured


def checkpoints_between(start: int, budget: int, parts: int = CHECKPOINTS) -> list[int]:
    return sorted({start + (budget - start) * (it + 1) // parts for it in range(parts)} - {start})


class Origin(NamedTuple):
    """A study's copy of the agent that a run starts from."""

    path: Path
    digest: str
    positions: int  # that count as the run's own
    is_carried: bool = False  # to the run's rules already; or else it is a shipped agent of chess


@dataclass(frozen=True)
class Run:
    variant: str
    number: int  # from 1
    path: Path
    key: Key  # the root of all its seeds
    budgets: tuple[int, ...]  # running totals of positions, the parent's included
    parent: Run | None = None  # the run whose agent it starts from
    shared: bool = False  # it is only trained to be a parent
    origin: Origin | None = None  # in place of a parent
    marks: tuple[int, ...] = ()  # its first checkpoints, if a timetable sets them
    parts: int = CHECKPOINTS  # of each budget, that end in a checkpoint

    @property
    def name(self) -> str:
        return f"{self.variant}, {'parent' if self.shared else 'run'} {self.number}"

    @property
    def inherited(self) -> int:
        start = self.parent or self.origin
        return start.positions if start else 0

    @property
    def positions(self) -> int:
        return self.budgets[-1]

    @property
    def checkpoints(self) -> list[int]:
        """The positions at which it is to keep its weights."""
        spans = pairwise([self.inherited, *self.budgets])
        by_positions = [mark for span in spans for mark in checkpoints_between(*span, self.parts)]
        return [*self.marks, *by_positions[len(self.marks) :]] or [self.positions]

    @property
    def halfway(self) -> int:
        """The checkpoint, or the start, that is nearest to half of its training in this folder."""
        half = (self.foreign + self.positions) / 2
        earlier = [self.inherited] * self.is_carried + self.checkpoints[:-1]
        return min(earlier, key=lambda it: abs(it - half), default=self.positions)

    @property
    def foreign(self) -> int:
        """Those of its positions that were played before the study."""
        return self.inherited if self.origin and not self.is_carried else 0

    @property
    def is_carried(self) -> bool:
        return bool(self.origin and self.origin.is_carried)

    @property
    def log_path(self) -> Path:
        return self.path / "log.jsonl"

    @property
    def failure_path(self) -> Path:
        return self.path / "failure.txt"

    @property
    def trained(self) -> bool:
        return self.weights_path(self.positions).exists()

    @property
    def played(self) -> int:
        """Positions so far, the parent's included."""
        if self.trained:
            return self.positions
        logged = [entry.get("positions", 0) for entry in read_lines(self.log_path)]
        return min(max([self.inherited, *logged]), self.positions)

    @property
    def failure(self) -> str | None:
        """Why the last attempt at this run stopped, if it failed."""
        if not self.failure_path.exists():
            return None
        return self.failure_path.read_text(encoding="utf-8", errors="replace").partition("\n")[0]

    def weights_path(self, positions: int) -> Path:
        return self.path / f"weights-{positions}.safetensors"

    def measured_path(self, positions: int) -> Path:
        return self.path / f"measured-{positions}"

    def weights(self, positions: int | None = None) -> Arrays:
        """The network at a checkpoint, by default the last."""
        positions = self.positions if positions is None else positions
        if self.origin and self.is_carried and positions == self.inherited < self.positions:
            return carried.read(self.origin.path, self.origin.digest).weights
        return load_arrays(self.weights_path(positions))[0]
