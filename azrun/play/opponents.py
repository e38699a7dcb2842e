"""From what a command line names to rules, and the network that plays them."""

from dataclasses import replace
from pathlib import Path

import variants
from azrun.errors import StudyError
from azrun.play.carried import Opponent, carried_to
from azrun.store import shipped
from azrun.store.agents import checkpoints, default_variant, find_agent
from azrun.store.folder import stored_variant
from azrun.store.manifest import read_manifest
from variants import Variant, VariantError


def choose(
    folder: Path | None, name: str | None, run: int | None, checkpoint: int | None, trust: bool
) -> tuple[Variant, Opponent]:
    """A name is the folder's variant if it has one so named. Other rules are matched by digest."""
    particular = run is not None or checkpoint is not None
    if folder is None:
        variant = variants.load(name or "builtin:classical")
        if particular and not shipped.are_trained_on(variant):
            raise StudyError("--run and --checkpoint need a study's folder: azrun play DIR VARIANT")
        return _without_study(variant, run, checkpoint)

    manifest = read_manifest(folder)
    names = manifest.settings.variants
    name = name or default_variant(folder, manifest)
    if name not in names:
        try:
            variant = variants.load(name)
        except VariantError as error:
            raise VariantError(f"{error}\n{folder} holds: {', '.join(names)}.") from None
        same = [it for it in names if manifest.rules[it].digest == variant.digest]
        if not same and not particular:
            return _without_study(variant)
        if same:
            name, trust = same[0], True  # the digest covers the hooks, which were the user's own

    trained = any(it.variant == name and checkpoints(it) for it in manifest.runs(folder))
    if trained or particular:
        network = find_agent(folder, name, run, checkpoint, trust_hooks=trust)
        return network.variant, network
    return _without_study(stored_variant(folder, manifest, name, "trust" if trust else "refuse"))


def _without_study(
    variant: Variant, run: int | None = None, checkpoint: int | None = None
) -> tuple[Variant, Opponent]:
    if not shipped.are_trained_on(variant):
        return variant, carried_to(variant)
    return variant, replace(find_agent(shipped.FOLDER, None, run, checkpoint), variant=variant)
