"""How a study's runs are doing, read from its folder while another process writes there."""

import math
import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Any

from azrun import shell
from azrun.errors import StudyError
from azrun.measuring.plan import measurements
from azrun.store import recent_game
from azrun.store.agents import checkpoints
from azrun.store.files import read_lines
from azrun.store.lock import is_in_use
from azrun.store.manifest import Manifest
from azrun.store.runs import Run
from azrun.studies.status import Status, health_scores, status
from azrun.web.library import Library

CURVES = ("positions", "games", "policy_loss", "value_loss", "draw_rate")


def overview(library: Library, chosen: str | None) -> dict[str, Any]:
    """Every run's progress, and the curves of one: by default, one that is training."""
    folder, manifest = library.folder, library.manifest()
    if folder is None:
        raise StudyError("No study was given. Start the server with one: azrun serve DIR")
    if manifest is None:
        running, has_report = is_in_use(folder), library.report_file("index.html")
        state = "starting" if running else "report" if has_report else "awaited"
        return {"state": state, "running": running, "runs": [], "detail": None}
    now = status(folder)
    runs = {run.name: run for run in manifest.all_runs(folder)}
    if chosen is None or chosen not in runs:
        training = [it.name for it in now.runs if it.stage == "training" and it.name in runs]
        revised = [it.name for it in runs.values() if it.variant in manifest.revisions[-1:]]
        chosen = [*training, *revised, manifest.runs(folder)[0].name][0]
    return asdict(now) | _state(folder, now) | {"detail": _detail(manifest, runs[chosen])}


def _state(folder: Path, now: Status) -> dict[str, Any]:
    """With the command that finishes a study which has stopped."""
    words = shlex.split(now.command)
    only_trains = words[1:2] == ["train"]
    last_stages = ("trained", "measuring", "done") if only_trains else ("done",)
    is_played = all(it.stage in last_stages for it in now.runs)
    if now.running:
        return {"state": "reporting" if is_played and not only_trains else "running"}
    if is_played and (only_trains or now.reported):
        return {"state": "finished"}
    if "--out" in words:
        del words[words.index("--out") : words.index("--out") + 2]
    words = ["azrun", "report"] if is_played else [*words, "--out"]
    return {"state": "stopped", "go_on": shell.join([*words, str(folder)])}


def _detail(manifest: Manifest, run: Run) -> dict[str, Any]:
    log = [entry for entry in read_lines(run.log_path) if _number(entry.get("positions"))]
    game = recent_game.load(run)
    return {
        "name": run.name,
        "variant": run.variant,
        "parent": run.shared,
        "span": [run.inherited, run.positions],
        "curves": {key: [_number(entry.get(key)) for entry in log] for key in CURVES},
        "scores": [] if run.shared else _scores(manifest, run),
        "checkpoints": checkpoints(run),
        "measured": manifest.settings.health.games > 0,
        "game": game and game.model_dump(),
    }


def _scores(manifest: Manifest, run: Run) -> list[dict[str, Any]]:
    return [
        {"opponent": it.options["opponent"], "positions": it.checkpoint, "score": score}
        for it, score in health_scores(measurements(manifest, run))
    ]


def _number(value: object) -> float | None:
    return value if isinstance(value, int | float) and math.isfinite(value) else None
