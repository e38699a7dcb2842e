"""Whether a run learned: the score of its checkpoints against the network that it began with.

A study does not play these games. They are played here while someone watches, and kept in memory.
"""

import threading
import time
from collections import Counter
from typing import Any

from analysis.statistics.elo import score_interval
from azrun.arrays import Arrays
from azrun.errors import StudyError
from azrun.games.pairs import play_pairs
from azrun.seeds import seeds_for
from azrun.store.agents import checkpoints
from azrun.store.folder import Study
from azrun.store.runs import Run
from azrun.training.job import begin
from azrun.web.library import Library
from azrun.workers.scheduler import Steps, run_here

SIMULATIONS = 16
PAIRS, EARLIER_PAIRS = 100, 30  # of games, for the latest checkpoint and for each before it
_MOST_POINTS = 8
_SECONDS = 0.5  # of play for one request


class Gains:
    def __init__(self) -> None:
        self._pairs: dict[object, Counter[float]] = {}
        self._start: tuple[object, Arrays] | None = None
        self._lock = threading.Lock()

    def more(self, library: Library, name: str) -> dict[str, Any]:
        """Play a little, and give all that is known. Positions count from the run's start."""
        study, run = _open(library, name)
        marks = [it for it in checkpoints(run) if it > run.inherited]
        marks = marks[:: -(len(marks) // _MOST_POINTS + 1)]  # the latest first
        wanted = {it: PAIRS if it == marks[0] else EARLIER_PAIRS for it in marks}
        with self._lock:
            pairs = {it: self._pairs.setdefault(_stamp(run, it), Counter()) for it in marks}
            if due := [it for it in marks if pairs[it].total() < wanted[it]]:
                self._play(study, run, due[0], pairs[due[0]], wanted[due[0]])
            points = [
                {
                    "positions": it - run.inherited,
                    "games": 2 * pairs[it].total(),
                    "score": score_interval(pairs[it]) if pairs[it] else None,
                    "done": pairs[it].total() >= wanted[it],
                }
                for it in reversed(marks)
            ]
        return {"run": name, "points": points}

    def _play(self, study: Study, run: Run, mark: int, pairs: Counter[float], wanted: int) -> None:
        key = run, study.manifest.rules[run.variant].digest
        if self._start is None or self._start[0] != key:
            self._start = key, _first_weights(study, run)
        variant, weights, start = study.variants[run.variant], run.weights(mark), self._start[1]
        began, plies = time.monotonic(), study.settings.measure.max_plies
        while pairs.total() < wanted and time.monotonic() - began < _SECONDS:
            seeds = seeds_for((*run.key, "start", pairs.total()), range(2))
            pairs[float(play_pairs(variant, weights, start, SIMULATIONS, seeds, plies).mean())] += 1


def _open(library: Library, name: str) -> tuple[Study, Run]:
    folder, manifest = library.folder, library.manifest()
    runs = manifest.all_runs(folder) if folder and manifest else []
    run = next((it for it in runs if it.name == name), None)
    if not (folder and manifest and run):
        raise StudyError(f'There is no run "{name}".')
    entries = {it.variant: library.entry(it.variant) for it in (run, run.parent) if it}
    if refusal := entries[run.variant].refusal:
        raise StudyError(refusal)
    return Study(folder, manifest, {name: it.variant for name, it in entries.items()}), run


def _stamp(run: Run, positions: int) -> object:
    """It changes if the study is made anew in the same folder."""
    path = run.weights_path(positions)
    return path, path.stat().st_mtime_ns


def _first_weights(study: Study, run: Run) -> Arrays:
    found = []

    def steps() -> Steps[None]:
        found.append((yield from begin(study, run, study.network(run.variant))).agent.weights)

    run_here(steps())
    return found[0]
