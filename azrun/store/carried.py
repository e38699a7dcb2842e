"""The agents that runs start from, as they were carried to those runs' rules.

With its own copies, a study can go on without the folder or the release that they came from.
"""

from __future__ import annotations

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING

from azrun.arrays import Arrays
from azrun.errors import DamagedFileError
from azrun.store.files import load_arrays, save_arrays

if TYPE_CHECKING:
    from azrun.networks.interface import Learned

_PARTS = ("state", "weights")


def path_of(folder: Path, digest: str) -> Path:
    return folder / "parents" / f"carried-{digest}.safetensors"


def digest_of(agent: Learned) -> str:
    found = hashlib.sha256()
    for name, array in sorted(_arrays(agent).items()):
        found.update(name.encode() + array.tobytes())
    return found.hexdigest()[:16]


def write(folder: Path, agent: Learned) -> None:
    save_arrays(path_of(folder, digest_of(agent)), _arrays(agent), packed=True)


def read(path: Path, digest: str) -> Learned:
    from azrun.networks.interface import Learned  # `azrun status` loads no compiler

    arrays = load_arrays(path)[0]
    state, weights = (
        {k.removeprefix(f"{part}/"): it for k, it in arrays.items() if k.startswith(f"{part}/")}
        for part in _PARTS
    )
    if digest_of(agent := Learned(state, weights)) != digest:
        raise DamagedFileError(f"{path} is not the agent that this study began with.")
    return agent


def _arrays(agent: Learned) -> Arrays:
    return {f"{part}/{name}": it for part in _PARTS for name, it in getattr(agent, part).items()}
