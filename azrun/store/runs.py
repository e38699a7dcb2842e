"""One run of one variant, and where its files are."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from azrun.arrays import Arrays
from azrun.seeds import Key
from azrun.store.files import load_arrays, read_lines


class Origin(NamedTuple):
    """A study's copy of a shipped agent."""

    path: Path
    digest: str
    positions: int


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

    def weights(self, positions: int | None = None) -> Arrays:
        """The network at a checkpoint, by default the last."""
        return load_arrays(self.weights_path(positions or self.positions))[0]
