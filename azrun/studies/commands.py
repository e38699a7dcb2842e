"""What the command line does, as functions. `azrun` exports them."""

import math
import os
import shlex
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from azrun.errors import StudyError
from azrun.events import Listener, Notice, ignore
from azrun.measuring import method
from azrun.networks.choice import network_for
from azrun.settings import StudySettings
from azrun.store import shipped
from azrun.store.files import append_line
from azrun.store.folder import Study, open_study
from azrun.store.lock import locked
from azrun.store.manifest import Timetable, read_manifest
from azrun.studies import estimate, planning
from azrun.studies.driver import drive
from azrun.studies.planning import Request
from azrun.studies.study_file import choose_variants, read_study_file
from azrun.training import budget, pace, starts
from azrun.training.schedule import extended
from azrun.workers.cluster.executor import Cluster
from azrun.workers.pool import WorkerPool, count_workers
from azrun.workers.warmup import compile_kernels
from variants import Variant, load

if TYPE_CHECKING:
    import pandas as pd

    from analysis import StudyData

PathLike = str | os.PathLike[str]

DEFAULT_FOLDER = Path("runs")
DEFAULT_MINUTES = 10.0
MOST_MINUTES = 10_000


@dataclass(frozen=True)
class Report:
    path: Path  # of the page
    summary: "pd.DataFrame"  # the rows of summary.csv
    verdicts: dict[str, str]  # a sentence for each variant
    notes: list[str]  # what is missing, and why
    failed: list[str]  # the names of the runs that failed
    answer: list[str] = field(default_factory=list)  # the sentences of the page's first screen
    next_step: str = ""  # what would settle an open question


def study(
    preset: PathLike = "quick",
    *,
    out: PathLike | None = None,
    variants: Sequence[PathLike | Variant] | None = None,
    baseline: str | None = None,
    seed: int | None = None,
    scratch: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    listener: Listener = ignore,
) -> Report:
    """Train, measure and report. Called again, it resumes. `out` defaults to runs/<preset>.

    With `scratch`, every run starts from random weights, whatever the preset says.
    With the address of a Dask `scheduler`, its workers do the work, and this process drives them.
    """
    study_file, workers = read_study_file(preset), _count(workers, scheduler)
    study_file = replace(study_file, settings=_seeded(study_file.settings, seed))
    if isinstance(variants, str | os.PathLike | Variant):
        variants = [variants]
    chosen, base = choose_variants(study_file, variants, baseline)
    names = None if variants is None else ",".join(map(_reference, variants))
    command = _command("study", preset, variants=names, baseline=baseline, seed=seed)
    command += " --scratch" if scratch else ""
    folder = DEFAULT_FOLDER / study_file.path.stem if out is None else Path(out).expanduser()

    with _working_in(folder):
        settings = planning.settings_for(folder, study_file, scratch, listener)
        request = Request(settings, chosen, base, command)
        planning.check_fits(folder, request)
        with _executor(workers, scheduler, folder, listener) as (pool, count):
            opened = planning.plan(folder, request, pool, listener)
            planning.record_start(opened, command, count(), listener)
            listener(Notice(_outline(opened, count())))
            for notice in starts.notices(opened):
                listener(notice)
            for text in method.unused_settings(opened.settings):
                listener(Notice(text, warning=True))
            estimate.announce(opened, pool, count(), listener, local=scheduler is None)
            failures = drive(opened, pool, count, listener, train=True, measure=True)
        if all(run.name in failures for run in opened.runs):
            raise _failed(failures)
        return _write_report(opened, listener)


def train(
    variant: PathLike | Variant,
    *,
    out: PathLike,
    minutes: float = DEFAULT_MINUTES,
    preset: PathLike | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    listener: Listener = ignore,
) -> Path:
    """Train one agent, and return the path of its weights.

    It trains for `minutes` in all, however fast the machine turns out to be. The same
    `minutes` resumes the same run, and more `minutes` adds training. A `preset` or study file
    gives the settings: the network, self-play, the learner and what `evaluate` measures.
    Without one, the first call picks settings to suit its minutes and workers.
    """
    if not (math.isfinite(minutes) and 0 < minutes <= MOST_MINUTES):
        raise StudyError(f"Minutes must be above 0 and at most {MOST_MINUTES:,}, not {minutes:g}.")
    rules = variant if isinstance(variant, Variant) else load(variant)
    folder, workers = Path(out).expanduser(), _count(workers, scheduler)
    given = None if preset is None else read_study_file(preset).settings
    options = {"out": out, "minutes": f"{minutes:g}", "preset": preset, "seed": seed}
    command = _command("train", _reference(variant), **options)

    def request(positions: int, rate: float | None, table: Timetable | None = None) -> Request:
        alone = {"runs": 1, "fill_to_agents": 0, "start": "scratch"}
        training = settings.training.model_copy(update=alone | {"positions": max(positions, 100)})
        changed = settings.model_copy(update={"training": training})
        return Request(changed, {rules.name: rules}, None, command, rate, table)

    with _working_in(folder):
        old = planning.stored_manifest(folder)
        if old and old.positions_a_minute is None:
            raise StudyError(f"{folder} holds a study: `{old.command}`. Give --out a new folder.")
        usual = old.settings if old else budget.suited(minutes * workers)
        settings = _seeded(given or usual, seed)
        planning.check_fits(folder, request(0, 0))
        with _executor(workers, scheduler, folder, listener) as (pool, count):
            rate = old.positions_a_minute if old else None
            if rate is None:
                listener(Notice("Timing this machine."))
                timing = pool.submit(
                    pace.positions_a_minute, network_for(rules, settings), max(count(), 1)
                )
                rate = round(timing.result())
            if old and not old.timetable:  # in version 1, the minutes became positions for good
                asked = request(round(rate * minutes), rate)
            else:
                table = extended(old.timetable if old else None, rules.name, minutes, rate)
                asked = request(table.checkpoints[-1], rate, table)
            opened = planning.plan(folder, asked, pool)
            planning.record_start(opened, command, count(), listener)
            listener(Notice(_outline(opened, count())))
            estimate.announce(
                opened, pool, count(), listener, local=scheduler is None, measure=False
            )
            if failures := drive(opened, pool, count, listener, train=True, measure=False):
                raise _failed(failures)
    (run,) = read_manifest(folder).runs(folder)
    return run.weights_path(run.positions)


