"""Saving a run after each generation, and finding its last good state again."""

import json
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from azrun.errors import DamagedFileError
from azrun.events import Listener, Notice
from azrun.networks.interface import Learned
from azrun.settings import LearnerSettings
from azrun.store.files import (
    Arrays,
    append_line,
    load_arrays,
    read_lines,
    remove_leftovers,
    save_arrays,
    set_aside,
    write_atomically,
)
from azrun.store.runs import Run
from azrun.studies.shards import Shape, read_shard
from azrun.studies.weights import check_weights
from azrun.training.generations import Generation
from azrun.training.replay import Replay

DIGITS = "[0-9]" * 8
COUNTERS = ("generation", "positions", "games", "positions_per_game")
MOMENT_AXES = {  # those of its parameter that a moment has
    **dict.fromkeys(("exp_avg", "exp_avg_sq", "momentum_buffer"), slice(None)),
    "mean_square": slice(1),
    "column_square": slice(1, None),
}


class _Details(BaseModel, strict=True):
    generation: int = Field(ge=1, lt=10**8)
    positions: int = Field(ge=0)
    games: int = Field(ge=0)
    positions_per_game: float = Field(ge=1, le=10_000)
    policy_loss: float
    value_loss: float
    shards: list[int]


@dataclass
class Checkpoint:
    """All that the next generation depends on."""

    agent: Learned
    replay: Replay
    positions: int
    positions_per_game: float
    generation: int = 0
    games: int = 0
    saved_shards: tuple[int, ...] = ()  # those that the newest file on disk lists
    gate_score: float | None = None  # of the latest generation, for the log


def save(
    run: Run, checkpoint: Checkpoint, generation: Generation, seconds: float, draw_rate: float
) -> None:
    """Until the new checkpoint exists, the one before it holds."""
    agent, replay = checkpoint.agent, checkpoint.replay
    if generation.last:
        replay.shards.clear()  # a finished run is small; training added later starts a new window
    else:
        save_arrays(_shard_path(run, generation.number), replay.shards[generation.number].arrays())

    details: dict[str, Any] = {name: getattr(checkpoint, name) for name in COUNTERS}
    details |= {"policy_loss": agent.policy_loss, "value_loss": agent.value_loss}
    timing = {"seconds": round(seconds, 3), "time": round(time.time(), 3)}
    logged = {"rate": generation.rate, "draw_rate": round(draw_rate, 4)}
    if checkpoint.gate_score is not None:
        logged["gate_score"] = round(checkpoint.gate_score, 4)
    append_line(run.log_path, details | logged | timing)

    arrays = {f"state/{name}": array for name, array in agent.state.items()}
    arrays |= {f"weights/{name}": array for name, array in agent.weights.items()}
    path = run.path / f"checkpoint-{generation.number:08}.safetensors"
    save_arrays(path, arrays, details | {"shards": list(replay.shards)})
    _prune(run, checkpoints=2, shards={*checkpoint.saved_shards, *replay.shards})
    checkpoint.saved_shards = tuple(replay.shards)
    conclude(run, agent, generation)


def conclude(run: Run, agent: Learned, generation: Generation) -> None:
    """What follows a checkpoint, and is repeated on resuming. Final weights mark a finished run."""
    if generation.last:
        _prune(run, checkpoints=1, shards=set())
    if generation.milestone:
        save_arrays(run.weights_path(generation.positions), agent.weights)


def restore(
    run: Run, settings: LearnerSettings, layout: Shape, listener: Listener
) -> Checkpoint | None:
    """The newest checkpoint that is whole; failing that, the newest without its damaged shards."""
    remove_leftovers(run.path)
    incomplete = None
    for path in _checkpoint_paths(run):
        try:
            checkpoint, problems = _load(run, path, settings, layout)
        except DamagedFileError as error:
            listener(Notice(f"{error} Going back to the state before it.", warning=True))
            set_aside(path)
            continue
        if not problems:
            return _rewind(run, checkpoint)
        listener(Notice(" ".join(problems), warning=True))
        incomplete = incomplete or checkpoint
    if incomplete:
        text = f"{run.name} goes on without those positions, and so differs from an unbroken run."
        listener(Notice(text, warning=True))
    return _rewind(run, incomplete)


def last_agent(run: Run) -> Learned:
    """The agent of a finished run, with the learner's state."""
    paths = _checkpoint_paths(run)
    if not (run.trained and paths):
        raise DamagedFileError(f"The last checkpoint in {run.path} is missing.")
    return _read(paths[0])[0]


def _load(
    run: Run, path: Path, settings: LearnerSettings, layout: Shape
) -> tuple[Checkpoint, list[str]]:
    agent, details = _read(path)
    check_weights(path, agent.weights, layout)
    shards, problems = {}, []
    for number in details.shards:
        try:
            shards[number] = read_shard(_shard_path(run, number), layout)
        except DamagedFileError as error:
            problems.append(str(error))
    counters = {name: getattr(details, name) for name in COUNTERS}
    replay = Replay(settings, shards)
    return Checkpoint(agent, replay, saved_shards=tuple(shards), **counters), problems


def _read(path: Path) -> tuple[Learned, _Details]:
    arrays, written = load_arrays(path)
    try:
        details = _Details.model_validate(written)
    except ValidationError:
        raise DamagedFileError(f"{path} is damaged: it is no checkpoint.") from None
    if details.generation != _number(path):
        raise DamagedFileError(f"{path} is damaged: it is of generation {details.generation}.")

    def under(prefix: str) -> Arrays:
        return {k.removeprefix(prefix): v for k, v in arrays.items() if k.startswith(prefix)}

    state, weights = under("state/"), under("weights/")
    if not (state and weights and all(_is_sound(name, state) for name in state)):
        raise DamagedFileError(f"{path} is damaged: its arrays are no learner's.")
    return Learned(state, weights, details.policy_loss, details.value_loss), details


def _is_sound(name: str, state: Arrays) -> bool:
    """The optimisers take it on trust that a moment is as large as its parameter."""
    array, (owner, _, kind) = state[name], name.rpartition(".")
    if axes := MOMENT_AXES.get(kind):
        parameter = state.get(owner)
        if parameter is None or (array.shape, array.dtype) != (
            parameter.shape[axes],
            parameter.dtype,
        ):
            return False
    return bool(np.isfinite(array).all()) and (kind != "step" or array.size == 1)


def _rewind(run: Run, checkpoint: Checkpoint | None) -> Checkpoint | None:
    """Forget what was logged and saved after the checkpoint."""
    number = checkpoint.generation if checkpoint else 0
    for path in _checkpoint_paths(run):
        if _number(path) > number:
            path.unlink()
    if run.log_path.exists():
        entries = [e for e in read_lines(run.log_path) if e.get("generation", 0) <= number]
        write_atomically(run.log_path, "".join(json.dumps(e) + "\n" for e in entries).encode())
    return checkpoint


def _prune(run: Run, checkpoints: int, shards: set[int]) -> None:
    """Keep only so many checkpoints, and these shards."""
    for path in _checkpoint_paths(run)[checkpoints:]:
        path.unlink()
    for path in (run.path / "replay").glob(f"shard-{DIGITS}.safetensors"):
        if _number(path) not in shards:
            path.unlink()


def _checkpoint_paths(run: Run) -> list[Path]:
    """Newest first."""
    return sorted(run.path.glob(f"checkpoint-{DIGITS}.safetensors"), reverse=True)


def _shard_path(run: Run, generation: int) -> Path:
    return run.path / "replay" / f"shard-{generation:08}.safetensors"


def _number(path: Path) -> int:
    return int(path.stem.rpartition("-")[2])
