"""What a run has still to do: by its budget of positions, or by the clock."""

import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise

from azrun.errors import StudyError
from azrun.store.folder import Study
from azrun.store.manifest import Timetable, write_manifest
from azrun.store.runs import CHECKPOINTS, Run, quarters
from azrun.training.generations import Generation, generations, rate_at, step_towards
from azrun.training.loop import Snapshot

_FEWEST_POSITIONS = 25  # between two checkpoints
_FRESH = 0.3  # the share of each generation in the running pace


class Schedule:
    """By positions, so that a resumed run equals an unbroken one."""

    def __init__(self, study: Study, run: Run) -> None:
        self.study, self.run = study, run

    def latest(self, now: Snapshot) -> Generation | None:
        """The generation that ended in this snapshot, if it was a checkpoint."""
        return next((it for it in self._all() if it.number == now.generation), None)

    def left(self, now: Snapshot) -> Iterator[Generation]:
        return islice(self._all(), now.generation, None)

    def _all(self) -> Iterator[Generation]:
        settings = self.study.manifest.settings_of(self.run.variant)
        return generations(settings, self.run.inherited, self.run.budgets)


class TimedSchedule(Schedule):
    """Each generation is sized by the latest pace, and the manifest follows the estimates."""

    def __init__(self, study: Study, run: Run, timetable: Timetable) -> None:
        super().__init__(study, run)
        self._table = timetable

    def latest(self, now: Snapshot) -> Generation | None:
        if now.generation not in self._table.generations:
            return None
        count = self._table.generations.index(now.generation) + 1
        mark = self._table.checkpoints[count - 1]
        return Generation(now.generation, mark, 0, True, count % CHECKPOINTS == 0)

    def left(self, now: Snapshot) -> Iterator[Generation]:
        table, settings = self._table, self.study.settings
        spans = list(pairwise([0, *(60 * it for it in table.minutes)]))
        due = [a + (b - a) * (n + 1) / CHECKPOINTS for a, b in spans for n in range(CHECKPOINTS)]
        ended = [it for it in table.generations if it <= now.generation]
        marks, zero = table.checkpoints[: len(ended)], time.monotonic() - now.seconds
        pace = (self.study.manifest.positions_a_minute or 60) / 60  # positions a second
        while len(marks) < len(due):
            now.seconds, done = time.monotonic() - zero, max([now.positions, *marks])
            ahead = [done]
            for when in due[len(marks) :]:
                ahead.append(
                    max(done + round(pace * (when - now.seconds)), ahead[-1] + _FEWEST_POSITIONS)
                )
            step, (start, end) = (
                step_towards(settings, done, ahead[1]),
                spans[len(marks) // CHECKPOINTS],
            )
            left = max(end - now.seconds - step / pace / 2, step / pace / 2) / (end - start)
            rate, is_checkpoint = (
                rate_at(settings, min(left, 1), start > 0),
                done + step == ahead[1],
            )
            ended += [now.generation + 1] * is_checkpoint
            self._store(
                Timetable(minutes=table.minutes, checkpoints=marks + ahead[1:], generations=ended)
            )
            marks += ahead[1:2] * is_checkpoint
            is_last, before = is_checkpoint and len(marks) % CHECKPOINTS == 0, now.positions
            yield Generation(now.generation + 1, done + step, rate, is_checkpoint, is_last)
            spent = max(time.monotonic() - zero - now.seconds, 1e-3)
            pace = 1 / ((1 - _FRESH) / pace + _FRESH * spent / max(now.positions - before, 1))

    def _store(self, timetable: Timetable) -> None:
        manifest = self.study.manifest.under(timetable)
        write_manifest(self.study.folder, manifest)
        self.study = replace(self.study, manifest=manifest)
        (self.run,) = self.study.runs


def schedule_of(study: Study, run: Run) -> Schedule:
    timetable = study.manifest.timetable
    return TimedSchedule(study, run, timetable) if timetable else Schedule(study, run)


def extended(old: Timetable | None, minutes: float, positions_a_minute: float) -> Timetable:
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
        minutes=[*totals, minutes],
        checkpoints=marks + quarters(start, start + more),
        generations=old.generations if old else [],
    )
