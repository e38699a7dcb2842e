import random

import numpy as np
import pytest

import variants
from azrun.agent import Agent
from azrun.measuring.table import Setup
from azrun.networks.fast.kernel.selfplay import FILLED, GAME, Buffer, play_games
from azrun.networks.fast.layout import layout_of
from azrun.networks.fast.model import Model
from azrun.networks.fast.selfplay import room_for
from azrun.networks.interface import Learned
from azrun.networks.samples import Samples
from azrun.search.kernel.gumbel import CONTENDER
from azrun.search.kernel.plan import plan_of
from azrun.settings import OpeningSettings, SelfPlaySettings
from variants.kernel import records


@pytest.fixture
def rules(tmp_path):
    """Loads a variant from the text of its file."""

    def load(text):
        path = tmp_path / "rules.toml"
        path.write_text(text)
        return variants.load(path)

    return load


@pytest.fixture
def noisy():
    """Makes a network in which every weight matters."""

    def make(variant, width=64):
        model, generator = Model(layout_of(variant), width), np.random.default_rng(1)
        rows, numbers = (generator.normal(0, 0.05, it.shape).astype("f4") for it in model.zeros())
        for name in ("hidden", "origins", "targets"):
            rows[model.row_places[name]] *= 4
        numbers *= 4
        return Learned({"rows": rows, "numbers": numbers}, model.fold(rows, numbers))

    return make


@pytest.fixture
def random_boards():
    """Yields every `step`th position of seeded random games."""

    def walk(variant, games=2, step=7, plies=100):
        for seed in range(games):
            board, generator = variant.board(seed=seed), random.Random(seed)
            while board.ply < plies and not board.outcome():
                if board.ply % step == 0:
                    yield board
                board.push(generator.choice(board.legal_moves))

    return walk


@pytest.fixture
def sample_of():
    """What self-play would store of a position."""

    def sample(agent: Agent, board):
        plan = plan_of(SelfPlaySettings(simulations=16, random_plies=0, max_plies=1))
        room, filled = room_for(1, 2000, len(board.legal_moves)), records.new(FILLED)
        play_games(
            agent.search.tree(16, 1),
            plan,
            np.array([board.position]),
            np.zeros(1, GAME),
            np.zeros(9, CONTENDER),
            np.zeros(len(board.legal_moves), np.float32),
            Buffer(filled, **room.arrays()),
            np.zeros(1, np.int64),
            np.zeros(1, np.int8),
        )
        assert filled["samples"] == 1
        return Samples(**room.arrays() | {"features": room.features[: filled["features"]]})

    return sample


def measured(table, variant, weights, seeds, opening=None, max_plies=300, **options):
    """The rows that these seeds add to a table."""
    setup = Setup(variant, weights, opening or OpeningSettings(), max_plies)
    return [row for rows in table.play(setup, options, seeds.tolist()) for row in rows]
