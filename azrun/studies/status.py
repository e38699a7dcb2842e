"""How far each run of a study is, read from its folder alone."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from azrun.errors import DamagedFileError, StudyError
from azrun.measuring.plan import HEALTH, measurements
from azrun.measuring.table import Measurement
from azrun.store.files import read_lines
from azrun.store.lock import is_in_use
from azrun.store.manifest import FILE_NAME, Manifest, read_manifest
from azrun.store.runs import Run

RECENT = 10  # generations or batches that a rate is taken over


@dataclass(frozen=True)
class RunStatus:
    name: str
    stage: str  # waiting, training, trained, measuring, done or failed
    positions: int  # played in this run, without its parent's
    budget: int
    games: int
    games_wanted: int
    positions_a_second: float | None
    seconds_left: float | None  # in this stage, at the recent rate
    scores: dict[str, float]  # against the fixed opponents, at the latest checkpoint
    failure: str | None
    measured: float = 0  # the share of all its measures, of which the games are the first


@dataclass(frozen=True)
class Status:
    running: bool
    command: str
    runs: list[RunStatus]
    reported: bool = False  # the report is that of the latest command
    accuracy: str = ""  # in words, of an agent that learned from PGN files


def status(folder: str | os.PathLike[str]) -> Status:
    """The progress of a study, whether it is running or has stopped."""
    folder = Path(folder).expanduser()
    if not (folder / FILE_NAME).exists() and is_in_use(folder):
        raise StudyError(f"The study in {folder} is getting ready. Ask again in a minute.")
    manifest = read_manifest(folder)
    runs = [_of_run(manifest, run) for run in manifest.all_runs(folder)]
    accuracy = manifest.pgn.accuracy if manifest.pgn else ""
    return Status(is_in_use(folder), manifest.command, runs, is_reported(folder), accuracy)


def is_reported(folder: Path) -> bool:
    """Whether the report was written after the latest command began."""
    page = folder / "report" / "index.html"
    began = [it.get("time", 0) for it in read_lines(folder / "log.jsonl") if "command" in it]
    return page.is_file() and page.stat().st_mtime >= max(began, default=0)


def _of_run(manifest: Manifest, run: Run) -> RunStatus:
    recent = read_lines(run.log_path)[-RECENT - 1 :]
    counts = [entry.get("positions", 0) for entry in recent]
    positions, budget = run.played - run.inherited, run.positions - run.inherited
    seconds = sum(entry.get("seconds", 0) for entry in recent[1:])
    rate = (counts[-1] - counts[0]) / seconds if seconds and counts[-1] > counts[0] else None

    wanted = [] if run.shared else measurements(manifest, run)
    main = wanted if manifest.experiment else wanted[:1]
    games, games_wanted = sum(it.done() for it in main), sum(it.count for it in main)
    work_left = sum(m.work * (m.count - m.done()) for m in wanted)

    left = None
    if run.failure is not None:
        stage = "failed"
    elif not run.trained:
        stage = "training" if positions else "waiting"
        left = (budget - positions) / rate if rate else None
    elif not work_left:
        stage = "done"
    else:
        stage = "measuring" if games else "trained"
        files = wanted[0].files()[-RECENT - 1 :]
        if len(files) > 1:
            elapsed = files[-1].path.stat().st_mtime - files[0].path.stat().st_mtime
            work = wanted[0].work * sum(len(file.items) for file in files[1:])
            left = max(elapsed, 0) * work_left / work

    scores = {it.options["opponent"]: score for it, score in health_scores(wanted)}
    measured = 1 - work_left / max(sum(m.work * m.count for m in wanted), 1)
    figures = positions, budget, games, games_wanted, rate, left, scores
    return RunStatus(run.name, stage, *figures, run.failure, measured)


def health_scores(wanted: list[Measurement]) -> Iterator[tuple[Measurement, float]]:
    """Against each fixed opponent, at each checkpoint whose games are all played."""
    for measurement in wanted:
        if measurement.table is HEALTH and not measurement.missing():
            with suppress(DamagedFileError):
                tables = map(measurement.read, measurement.files())
                if played := [row["score"] for table in tables for row in table.to_pylist()]:
                    yield measurement, fmean(played[: 2 * measurement.count])
