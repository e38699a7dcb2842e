"""How a study's runs are doing, read from its folder while another process writes there."""

import math
from dataclasses import asdict
from pathlib import Path
from typing import Any

from azrun.measuring.plan import measurements
from azrun.store import recent_game
from azrun.store.files import read_lines
from azrun.store.manifest import Manifest, read_manifest
from azrun.store.runs import Run
from azrun.studies.status import health_scores, status

CURVES = ("positions", "games", "policy_loss", "value_loss", "draw_rate")


def overview(folder: Path, chosen: str | None) -> dict[str, Any]:
    """Every run's progress, and the curves of one: by default, the first that is training."""
    manifest, now = read_manifest(folder), status(folder)
    runs = {run.name: run for run in manifest.all_runs(folder)}
    if chosen is None or chosen not in runs:
        training = [it.name for it in now.runs if it.stage == "training" and it.name in runs]
        chosen = [*training, manifest.runs(folder)[0].name][0]
    return asdict(now) | {"detail": _detail(manifest, runs[chosen])}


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
