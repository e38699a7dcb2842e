"""The command of an experiment: its options, its folder and its report."""

import hashlib
import json
import shlex
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from azrun.errors import StudyError
from azrun.events import Listener
from azrun.settings import StudySettings
from azrun.store.files import file_name
from azrun.studies import planning, running, sizing
from azrun.studies.experiments import reporting
from azrun.studies.experiments.conductor import Conductor
from azrun.studies.experiments.design import Design
from azrun.studies.experiments.rounds import MOST_MINUTES
from azrun.studies.running import PathLike, Report
from azrun.training import candidates

SETTINGS = {
    "training": {
        **{"start": "best", "scratch_positions": 0},
        **{"checkpoints": 1, "largest_generation": 15_000},
    },
    "measure": {"simulations": 64},
}


@dataclass(frozen=True)
class Options:
    out: PathLike | None
    minutes: float
    seed: int | None
    start_from: PathLike | None
    workers: int | None
    scheduler: str | None
    listener: Listener

    def __post_init__(self) -> None:
        running.check_minutes(self.minutes, MOST_MINUTES)
        running.count_of(self.workers, self.scheduler)

    @property
    def source(self) -> str | None:
        return candidates.source_of(self.start_from)


def conduct(design: Design, reference: str, options: Options) -> Report:
    settings = running.seeded(StudySettings.model_validate(SETTINGS), options.seed)
    asked = [design.command, design.identity, settings.seed, options.source]
    digest = hashlib.sha256(json.dumps(asked).encode()).hexdigest()
    folder, listener = _folder(design, digest, options.out), options.listener
    workers = running.count_of(options.workers, options.scheduler)
    if options.source is not None and planning.stored_manifest(folder) is None:
        candidates.from_source(options.source, design.variant)

    with running.working_in(folder):
        old = planning.stored_manifest(folder)
        if old and not (old.experiment and old.experiment.digest == digest):
            raise StudyError(
                f"{folder} holds other rules or another question: `{old.typed}`. "
                "Give --out a new folder."
            )
        minutes = max(options.minutes, old.experiment.minutes if old and old.experiment else 0)
        flags = {"out": options.out, "seed": options.seed, "from": options.source}
        line = shlex.split(running.command_line(design.command, reference, **flags))
        command = shlex.join([*line[:3], *design.words, *line[3:], "--minutes", f"{minutes:g}"])
        with running.executor_for(workers, options.scheduler, folder, listener) as (pool, size):
            allowed = sizing.Time(minutes, size())
            conductor = Conductor(
                design, folder, command, options.source, pool, size, listener, allowed
            )
            study = conductor.resume(old) if old else conductor.begin(settings, digest)
            planning.record_start(study, command, size(), listener)
            study = conductor.finish(study)
        return reporting.write_report(study, listener)


def _folder(design: Design, digest: str, out: PathLike | None) -> Path:
    """By default, the first of the variant's folders that is free or has this very question."""
    if out is not None:
        return Path(out).expanduser()
    stem = f"{design.command}-{file_name(design.variant.name)}"
    paths = (running.DEFAULT_FOLDER / (f"{stem}-{n}" if n > 1 else stem) for n in count(1))
    held = ((it, planning.stored_manifest(it)) for it in paths)
    return next(
        it for it, old in held if not old or (old.experiment and old.experiment.digest == digest)
    )
