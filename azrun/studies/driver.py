"""Puts all of a study's runs on the workers."""

import traceback
from collections.abc import Callable
from concurrent.futures import Executor

from azrun.errors import StudyError
from azrun.events import Listener, Notice
from azrun.measuring import job as measuring
from azrun.measuring.plan import measurements
from azrun.store.files import write_atomically
from azrun.store.folder import Study
from azrun.store.runs import Run
from azrun.training import job as training
from azrun.training.loop import SelfPlay
from azrun.workers.scheduler import Job, Scheduler


def drive(
    study: Study,
    executor: Executor,
    workers: int | Callable[[], int],
    listener: Listener,
    *,
    train: bool,
    measure: bool,
    self_play: SelfPlay | None = None,
) -> dict[str, str]:
    """Do what is left of the chosen stages. Returns the reason for each run that failed."""
    study.network().compile(listener)

    runs = study.runs if train else [run for run in study.runs if run.trained]
    trained: dict[Run, Job] = {}
    for run in [*study.manifest.parents(study.folder), *runs] if train else []:
        needs = [trained[run.parent]] if run.parent else []
        steps = training.train(study, run, listener, measuring.check_health, self_play)
        trained[run] = Job(run.name, steps, needs)
        listener(training.progress(run, run.played))

    owners = {job: run for run, job in trained.items()}
    for run in runs if measure else []:
        needs = [trained[run]] if train else []
        steps = measuring.measure(study, run, listener)
        owners[Job(run.name, steps, needs, filler=True, after=_rivals(study, run, trained))] = run
        listener(measuring.progress(measurements(study.manifest, run)))

    failures: dict[str, str] = {}

    def record(job: Job, error: Exception) -> None:
        run = owners[job]
        if run.name not in failures:
            failures[run.name] = reason = _reason(error)
            text = "\n\n".join([reason, "".join(traceback.format_exception(error))])
            write_atomically(run.failure_path, text.encode(errors="replace"))
            listener(Notice(f"{run.name} failed: {reason} The other runs go on.", warning=True))

    for run in owners.values():
        run.failure_path.unlink(missing_ok=True)
    Scheduler(executor, workers, record).run(list(owners))
    return failures


def _rivals(study: Study, run: Run, trained: dict[Run, Job]) -> list[Job]:
    names = {m.rival for m in measurements(study.manifest, run) if m.rival}
    return [trained[study.run(name, run.number)] for name in names if trained]


def _reason(error: Exception) -> str:
    text = " ".join(str(error).split())
    return text if isinstance(error, StudyError) else f"{type(error).__name__}: {text}"
