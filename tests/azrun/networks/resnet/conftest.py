import random

import pytest
import torch

from azrun.networks.resnet import devices
from azrun.networks.resnet.model import ResNet
from azrun.networks.resnet.planes import planes_of


@pytest.fixture(autouse=True)
def _on_one_thread():
    """On a busy machine, torch's threads spend their time waiting for each other."""
    with devices.running():
        yield


@pytest.fixture
def noisy_resnet():
    """Makes a small network in which every weight and every running statistic matters."""

    def make(variant, history=2):
        model = ResNet(planes_of(variant, history), 1, 8)
        generator = torch.Generator().manual_seed(1)
        for name, tensor in model.state_dict().items():
            if name.endswith(("running_var", "norm.weight")):
                tensor.uniform_(0.5, 1.5, generator=generator)
            elif name == "value.norm.bias":
                tensor.fill_(1)
            elif tensor.is_floating_point():
                tensor.normal_(0, 0.1, generator=generator)
        return model.eval()

    return make


@pytest.fixture
def boards():
    """Copies of every `step`th position of a seeded random game."""

    def walk(variant, step=7, plies=100, seed=0):
        board, generator, found = variant.board(seed=seed), random.Random(seed), []
        while board.ply < plies and not board.outcome():
            found += [board.copy()] * (board.ply % step == 0)
            board.push(generator.choice(board.legal_moves))
        return found

    return walk
