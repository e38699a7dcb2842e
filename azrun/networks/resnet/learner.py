"""A ResNet's gradient steps, on whichever device there is."""

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from azrun.arrays import Arrays
from azrun.networks.interface import Learned, Network
from azrun.networks.resnet import devices
from azrun.networks.resnet import optimiser as optimisers
from azrun.networks.resnet.model import Planar, ResNet
from azrun.networks.resnet.planes import Label, planes_of
from azrun.networks.samples import Samples
from azrun.search.kernel.targets import CERTAIN
from azrun.settings import LearnerSettings
from variants import Variant
from variants.compiler.forms import Form

Model = TypeVar("Model", bound=Planar)

# A step is taken in pieces of at most this many activations, which bounds its memory at some GB.
MOST_ACTIVATIONS = 2**28
# Each generation starts its loss scale anew. torch's default would overflow, and skip some steps.
_FIRST_SCALE = 1024.0


def start(network: Network, seed: int) -> Learned:
    model = _model(network)
    model.initialise(seed)
    return Learned(optimisers.parameters(model), model.fold())


def learn(network: Network, state: Arrays, samples: Samples, rate: float) -> Learned:
    model, settings = _model(network, state), network.settings.learner
    return descend(model, losses, activations(network), settings, state, samples, rate)


@devices.running()
def descend(
    model: Model,
    losses: Callable[[Model, Samples, devices.Device], tuple[Tensor, ...]],
    activations: int,
    settings: LearnerSettings,
    state: Arrays,
    samples: Samples,
    rate: float,
) -> Learned:
    """One pass over `samples`, in their order. The losses are the policy's, the value's, others."""
    device = devices.choose()
    model.to(device.where, memory_format=device.layout)  # type: ignore[call-overload]
    optimiser = optimisers.resume(model, settings, state, rate)
    scales = device.learning == torch.float16  # bfloat16 has the range to do without
    scaler = torch.amp.GradScaler(device.where.type, _FIRST_SCALE, enabled=scales)
    totals = torch.zeros(2, device=device.where)
    for batch in samples.batches(settings.batch):
        optimiser.zero_grad()
        for piece in batch.batches(piece_size(activations, len(batch))):
            policy, value, rest = losses(model, piece, device)
            loss = (policy + settings.value_weight * (value + rest)) * (len(piece) / len(batch))
            scaler.scale(loss).backward()  # type: ignore[no-untyped-call]
            totals += torch.stack([policy, value]).detach() * (len(piece) / len(samples))
        scaler.step(optimiser)
        scaler.update()
    learned = optimisers.parameters(model) | optimisers.moments(model, optimiser)
    return Learned(learned, model.fold(), *totals.tolist())


def activations(network: Network) -> int:
    """Of one position."""
    size, rules = network.settings.network, network.variant.rules
    return (2 * size.blocks + 2) * size.filters * rules.files * rules.ranks


def piece_size(activations: int, batch: int) -> int:
    pieces = math.ceil(batch * activations / MOST_ACTIVATIONS)
    return math.ceil(batch / pieces)


def losses(model: ResNet, samples: Samples, device: devices.Device) -> tuple[Tensor, ...]:
    """The cross-entropy over the legal moves, the value's squared error, and the draw's loss."""
    width = -(-int(samples.move_counts.max()) // device.batch_step) * device.batch_step
    is_move = np.arange(width) < samples.move_counts[:, None]
    places, shares = np.zeros(is_move.shape, np.int64), np.zeros(is_move.shape, np.float32)
    places[is_move], shares[is_move] = samples.moves[:, 0], samples.moves[:, 1] / CERTAIN
    rows, outcomes, legal, picks, target = (
        torch.tensor(array, device=device.where)
        for array in (samples.features, samples.outcomes, is_move, places, shares)
    )
    if device.learning == torch.float32:
        logits, value, draw = model(rows, device.layout)
    else:
        with torch.autocast(device.where.type, device.learning):
            logits, value, draw = model(rows, device.layout)
    policy = logits.gather(1, picks).float().masked_fill(~legal, -1e9).log_softmax(1)
    return (
        -(target * policy).sum(1).mean(),
        functional.mse_loss(value, outcomes[:, 0]),
        functional.binary_cross_entropy_with_logits(draw, outcomes[:, 1]),
    )


def adopt(
    network: Network, parent: Variant, state: Arrays, likes: dict[Form, Form] | None = None
) -> Learned:
    model = _model(network, renumbered(network, parent, state, likes, ("moves",)))
    return Learned(optimisers.parameters(model), model.fold())


def renumbered(
    network: Network,
    parent: Variant,
    state: Arrays,
    likes: dict[Form, Form] | None,
    by_move: Sequence[str],
) -> Arrays:
    """New inputs start with no weight, and new kinds of move as the mean of the known ones.

    The layers `by_move` have a row for each move plane.
    """
    history = network.settings.network.history
    ours, theirs = planes_of(network.variant, history), planes_of(parent, history)
    seen: dict[Any, Form] = likes or {}
    inputs = [tuple(seen.get(part, part) for part in label) for label in ours.inputs]
    inputs = [it if it in theirs.inputs else _of_plain_form(it) for it in inputs]
    stem = state["stem.conv.weight"].swapaxes(0, 1)
    stem = np.concatenate([stem, np.zeros_like(stem[:1])])[_places(inputs, theirs.inputs)]
    changed = {"stem.conv.weight": stem.swapaxes(0, 1)}
    for name in state.keys() & {f"{it}.{part}" for it in by_move for part in ("weight", "bias")}:
        planes = np.concatenate([state[name], state[name].mean(axis=0, keepdims=True)])
        changed[name] = planes[_places(ours.moves, theirs.moves)]
    return state | changed


def _of_plain_form(label: Label) -> Label:
    return tuple(Form(part.name) if isinstance(part, Form) else part for part in label)


def _places(labels: Sequence[Label], known: Sequence[Label]) -> list[int]:
    """-1 for a label that is not known."""
    numbers = {label: number for number, label in enumerate(known)}
    return [numbers.get(label, -1) for label in labels]


def _model(network: Network, state: Arrays | None = None) -> ResNet:
    size = network.settings.network
    model = ResNet(planes_of(network.variant, size.history), size.blocks, size.filters)
    if state is not None:
        model.load_state_dict({name: torch.tensor(state[name]) for name in model.state_dict()})
    return model
