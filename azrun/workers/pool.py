"""An executor of freshly started, single-threaded worker processes.

`ProcessPoolExecutor` would not do: one dead worker breaks all of it, a worker that dies while
writing a large result hangs it, and its workers outlive a study that was killed.
"""

import contextlib
import io
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import Any, cast

from azrun.errors import StudyError
from azrun.workers import worker
from azrun.workers.scheduler import Arguments, Result

ATTEMPTS = 3
MOST_WORKERS = 256
PIPE_BYTES = 1 << 20
THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMBA_NUM_THREADS",
)


# glibc would hand each large array back to the system, and fault its pages in again at each step.
KEEP_FREED_MEMORY = {
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(256 << 20),
}


class WorkerDiedError(StudyError):
    """Every worker that was given this task died."""


def count_workers(asked: int | None) -> int:
    """By default, one for each core that this process may use."""
    if asked is not None:
        if not 1 <= asked <= MOST_WORKERS:
            raise StudyError(f"Workers must be from 1 to {MOST_WORKERS}, not {asked}.")
        return asked
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class WorkerPool(Executor):
    """Workers start when first needed. One that dies is replaced, and its task is run again."""

    def __init__(self, workers: int) -> None:
        self._calls: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()
        self._processes: set[subprocess.Popen[bytes]] = set()
        self._guard = threading.Lock()
        self._closed = False
        self._threads = [threading.Thread(target=self._attend, daemon=True) for _ in range(workers)]
        for thread in self._threads:
            thread.start()

    def submit(
        self,
        fn: Callable[Arguments, Result],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Future[Result]:
        future: Future[Result] = Future()
        self._calls.put((future, partial(fn, *args, **kwargs)))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """End the workers at once. Tasks are pure, so one that is cut short harms nothing."""
        with self._guard:
            self._closed = True
            for process in self._processes:
                process.kill()
        for _ in self._threads:
            self._calls.put(None)
        if wait:
            for thread in self._threads:
                thread.join()

    def _attend(self) -> None:
        """Feed one worker, for as long as the pool lives."""
        process = None
        while (entry := self._calls.get()) is not None:
            future, call = entry
            deaths = 0
            while not future.done():
                try:
                    process = process or self._start()
                    future.set_result(_ask(process, call))
                except _Gone:
                    assert process is not None
                    code = self._bury(process)
                    process, deaths = None, deaths + 1
                    if deaths == ATTEMPTS:
                        future.set_exception(WorkerDiedError(_obituary(code)))
                except Exception as error:
                    future.set_exception(error)
            del entry, future, call  # they hold tens of megabytes
        if process is not None:
            self._bury(process)

    def _start(self) -> subprocess.Popen[bytes]:
        environment = KEEP_FREED_MEMORY | os.environ | dict.fromkeys(THREAD_VARIABLES, "1")
        environment["PYTHONPATH"] = os.pathsep.join(str(Path(p).absolute()) for p in sys.path)
        with self._guard:
            if self._closed:
                raise RuntimeError("The workers have been shut down.")
            # A process group of its own keeps the terminal's Ctrl-C from the worker.
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", worker.__name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=environment,
                process_group=0,
            )
            self._processes.add(process)
        _widen_pipes(process)
        return process

    def _bury(self, process: subprocess.Popen[bytes]) -> int:
        with contextlib.suppress(OSError), process:  # closes the pipes and waits
            process.kill()
        with self._guard:
            self._processes.discard(process)
        return process.wait()


class _Gone(Exception):
    """The worker's pipes have closed."""


def _ask(process: subprocess.Popen[bytes], call: Callable[[], Any]) -> Any:
    assert process.stdin is not None
    try:
        worker.send(process.stdin, call)
        result, error = worker.receive(cast(io.BufferedIOBase, process.stdout))
    except (EOFError, OSError) as closed:
        raise _Gone from closed
    if error is not None:
        raise error
    return result


def _widen_pipes(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "linux":
        import fcntl

        for pipe in (process.stdin, process.stdout):
            assert pipe is not None
            with contextlib.suppress(OSError):  # the user's allowance of pipe memory is spent
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, PIPE_BYTES)


def _obituary(code: int) -> str:
    cause = f"signal {-code}" if code < 0 else f"exit code {code}"
    return (
        f"{ATTEMPTS} workers in a row died on the same task, the last with {cause}. "
        "If memory is short, use fewer workers."
    )
