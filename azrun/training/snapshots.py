"""Saving a run after each generation, and finding its last good state again.

The folder's format names a snapshot's file `checkpoint-GENERATION`.
"""

import json
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from azrun.arrays import Arrays
from azrun.errors import DamagedFileError, StudyError
from azrun.events import Listener, Notice
from azrun.networks.choice import check_weights
from azrun.networks.interface import Learned, Network
from azrun.networks.samples import Samples
from azrun.store.files import (
    append_line,
    load_arrays,
    read_lines,
    remove_leftovers,
    save_arrays,
    set_aside,
    write_atomically,
)
from azrun.store.runs import Run
from azrun.training.generations import Generation
from azrun.training.loop import Snapshot, Summary
from azrun.training.replay import Replay
from variants.files import remove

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
    seconds: float = Field(0, ge=0, le=1e9)
    derived: bool = False  # the parameters are left out, since they follow from the weights


def save(
    run: Run,
    snapshot: Snapshot,
    generation: Generation,
    summary: Summary,
    network: Network | None = None,
) -> None:
    """Until the new snapshot exists, the one before it holds.

    The last one leaves out what the `network` can derive from its weights. Training goes on from
    those at once too, so that it makes no difference whether the run was stopped here.
    """
    derived: Arrays = {}
    if network and generation.last and summary.gate_score is None:  # a gate may keep older weights
        with suppress(StudyError):  # a network that cannot
            derived = network.take_over(network.variant, snapshot.agent.weights).state
        snapshot.agent = snapshot.agent._replace(state=snapshot.agent.state | derived)
    agent, replay = snapshot.agent, snapshot.replay
    if generation.last:
        replay.shards.clear()  # a finished run is small; training added later starts a new window
    else:
        save_arrays(_shard_path(run, generation.number), replay.shards[generation.number].arrays())

    details: dict[str, Any] = {name: getattr(snapshot, name) for name in COUNTERS}
    details |= {"policy_loss": agent.policy_loss, "value_loss": agent.value_loss}
    timing = {"seconds": round(summary.seconds, 3), "time": round(time.time(), 3)}
    logged = {"rate": generation.rate, "draw_rate": round(summary.draw_rate, 4)}
    if summary.gate_score is not None:
        logged["gate_score"] = round(summary.gate_score, 4)
    append_line(run.log_path, details | logged | timing)

    arrays = {f"state/{name}": it for name, it in agent.state.items() if name not in derived}
    arrays |= {f"weights/{name}": array for name, array in agent.weights.items()}
    path = run.path / f"checkpoint-{generation.number:08}.safetensors"
    details |= {
        "shards": list(replay.shards),
        "seconds": snapshot.seconds,
        "derived": bool(derived),
    }
    save_arrays(path, arrays, details, packed=generation.last)
    _prune(run, snapshots=2, shards={*snapshot.saved_shards, *replay.shards})
    snapshot.saved_shards = tuple(replay.shards)
    conclude(run, agent, generation)


def conclude(run: Run, agent: Learned, generation: Generation) -> None:
    """What follows a snapshot, and is repeated on resuming. Final weights mark a finished run."""
    if generation.last:
        _prune(run, snapshots=1, shards=set())
    if generation.checkpoint:
        save_arrays(run.weights_path(generation.positions), agent.weights, packed=True)
    if generation.last:
        _shrink_checkpoints(run, generation.positions)


def _shrink_checkpoints(run: Run, end: int) -> None:
    """Those of the budget that ends here become differences from its final weights."""
    begin = max((it for it in run.budgets if it < end), default=0)
    for path in run.path.glob("weights-*.safetensors"):
        with suppress(ValueError):  # a damaged file, or another's
            if begin < _number(path) < end:
                save_arrays(path, load_arrays(path)[0], base=run.weights_path(end))


def restore(run: Run, network: Network, listener: Listener) -> Snapshot | None:
    """The newest snapshot that is whole; failing that, the newest without its damaged shards."""
    remove_leftovers(run.path)
    incomplete = None
    for path in _snapshot_paths(run):
        try:
            snapshot, problems = _load(run, path, network)
        except DamagedFileError as error:
            listener(Notice(f"{error} Going back to the state before it.", warning=True))
            set_aside(path)
            continue
        if not problems:
            return _rewind(run, snapshot)
        listener(Notice(" ".join(problems), warning=True))
        incomplete = incomplete or snapshot
    if incomplete:
        text = f"{run.name} goes on without those positions, and so differs from an unbroken run."
        listener(Notice(text, warning=True))
    return _rewind(run, incomplete)


