"""Every study that the page can open: the one that was given, and those found in some folders."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from azrun.errors import StudyError
from azrun.networks.choice import NETWORKS
from azrun.store.lock import is_in_use
from azrun.store.manifest import FILE_NAME, Manifest, read_manifest
from azrun.web.library import Carried, Checkpoint, Entry, Library, draft
from variants import Variant

FEWEST_FROM_SCRATCH = 1_000_000  # positions, for an agent to be the default outside its study


class Shelf:
    """A study's key is "ROOT/NAME", and that of the given one is empty. A key is never a path."""

    def __init__(self, given: Library, roots: Mapping[str, Path] | None = None) -> None:
        self._given, self._roots = given, roots or {}
        self._opened: dict[Path, Library] = {}

    def library(self, key: str | None) -> Library:
        if not key:
            return self._given
        if (folder := self._folders().get(key)) is None:
            raise StudyError(f'There is no study "{key}" here.')
        if folder not in self._opened:
            self._opened[folder] = Library(folder, self._given.trusts_hooks)
        return self._opened[folder]

    def entry(self, study: str | None, name: str, toml: str | None) -> Entry:
        """Rules without an agent of their own get those that any study has for the same rules."""
        library = self.library(study)
        entry = library.entry(name) if toml is None else draft(toml, name)
        if entry.refusal:
            return entry
        own = [it for it in entry.checkpoints if isinstance(it, Checkpoint)]
        if toml is not None:
            own = library.shipped(entry.variant)
        if own:
            return entry._replace(checkpoints=own)
        found = sorted(self._trained_on(entry.variant), key=lambda it: -it[0].positions)
        strong, weak = (
            [it for it, is_strong in found if is_strong is wanted] for wanted in (True, False)
        )
        return entry._replace(checkpoints=[*strong, Carried(), *weak])

    def listing(self) -> list[dict[str, Any]]:
        """The given study, and then the latest first."""
        found = []
        for key, folder in self._distinct().items():
            manifest = _manifest(folder)
            times = [it.stat().st_mtime for it in _marks(folder) if it.exists()]
            found.append(
                {
                    "key": key,
                    "name": folder.resolve().name,
                    "folder": str(folder),
                    "variants": manifest.settings.variants if manifest else [],
                    "time": max(times, default=None),
                    "running": is_in_use(folder),
                }
            )
        return sorted(found, key=lambda it: (bool(it["key"]), -(it["time"] or 0)))

    def _folders(self) -> dict[str, Path]:
        return {
            f"{name}/{folder.name}": folder
            for name, root in self._roots.items()
            for folder in root.glob("*/")
            if any(it.exists() for it in _marks(folder))
        }

    def _distinct(self) -> dict[str, Path]:
        given = {"": self._given.folder} if self._given.folder else {}
        first: dict[Path, tuple[str, Path]] = {}
        for key, folder in (given | self._folders()).items():
            first.setdefault(folder.resolve(), (key, folder))
        return dict(first.values())

    def _trained_on(self, variant: Variant) -> Iterator[tuple[Checkpoint, bool]]:
        """With whether each is likely to beat an agent that is only carried to these rules."""
        for key, folder in self._distinct().items():
            if (manifest := _manifest(folder)) is None:
                continue
            names = manifest.settings.variants
            for name in [it for it in names if manifest.rules[it].digest == variant.digest][:1]:
                deep = NETWORKS[manifest.settings_of(name).network.kind].searches_deeply
                had_a_parent = manifest.settings.training.start in ("best", "shipped")
                for run in manifest.runs(folder):
                    if run.variant == name and run.trained:
                        it = Checkpoint(run, run.positions, deep, key or folder.resolve().name)
                        yield it, had_a_parent or run.positions >= FEWEST_FROM_SCRATCH


def _marks(folder: Path) -> list[Path]:
    return [folder / FILE_NAME, folder / "report" / "index.html"]


def _manifest(folder: Path) -> Manifest | None:
    """A damaged study says so when it is opened, and not to those who pass by."""
    with suppress(OSError, StudyError):
        return _read(folder, (folder / FILE_NAME).stat().st_mtime_ns)
    return None


@lru_cache(maxsize=512)
def _read(folder: Path, modified: int) -> Manifest:
    return read_manifest(folder)
