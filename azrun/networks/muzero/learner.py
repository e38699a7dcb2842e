"""MuZero's loss: the model is unrolled along the moves that were played, and judged at each."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from azrun.arrays import Arrays
from azrun.networks.interface import Learned, Network
from azrun.networks.muzero.model import BY_MOVE, MuZero, Prediction
from azrun.networks.muzero.unrolling import Column
from azrun.networks.resnet import devices, optimiser
from azrun.networks.resnet import learner as resnet
from azrun.networks.samples import Samples
from azrun.search.kernel.targets import CERTAIN
from variants import Variant
from variants.compiler.forms import Form


def start(network: Network, seed: int) -> Learned:
    model = _model(network)
    model.initialise(seed)
    return Learned(optimiser.parameters(model), model.fold())


def adopt(
    network: Network, parent: Variant, state: Arrays, likes: dict[Form, Form] | None = None
) -> Learned:
    """No weight belongs to a square, so any board will do."""
    model = _model(network, resnet.renumbered(network, parent, state, likes, BY_MOVE))
    return Learned(optimiser.parameters(model), model.fold())


def learn(network: Network, state: Arrays, samples: Samples, rate: float) -> Learned:
    model, settings = _model(network, state), network.settings.learner
    return resnet.descend(model, losses, activations(network), settings, state, samples, rate)


def activations(network: Network) -> int:
    """Of one sample."""
    return (network.settings.network.unroll + 1) * resnet.activations(network)


def losses(model: MuZero, samples: Samples, device: devices.Device) -> tuple[Tensor, ...]:
    owners = np.repeat(np.arange(len(samples)), samples.move_counts)
    rows, steps, moves = (
        torch.tensor(array, device=device.where)
        for array in (samples.features, samples.outcomes, np.column_stack([owners, samples.moves]))
    )
    if device.learning == torch.float32:
        found, turns = unroll(model, rows, steps, device.layout)
    else:
        with torch.autocast(device.where.type, device.learning):
            found, turns = unroll(model, rows, steps, device.layout)
    owner, step, action, share = moves.T
    policy = torch.zeros_like(found.policy)
    is_legal = torch.zeros_like(policy, dtype=torch.bool)
    policy.index_put_((owner, step, action), share / CERTAIN, accumulate=True)
    is_legal[owner, step, action] = True
    return judge(found, turns, steps, policy, is_legal)


def unroll(
    model: MuZero, rows: Tensor, steps: Tensor, layout: torch.memory_format
) -> tuple[Prediction, Tensor]:
    """By sample and step: the predictions, and the logits of a new mover, from the second step."""
    states, turns = [model.represent(rows, layout)], []
    for step in steps.unbind(1)[1:]:
        # As published, only half of the gradient goes back through each step.
        halved = torch.lerp(states[-1], states[-1].detach(), 0.5)
        state, turn = model.advance(halved, step[:, Column.ACTION].long())
        states.append(model.turned(state, step[:, Column.NEW_MOVER] > 0))
        turns.append(turn)
    found = model.predict(torch.stack(states, 1).flatten(0, 1))
    by_step = Prediction(*(torch.unflatten(it, 0, steps.shape[:2]) for it in found))
    return by_step, torch.stack(turns, 1).float()


def judge(
    found: Prediction, turns: Tensor, steps: Tensor, policy: Tensor, is_legal: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """The cross-entropies of the policy, of the result, and of what it takes the rules to be.

    The real position counts as much as all the imagined ones together.
    """

    def surprise(logits: Tensor, truth: Tensor) -> Tensor:
        return binary_cross_entropy_with_logits(logits, truth.float(), reduction="none")

    value, draw, _, new_mover, ended, is_real = steps.unbind(2)
    weights = is_real / len(steps)
    weights[:, 1:] /= turns.shape[1]
    result = torch.stack([(1 - draw + value) / 2, draw, (1 - draw - value) / 2], 2)
    legality = surprise(found.legal, is_legal).sum(2) / is_legal.sum(2).clamp(min=1)
    rules = legality * (1 - ended) + surprise(found.ended, ended)
    return (
        -(weights * (policy * found.policy.where(is_legal, -1e9).log_softmax(2)).sum(2)).sum(),
        -(weights * (result * found.outcome.log_softmax(2)).sum(2)).sum(),
        (weights * rules).sum() + (weights[:, 1:] * surprise(turns, new_mover[:, 1:])).sum(),
    )


def _model(network: Network, state: Arrays | None = None) -> MuZero:
    size = network.settings.network
    model = MuZero(network.variant, size.history, size.blocks, size.filters)
    if state is not None:
        model.load_state_dict({name: torch.tensor(state[name]) for name in model.state_dict()})
    return model