def last_agent(run: Run, network: Network | None = None) -> Learned:
    """The agent of a finished run, with the learner's state. `network` is as it was in `save`."""
    paths = _snapshot_paths(run)
    if not (run.trained and paths):
        raise DamagedFileError(f"The last checkpoint in {run.path} is missing.")
    return _read(paths[0], network)[0]


def _load(run: Run, path: Path, network: Network) -> tuple[Snapshot, list[str]]:
    agent, details = _read(path, network)
    check_weights(network, path, agent.weights)
    shards, problems = {}, []
    for number in details.shards:
        try:
            shards[number] = read_shard(_shard_path(run, number), network)
        except DamagedFileError as error:
            problems.append(str(error))
    counters = {name: getattr(details, name) for name in (*COUNTERS, "seconds")}
    replay = Replay(network.settings.learner, shards)
    return Snapshot(agent, replay, saved_shards=tuple(shards), **counters), problems


def _read(path: Path, network: Network | None) -> tuple[Learned, _Details]:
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
    if details.derived:
        state |= _derived(path, network, weights)
    if not (state and weights and all(_is_sound(name, state) for name in state)):
        raise DamagedFileError(f"{path} is damaged: its arrays are no learner's.")
    return Learned(state, weights, details.policy_loss, details.value_loss), details


def _derived(path: Path, network: Network | None, weights: Arrays) -> Arrays:
    assert network is not None
    check_weights(network, path, weights)
    try:
        return network.take_over(network.variant, weights).state
    except (KeyError, ValueError):
        raise DamagedFileError(f"{path} is damaged: its arrays are no learner's.") from None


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


def _rewind(run: Run, snapshot: Snapshot | None) -> Snapshot | None:
    """Forget what was logged and saved after the snapshot."""
    number = snapshot.generation if snapshot else 0
    for path in _snapshot_paths(run):
        if _number(path) > number:
            remove(path)
    if run.log_path.exists():
        entries = [e for e in read_lines(run.log_path) if e.get("generation", 0) <= number]
        write_atomically(run.log_path, "".join(json.dumps(e) + "\n" for e in entries).encode())
    return snapshot


def _prune(run: Run, snapshots: int, shards: set[int]) -> None:
    """Keep only so many snapshots, and these shards."""
    for path in _snapshot_paths(run)[snapshots:]:
        remove(path)
    for path in (run.path / "replay").glob(f"shard-{DIGITS}.safetensors"):
        if _number(path) not in shards:
            remove(path)


def _snapshot_paths(run: Run) -> list[Path]:
    """Newest first."""
    return sorted(run.path.glob(f"checkpoint-{DIGITS}.safetensors"), reverse=True)


def _shard_path(run: Run, generation: int) -> Path:
    return run.path / "replay" / f"shard-{generation:08}.safetensors"


def _number(path: Path) -> int:
    return int(path.stem.rpartition("-")[2])


def read_shard(path: Path, network: Network) -> Samples:
    """A whole shard of another variant is as harmful as a damaged one."""
    arrays, _ = load_arrays(path)
    if _kinds(arrays) == _kinds(network.no_samples().arrays()):
        samples = Samples.from_arrays(arrays)
        if _adds_up(samples) and network.is_in_range(samples):
            return samples
    raise DamagedFileError(f"{path} is damaged: it holds no positions of these rules.")


def _kinds(arrays: Arrays) -> dict[str, object]:
    return {name: (it.dtype, it.ndim, it.shape[1:]) for name, it in arrays.items()}


def _adds_up(samples: Samples) -> bool:
    ragged = (samples.feature_counts, samples.features), (samples.move_counts, samples.moves)
    return bool(np.isfinite(samples.outcomes).all()) and all(
        len(counts) == len(samples) and counts.min(initial=1) > 0 and counts.sum() == len(entries)
        for counts, entries in ragged
    )
