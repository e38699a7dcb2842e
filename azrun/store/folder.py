"""A study's folder, opened: its manifest with the rules that it stores."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import variants
from azrun.errors import StudyError
from azrun.networks.choice import network_for
from azrun.networks.interface import Network
from azrun.settings import StudySettings
from azrun.store.files import file_name, write_atomically
from azrun.store.manifest import Manifest, read_manifest
from azrun.store.runs import Run
from variants.stored import HookPolicy, load_stored, to_toml
from variants.text import MAX_BYTES
from variants.variant import Variant


@dataclass(frozen=True)
class Study:
    folder: Path
    manifest: Manifest
    variants: dict[str, Variant]

    @property
    def settings(self) -> StudySettings:
        return self.manifest.settings

    @cached_property
    def runs(self) -> list[Run]:
        """Of its `variants`, which need not be all that the folder has."""
        return [it for it in self.manifest.runs(self.folder) if it.variant in self.variants]

    def network(self, variant: str | None = None) -> Network:
        """That of a variant's runs; by default, the first variant's."""
        name = variant or next(iter(self.variants))
        return network_for(self.variants[name], self.manifest.settings_of(name))

    def run(self, variant: str, number: int) -> Run:
        return next(run for run in self.runs if (run.variant, run.number) == (variant, number))


def open_study(folder: Path, hooks: HookPolicy) -> Study:
    manifest = read_manifest(folder)
    names = manifest.settings.variants
    return Study(
        folder, manifest, {it: stored_variant(folder, manifest, it, hooks) for it in names}
    )


def stored_variant(folder: Path, manifest: Manifest, name: str, hooks: HookPolicy) -> Variant:
    path = rules_path(folder, name)
    try:
        variant = load_stored(path, hooks=hooks)
    except variants.VariantError as error:
        if error.key in ("hooks", "version"):
            raise
        raise variants.VariantError(
            f"{error}\nWith the same --out, this writes that file again: {manifest.typed}"
        ) from error
    comparable = variant.hooks is None or hooks == "trust"
    if variant.name != name or (comparable and variant.digest != manifest.rules[name].digest):
        raise StudyError(
            f"{path} no longer holds the rules that its agents were trained on. Undo the "
            f"change, or give this the same --out to write it again: {manifest.typed}"
        )
    return variant


def rules_path(folder: Path, name: str) -> Path:
    return folder / "rules" / f"{file_name(name)}.toml"


def store_rules(folder: Path, variant: Variant) -> None:
    content = to_toml(variant).encode(errors="replace")
    if len(content) > MAX_BYTES:  # it could be trained on, but never opened again
        raise StudyError(
            f"The rules of {variant.name}, with their ancestors and hooks, take more than "
            f"{MAX_BYTES:,} bytes. Use fewer or smaller files."
        )
    write_atomically(rules_path(folder, variant.name), content)
