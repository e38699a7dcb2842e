"""Carrying an agent to other rules, and the generalist."""

import random

import numpy as np
import pytest

import variants
from azrun.agent import Agent
from azrun.games.pairs import play_pairs
from azrun.networks.choice import check_weights, network_for
from azrun.networks.fast import learner
from azrun.networks.fast.carry import fitting, generalist
from azrun.networks.fast.carry.basis import basis_of
from azrun.networks.interface import Learned
from azrun.networks.traits import is_near, traits_of
from azrun.seeds import seeds_for
from azrun.settings import NetworkSettings, StudySettings
from azrun.store import shipped
from variants.loader import load_text

WIDE = StudySettings(network=NetworkSettings(width=256))
NARROW = StudySettings(network=NetworkSettings(width=64))
HOOKED = "variants/examples/no-retreat.toml"


def from_chess(variant, run=0):
    chess = Learned({}, shipped.runs()[run].weights())
    return network_for(variant, WIDE).carry(shipped.rules(), chess).weights


def score(variant, weights, opponent, games=20):
    return play_pairs(variant, weights, opponent, 16, seeds_for((0,), range(games)), 200).mean()


def losses(variant, weights, samples):
    model = basis_of(variant, weights["rows"].shape[1]).model
    return learner.gradients(model, *model.unfold(weights), samples, 1.0)[2]


@pytest.mark.parametrize("name", ["capablanca", "los-alamos", "shatranj", "horde", HOOKED])
def test_a_chess_agent_plays_other_boards_and_pieces(name):
    variant = variants.load(name)
    blank = network_for(variant, WIDE).start(0).weights
    assert score(variant, from_chess(variant), blank) > 0.75


def test_any_agent_can_start_any_rules(tmp_path):
    names = ["connect-four", "minishogi", "three-check", "racing-kings", "grasshopper", "antichess"]
    rules = [*map(variants.load, names), load_text('extends = "connect-four"\nranks = 1', "flat")]
    for parent, variant in zip(rules, rules[1:] + rules[:1], strict=True):
        network = network_for(variant, NARROW)
        agent = network.carry(parent, network_for(parent, NARROW).start(1))
        check_weights(network, tmp_path, agent.weights)
        samples = network.self_play(agent.weights, (), range(4)).samples
        assert np.isfinite(network.learn(agent.state, samples, 1e-3).policy_loss)


def test_names_and_letters_play_no_part():
    text = """
    extends = "classical"
    start = "rxbqkbxr/pppppppp/8/8/8/8/PPPPPPPP/RXBQKBXR w KQkq - 0 1"
    pieces.knight = false
    pieces.horse = { letter = "x", moves = "N" }
    pieces.pawn.promotes_to = ["queen", "rook", "bishop", "horse"]
    """
    renamed, chess, weights = (
        load_text(text, "renamed"),
        shipped.rules(),
        shipped.runs()[0].weights(),
    )
    samples = network_for(chess, WIDE).self_play(weights, (), range(10)).samples
    assert losses(renamed, from_chess(renamed), samples) == pytest.approx(
        losses(chess, weights, samples), abs=0.02
    )
    assert np.array_equal(generalist.weights(renamed)["rows"], generalist.weights(chess)["rows"])


def test_a_slight_change_keeps_every_weight():
    assert np.array_equal(
        from_chess(variants.load("torpedo"))["rows"], shipped.runs()[0].weights()["rows"]
    )
    for name in ("knightmate", "three-check", "atomic", "amazon"):
        assert not is_near(variants.load(name), shipped.rules())


def test_a_child_of_the_generalist_gains_what_that_knows_of_the_new_rules():
    parent, variant = variants.load("los-alamos"), variants.load("crazyhouse")
    child = Learned({}, generalist.weights(parent))
    found = network_for(variant, WIDE).carry(parent, child, is_kin=True).weights
    assert abs(found["rows"] - generalist.weights(variant)["rows"]).max() <= 2


@pytest.mark.parametrize("name", ["atomic", "antichess", "crazyhouse", "minishogi", "three-check"])
def test_the_generalist_beats_a_chess_agent_at_other_games(name):
    variant = variants.load(name)
    stranger = from_chess(variant, run=1)
    assert score(variant, generalist.weights(variant), stranger, games=40) > 0.6


def test_it_is_small_and_has_every_term():
    assert generalist.PATH.stat().st_size < 30_000_000
    stored = generalist._stored(generalist.PATH)
    for name in ("shogi", "three-check", "connect-four"):
        for block in basis_of(variants.load(name), generalist.WIDTH).blocks.values():
            for term in block.common + block.special:
                assert stored[term.name].ndim == 4


def test_a_trait_that_is_newer_than_the_file_counts_for_nothing(monkeypatch, tmp_path):
    chess = shipped.rules()
    whole = fitting.coefficients_of(chess, shipped.runs()[0].weights())
    assert not traits_of(chess).pieces[:, -1].any()
    older = whole | {"safety": whole["safety"][:, :-1]}
    found = []
    for number, coefficients in enumerate((whole, older)):
        monkeypatch.setattr(generalist, "PATH", tmp_path / str(number))
        generalist.PATH.write_bytes(generalist.packed(coefficients, 0))
        found.append(generalist.weights(chess)["biases"])
    assert found[0].any() and np.allclose(*found, atol=1e-5)


def test_pulling_is_the_transpose_of_projecting():
    chance = np.random.default_rng(0)
    blocks = basis_of(variants.load("minishogi"), 64).blocks.values()
    for term in random.Random(0).sample([it for block in blocks for it in block.common], 12):
        coefficients = chance.normal(size=term.shape(3))
        values = chance.normal(size=term.project(coefficients).shape)
        assert (term.project(coefficients) * values).sum() == pytest.approx(
            (coefficients[0] * term.pull(values)).sum()
        )


@pytest.mark.parametrize("name", ["builtin:go", "janggi"])
def test_an_agent_that_never_passed_seldom_does(name):
    variant = variants.load(name)
    board = variant.board()
    passes = [it.is_pass for it in board.legal_moves]
    assert any(passes)
    for weights in (generalist.weights(variant), from_chess(variant)):
        assert Agent(variant, weights).think(board, 0).priors[passes].sum() < 0.05
