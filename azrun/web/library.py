"""What can be played: a study's variants with their networks, and the built-in ones.

The study may be running, so its folder is looked at anew for each request, and is only read.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import variants
from azrun.errors import StudyError
from azrun.networks.choice import NETWORKS
from azrun.play.carried import Opponent, carried_to
from azrun.store import shipped
from azrun.store.agents import StoredAgent, checkpoints
from azrun.store.folder import stored_variant
from azrun.store.lock import HARMLESS, is_in_use
from azrun.store.manifest import FILE_NAME, SPARE_NAME, Manifest, read_manifest
from azrun.store.runs import Run
from azrun.studies.status import is_reported
from azrun.uci.names import uci_names
from azrun.workers.warmup import is_compiled
from variants import Variant
from variants.language import reader
from variants.loader import load_text
from variants.stored import HookPolicy

UNTRUSTED = (
    "These rules hold Python hooks, which could do anything on this computer. Their games can be "
    "replayed. To play, read the hooks and start the server again with --trust-hooks."
)


class Checkpoint(NamedTuple):
    run: Run
    positions: int
    searches_deeply: bool
    study: str = ""  # its key, unless it is the one that the rules come from

    @property
    def key(self) -> str:
        return f"{self.study}/{self._kind}-{self.run.number}/{self.positions}".removeprefix("/")

    @property
    def label(self) -> str:
        kind = self.run.name if self.study else f"{self._kind.capitalize()} {self.run.number}"
        return f"{kind} · {self.positions:,} positions"

    @property
    def _kind(self) -> str:
        return shipped.NAME if shipped.holds(self.run) else "parent" if self.run.shared else "run"

    def stamp(self) -> tuple[Path, int]:
        """It changes if the study is made anew in the same folder."""
        path = self.run.weights_path(self.positions)
        return path, path.stat().st_mtime_ns

    def opponent(self, variant: Variant) -> Opponent:
        return StoredAgent(variant, self.run, self.positions, self.run.weights(self.positions))


class Carried:
    """Stands for a checkpoint, where there is none."""

    key, label, searches_deeply = "carried", "Untrained on these rules", True

    def stamp(self) -> str:
        return self.key

    def opponent(self, variant: Variant) -> Opponent:
        return carried_to(variant)


Choice = Checkpoint | Carried


class Entry(NamedTuple):
    variant: Variant
    checkpoints: Sequence[Choice]  # the default first
    refusal: str | None = None  # why it can only be replayed

    def checkpoint(self, key: str | None) -> Choice | None:
        if key is None:
            return None
        for it in self.checkpoints:
            if it.key == key:
                return it
        raise StudyError(f'{self.variant.name} has no checkpoint "{key}".')


class Library:
    """Its folder may be one that a study has yet to make, or hold only a report."""

    def __init__(self, folder: Path | None, trust_hooks: bool = False) -> None:
        self.folder, self.trusts_hooks = folder, trust_hooks
        self._hooks: HookPolicy = "trust" if trust_hooks else "skip"
        self._loaded: dict[tuple[str, str], Variant] = {}
        self._shipped_by_digest: dict[str, list[Checkpoint]] = {}
        self.manifest()  # a folder that is not a study's is refused now

    def entry(self, name: str) -> Entry:
        """A name is looked up, and never taken for a path."""
        manifest = self.manifest()
        if not (self.folder and manifest and name in manifest.settings.variants):
            variant = builtin(name)
            return Entry(variant, self.shipped(variant) or [Carried()])
        key = name, manifest.rules[name].digest
        if key not in self._loaded:
            self._loaded[key] = stored_variant(self.folder, manifest, name, self._hooks)
        variant = self._loaded[key]
        untrusted = variant.hooks is not None and self._hooks != "trust"
        networks = [*self._checkpoints(manifest, name), *self.shipped(variant)]
        if untrusted:
            return Entry(variant, networks, UNTRUSTED)
        return Entry(variant, networks or [Carried()])

    def contents(self) -> dict[str, Any]:
        manifest = self.manifest()
        studied = manifest.settings.variants if manifest else []
        trained = [it for it in studied if manifest and self._checkpoints(manifest, it)]
        if manifest:  # the page opens on the first, and the latest change is what one came for
            latest = manifest.revisions[-1:]
            trained.sort(key=lambda name: (name not in latest, name == manifest.baseline))
        return {
            "study": self.folder and self.folder.resolve().name,
            "report": self.report_file("index.html") is not None,
            "report_is_current": bool(self.folder and is_reported(self.folder)),
            "studied": studied,
            "trained": trained,
            "shipped": self._shipped_names,
            "builtin": variants.builtin_names(),
            "engine": _engine_names(),
        }

    def report_file(self, name: str) -> Path | None:
        """A file of the report, unless the name or a link leads out of its folder."""
        if self.folder is None:
            return None
        root = self.folder.resolve() / "report"
        try:
            path = (root / name).resolve()
            return path if path.is_relative_to(root) and path.is_file() else None
        except (OSError, ValueError, RuntimeError):  # too long, a null byte, a loop of links
            return None

    def notices(self) -> list[str]:
        contents = self.contents()
        if self.folder is None:
            return ["No study was given, so only chess has agents that were trained on it."]
        if self.manifest() is None and not contents["report"]:
            return [f"There is no study in {self.folder} yet. The page waits for one."]
        notices = []
        for name in contents["studied"] if is_compiled() else []:  # loading rules would compile
            entry = self.entry(name)
            if entry.refusal:
                notices.append(f"{name}: {entry.refusal}")
            elif isinstance(entry.checkpoints[0], Carried):
                notices.append(f"{name} has no agent yet, so its opponent is untrained on it.")
        return notices

    def manifest(self) -> Manifest | None:
        if self.folder is None or not self.folder.exists():
            return None
        if self.folder.is_dir() and not (self.folder / FILE_NAME).exists():
            names = {it.name for it in self.folder.iterdir()}
            is_report = self.report_file("index.html") and SPARE_NAME not in names
            is_starting = is_in_use(self.folder) or names <= HARMLESS
            if is_report or is_starting:
                return None
        return read_manifest(self.folder)

    def _checkpoints(self, manifest: Manifest, name: str) -> list[Checkpoint]:
        assert self.folder is not None
        runs = [*manifest.runs(self.folder), *manifest.parents(self.folder)]
        return [
            Checkpoint(
                run, positions, NETWORKS[manifest.settings_of(name).network.kind].searches_deeply
            )
            for run in runs
            if run.variant == name
            for positions in reversed(checkpoints(run))
        ]

    def shipped(self, variant: Variant) -> list[Checkpoint]:
        """Unlike a study's, these agents do not change while the server runs."""
        if variant.digest not in self._shipped_by_digest:
            runs = shipped.runs() if shipped.are_trained_on(variant) else []
            self._shipped_by_digest[variant.digest] = [
                Checkpoint(it, it.positions, True) for it in runs
            ]
        return self._shipped_by_digest[variant.digest]

    @cached_property
    def _shipped_names(self) -> list[str]:
        return read_manifest(shipped.FOLDER).settings.variants


def _engine_names() -> list[str]:
    """Fairy-Stockfish's built-in variants, less those that are ours under another name."""
    ours = {alias for name in variants.builtin_names() for alias in uci_names(name)}
    return [name for name in reader.engine_names() if name not in ours]


def builtin(name: str) -> Variant:
    return variants.load(reader.BUILTIN_PREFIX + name)


@lru_cache(maxsize=16)
def draft(text: str, name: str) -> Entry:
    """Rules that a request brings."""
    return Entry(load_text(text, name), [Carried()])
