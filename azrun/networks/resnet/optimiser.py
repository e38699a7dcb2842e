"""A ResNet's optimiser, and its stored state."""

from typing import Any

import torch
from numpy.typing import NDArray
from torch import nn

from azrun.arrays import Arrays
from azrun.settings import LearnerSettings

_KEYS = ("step", "exp_avg", "exp_avg_sq", "momentum_buffer")


def resume(
    model: nn.Module, settings: LearnerSettings, state: Arrays, rate: float
) -> torch.optim.Optimizer:
    """An optimiser for a model that is on its device, with whatever moments `state` holds."""
    shared: dict[str, Any] = {"weight_decay": settings.weight_decay}
    optimiser: torch.optim.Optimizer
    if settings.optimiser == "sgd":
        optimiser = torch.optim.SGD(model.parameters(), rate, settings.momentum, **shared)
    else:
        optimiser = torch.optim.AdamW(model.parameters(), rate, (0.9, 0.99), **shared)
    for name, parameter in model.named_parameters():
        for key in _KEYS:
            if f"{name}.{key}" in state:
                stored = torch.tensor(state[f"{name}.{key}"])
                # A moment has its parameter's device and layout. The count stays on the CPU.
                moved = stored if key == "step" else torch.empty_like(parameter).copy_(stored)
                optimiser.state[parameter][key] = moved
    return optimiser


def parameters(model: nn.Module) -> Arrays:
    return {name: _array(tensor) for name, tensor in model.state_dict().items()}


def moments(model: nn.Module, optimiser: torch.optim.Optimizer) -> Arrays:
    return {
        f"{name}.{key}": _array(tensor)
        for name, parameter in model.named_parameters()
        for key, tensor in optimiser.state[parameter].items()
    }


def _array(tensor: torch.Tensor) -> NDArray[Any]:
    return tensor.contiguous().cpu().numpy()
