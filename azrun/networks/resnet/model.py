"""The residual network of Silver and others (Science, 2018), for any board."""

from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from azrun.arrays import Arrays
from azrun.networks.resnet import MARK, WEIGHTS_VERSION
from azrun.networks.resnet.planes import Planes, planes_of
from variants import Variant

VALUE_UNITS = 256
_LARGEST = float(np.finfo(np.float16).max)


class Layer(nn.Module):
    """A convolution and its batch normalisation, which for play is folded into it."""

    def __init__(self, inputs: int, outputs: int, size: int, folded: bool) -> None:
        super().__init__()
        self.conv = nn.Conv2d(inputs, outputs, size, padding=size // 2, bias=folded)
        self.norm = None if folded else nn.BatchNorm2d(outputs)

    def forward(self, planes: Tensor) -> Tensor:
        result: Tensor = self.conv(planes)
        if self.norm is not None:
            result = self.norm(result)
        return result


class Planar(nn.Module):
    """A network that is shown planes."""

    cells: Tensor
    scales: Tensor

    def __init__(self, planes: Planes) -> None:
        super().__init__()
        self.planes = planes
        self.register_buffer("cells", torch.tensor(planes.cells, dtype=torch.uint8), False)
        self.register_buffer("scales", torch.tensor(planes.scales, dtype=torch.float32), False)

    def spread(self, rows: Tensor) -> Tensor:
        """From rows of bytes to (positions, input planes, ranks, files), with channels last."""
        planes, count = self.planes, len(rows)
        boards = rows[:, : planes.history * planes.squares].view(count, planes.history, -1)
        pieces = (boards.transpose(1, 2).contiguous()[..., None] == self.cells).flatten(2)
        numbers = rows[:, None, planes.history * planes.squares :] * self.scales
        both = torch.cat([pieces.to(numbers.dtype), numbers.expand(-1, planes.squares, -1)], 2)
        return both.view(count, planes.ranks, planes.files, -1).permute(0, 3, 1, 2)

    def fold(self) -> Arrays:
        """The weights for play."""
        raise NotImplementedError

    def load_weights(self, weights: Arrays, mark: str) -> Self:
        arrays = {name: array for name, array in weights.items() if name != mark}
        expected = {name: tuple(tensor.shape) for name, tensor in self.state_dict().items()}
        if {name: array.shape for name, array in arrays.items()} != expected:
            raise ValueError("this network was made for another board, or for other pieces")
        if not all(np.isfinite(array).all() for array in arrays.values()):
            raise ValueError("this network holds weights that are not numbers")
        self.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
        return self.eval()


def in_half_precision(tensors: dict[str, Tensor]) -> Arrays:
    return {
        name: tensor.clamp(-_LARGEST, _LARGEST).half().contiguous().cpu().numpy()
        for name, tensor in tensors.items()
    }


def size_of(weights: Arrays, mark: str, version: int) -> tuple[int, int, int]:
    """The history, the filters, and the blocks of the `tower`."""
    numbers, stem = weights[mark].ravel().tolist(), weights.get("stem.conv.bias")
    if numbers[:1] > [version]:
        raise ValueError("this network was made by a newer azrun")
    if len(numbers) != 2 or not 1 <= numbers[1] <= 32 or stem is None or not stem.size:
        raise ValueError("this network is incomplete")
    blocks = sum(name.startswith("tower.") for name in weights) // 4
    if (2 * blocks + 1) * 9 * stem.size**2 > sum(it.size for it in weights.values()):
        raise ValueError("this network is incomplete")  # and building it could take any memory
    return int(numbers[1]), stem.size, blocks


class ResNet(Planar):
    def __init__(self, planes: Planes, blocks: int, filters: int, *, folded: bool = False) -> None:
        super().__init__(planes)
        self.stem = Layer(len(planes.inputs), filters, 3, folded)
        self.tower = nn.ModuleList(Layer(filters, filters, 3, folded) for _ in range(2 * blocks))
        self.policy = Layer(filters, filters, 3, folded)
        self.moves = nn.Conv2d(filters, len(planes.moves), 1)
        self.value = Layer(filters, 1, 1, folded)
        self.hidden = nn.Linear(planes.squares, VALUE_UNITS)
        self.outcome = nn.Linear(VALUE_UNITS, 1)
        self.draw = nn.Linear(VALUE_UNITS, 1)

    @torch.no_grad()
    def initialise(self, seed: int) -> None:
        """Every move starts equally likely, and every block as the identity."""
        generator = torch.Generator().manual_seed(seed)
        for layer in self.modules():
            if isinstance(layer, Layer):
                nn.init.kaiming_normal_(layer.conv.weight, generator=generator)
        for name, parameter in self.named_parameters():
            if name.startswith(("moves", "hidden", "outcome", "draw")):
                parameter.zero_()
        for second in range(1, len(self.tower), 2):
            self.get_parameter(f"tower.{second}.norm.weight").zero_()
        # Small, or SGD's first steps at a rate of 0.2 would drive the value into tanh's flat ends.
        self.hidden.weight.normal_(0, 0.2 * self.planes.squares**-0.5, generator=generator)
        self.outcome.weight.normal_(0, VALUE_UNITS**-0.5, generator=generator)

    def forward(self, rows: Tensor, layout: torch.memory_format) -> tuple[Tensor, Tensor, Tensor]:
        """The policy's logits by (square, plane), the value, and the logit of a draw.

        The published network has no draw. That output only reads the others' last layer, and so
        changes nothing that they learn.
        """
        body = self.stem(self.spread(rows).contiguous(memory_format=layout)).relu_()
        layers = iter(self.tower)
        for first, second in zip(layers, layers, strict=True):
            body = second(first(body).relu_()).add_(body).relu_()
        logits = self.moves(self.policy(body).relu_()).permute(0, 2, 3, 1).flatten(1)
        units = self.hidden(self.value(body).relu_().flatten(1)).relu_()
        value, draw = self.outcome(units).float().tanh(), self.draw(units.detach()).float()
        return logits, value[:, 0], draw[:, 0]

    @torch.no_grad()
    def fold(self) -> Arrays:
        """The weights of the folded network, in half precision."""
        tensors = {name: it for name, it in self.state_dict().items() if ".norm." not in name}
        for name, layer in self.named_modules():
            if isinstance(layer, Layer) and (norm := layer.norm) is not None:
                assert norm.running_mean is not None and norm.running_var is not None
                gain = norm.weight / (norm.running_var + norm.eps).sqrt()
                tensors[f"{name}.conv.weight"] = layer.conv.weight * gain[:, None, None, None]
                tensors[f"{name}.conv.bias"] = norm.bias - gain * norm.running_mean
        mark = np.array([WEIGHTS_VERSION, self.planes.history], np.int32)
        return in_half_precision(tensors) | {MARK: mark}

    @classmethod
    def from_weights(cls, variant: Variant, weights: Arrays) -> Self:
        """The folded network. Its size and history are read from the weights."""
        history, filters, blocks = size_of(weights, MARK, WEIGHTS_VERSION)
        network = cls(planes_of(variant, history), blocks, filters, folded=True)
        return network.load_weights(weights, MARK)
