"""Gradient steps, as pure functions from one stored state to the next, for either network."""

from types import ModuleType

from azrun.networks.fast import learner as fast_learner
from azrun.networks.interface import Learned, State
from azrun.networks.samples import Samples
from azrun.settings import LearnerSettings, NetworkSettings
from variants import Variant
from variants.compiler.forms import Form


def start(variant: Variant, network: NetworkSettings, seed: int) -> Learned:
    return Learned(*_of(network).start(variant, network, seed))


def learn(
    variant: Variant,
    network: NetworkSettings,
    settings: LearnerSettings,
    state: State,
    samples: Samples,
    rate: float,
) -> Learned:
    """One pass over `samples`, in their order."""
    return Learned(*_of(network).learn(variant, network, settings, state, samples, rate))


def can_adopt(variant: Variant, parent: Variant) -> bool:
    """Whether the parent's agent knows this board, seen the same way, and all of these pieces."""
    ours, theirs = variant.symmetry, parent.symmetry
    return (
        variant.rules.files == parent.rules.files
        and (ours.black_view, ours.files) == (theirs.black_view, theirs.files)
        and all(Form(form.name) in parent.forms.forms for form in variant.forms.forms[1:])
    )


def adopt(variant: Variant, network: NetworkSettings, parent: Variant, state: State) -> Learned:
    """The parent's agent under other rules."""
    return Learned(*_of(network).adopt(variant, network, parent, state))


def _of(network: NetworkSettings) -> ModuleType:
    if network.kind == "fast":
        return fast_learner
    from azrun.networks.resnet import learner  # with torch, which takes a while

    return learner
