"""The three networks of Schrittwieser and others (Nature, 2020), for any board.

A *state* is (positions, squares, filters), and is meant from its mover's side.
"""

import math
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from azrun.arrays import Arrays
from azrun.networks.muzero import MARK, WEIGHTS_VERSION
from azrun.networks.resnet.model import Layer, Planar, in_half_precision, size_of
from azrun.networks.resnet.planes import Planes, planes_of
from variants import Variant

VALUE_UNITS = 128
BY_MOVE = ("origins", "targets", "moves", "legal")  # the layers with a row for each move plane


class Prediction(NamedTuple):
    """Logits, all."""

    policy: Tensor  # by action
    legal: Tensor  # by action
    outcome: Tensor  # of the mover's win, a draw and a loss
    ended: Tensor


class MuZero(Planar):
    arrivals: Tensor
    other_view: Tensor

    def __init__(self, variant: Variant, history: int, blocks: int, filters: int) -> None:
        super().__init__(planes := planes_of(variant, history))
        self.register_buffer("arrivals", _arrivals(planes), False)
        self.register_buffer("other_view", torch.tensor(variant.symmetry.black_view), False)

        def layers(count: int) -> nn.ModuleList:
            return nn.ModuleList(Layer(filters, filters, 3, True) for _ in range(count))

        # Representation.
        self.stem, self.tower = Layer(len(planes.inputs), filters, 3, True), layers(2 * blocks)
        # Dynamics.
        self.origins = nn.Embedding(len(planes.moves), filters)
        self.targets = nn.Embedding(len(planes.moves), filters)
        self.carried = nn.Linear(filters, filters)
        self.dynamics, self.turn = layers(2 * blocks), nn.Linear(2 * filters, 1)
        # Prediction.
        self.head = Layer(filters, filters, 3, True)
        self.moves = nn.Linear(filters, len(planes.moves))
        self.legal = nn.Linear(filters, len(planes.moves))
        self.hidden, self.outcome = nn.Linear(2 * filters, VALUE_UNITS), nn.Linear(VALUE_UNITS, 4)

    @torch.no_grad()
    def initialise(self, seed: int) -> None:
        """Every move starts equally likely, and every block as the identity."""
        generator = torch.Generator().manual_seed(seed)
        for parameter in self.parameters():
            parameter.zero_()
        firsts = [self.stem, *self.tower[::2], *self.dynamics[::2], self.head]
        for weight in (*(it.get_parameter("conv.weight") for it in firsts), self.hidden.weight):
            nn.init.kaiming_normal_(weight, generator=generator)
        for table in (self.origins, self.targets):
            table.weight.normal_(generator=generator)
        self.legal.bias.fill_(-math.log(4 * len(self.planes.moves)))
        self.outcome.bias[3] = -3  # few moves end a game

    def represent(self, rows: Tensor, layout: torch.memory_format) -> Tensor:
        body = self.stem(self.spread(rows).contiguous(memory_format=layout)).relu_()
        return _through(self.tower, body)

    def advance(self, state: Tensor, actions: Tensor) -> tuple[Tensor, Tensor]:
        """What follows an action, still from its maker's side; and the logit of a new mover."""
        kinds, squares = len(self.planes.moves), torch.arange(state.shape[1], device=state.device)
        at_origin = (squares == actions[:, None] // kinds)[..., None]
        at_target = (squares == self.arrivals[actions, None])[..., None]
        arriving = self.targets(actions % kinds) + self.carried((state * at_origin).sum(1))
        state = state + at_origin * self.origins(actions % kinds)[:, None]
        state = _through(self.dynamics, self._image(state + at_target * arriving[:, None]))
        return state, self.turn(_pooled(state))[:, 0]

    def turned(self, state: Tensor, changes: Tensor) -> Tensor:
        """Where the mover changes, the board is turned and the halves of the filters swap."""
        other = state.index_select(1, self.other_view).roll(state.shape[2] // 2, 2)
        return torch.where(changes[:, None, None], other, state)

    def predict(self, state: Tensor) -> Prediction:
        body = _by_square(self.head(self._image(state)).relu_())
        outputs = self.outcome(self.hidden(_pooled(body)).relu_()).float()
        policy, legal = (it(body).flatten(1).float() for it in (self.moves, self.legal))
        return Prediction(policy, legal, outputs[:, :3], outputs[:, 3])

    def _image(self, state: Tensor) -> Tensor:
        board = self.planes.ranks, self.planes.files
        return torch.unflatten(state, 1, board).permute(0, 3, 1, 2)

    def fold(self) -> Arrays:
        mark = np.array([WEIGHTS_VERSION, self.planes.history], np.int32)
        return in_half_precision(self.state_dict()) | {MARK: mark}

    @classmethod
    def from_weights(cls, variant: Variant, weights: Arrays) -> Self:
        history, filters, blocks = size_of(weights, MARK, WEIGHTS_VERSION)
        return cls(variant, history, blocks, filters).load_weights(weights, MARK)


def _through(tower: nn.ModuleList, image: Tensor) -> Tensor:
    """Residual blocks. The state is then brought to one scale, which must hold at any depth."""
    layers = iter(tower)
    for first, second in zip(layers, layers, strict=True):
        image = second(first(image).relu_()).add_(image)
    state = _by_square(image)
    return functional.layer_norm(state, state.shape[1:])


def _by_square(image: Tensor) -> Tensor:
    return image.permute(0, 2, 3, 1).flatten(1, 2)


def _pooled(state: Tensor) -> Tensor:
    return torch.cat([state.mean(1), state.amax(1)], 1)


def _arrivals(planes: Planes) -> Tensor:
    """By action, the square at the end of its step. Without a step, that is its own."""
    steps = np.array([it[2:4] if it[0] == "step" else (0, 0) for it in planes.moves])
    offsets = steps[:, 0] + planes.files * steps[:, 1]
    return torch.tensor(np.arange(planes.squares)[:, None] + offsets).flatten()
