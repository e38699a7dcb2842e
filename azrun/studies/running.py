"""What every command on a folder does around its work: the lock, the workers, the report."""

import os
import shlex
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from azrun.errors import StudyError
from azrun.events import Listener, Notice
from azrun.settings import StudySettings
from azrun.store import shipped
from azrun.store.files import append_line
from azrun.store.folder import Study
from azrun.store.lock import locked
from azrun.workers.cluster.executor import Cluster
from azrun.workers.pool import WorkerPool, count_workers
from azrun.workers.warmup import compile_kernels
from variants import Variant
from variants.text import counted

if TYPE_CHECKING:
    import pandas as pd


PathLike = str | os.PathLike[str]

DEFAULT_FOLDER = Path("runs")


@dataclass(frozen=True)
class Report:
    path: Path  # of the page
    summary: "pd.DataFrame"  # the rows of summary.csv, values.csv or sweep.csv
    verdicts: dict[str, str]  # a sentence for each variant
    notes: list[str]  # what is missing, and why
    failed: list[str]  # the names of the runs that failed
    answer: list[str] = field(default_factory=list)  # the sentences of the page's first screen
    next_step: str = ""  # what would settle an open question
    # Of a valuation or a sweep:
    table: list[list[str]] = field(default_factory=list)  # in words, below its headings
    fair: "pd.DataFrame | None" = None  # the rows of fair.csv
    proposals: list[Path] = field(default_factory=list)  # rule files, the best first


def seeded(settings: StudySettings, seed: int | None) -> StudySettings:
    if seed is None:
        return settings
    if not 0 <= seed < 2**63:
        raise StudyError(f"The seed is a whole number from 0 to 2^63 - 1, not {seed}.")
    return settings.model_copy(update={"seed": seed})


def check_minutes(minutes: float, most: int) -> None:
    if not 0 < minutes <= most:
        raise StudyError(f"Minutes must be above 0 and at most {most:,}, not {minutes:g}.")


def count_of(workers: int | None, scheduler: str | None) -> int:
    if workers is not None and scheduler is not None:
        raise StudyError("Give --workers or --scheduler, not both. A cluster has its own workers.")
    return count_workers(workers)


def working_in(folder: Path) -> AbstractContextManager[None]:
    shipped.check_is_outside(folder)
    return locked(folder)


@contextmanager
def executor_for(
    workers: int, scheduler: str | None, folder: Path, listener: Listener
) -> Iterator[tuple[Executor, Callable[[], int]]]:
    """An executor, and a function that counts its workers."""
    if scheduler is None:
        compile_kernels(listener)
        with WorkerPool(workers) as pool:
            yield pool, lambda: workers
        return
    with Cluster(scheduler, listener) as cluster:
        compile_kernels(listener)  # meanwhile, so do the workers
        cluster.wait_for_workers()
        started, cpu = time.monotonic(), time.process_time()
        yield cluster, cluster.workers
    entry = {
        "time": round(time.time(), 3),
        "seconds": round(time.monotonic() - started, 3),
        "driver_cpu_seconds": round(time.process_time() - cpu, 3),
    }
    append_line(folder / "cluster.jsonl", entry | {"tasks": cluster.traffic()})


@contextmanager
def timing(study: Study) -> Iterator[None]:
    """Log the seconds that a run takes, if whole runs are all that there is to do."""
    new = [it for it in study.runs if not it.path.exists()]
    is_whole, began = all(it.trained or it in new for it in study.runs), time.monotonic()
    yield
    if new and is_whole:
        seconds = round((time.monotonic() - began) / len(new), 3)
        append_line(study.folder / "log.jsonl", {"time": round(time.time(), 3), "seconds": seconds})


def write_report(opened: Study, listener: Listener) -> Report:
    listener(Notice("Writing the report."))
    import analysis
    from azrun.measuring.results import gather

    data = gather(opened)
    path = analysis.write_report(data, opened.folder / "report")
    failed = [run.name for run in opened.runs if run.failure is not None]
    said = analysis.summarise(data), analysis.verdicts(data), list(data.notes), failed
    return Report(path, *said, analysis.answer(data), analysis.next_step(data))


def outline(opened: Study, workers: int) -> str:
    runs = counted(opened.settings.training.runs, "run")
    names = ", ".join(opened.variants)
    return f"{runs} of {names}, on {counted(workers, 'worker')}, in {opened.folder}."


def failure_of(failures: dict[str, str]) -> StudyError:
    return StudyError("\n".join(f"{name} failed: {reason}" for name, reason in failures.items()))


def reference_to(variant: PathLike | Variant) -> str:
    return variant.name if isinstance(variant, Variant) else os.fspath(variant)


def command_line(name: str, argument: PathLike, **options: object) -> str:
    flags = [
        word for key, it in options.items() if it is not None for word in (f"--{key}", str(it))
    ]
    return shlex.join(["azrun", name, os.fspath(argument), *flags])
