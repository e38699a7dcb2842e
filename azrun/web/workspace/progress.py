"""A job's events as one bar, with the time that is left."""

import time
from collections import defaultdict

from azrun.events import Event, Notice, Progress, Stage
from azrun.studies.sizing import TRAINING_SHARE
from azrun.web.workspace.jobs import Job

_ESTIMATE_AFTER = 0.1  # of the work. Until then, the minutes that were asked for are the estimate
_MOST_SHOWN = 0.99  # since a report is still to be written
_TELL_SECONDS = 0.5


class Tracker:
    """A listener."""

    def __init__(self, job: Job) -> None:
        self._job, self._order, self._told = job, job.record.order, 0.0
        self._due = time.time() + 60 * self._order.minutes
        self._latest: dict[Stage, dict[str, Progress]] = defaultdict(dict)
        self._first: tuple[float, float] | None = None  # the time and the work at the first step
        self._share: float | None = None
        self.warnings: list[str] = []

    def __call__(self, event: Event) -> None:
        if isinstance(event, Notice):
            if event.warning:
                self.warnings.append(event.text)
            else:
                self._tell(event.text)
        elif event.stage == "solving":  # its "run" says how far the proof is
            if self._order.kind == "solve":
                self._advance(event.done / event.total)
            self._tell(event.run)
        else:
            self._follow(event)

    def _follow(self, event: Progress) -> None:
        runs = self._latest[event.stage]
        before, runs[event.run] = runs.get(event.run), event
        if before is None or event.done == before.done:
            return  # the runs are being announced
        trained, measured = self._done("training"), self._done("measuring")
        self._advance(TRAINING_SHARE * trained + (1 - TRAINING_SHARE) * measured)
        if time.time() - self._told >= _TELL_SECONDS or event.done >= event.total:
            self._tell("Training the agents." if trained < 1 else "The agents are playing.")

    def _done(self, stage: Stage) -> float:
        runs = self._latest[stage].values()
        total = sum(it.total for it in runs)
        return sum(it.done for it in runs) / total if total else float(bool(runs))

    def _advance(self, work: float) -> None:
        """What earlier commands did in the folder is no part of this job."""
        now = time.time()
        since, before = self._first = self._first or (now, work)
        share = (work - before) / (1 - before) if before < 1 else 1
        self._share = min(max(share, self._share or 0), _MOST_SHOWN)
        if share >= _ESTIMATE_AFTER:
            # A valuation or a sweep adds rounds until its minutes are spent.
            least = self._due if self._order.kind in ("value", "sweep") else 0
            self._due = max(since + (now - since) / share, least)

    def _tell(self, text: str) -> None:
        """`ends` is a time on this machine's clock. Working out some material has no budget."""
        self._told = time.time()
        is_unknown = self._order.material and (self._share or 0) < _ESTIMATE_AFTER
        ends = None if is_unknown else self._due
        self._job.tell("progress", {"text": text, "share": self._share, "ends": ends})
