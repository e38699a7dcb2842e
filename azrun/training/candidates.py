"""The trained agents that a variant's runs could start from."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from azrun.errors import DamagedFileError, StudyError
from azrun.networks.choice import check_weights, network_for
from azrun.networks.interface import Learned, Network
from azrun.settings import NetworkSettings, StudySettings
from azrun.store import carried, shipped
from azrun.store.folder import stored_variant
from azrun.store.manifest import GENTLER, Manifest, read_manifest
from azrun.store.runs import Run
from azrun.training.snapshots import last_agent
from variants import Variant

GENERALIST, CHESS, RANDOM = "the generalist", "the chess agents", "random weights"
GENERALIST_NAME = "generalist"  # as `--from` takes it
# The rate of a run from random weights, over that of one from a folder's agents, and over that of
# one from the generalist, which has more to learn and less to lose.
SOFTER, GENERALIST_SOFTER = 5, 2


class Candidate(NamedTuple):
    name: str
    root: str
    independent: int
    network: NetworkSettings
    rules: Variant | None  # of its agents, unless they fit any
    agents: Sequence[Callable[[], Learned]]
    slowing: float = SOFTER
    positions: int = 0  # of the study's budget, that its agents have had
    outside: str | None = None  # as in `Parent`

    def carrying(self, variant: Variant, number: int = 0) -> Callable[[], Learned]:
        """A task that holds that agent, since a worker may have none of our files."""
        network = network_for(variant, StudySettings(network=self.network))
        agent = self.agents[number]() if self.agents else None
        return partial(_carry, network, self.rules, agent, self.root == GENERALIST)


def _carry(
    network: Network, parent: Variant | None, agent: Learned | None, is_kin: bool
) -> Learned:
    """As much as must be kept to train on from."""
    if parent is None or agent is None:
        return Learned({}, network.generalist())
    found = network.carry(parent, agent, is_kin)
    return found if network.needs_state else Learned({}, found.weights)


def of_azrun(variant: Variant, settings: StudySettings) -> list[Candidate]:
    """Those that come with it, if they are of the network that the settings ask for."""
    if not shipped.are_of_kind(settings):
        return []
    (chess,) = in_folder(shipped.FOLDER).values()
    chess = chess._replace(name=CHESS, root=CHESS, slowing=GENTLER)
    return [chess] if shipped.are_trained_on(variant) else [generalist(), chess]


def generalist() -> Candidate:
    size = network_for(shipped.rules(), StudySettings()).generalist_size
    assert size is not None
    return Candidate(GENERALIST, GENERALIST, 1, size, None, [], GENERALIST_SOFTER)


def source_of(given: str | os.PathLike[str] | None) -> str | None:
    """As `--from` takes it. A path always means a folder."""
    if given is None or isinstance(given, str):
        return given
    text = os.fspath(given)
    return f"./{text}" if text in (GENERALIST_NAME, shipped.NAME) else text


def from_source(source: str, variant: Variant) -> list[Candidate]:
    """A folder's agents for the same rules, or for that name; failing those, all that it has."""
    if source == GENERALIST_NAME:
        return [generalist()]
    if source == shipped.NAME:
        return of_azrun(shipped.rules(), StudySettings())
    folder = Path(source).expanduser()
    manifest, found = read_manifest(folder), in_folder(folder)
    if not found:
        raise StudyError(
            f"No agent in {folder} has finished training. "
            f"To go on, with the same --out: {manifest.typed}"
        )
    same = [name for name in found if manifest.rules[name].digest == variant.digest]
    if same:
        return [found[same[0]]._replace(rules=variant)]
    return [found[variant.name]] if variant.name in found else list(found.values())


def in_folder(folder: Path) -> dict[str, Candidate]:
    """By variant. Their hooks never run."""
    manifest, found = read_manifest(folder), {}
    for name in manifest.settings.variants:
        if runs := [it for it in manifest.runs(folder) if it.variant == name and it.trained]:
            label = f"{name} in {folder.resolve().name}"
            found[name] = _of_runs(folder, manifest, runs, label)
    return found


def last_revision(folder: Path, manifest: Manifest, name: str) -> Candidate | None:
    """Its agents before their last stage of training, which the next revision has in its place."""
    runs, budgets = [it for it in manifest.runs(folder) if it.variant == name], manifest.budgets
    if len(budgets) < 2 or not all(it.trained for it in runs):
        return None
    settings = manifest.settings_of(name)
    rate = settings.training.restart_rate or settings.learner.rate
    try:
        found = _of_runs(folder, manifest, runs, name, budgets[-1] - budgets[-2])
        for read in found.agents:
            read()
    except DamagedFileError:
        return None
    return found._replace(slowing=manifest.settings.learner.rate / rate, positions=budgets[-2])


def final_agent(run: Run, network: Network) -> Learned:
    """With the learner's state, unless the run had no budget and its network needs none."""
    if run.origin and run.positions == run.inherited:
        return carried.read(run.origin.path, run.origin.digest)
    return last_agent(run, network)


def _of_runs(
    folder: Path, manifest: Manifest, runs: list[Run], label: str, short_by: int = 0
) -> Candidate:
    name = runs[0].variant
    rules, settings = stored_variant(folder, manifest, name, "skip"), manifest.settings_of(name)
    root, independent = label, len(runs)
    if parent := manifest.rules[name].parent:
        root, independent = parent.root, min(parent.independent, len(runs))
    elif manifest.shipped and manifest.rules[name].adopts:
        root, independent = CHESS, min(len(manifest.shipped.digests), len(runs))
    agents = [partial(_agent, rules, settings, it, it.positions - short_by) for it in runs]
    outside = manifest.outside_of(name)
    return Candidate(label, root, independent, settings.network, rules, agents, outside=outside)


def _agent(rules: Variant, settings: StudySettings, run: Run, positions: int) -> Learned:
    network = network_for(rules, settings)
    if network.needs_state:
        return final_agent(run, network)
    weights = run.weights(positions)
    check_weights(network, run.weights_path(positions), weights)
    return Learned({}, weights)