def evaluate(
    folder: PathLike,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    trust_hooks: bool = False,
    listener: Listener = ignore,
) -> None:
    """Play whatever has not been measured of the folder's trained agents."""
    path, workers = _existing(folder), _count(workers, scheduler)
    with _working_in(path):
        opened = open_study(path, "trust" if trust_hooks else "refuse")
        untrained = [run.name for run in opened.runs if not run.trained]
        if len(untrained) == len(opened.runs):
            raise StudyError(
                f"No agent in {path} has finished training. "
                f"To go on, with the same --out: {opened.manifest.command}"
            )
        for name in untrained:
            listener(Notice(f"{name} has not finished training, and is left out.", warning=True))
        with _executor(workers, scheduler, path, listener) as (pool, count):
            planning.record_start(opened, "azrun evaluate", count(), listener)
            if failures := drive(opened, pool, count, listener, train=False, measure=True):
                raise _failed(failures)


def report(folder: PathLike, *, listener: Listener = ignore) -> Report:
    """Write the report of what the folder holds. Stored hooks never run."""
    path = _existing(folder)
    with _working_in(path):
        opened = open_study(path, "skip")
        compile_kernels(listener)
        return _write_report(opened, listener)


def results(folder: PathLike, *, trust_hooks: bool = False) -> "StudyData":
    """The folder's tables, for the functions of `analysis`."""
    from azrun.measuring.results import gather

    return gather(open_study(_existing(folder), "trust" if trust_hooks else "skip"))


def _seeded(settings: StudySettings, seed: int | None) -> StudySettings:
    if seed is None:
        return settings
    if not 0 <= seed < 2**63:
        raise StudyError(f"The seed is a whole number from 0 to 2^63 - 1, not {seed}.")
    return settings.model_copy(update={"seed": seed})


def _count(workers: int | None, scheduler: str | None) -> int:
    if workers is not None and scheduler is not None:
        raise StudyError("Give --workers or --scheduler, not both. A cluster has its own workers.")
    return count_workers(workers)


def _working_in(folder: Path) -> AbstractContextManager[None]:
    shipped.check_is_outside(folder)
    return locked(folder)


@contextmanager
def _executor(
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


def _write_report(opened: Study, listener: Listener) -> Report:
    listener(Notice("Writing the report."))
    import analysis
    from azrun.measuring.results import gather

    data = gather(opened)
    path = analysis.write_report(data, opened.folder / "report")
    failed = [run.name for run in opened.runs if run.failure is not None]
    said = analysis.summarise(data), analysis.verdicts(data), list(data.notes), failed
    return Report(path, *said, analysis.answer(data), analysis.next_step(data))


def _existing(folder: PathLike) -> Path:
    path = Path(folder).expanduser()
    read_manifest(path)
    return path


def _outline(opened: Study, workers: int) -> str:
    def several(count: int, noun: str) -> str:
        return f"{count:,} {noun}{'' if count == 1 else 's'}"

    runs = several(opened.settings.training.runs, "run")
    names = ", ".join(opened.variants)
    return f"{runs} of {names}, on {several(workers, 'worker')}, in {opened.folder}."


def _failed(failures: dict[str, str]) -> StudyError:
    return StudyError("\n".join(f"{name} failed: {reason}" for name, reason in failures.items()))


def _reference(variant: PathLike | Variant) -> str:
    return variant.name if isinstance(variant, Variant) else os.fspath(variant)


def _command(name: str, argument: PathLike, **options: object) -> str:
    flags = [
        word for key, it in options.items() if it is not None for word in (f"--{key}", str(it))
    ]
    return shlex.join(["azrun", name, os.fspath(argument), *flags])
