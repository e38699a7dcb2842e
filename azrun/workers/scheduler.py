"""Runs many jobs side by side on one executor.

A job is a generator that reads like a plain loop. It yields pure tasks, and is sent their results.
"""

import math
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple, ParamSpec, TypeVar

from azrun.errors import StudyError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

PIECE_SECONDS = 0.005  # that the driver spends on sending one more piece its weights
FEW_PIECES = 8  # so many cost too little to think about


class ExecutorError(StudyError):
    """The executor can run no more tasks. That is no job's fault, and stops them all."""


class Task(NamedTuple):
    function: Callable[..., Any]
    items: range | None = None
    work: int = 1  # of one item, beside the items of other tasks with this function
    batch: int | None = None


@dataclass(frozen=True)
class Piece:
    """Some of a task's items. It gives their result, and the seconds that they took."""

    func: Callable[[range], Any]  # named as in `partial`
    items: range

    def __call__(self) -> tuple[Any, float]:
        started = time.perf_counter()
        return self.func(self.items), time.perf_counter() - started


Steps = Generator[Task, list[Any], Result]


def call(
    function: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Steps[Result]:
    """Have one worker call a function."""
    results: list[Result] = yield Task(partial(function, *args, **kwargs))
    return results[0]


def spread(function: Callable[[range], Result], items: range) -> Steps[list[Result]]:
    """Cut `items` into a piece for each free worker. The results come in the items' order."""
    return (yield Task(function, items))


def spread_batches(
    function: Callable[[range], Result], items: range, batch: int, work: int
) -> Steps[tuple[range, list[Result]]]:
    """`spread` for the first whole batches of `items`: more of them where more workers are free.

    Returns the items that were done, and the results.
    """
    done, *results = yield Task(function, items, work, batch)
    return done, results


def run_here(steps: Steps[None]) -> None:
    """Do a job's tasks in this process, each in one piece. They must not be in batches."""
    with suppress(StopIteration):
        task = next(steps)
        while True:
            result = task.function() if task.items is None else task.function(task.items)
            task = steps.send([result])


def name_of(function: Callable[..., Any]) -> str:
    while hasattr(function, "func"):
        function = function.func
    return str(getattr(function, "__name__", "task"))


@dataclass(eq=False)
class Job:
    name: str
    steps: Steps[None]
    needs: Sequence["Job"] = ()  # they must succeed first
    after: Sequence["Job"] = ()  # they must end first
    filler: bool = False  # takes only the workers that other jobs leave idle
    finished: bool = False
    error: Exception | None = None
    task: Task | None = None  # the one in hand
    paces: dict[str, float] = field(default_factory=dict)  # seconds for a unit of work, by function
    unsent: deque[Callable[[], Any]] = field(default_factory=deque)
    sent: list[Future[Any]] = field(default_factory=list)

    @property
    def ready(self) -> bool:
        return not self.finished and all(job.finished for job in (*self.needs, *self.after))


class Scheduler:
    """Earlier jobs go first, and a job starts only when a worker would otherwise be idle.

    So no more jobs hold their data in memory than it takes to keep the workers busy. A job that
    raises is reported to `on_failure`, and the others go on; only a failing disk or executor stops
    them all. `workers` is a function where their number changes.
    """

    def __init__(
        self,
        executor: Executor,
        workers: int | Callable[[], int],
        on_failure: Callable[[Job, Exception], None],
    ) -> None:
        self._executor = executor
        self._count = workers if callable(workers) else lambda: workers
        self._workers = 1
        self._on_failure = on_failure
        self._jobs: list[Job] = []
        self._running: dict[Future[Any], Job] = {}

    def run(self, jobs: Sequence[Job]) -> None:
        self._jobs = sorted(jobs, key=lambda job: job.filler)
        while True:
            self._workers = max(self._count(), 1)
            self._fill()
            if not self._running:
                return
            self._collect()

    def _fill(self) -> None:
        # A few tasks wait in line, so that no worker idles while a job writes its files.
        while len(self._running) < self._workers + math.ceil(self._workers / 4):
            job = next((j for j in self._jobs if j.ready and (j.unsent or not j.sent)), None)
            if job is None:
                return
            if job.unsent:
                job.sent.append(self._executor.submit(job.unsent.popleft()))
                self._running[job.sent[-1]] = job
            else:
                self._advance(job, None)

    def _collect(self) -> None:
        # Windows delivers Ctrl-C only between waits.
        done, _ = wait(self._running, timeout=1, return_when=FIRST_COMPLETED)
        for future in done:
            job = self._running.pop(future)
            if not job.unsent and not any(piece in self._running for piece in job.sent):
                pieces, job.sent = job.sent, []
                self._advance(job, pieces)

    def _advance(self, job: Job, pieces: list[Future[Any]] | None) -> None:
        """Start a job or hand it its results, and take its next task."""
        try:
            if pieces is not None:
                task = job.steps.send(_results(job, [piece.result() for piece in pieces]))
            elif broken := next((need for need in job.needs if need.error), None):
                raise StudyError(f"It needs {broken.name}, which failed.")
            else:
                task = next(job.steps)
        except StopIteration:
            job.finished = True
        except (OSError, ExecutorError):
            raise
        except Exception as error:
            job.steps.close()
            job.finished, job.task, job.error = True, None, error
            self._on_failure(job, error)
        else:
            self._cut(task, job)

    def _cut(self, task: Task, job: Job) -> None:
        job.task, items = task, task.items
        if items is None:
            job.unsent.append(task.function)
            return
        rivals = sum(other.ready and other.filler <= job.filler for other in self._jobs)
        count = math.ceil(self._workers / rivals)
        if task.batch:
            items = items[: task.batch * math.ceil(count / FEW_PIECES)]
            job.task = task._replace(items=items)
        if (pace := job.paces.get(name_of(task.function))) is not None:
            # Pieces are sent one after another, and n of them take n * sending + seconds / n.
            best = math.sqrt(pace * task.work * len(items) / PIECE_SECONDS)
            count = min(count, max(round(best), FEW_PIECES))
        count = min(count, len(items))
        cuts = [len(items) * piece // count for piece in range(count + 1)]
        job.unsent.extend(Piece(task.function, items[start:stop]) for start, stop in pairwise(cuts))


def _results(job: Job, answers: list[Any]) -> list[Any]:
    """What the job is sent for its task. Notes how fast the task went."""
    task, job.task = job.task, None
    assert task is not None
    if task.items is None:
        return answers
    results, seconds = zip(*answers, strict=True)
    job.paces[name_of(task.function)] = sum(seconds) / (task.work * len(task.items))
    return [task.items, *results] if task.batch else list(results)
