"""Finding a trained agent in a study's folder."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from azrun.agent import Agent
from azrun.arrays import Arrays
from azrun.errors import DamagedFileError, StudyError
from azrun.store import shipped
from azrun.store.folder import stored_variant
from azrun.store.manifest import Manifest, read_manifest
from azrun.store.runs import Run
from variants import Variant


@dataclass(frozen=True)
class StoredAgent:
    variant: Variant
    run: Run
    checkpoint: int  # the positions of self-play behind these weights
    weights: Arrays

    @property
    def name(self) -> str:
        if shipped.holds(self.run):
            return f"shipped agent {self.run.number}"
        return f"{self.run.name}, after {self.checkpoint:,} positions"

    def agent(self) -> Agent:
        """A new search around the network. Each thread needs its own."""
        try:
            return Agent(self.variant, self.weights)
        except ValueError as error:
            path = self.run.weights_path(self.checkpoint)
            raise StudyError(f"{path} cannot play {self.variant.name}: {error}.") from error


def default_variant(folder: Path, manifest: Manifest) -> str:
    """The latest revision that was tried, or else the only variant."""
    names = manifest.revisions[-1:] or manifest.settings.variants
    if len(names) > 1:
        raise StudyError(f"{folder} holds several variants. Name one of: {_listed(names)}.")
    return names[0]


def find_agent(
    folder: str | os.PathLike[str],
    variant: str | None = None,
    run: int | None = None,
    checkpoint: int | None = None,
    *,
    trust_hooks: bool = False,
) -> StoredAgent:
    """By default the folder's `default_variant`, its first run that has weights, and their latest.

    The study may still be running. Only the chosen variant's rules are loaded.
    """
    path = Path(folder).expanduser()
    manifest = read_manifest(path)
    names = manifest.settings.variants
    name = default_variant(path, manifest) if variant is None else variant
    if name not in names:
        raise StudyError(f'{path} has no agent for "{name}". It has: {_listed(names)}.')

    ready = {it.number: it for it in manifest.runs(path) if it.variant == name and checkpoints(it)}
    if not ready:
        raise StudyError(
            f"No run of {name} in {path} has saved weights yet. "
            f"To go on, with the same --out: {manifest.typed}"
        )
    if run is not None and run not in ready:
        raise StudyError(f"{path} has no weights of {name}, run {run}. Runs: {_listed(ready)}.")
    chosen = ready[min(ready) if run is None else run]

    saved = checkpoints(chosen)
    if checkpoint is not None and checkpoint not in saved:
        raise StudyError(
            f"{chosen.name} in {path} has no checkpoint at {checkpoint} positions. "
            f"It has: {_listed(saved)}."
        )
    rules = stored_variant(path, manifest, name, "trust" if trust_hooks else "refuse")
    checkpoint = saved[-1] if checkpoint is None else checkpoint
    try:
        return StoredAgent(rules, chosen, checkpoint, chosen.weights(checkpoint))
    except DamagedFileError as error:
        if checkpoint != chosen.positions:
            raise
        advice = f"With the same --out, this makes it again: {manifest.typed}"
        raise DamagedFileError(f"{error} {advice}") from error


def checkpoints(run: Run) -> list[int]:
    """The positions after which the run's weights were kept, earliest first."""
    names = (path.name for path in run.path.glob("weights-*"))
    found = (re.fullmatch(r"weights-(0|[1-9][0-9]*)\.safetensors", name) for name in names)
    return sorted(int(match[1]) for match in found if match)


def _listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))
