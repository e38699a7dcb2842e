"""Runs the queue's jobs one at a time, each in a process of its own."""

import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from azrun.errors import StudyError
from azrun.web.workspace.jobs import Job, Queue

TASK = "azrun.web.workspace.task"
_IDLE_SECONDS, _BUSY_SECONDS = 3.0, 0.25


class Runner:
    """A job that is cut short by the server's end stays in the queue, and so goes on next time."""

    def __init__(self, queue: Queue, workers: int) -> None:
        self._queue, self._workers = queue, workers
        self._woken, self._closed = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._attend, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self.wake()
        self._thread.join()

    def wake(self) -> None:
        self._woken.set()

    def _attend(self) -> None:
        while not self._closed.is_set():
            self._woken.clear()
            with suppress(Timeout, OSError):  # another server is at work here; the disk is full
                if self._queue.pending():
                    with FileLock(self._queue.folder / "queue.lock", timeout=0):
                        while not self._closed.is_set() and (jobs := self._queue.pending()):
                            self._run(jobs[0])
            self._woken.wait(_IDLE_SECONDS)

    def _run(self, job: Job) -> None:
        try:
            self._queue.check_may_write(job)
        except StudyError as error:
            return job.tell("result", {"error": str(error)})
        job.tell("progress", {})
        with self._start(job) as process:
            while process.poll() is None and not job.is_stopped:
                if self._closed.wait(_BUSY_SECONDS):
                    break
            process.kill()  # a study loses only the batch in progress, and its workers end with it
        # A signal that was meant for us both may have reached it first.
        if job.is_pending and not self._closed.wait(1):
            cause = f"The work ended unexpectedly, with code {process.returncode}."
            job.tell("result", {"error": f"{cause} See {job.folder / 'log.txt'}."})

    def _start(self, job: Job) -> subprocess.Popen[bytes]:
        path = os.pathsep.join(str(Path(it).absolute()) for it in sys.path)
        with (job.folder / "log.txt").open("ab") as log:
            return subprocess.Popen(
                [sys.executable, "-P", "-m", TASK, str(job.folder), str(self._workers)],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                env=os.environ | {"PYTHONPATH": path},
                process_group=0,  # which keeps the terminal's Ctrl-C from it
            )
