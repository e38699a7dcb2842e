"""A workspace, opened: its drafts and jobs together, and how the page sees them."""

import os
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from azrun.errors import StudyError
from azrun.store import shipped
from azrun.web.workspace.drafts import REMOVED, Drafts
from azrun.web.workspace.jobs import Job, Order, Queue
from azrun.web.workspace.runner import Runner

DEFAULT_FOLDER = Path("~/azrun-workspace")
SHELF = "workspace"  # begins the keys of its studies
OFF = (
    "Other computers can reach this server, so it starts no work, and drafts stay in this browser. "
    "To allow both, start it with --allow-work."
)


class Workspace:
    """The folder is made when the first draft is saved. `spared` is never written to."""

    def __init__(self, folder: Path, spared: Path | None, workers: int) -> None:
        self.folder = folder = folder.expanduser().resolve()
        shipped.check_is_outside(folder)
        nearest = next(it for it in (folder, *folder.parents) if os.access(it, os.F_OK))
        if not nearest.is_dir():
            raise StudyError(f"{nearest} is a file. Give --workspace a folder.")
        if not os.access(nearest, os.W_OK | os.X_OK):
            raise StudyError(f"{nearest} cannot be written to. Give --workspace another folder.")
        if spared and any(
            (folder / it).is_relative_to(spared.resolve()) for it in ("drafts", "jobs", "runs")
        ):
            raise StudyError(f"{spared} is only read. Give --workspace a folder outside it.")
        self._drafts, self._queue = Drafts(folder / "drafts"), Queue(folder, spared)
        self.runner = Runner(self._queue, workers)
        self._lock = threading.Lock()

    def save(self, name: str, text: str, base: str | None) -> tuple[str, str]:
        with self._lock:
            return self._drafts.save(name, text, base)

    def rename(self, name: str, new: str | None) -> str:
        """Without a new name, the draft is put away, or brought back."""
        with self._lock:
            if new is not None:
                new = self._drafts.rename(name, new)
            elif name.startswith(REMOVED):
                new = self._drafts.bring_back(name)
            else:
                new = self._drafts.put_away(name)
            self._queue.follow(name, new)
        return new

    def start(self, order: Order, draft: str, toml: str) -> int:
        with self._lock:
            job = self._queue.add(order, draft, toml)
        self.runner.wake()
        return job.number

    def stop(self, number: int) -> None:
        self._queue.find(number).stop()

    def view(self, draft: str | None) -> dict[str, Any]:
        """Every draft, every job that is to come, and the earlier ones of that draft."""
        with self._lock:
            drafts, jobs = self._drafts.texts(), self._queue.jobs()
        pending, shown = [it for it in jobs if it.is_pending], []
        for job in jobs:
            if job in pending or job.record.draft == draft:
                with suppress(OSError, StudyError):  # its rules were deleted by hand
                    shown.append(_of_job(job, pending.index(job) if job in pending else None))
        return {"folder": str(self.folder), "drafts": drafts, "jobs": shown}


def open_default(spared: Path | None, workers: int) -> Workspace | str:
    """Or why it is closed. Whoever came to play or to watch needs no home folder."""
    try:
        return Workspace(DEFAULT_FOLDER, spared, workers)
    except StudyError as error:
        cause = str(error)
    except RuntimeError:  # from `expanduser`
        cause = "There is no home folder. Give --workspace a folder."
    return f"{cause} Until then, no work can be started, and drafts stay in the browser."


def _of_job(job: Job, ahead: int | None) -> dict[str, Any]:
    record, result = job.record, job.told("result") if ahead is None else None
    if ahead is not None:
        state = "waiting" if ahead else "running"
    else:
        state = "stopped" if result is None else "failed" if "error" in result else "done"
    progress = (job.told("progress") if state == "running" else None) or {}
    ends = progress.pop("ends", None)
    return record.model_dump() | {
        "number": job.number,
        "study": record.study and f"{SHELF}/{record.study}",
        "toml": job.toml,
        "state": state,
        "ahead": ahead,
        "progress": progress | {"seconds_left": ends and max(ends - time.time(), 0)},
        "result": result,
    }
