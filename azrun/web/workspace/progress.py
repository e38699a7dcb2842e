"""A job's events as one bar, with the time that is left."""

import time
from typing import Any

from azrun.events import Event, Notice, Progress, Stage
from azrun.studies.sizing import TRAINING_SHARE
from azrun.web.workspace.jobs import Job

_WEIGHTS: dict[Stage, float] = {"training": TRAINING_SHARE, "measuring": 1, "solving": 1}
_ESTIMATE_AFTER = 0.1  # of the work. Until then, the minutes that were asked for are the estimate
_TELL_SECONDS = 0.5


class Tracker:
    """A listener."""

    def __init__(self, job: Job) -> None:
        self._job, self._began, self._told = job, time.time(), 0.0
        self._latest: dict[Stage, dict[str, Progress]] = {}
        self._first: tuple[float, float] | None = None  # the time and share of the first step
        self.warnings: list[str] = []

    def __call__(self, event: Event) -> None:
        if isinstance(event, Notice):
            if event.warning:
                self.warnings.append(event.text)
            else:
                self._tell(event.text)
            return
        runs = self._latest.setdefault(event.stage, {})
        before, runs[event.run] = runs.get(event.run), event
        if event.stage == "solving":
            self._latest["solving"] = {event.run: event}  # its "run" says how far the proof is
        elif before is None:
            return  # the runs are still being announced
        self._first = self._first or (time.time(), self._share())
        if time.time() - self._told >= _TELL_SECONDS or event.done >= event.total:
            self._tell(event.run if event.stage == "solving" else self._doing())

    def _doing(self) -> str:
        is_training = "training" in self._latest and self._share_of("training") < 1
        return "Training the agents." if is_training else "The agents are playing."

    def _share_of(self, stage: Stage) -> float:
        runs = self._latest[stage].values()
        total = sum(it.total for it in runs)
        return min(sum(it.done for it in runs) / total, 1) if total else 1

    def _share(self) -> float:
        done = sum(_WEIGHTS[it] * self._share_of(it) for it in self._latest)
        return done / sum(_WEIGHTS[it] for it in self._latest)

    def _tell(self, text: str) -> None:
        """`ends` is a time on this machine's clock."""
        self._told, order = time.time(), self._job.record.order
        ends = None if order.material else self._began + 60 * order.minutes
        told: dict[str, Any] = {"text": text, "share": None, "ends": ends}
        if self._first:
            # What earlier commands did in the folder is no part of this job.
            since, before = self._first
            told["share"] = share = (
                max(self._share() - before, 0) / (1 - before) if before < 1 else 1
            )
            if share >= _ESTIMATE_AFTER:
                told["ends"] = since + (self._told - since) / share
        self._job.tell("progress", told)
