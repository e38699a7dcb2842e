"""What a folder from elsewhere may hold besides files: links, pipes and devices.

An archive can carry them all. Reading a pipe never ends, and writing through a link would change a
file outside the folder.
"""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from azrun.errors import StudyError

# Whatever else a user keeps in a study's folder is never opened.
OURS = (
    *("manifest.toml", "log.jsonl", "cluster.jsonl", ".azrun.lock"),
    *("rules", "parents", "agents", "report"),
)


def check_readable(folder: Path) -> None:
    """A link to a plain file will do, as version control makes them for large files."""
    for path in _oddities(folder, OURS):
        if path.exists() and not path.is_file():
            raise StudyError(
                f"{path} is not a plain file or folder, so azrun did not write it. Remove it, or "
                "put a copy of what it links to in its place."
            )


def check_no_links(folder: Path, names: Iterable[str] = OURS) -> None:
    for path in _oddities(folder, names):
        raise StudyError(
            f"{path} is a link or a device, and azrun writes only inside {folder}. Remove it, or "
            "put a copy of what it links to in its place."
        )


def _oddities(folder: Path, names: Iterable[str] | None = None) -> Iterator[Path]:
    """The entries that are neither plain files nor folders, at any depth."""
    try:
        with os.scandir(folder) as found:
            entries = [entry for entry in found if names is None or entry.name in names]
    except FileNotFoundError:
        return
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            yield from _oddities(Path(entry.path))
        elif not entry.is_file(follow_symlinks=False) and os.path.lexists(entry.path):
            yield Path(entry.path)
