"""A network's opinion of a batch of leaves."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from azrun.arrays import Arrays
from azrun.errors import StudyError
from azrun.networks.resnet import devices
from azrun.networks.resnet.forest import Answer
from azrun.networks.resnet.model import ResNet
from variants import Variant


class Evaluator:
    """Only bytes go to the device, and only the legal moves' logits come back."""

    def __init__(self, variant: Variant, weights: Arrays) -> None:
        self.device = device = devices.choose()
        self.network = ResNet.from_weights(variant, weights)
        self.network.to(device.where, device.playing, memory_format=device.layout)  # type: ignore[call-overload]
        self.planes = self.network.planes

    @torch.inference_mode()
    def __call__(self, leaves: NDArray[np.uint8], picks: NDArray[np.int64]) -> Answer:
        step = self.device.batch_step
        logits, value, draw = self.network(send(leaves, self.device, step), self.device.layout)
        chosen = logits.flatten().index_select(0, send(picks, self.device, step * step)).float()
        outcomes = torch.stack([value, torch.minimum(draw.sigmoid(), 1 - value.abs())], 1)
        answer = Answer(chosen.cpu().numpy(), outcomes.cpu().numpy())
        check_finite(*answer)
        return answer


def check_finite(*outputs: NDArray[np.float32]) -> None:
    if not np.isfinite(sum(it.sum() for it in outputs)):
        raise StudyError(
            "The network's output is not a number. Lower learner.rate, or on a GPU set "
            "hardware.mixed_precision = false."
        )


def send(array: NDArray[Any], device: devices.Device, step: int) -> torch.Tensor:
    """To the device, padded with rows of zeros."""
    if spare := devices.padded(len(array), step) - len(array):
        array = np.concatenate([array, np.zeros((spare, *array.shape[1:]), array.dtype)])
    return torch.from_numpy(array).to(device.where)
