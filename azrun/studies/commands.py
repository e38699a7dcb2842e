"""What the command line does, as functions. `azrun` exports them."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from azrun.errors import StudyError
from azrun.events import Listener, Notice, ignore
from azrun.measuring import method
from azrun.networks.choice import network_for
from azrun.settings import FEWEST_POSITIONS, MOST_RUNS
from azrun.store.folder import open_study
from azrun.store.manifest import Timetable, read_manifest
from azrun.store.runs import CHECKPOINTS
from azrun.studies import estimate, planning, running
from azrun.studies.driver import drive
from azrun.studies.experiments import reporting
from azrun.studies.planning import Request
from azrun.studies.running import PathLike, Report
from azrun.studies.study_file import choose_variants, read_study_file
from azrun.training import budget, candidates, pace, starts
from azrun.training.schedule import extended
from azrun.workers.warmup import compile_kernels
from variants import Variant, load

if TYPE_CHECKING:
    from analysis import StudyData

DEFAULT_MINUTES = 10.0
MOST_MINUTES = 10_000


def study(
    preset: PathLike = "quick",
    *,
    out: PathLike | None = None,
    variants: Sequence[PathLike | Variant] | None = None,
    baseline: str | None = None,
    seed: int | None = None,
    scratch: bool = False,
    start_from: PathLike | None = None,
    runs: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    listener: Listener = ignore,
) -> Report:
    """Train, measure and report. Called again, it resumes. `out` defaults to runs/<preset>.

    With `scratch`, every run starts from random weights, whatever the preset says. With
    `start_from`, from the agents of that folder. `runs` replaces the preset's.
    With the address of a Dask `scheduler`, its workers do the work, and this process drives them.
    """
    study_file, workers = read_study_file(preset), running.count_of(workers, scheduler)
    study_file = replace(study_file, settings=running.seeded(study_file.settings, seed))
    if isinstance(variants, str | os.PathLike | Variant):
        variants = [variants]
    chosen, base = choose_variants(study_file, variants, baseline)
    names = None if variants is None else ",".join(map(running.reference_to, variants))
    if scratch and start_from is not None:
        raise StudyError("Give --scratch or --from, not both.")
    if runs is not None and not 1 <= runs <= MOST_RUNS:
        raise StudyError(f"Runs must be from 1 to {MOST_RUNS}, not {runs}.")
    source = candidates.source_of(start_from)
    options = {"variants": names, "baseline": baseline, "seed": seed, "runs": runs, "from": source}
    command = running.command_line("study", preset, **options)
    command += " --scratch" if scratch else ""
    folder = (
        running.DEFAULT_FOLDER / study_file.path.stem if out is None else Path(out).expanduser()
    )

    with running.working_in(folder):
        settings = planning.settings_for(folder, study_file, scratch, listener)
        if runs is not None:
            fill = min(settings.training.fill_to_agents, runs * len(chosen))
            training = settings.training.model_copy(update={"runs": runs, "fill_to_agents": fill})
            settings = settings.model_copy(update={"training": training})
        settings = starts.with_parents(settings) if source else settings
        request = Request(settings, chosen, base, command, source=source)
        planning.check_fits(folder, request)
        with running.executor_for(workers, scheduler, folder, listener) as (pool, count):
            opened = planning.plan(folder, request, pool, listener)
            planning.record_start(opened, command, count(), listener)
            listener(Notice(running.outline(opened, count())))
            for notice in starts.notices(opened):
                listener(notice)
            for text in method.unused_settings(opened.settings):
                listener(Notice(text, warning=True))
            estimate.announce(opened, pool, count(), listener, local=scheduler is None)
            with running.timing(opened):
                failures = drive(opened, pool, count, listener, train=True, measure=True)
        if all(run.name in failures for run in opened.runs):
            raise running.failure_of(failures)
        return running.write_report(opened, listener)


def train(
    variant: PathLike | Variant,
    *,
    out: PathLike,
    minutes: float = DEFAULT_MINUTES,
    preset: PathLike | None = None,
    seed: int | None = None,
    start_from: PathLike | None = None,
    games: PathLike | Sequence[PathLike] = (),
    workers: int | None = None,
    scheduler: str | None = None,
    listener: Listener = ignore,
) -> Path:
    """Train one agent, and return the path of its weights.

    It trains for `minutes` in all, however fast the machine turns out to be. The same
    `minutes` resumes the same run, and more `minutes` adds training. A `preset` or study file
    gives the settings: the network, self-play, the learner and what `evaluate` measures.
    Without one, the first call picks settings to suit its minutes and workers.
    It starts from random weights, or from an agent of the folder `start_from`; 0 `minutes` then
    carry that agent to these rules as it is.
    With `games`, PGN files or folders, it learns those instead of playing, for about `minutes` at
    most. `status` then says how well it predicts games that it has not seen.
    """
    games = [games] if isinstance(games, str | os.PathLike) else games
    paths = [Path(it).expanduser() for it in games]
    if paths and (scheduler or not minutes):
        raise StudyError("--games goes with neither --scheduler nor --minutes 0.")
    source = candidates.source_of(start_from)
    if minutes or not source:
        running.check_minutes(minutes, MOST_MINUTES)
    rules = variant if isinstance(variant, Variant) else load(variant)
    folder, workers = Path(out).expanduser(), running.count_of(workers, scheduler)
    given = None if preset is None else read_study_file(preset)
    options = {"out": out, "minutes": f"{minutes:g}", "preset": preset, "seed": seed}
    command = running.command_line(
        "train", running.reference_to(variant), **options, **{"from": source}
    )
    command += "".join(f" --games {shlex.quote(str(it))}" for it in paths)

    def request(positions: int, rate: float | None, table: Timetable | None = None) -> Request:
        start = "best" if source else old.settings.training.start if old else "scratch"
        alone = {"runs": 1, "fill_to_agents": 0, "start": start, "checkpoints": CHECKPOINTS}
        least = FEWEST_POSITIONS if minutes else 0
        training = settings.training.model_copy(update=alone | {"positions": max(positions, least)})
        changed = settings.model_copy(update={"training": training})
        return Request(changed, {rules.name: rules}, None, command, rate, table, source)

    with running.working_in(folder):
        old = planning.stored_manifest(folder)
        if old and old.positions_a_minute is None:
            raise StudyError(f"{folder} holds a study: `{old.typed}`. Give --out a new folder.")
        chosen = old.settings if old else None
        if given:
            chosen = planning.settings_for_training(folder, given, listener)
        if paths:
            from azrun.studies import imitation

            settings = running.seeded(chosen or imitation.SETTINGS, seed)
            return imitation.train(folder, request(0, 0), paths, minutes, workers, listener)
        settings = running.seeded(chosen or budget.suited(minutes * workers), seed)
        planning.check_fits(folder, request(0, 0))
        with running.executor_for(workers, scheduler, folder, listener) as (pool, count):
            if chosen is None:  # only now are a cluster's workers known
                settings = running.seeded(budget.suited(minutes * max(count(), 1)), seed)
            rate = old.positions_a_minute if old else None
            if rate is None:
                listener(Notice("Timing this machine."))
                timing = pool.submit(
                    pace.positions_a_minute, network_for(rules, settings), max(count(), 1)
                )
                rate = round(timing.result())
            # In version 1, the minutes became positions for good.
            if not minutes or (old and not old.timetable and old.budgets != [0]):
                asked = request(round(rate * minutes), rate)
            else:
                table = extended(old.timetable if old else None, rules.name, minutes, rate)
                asked = request(table.checkpoints[-1], rate, table)
            opened = planning.plan(folder, asked, pool)
            planning.record_start(opened, command, count(), listener)
            listener(Notice(running.outline(opened, count())))
            estimate.announce(
                opened, pool, count(), listener, local=scheduler is None, measure=False
            )
            if failures := drive(opened, pool, count, listener, train=True, measure=False):
                raise running.failure_of(failures)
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
    path, workers = _existing(folder), running.count_of(workers, scheduler)
    with running.working_in(path):
        opened = open_study(path, "trust" if trust_hooks else "refuse")
        opened.manifest.check_is_plain(path)
        untrained = [run.name for run in opened.runs if not run.trained]
        if len(untrained) == len(opened.runs):
            raise StudyError(
                f"No agent in {path} has finished training. "
                f"To go on, with the same --out: {opened.manifest.typed}"
            )
        for name in untrained:
            listener(Notice(f"{name} has not finished training, and is left out.", warning=True))
        with running.executor_for(workers, scheduler, path, listener) as (pool, count):
            planning.record_start(opened, "azrun evaluate", count(), listener)
            if failures := drive(opened, pool, count, listener, train=False, measure=True):
                raise running.failure_of(failures)


def report(folder: PathLike, *, listener: Listener = ignore) -> Report:
    """Write the report of what the folder holds. Stored hooks never run."""
    path = _existing(folder)
    with running.working_in(path):
        opened = open_study(path, "skip")
        compile_kernels(listener)
        if opened.manifest.experiment:
            return reporting.write_report(opened, listener)
        return running.write_report(opened, listener)


def results(folder: PathLike, *, trust_hooks: bool = False) -> "StudyData":
    """The folder's tables, for the functions of `analysis`."""
    from azrun.measuring.results import gather

    return gather(open_study(_existing(folder), "trust" if trust_hooks else "skip"))


def _existing(folder: PathLike) -> Path:
    path = Path(folder).expanduser()
    read_manifest(path)
    return path
