"""The time, memory and disk that a long study will take, said before it starts."""

import math
import os
import shutil
from concurrent.futures import Executor
from typing import NamedTuple

from azrun.events import Listener, Notice
from azrun.measuring.plan import measurements
from azrun.networks.interface import Pace
from azrun.store.folder import Study
from azrun.store.runs import Run
from azrun.training.pace import tasks_in_a_generation

LONG_SECONDS = 900  # of self-play on one core, by a guess; a shorter study is not worth timing
_PLY_BYTES = 25  # of a measured game, in its table and in the report
_UNITS = (("years", 365.25 * 86_400), ("days", 86_400), ("hours", 3600), ("minutes", 60))


class Estimate(NamedTuple):
    seconds: float
    driver_bytes: float
    worker_bytes: float
    card_bytes: float  # of each worker
    disk_bytes: float


def announce(
    study: Study,
    executor: Executor,
    workers: int,
    listener: Listener,
    *,
    local: bool,
    measure: bool = True,
) -> None:
    """Workers that are not `local` are taken to have a device each."""
    if _guessed_seconds(study) < LONG_SECONDS:
        return
    listener(Notice("Timing a worker, for an estimate."))
    timing = executor.submit(study.network().at(0.5).pace)
    pace, workers = timing.result(), max(workers, 1)
    at_once = pace.workers_at_once(workers) if local else workers
    found = estimate(study, pace, workers, at_once, measure)

    memory = found.driver_bytes + (workers * found.worker_bytes if local else 0)
    places = [f"{_size(found.driver_bytes)} here", f"{_size(found.worker_bytes)} for each worker"]
    places += [f"{_size(found.card_bytes)} of the GPU's for each worker"] if pace.cards else []
    listener(
        Notice(
            f"Estimate: {_duration(found.seconds)} on {pace.device}, {at_once} at a time, at "
            f"{pace.simulations:,.0f} simulations a second each. Memory: {_size(memory)} "
            f"({', '.join(places)}). Disk: {_size(found.disk_bytes)}."
        )
    )
    for what, needed, present in (
        ("memory", memory, _memory_bytes()),
        ("free disk", found.disk_bytes, shutil.disk_usage(study.folder).free),
    ):
        if needed > present:
            advice = "In a new folder, lower learner.window_limit, or use fewer workers."
            listener(Notice(f"This machine has only {_size(present)} of {what}. {advice}", True))


def estimate(study: Study, pace: Pace, workers: int, at_once: int, measure: bool) -> Estimate:
    """For what is left to do, if `at_once` workers run at that pace."""
    settings, learner = study.settings, study.settings.learner
    left = _positions_left(study)
    playing, learning = 1 / pace.played, learner.reuse / pace.learned  # seconds for a position
    wanted = [
        (m, m.count - m.done())
        for run in study.runs
        if measure
        for m in measurements(study.manifest, run)
    ]
    simulations = sum(m.work * count for m, count in wanted) * pace.plies
    work = sum(left.values()) * (playing + learning) + simulations / pace.simulations

    # However many workers there are, a run's generations follow each other.
    tasks = min(tasks_in_a_generation(study.network(), pace), at_once)
    longest = max(left[run] + (left[run.parent] if run.parent else 0) for run in study.runs)
    seconds = max(work / at_once, longest * (playing / tasks + learning))

    most = max(run.positions - run.inherited for run in left)
    generation = min(settings.training.largest_generation, most) * pace.position_bytes
    window = min(learner.window_share * max(run.positions for run in left), learner.window_limit)
    window = min(window, most) * pace.position_bytes + generation
    agent, batch = pace.state_bytes + pace.weights_bytes, learner.reuse * generation
    open_runs = min(len(study.runs), workers + math.ceil(workers / 4))
    network = 2 * pace.state_bytes + pace.step_bytes
    games = sum(count for _, count in wanted) * pace.plies * _PLY_BYTES
    process = study.network().process_bytes
    return Estimate(
        seconds,
        process + open_runs * (window + generation + 2 * batch + 2 * agent),
        process + agent + batch + pace.tree_bytes + (0 if pace.cards else network),
        process + network if pace.cards else 0,
        open_runs * (window + generation + 2 * agent)
        + len(left) * (agent + settings.training.checkpoints * pace.weights_bytes)
        + games,
    )


def _positions_left(study: Study) -> dict[Run, int]:
    runs = study.manifest.all_runs(study.folder)
    return {run: run.positions - run.played for run in runs}


def _guessed_seconds(study: Study) -> float:
    each = max(study.network(name).guess_simulation_seconds() for name in study.variants)
    return sum(_positions_left(study).values()) * study.settings.self_play.simulations * each


def _memory_bytes() -> float:
    try:
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    except (AttributeError, ValueError):  # Windows
        return math.inf


def _duration(seconds: float) -> str:
    unit, size = next((it for it in _UNITS if seconds >= 2 * it[1]), _UNITS[-1])
    return f"about {_two_digits(max(seconds / size, 2))} {unit}"


def _size(count: float) -> str:
    return f"{_two_digits(count / 1e9)} GB" if count >= 1e9 else f"{_two_digits(count / 1e6)} MB"


def _two_digits(number: float) -> str:
    rounded = float(f"{number:.2g}")
    return f"{rounded:,.0f}" if rounded >= 10 else f"{rounded:g}"
