"""The agents of classical chess that come with azrun: a study's folder, cut down to its weights."""

import hashlib
from pathlib import Path

from azrun.arrays import Arrays
from azrun.errors import DamagedFileError, StudyError
from azrun.settings import StudySettings
from azrun.store.files import load_arrays, write_atomically
from azrun.store.folder import stored_variant
from azrun.store.manifest import Manifest, Origins, read_manifest
from azrun.store.runs import Origin, Run
from variants import Variant

NAME = "shipped"
FOLDER = Path(__file__).resolve().parents[1] / NAME


def runs() -> list[Run]:
    return [run for run in read_manifest(FOLDER).runs(FOLDER) if run.trained]


def holds(run: Run) -> bool:
    return run.path.is_relative_to(FOLDER)


def check_is_outside(folder: Path) -> None:
    """Their folder looks like any study's, but a lock or a result there would change azrun."""
    if folder.resolve().is_relative_to(FOLDER):
        raise StudyError(
            f"{folder} is part of azrun's installation, and is never written to. To work with the "
            'shipped agents, set training.start = "shipped" and give --out another folder.'
        )


def rules() -> Variant:
    manifest = read_manifest(FOLDER)
    return stored_variant(FOLDER, manifest, manifest.settings.variants[0], "refuse")


def are_trained_on(variant: Variant) -> bool:
    """Whether these are their own rules, under whatever name."""
    return any(it.digest == variant.digest for it in read_manifest(FOLDER).rules.values())


def are_of_kind(settings: StudySettings) -> bool:
    """Whether theirs is the kind of network that the settings ask for."""
    return read_manifest(FOLDER).settings.network.kind == settings.network.kind


def origins() -> Origins:
    settings, files = read_manifest(FOLDER).settings, _files()
    try:
        whole = [load_arrays(path) for path in files.values()]
    except DamagedFileError as error:
        raise StudyError(f"{error} Install azrun again.") from None
    if not whole:
        raise StudyError(f"The agents in {FOLDER} are missing. Install azrun again.")
    positions, width = settings.training.positions, settings.network.width
    return Origins(digests=list(files), positions=positions, width=width)


def copy_into(folder: Path, manifest: Manifest) -> None:
    """With its own copies, a study can go on under a release that ships other agents."""
    for origin in manifest.origins(folder):
        if not _is_whole(origin) and (source := _files().get(origin.digest)):
            write_atomically(origin.path, source.read_bytes())


def read_copy(origin: Origin, width: int) -> Arrays:
    weights = load_arrays(origin.path)[0]
    if not _is_whole(origin) or weights["rows"].shape[1] != width:
        raise DamagedFileError(f"{origin.path} is not the agent that this study began with.")
    return weights


def _files() -> dict[str, Path]:
    paths = (run.weights_path(run.positions) for run in runs())
    return {_digest(path): path for path in paths}


def _is_whole(origin: Origin) -> bool:
    return origin.path.is_file() and _digest(origin.path) == origin.digest


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
