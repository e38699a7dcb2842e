"""What a run has still to do: by its budget of positions, or by the clock."""

import shutil
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from azrun.errors import StudyError
from azrun.store.folder import Study
from azrun.store.manifest import Timetable, write_manifest
from azrun.store.runs import CHECKPOINTS, Run, checkpoints_between
from azrun.training.generations import Generation, generations, rate_at, step_towards
from azrun.training.loop import Snapshot

_FEWEST_POSITIONS = 25  # between two checkpoints
_FRESH = 0.3  # the share of each generation in the running pace


class Schedule:
    """By positions, so that a resumed run equals an unbroken one."""

    def __init__(self, study: Study, run: Run) -> None:
        self.study, self.run = study, run
        self.settings = study.manifest.settings_of(run.variant)

    def latest(self, now: Snapshot) -> Generation | None:
        """The generation that ended in this snapshot, at least if it was a checkpoint."""
        return next((it for it in self._all() if it.number == now.generation), None)

    def left(self, now: Snapshot) -> Iterator[Generation]:
        return (it for it in self._all() if it.number > now.generation)

    def seconds(self) -> float:
        """That have been spent of a budget in minutes."""
        return 0

    def _all(self) -> Iterator[Generation]:
        return generations(self.settings, self.run.inherited, self.run.budgets)


class TimedSchedule(Schedule):
    """Each generation is sized by the latest pace, and the manifest follows the estimates."""

    def __init__(self, study: Study, run: Run, timetable: Timetable) -> None:
        super().__init__(study, run)
        self._table, self._zero = timetable, 0.0

    def latest(self, now: Snapshot) -> Generation | None:
        if now.generation not in self._table.generations:
            return super().latest(now)
        count = self._table.generations.index(now.generation) + 1
        mark = self._table.checkpoints[count - 1]
        return Generation(now.generation, mark, 0, True, count % CHECKPOINTS == 0)

    def left(self, now: Snapshot) -> Iterator[Generation]:
        table, settings = self._table, self.settings
        spans = list(pairwise([0, *(60 * it for it in table.minutes)]))
        due = [a + (b - a) * (n + 1) / CHECKPOINTS for a, b in spans for n in range(CHECKPOINTS)]
        ended = [it for it in table.generations if it <= now.generation]
        if len(ended) < len(due) and self.study.manifest.positions_a_minute is None:
            raise StudyError("It was trained by the clock, and a study cannot do that again.")
        marks, self._zero = table.checkpoints[: len(ended)], time.monotonic() - now.seconds
        self._discard(table.checkpoints[len(ended) : len(table.generations)])
        pace = (self.study.manifest.positions_a_minute or 60) / 60  # positions a second
        while len(marks) < len(due):
            began, done = self.seconds(), max([now.positions, *marks])
            ahead = _expected_marks(done, pace, [when - began for when in due[len(marks) :]])
            step = step_towards(settings, done, ahead[0])
            start, end = spans[len(marks) // CHECKPOINTS]
            to_middle = step / pace / 2  # seconds
            share_left = min(max(end - began - to_middle, to_middle) / (end - start), 1)
            rate = rate_at(settings, share_left, is_restart=start > 0)
            progress = 1 if start else 1 - share_left

            number, before, expected = now.generation + 1, now.positions, marks + ahead
            if is_checkpoint := done + step == ahead[0]:
                ended, marks = [*ended, number], [*marks, ahead[0]]
            self._store(table.model_copy(update={"checkpoints": expected, "generations": ended}))
            is_last = is_checkpoint and len(marks) % CHECKPOINTS == 0
            yield Generation(number, done + step, rate, is_checkpoint, is_last, progress)
            spent = max(self.seconds() - began, 1e-3)
            pace = 1 / ((1 - _FRESH) / pace + _FRESH * spent / max(now.positions - before, 1))
        yield from super().left(now)

    def seconds(self) -> float:
        return time.monotonic() - self._zero

    def _all(self) -> Iterator[Generation]:
        """Those of any budgets in positions that a study has added since."""
        table, settings = self._table, self.settings
        later = generations(settings, table.checkpoints[-1], self.run.budgets[len(table.minutes) :])
        return (it._replace(number=it.number + table.generations[-1], progress=1) for it in later)

    def _discard(self, checkpoints: list[int]) -> None:
        """They came after the snapshot that the run goes on from, and will not be met again."""
        for positions in checkpoints:
            self.run.weights_path(positions).unlink(missing_ok=True)
            shutil.rmtree(self.run.measured_path(positions), ignore_errors=True)

    def _store(self, timetable: Timetable) -> None:
        manifest = self.study.manifest.under(timetable)
        write_manifest(self.study.folder, manifest)
        self.study = replace(self.study, manifest=manifest)
        self.run = self.study.run(timetable.variant, 1)


def _expected_marks(done: int, pace: float, seconds_ahead: list[float]) -> list[int]:
    """The positions at checkpoints that are due in so many seconds."""
    marks = [done]
    for seconds in seconds_ahead:
        marks.append(max(done + round(pace * seconds), marks[-1] + _FEWEST_POSITIONS))
    return marks[1:]


def schedule_of(study: Study, run: Run) -> Schedule:
    timetable = study.manifest.timetable
    return TimedSchedule(study, run, timetable) if timetable and run.marks else Schedule(study, run)


def extended(
    old: Timetable | None, variant: str, minutes: float, positions_a_minute: float
) -> Timetable:
    """The timetable for so many minutes in all."""
    totals, marks = (old.minutes, old.checkpoints) if old else ([], [])
    before, start = max(totals, default=0), max(marks, default=0)
    if old and minutes < before:
        raise StudyError(
            f"That folder holds a run of {before:g} minutes, and training cannot be taken back. "
            "Ask for at least as much, or give --out a new folder."
        )
    if old and minutes == before:
        return old
    more = max(round(positions_a_minute * (minutes - before)), CHECKPOINTS * _FEWEST_POSITIONS)
    return Timetable(
        variant=variant,
        minutes=[*totals, minutes],
        checkpoints=marks + checkpoints_between(start, start + more),
        generations=old.generations if old else [],
    )
