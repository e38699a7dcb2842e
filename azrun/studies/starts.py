"""Which variants start from a trained agent, and which from random weights."""

from collections.abc import Iterator, Mapping
from concurrent.futures import Executor

from azrun import learner
from azrun.studies import shipped, trial
from azrun.studies.events import Listener, Notice
from azrun.studies.manifest import Manifest, StoredRules
from azrun.studies.settings import MOST_POSITIONS, StudySettings
from variants import Variant
from variants.text import listed


def from_scratch(settings: StudySettings) -> StudySettings:
    """Every variant trains as one would that fits no trained agent."""
    training = settings.training
    positions = min(training.head_start + training.positions, MOST_POSITIONS)
    changed = training.model_copy(update={"start": "scratch", "positions": positions})
    return settings.model_copy(update={"training": changed})


def decide(
    added: Mapping[str, Variant],
    settings: StudySettings,
    baseline: Variant | None,
    executor: Executor,
    listener: Listener,
) -> dict[str, StoredRules]:
    """How the runs of each variant that is new to a folder will start."""
    fitting = {name: it for name, it in added.items() if _fits(it, settings, baseline)}
    shares = {}
    if settings.training.start == "shipped":
        shares = _trials(fitting, settings, executor, listener)
    found = {}
    for name, variant in added.items():
        share = shares.get(name)
        adopts = name in fitting and (share is None or share >= trial.PASS_MARK)
        found[name] = StoredRules(digest=variant.digest, adopts=adopts, trial=share)
    return found


def _trials(
    fitting: Mapping[str, Variant], settings: StudySettings, executor: Executor, listener: Listener
) -> dict[str, float]:
    changed = {name: it for name, it in fitting.items() if not shipped.play(it)}
    if not (changed and (agents := shipped.runs())):
        return {}
    listener(Notice("Trying a shipped agent under the new rules."))
    agent, training = (shipped.rules(), agents[0].weights()), settings.training
    positions = training.scratch_positions + training.positions
    futures = {
        name: executor.submit(trial.share_of_wins, variant, *agent, positions)
        for name, variant in changed.items()
    }
    return {name: future.result() for name, future in futures.items()}


def _fits(variant: Variant, settings: StudySettings, baseline: Variant | None) -> bool:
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
    lost = [it for it in others if manifest.rules[it].trial is not None]
    if lost:
        yield Notice(f"From random weights, since {source} failed the trial: {listed(lost)}.")
    if unknown := [it for it in others if it not in lost]:
        reason = f"the board or the pieces are unknown to {source}"
        if start == "shipped" and settings.network.kind != "fast":
            reason = f"{source} are no ResNets"
        yield Notice(f"From random weights, since {reason}: {listed(unknown)}.")
    if grown and others and start == "shipped":
        text = "Those will be far weaker, which can pass for an effect of the rules."
        yield Notice(f"{text} To train all alike, add --scratch and a new --out.", warning=True)
