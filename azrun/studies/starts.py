"""Which variants start from a trained agent, and which from random weights."""

from collections.abc import Iterator

from azrun import learner
from azrun.studies import shipped
from azrun.studies.events import Notice
from azrun.studies.manifest import Manifest
from azrun.studies.settings import MOST_POSITIONS, StudySettings
from variants import Variant
from variants.text import listed


def from_scratch(settings: StudySettings) -> StudySettings:
    """Every variant trains as one would that fits no trained agent."""
    training = settings.training
    positions = min(training.head_start + training.positions, MOST_POSITIONS)
    changed = training.model_copy(update={"start": "scratch", "positions": positions})
    return settings.model_copy(update={"training": changed})


def adopts(variant: Variant, settings: StudySettings, baseline: Variant | None) -> bool:
    if settings.training.start == "shipped":
        return settings.network.kind == "fast" and learner.can_adopt(variant, shipped.rules())
    wanted = settings.training.start == "baseline"
    return wanted and baseline is not None and learner.can_adopt(variant, baseline)


def notices(manifest: Manifest) -> Iterator[Notice]:
    settings, grown = manifest.settings, manifest.adopting
    start, others = settings.training.start, [it for it in settings.variants if it not in grown]
    if start == "scratch" or (start == "baseline" and manifest.baseline is None):
        yield Notice("Every run starts from random weights.")
        return
    source = "the shipped agents" if start == "shipped" else f"agents of {manifest.baseline}"
    if grown:
        yield Notice(f"From {source}: {listed(grown)}.")
    if others:
        reason = f"the board or the pieces are unknown to {source}"
        if start == "shipped" and settings.network.kind != "fast":
            reason = f"{source} are no ResNets"
        yield Notice(f"From random weights, since {reason}: {listed(others)}.")
    if grown and others and start == "shipped":
        text = "Those will be far weaker, which can pass for an effect of the rules."
        yield Notice(f"{text} To train all alike, add --scratch and a new --out.", warning=True)
