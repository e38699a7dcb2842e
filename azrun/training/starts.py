"""Which variants start from a trained agent, and which from random weights."""

from collections.abc import Iterator, Mapping
from concurrent.futures import Executor

from azrun.events import Listener, Notice
from azrun.networks.choice import network_for
from azrun.settings import MOST_POSITIONS, StudySettings
from azrun.store import shipped
from azrun.store.folder import Study
from azrun.store.manifest import Manifest, StoredRules
from azrun.training import adoption
from azrun.training.candidates import CHESS, RANDOM
from variants import Variant
from variants.text import listed


def from_scratch(settings: StudySettings) -> StudySettings:
    """Every variant trains as one would that fits no trained agent."""
    training = settings.training
    positions = min(training.head_start + training.positions, MOST_POSITIONS)
    changed = training.model_copy(update={"start": "scratch", "positions": positions})
    return settings.model_copy(update={"training": changed})


def with_parents(settings: StudySettings) -> StudySettings:
    """For runs that start from a folder's agents."""
    training = settings.training.model_copy(update={"start": "best"})
    return settings.model_copy(update={"training": training})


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
        adopts = name in fitting and (share is None or share >= adoption.PASS_MARK)
        found[name] = StoredRules(digest=variant.digest, adopts=adopts, trial=share)
    return found


def _trials(
    fitting: Mapping[str, Variant], settings: StudySettings, executor: Executor, listener: Listener
) -> dict[str, float]:
    changed = {name: it for name, it in fitting.items() if not shipped.are_trained_on(it)}
    if not (changed and (agents := shipped.runs())):
        return {}
    listener(Notice("Trying a shipped agent under the new rules."))
    agent, training = (shipped.rules(), agents[0].weights()), settings.training
    positions = training.scratch_positions + training.positions
    futures = {
        name: executor.submit(adoption.share_of_wins, variant, *agent, positions)
        for name, variant in changed.items()
    }
    return {name: future.result() for name, future in futures.items()}


def _fits(variant: Variant, settings: StudySettings, baseline: Variant | None) -> bool:
    network = network_for(variant, settings)
    if settings.training.start == "shipped":
        return shipped.are_of_kind(settings) and network.can_adopt(shipped.rules())
    wanted = settings.training.start == "baseline"
    return wanted and baseline is not None and network.can_adopt(baseline)


def notices(study: Study) -> Iterator[Notice]:
    start, baseline = study.settings.training.start, study.manifest.baseline
    if start == "scratch" or (start == "baseline" and baseline is None):
        yield Notice("Every run starts from random weights.")
        return
    if start == "best":
        yield from _winners(study)
        return
    source = "the shipped agents" if start == "shipped" else f"agents of {baseline}"
    if grown := study.manifest.adopting:
        yield Notice(f"From {source}: {listed(grown)}.")
    others: dict[str, list[str]] = {}
    for name in study.variants:
        if name not in grown:
            others.setdefault(_why_not(study, name, source), []).append(name)
    for reason, names in others.items():
        yield Notice(f"From random weights, since {reason}: {listed(names)}.")
    if grown and others and start == "shipped":
        text = "Those will be far weaker, which can pass for an effect of the rules."
        yield Notice(f"{text} To train all alike, add --scratch and a new --out.", warning=True)


def parent_name(manifest: Manifest, variant: str) -> str:
    if parent := manifest.rules[variant].parent:
        return parent.name
    if not manifest.rules[variant].adopts:
        return RANDOM
    return CHESS if manifest.shipped else f"agents of {manifest.baseline}"


def _winners(study: Study) -> Iterator[Notice]:
    grown: dict[str, list[str]] = {}
    for name in study.variants:
        grown.setdefault(parent_name(study.manifest, name), []).append(name)
    for parent, names in grown.items():
        yield Notice(f"From {parent}: {listed(names)}.")


def _why_not(study: Study, name: str, source: str) -> str:
    if study.manifest.rules[name].trial is not None:
        return f"{source} failed the trial"
    if study.settings.training.start == "shipped" and not shipped.are_of_kind(study.settings):
        return f"{source} are no {study.network().name}s"
    if study.variants[name].hooks is not None:
        return f"{source} do not fit these rules with hooks"
    return f"the board, its symmetries or the pieces are new to {source}"
