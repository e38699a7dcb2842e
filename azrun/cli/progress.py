"""Draws a study's events: bars on a terminal, and plain lines anywhere else."""

import time
from typing import Self

from rich import progress as bars
from rich.console import Console
from rich.table import Column

from azrun.console import console, duration, plain, say
from azrun.events import Event, Notice, Progress, Stage

RUNS_SHOWN = 8  # bars for single runs, below those of the stages
PLAIN_STEPS = 10  # lines for each stage
ESTIMATE_AFTER = 0.03  # of a stage


class Display:
    """A listener. It writes to standard error, which leaves standard output to the results."""

    def __init__(self, to: Console | None = None) -> None:
        self._console = to or console(stderr=True)
        self._started = time.monotonic()
        self._latest: dict[Stage, dict[str, Progress]] = {}
        self._first_moved: dict[Stage, tuple[float, float]] = {}  # time and share
        self._steps_told: dict[Stage, int] = {}
        self._tasks: dict[tuple[Stage, str | None], bars.TaskID] = {}
        self._bars = bars.Progress(
            bars.TextColumn(
                "{task.description}", markup=False, table_column=Column(min_width=28, no_wrap=True)
            ),
            bars.BarColumn(),
            bars.TaskProgressColumn(),
            bars.TextColumn("{task.fields[detail]}", markup=False),
            console=self._console,
            refresh_per_second=2,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close_bars()

    def __call__(self, event: Event) -> None:
        if isinstance(event, Notice):
            if all(_finished(it) for runs in self._latest.values() for it in runs.values()):
                self._close_bars()
            say(event.text, "yellow" if event.warning else "", to=self._console)
            return
        runs = self._latest.setdefault(event.stage, {})
        moved = event.run in runs and event.done != runs[event.run].done
        runs[event.run] = event
        share = sum(it.done for it in runs.values()) / max(sum(it.total for it in runs.values()), 1)
        detail = f"{sum(map(_finished, runs.values()))}/{len(runs)} runs"
        detail += self._time_left(event.stage, share) if moved else ""
        if self._console.is_interactive:
            self._draw(event, moved, share, detail)
        elif moved and int(share * PLAIN_STEPS) > self._steps_told.get(event.stage, 0):
            self._steps_told[event.stage] = int(share * PLAIN_STEPS)
            elapsed = duration(time.monotonic() - self._started)
            say(f"{elapsed:>7}  {event.stage} {share:.0%}, {detail}", to=self._console)

    def _time_left(self, stage: Stage, share: float) -> str:
        """Only for the earliest stage that has work left, since later ones get the idle workers."""
        unfinished = (
            s for s, runs in self._latest.items() if not all(map(_finished, runs.values()))
        )
        if stage != next(unfinished, None):
            return ""
        since, first_share = self._first_moved.setdefault(stage, (time.monotonic(), share))
        if share - first_share < ESTIMATE_AFTER:
            return ""
        left = (time.monotonic() - since) * (1 - share) / (share - first_share)
        return f", {duration(left)} left"

    def _draw(self, event: Progress, moved: bool, share: float, detail: str) -> None:
        self._bars.start()
        self._set((event.stage, None), event.stage.capitalize(), share, detail)

        # A run's matches during training get no bar of their own.
        if not moved or (event.stage == "measuring" and ("training", event.run) in self._tasks):
            return
        key = (event.stage, event.run)
        if _finished(event):
            if key in self._tasks:
                self._bars.remove_task(self._tasks.pop(key))
        elif key in self._tasks or len(self._tasks) < RUNS_SHOWN + len(self._latest):
            what = f"{event.done:,} positions" if event.stage == "training" else "measuring"
            self._set(key, f"  {plain(event.run)}", event.done / event.total, what)

    def _set(self, key: tuple[Stage, str | None], name: str, share: float, detail: str) -> None:
        if key not in self._tasks:
            self._tasks[key] = self._bars.add_task(name, total=1, detail=detail)
        self._bars.update(self._tasks[key], completed=share, detail=detail)

    def _close_bars(self) -> None:
        if self._tasks:
            self._bars.stop()
            for task in self._tasks.values():
                self._bars.remove_task(task)
            self._tasks.clear()


def _finished(progress: Progress) -> bool:
    return progress.done >= progress.total
