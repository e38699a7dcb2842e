import numpy as np
import pytest
import torch

import variants
from azrun import StudyError
from azrun.agent import Agent
from azrun.networks import resnet
from azrun.networks.interface import Learned
from azrun.networks.resnet import devices, learner, optimiser
from azrun.networks.resnet.evaluator import Evaluator
from azrun.networks.resnet.forest import Indifferent
from azrun.networks.resnet.network import ResNetwork
from azrun.networks.resnet.planes import planes_of
from azrun.networks.resnet.selfplay import Games
from azrun.settings import (
    HardwareSettings,
    LearnerSettings,
    NetworkSettings,
    SelfPlaySettings,
    StudySettings,
)
from azrun.studies.study_file import read_study_file

SMALL = NetworkSettings(kind="resnet", blocks=1, filters=8, history=2)
CPU = devices.Device(torch.device("cpu"))


def small(variant, **learning):
    return ResNetwork(variant, StudySettings(network=SMALL, learner=LearnerSettings(**learning)))


@pytest.fixture(autouse=True)
def on_the_cpu(monkeypatch):
    monkeypatch.delenv(devices.VARIABLE, raising=False)
    with resnet.using(HardwareSettings(device="cpu")):
        yield


@pytest.fixture(scope="module")
def gardner():
    variant = variants.load("gardner")
    settings = SelfPlaySettings(search="puct", policy_target="visits", value_target="result")
    games = Games(variant, Indifferent(planes_of(variant, 2)), settings, np.arange(6, dtype="u8"))
    samples = games.play().samples
    return variant, samples.take(np.random.default_rng(0).permutation(len(samples))[:64])


def test_play_and_training_see_the_same_network(gardner, noisy_resnet):
    variant, samples = gardner
    model, size = noisy_resnet(variant), 25 * 49
    picks = np.repeat(np.arange(len(samples)), samples.move_counts) * size + samples.moves[:, 0]
    answer = Evaluator(variant, model.fold())(samples.features, picks)
    assert answer.outcomes[:, 0].std() > 0.01

    policy = 0
    by_position = np.split(answer.logits, np.cumsum(samples.move_counts)[:-1])
    for logits, sample in zip(by_position, samples.batches(1), strict=True):
        policy -= sample.moves[:, 1] / 65535 @ (logits - np.logaddexp.reduce(logits)) / len(samples)
    value = np.mean((answer.outcomes[:, 0] - samples.outcomes[:, 0]) ** 2)
    losses = [loss.item() for loss in learner.losses(model, samples, CPU)]
    assert losses[:2] == pytest.approx([policy, value], abs=1e-3)


@pytest.mark.parametrize("name", ["sgd", "adaptive"])
def test_a_stored_state_goes_on_as_an_unbroken_one(gardner, name):
    variant, samples = gardner
    network = small(variant, optimiser=name, batch=16)
    first = network.start(0)
    whole = network.learn(first.state, samples, 0.01)
    for half in samples.batches(32):
        first = network.learn(first.state, half, 0.01)
    np.testing.assert_equal(first[:2], whole[:2])


@pytest.mark.parametrize("precision", [torch.float32, torch.bfloat16, torch.float16])
def test_it_learns_in_pieces_in_every_precision(gardner, monkeypatch, precision):
    """The paths of a GPU, as far as a CPU can take them."""
    variant, samples = gardner
    device = CPU._replace(playing=precision, learning=precision, batch_step=32)
    monkeypatch.setattr(devices, "choose", lambda: device)
    monkeypatch.setattr(learner, "MOST_ACTIVATIONS", 8 * 25 * 4 * 8)
    network = small(variant, optimiser="sgd", batch=16)
    assert learner.piece_size(learner.activations(network), 16) == 8
    agent = network.start(0)
    before = network.learn(agent.state, samples.batches(16)[0], 0.05)
    again = samples.take(np.tile(np.arange(16), 6))
    for _ in range(2):
        agent = network.learn(agent.state, again, 0.05)
    assert agent.policy_loss < before.policy_loss - 0.1
    assert agent.value_loss < before.value_loss

    padded = Agent(variant, agent.weights).think(variant.board(), 0)
    monkeypatch.setattr(devices, "choose", lambda: CPU)
    plain = Agent(variant, agent.weights).think(variant.board(), 0)
    assert (padded.value, *padded.priors) == pytest.approx((plain.value, *plain.priors), abs=0.02)


@pytest.mark.parametrize("name", ["torpedo", "three-check", "crazyhouse"])
def test_an_adopted_resnet_begins_with_its_parents_opinions(name, noisy_resnet):
    parent, child = variants.load("classical"), variants.load(name)
    model = noisy_resnet(parent)
    adopted = small(child).adopt(parent, optimiser.parameters(model)).weights
    fen = "r1bqkbnr/pppp1ppp/2n5/4p3/3PP3/5N2/PPP2PPP/RNBQKB1R b KQkq - 0 3"
    before = Agent(parent, model.fold()).think(parent.board(fen), 0)
    after = Agent(child, adopted).think(child.board(fen), 0)
    assert (after.value, *after.priors) == pytest.approx((before.value, *before.priors), abs=1e-5)


@pytest.mark.parametrize("name", ["capablanca", "minishogi", "connect-four"])
def test_a_carried_resnet_keeps_its_tower_and_sees_every_piece(name, noisy_resnet):
    parent, child = variants.load("classical"), variants.load(name)
    state = optimiser.parameters(noisy_resnet(parent))
    carried = small(child).carry(parent, Learned(state, {}))
    assert np.array_equal(carried.state["tower.0.conv.weight"], state["tower.0.conv.weight"])
    assert carried.state["stem.conv.weight"][:, : len(child.forms.cells)].any(axis=(0, 2, 3)).all()
    assert Agent(child, carried.weights).think(child.board(), 4).best in child.board().legal_moves


def test_weights_that_do_not_fit_are_refused(noisy_resnet):
    variant = variants.load("gardner")
    weights = noisy_resnet(variant).fold()
    for rules, changes, message in [
        (variants.load("classical"), {}, "another board"),
        (variant, {"moves.bias": weights["moves.bias"] * np.nan}, "not numbers"),
        (variant, {"resnet": np.array([2, 2])}, "newer azrun"),
        (variant, {"resnet": np.array([1, 0])}, "incomplete"),
    ]:
        with pytest.raises(ValueError, match=message):
            Agent(rules, weights | changes)


def test_the_published_network_plays_and_takes_a_step():
    settings, variant = read_study_file("alphazero").settings, variants.load("classical")
    network = ResNetwork(variant, settings)
    first = network.start(0)
    assert first.weights["stem.conv.weight"].shape == (256, 119, 3, 3)
    assert first.weights["tower.37.conv.weight"].shape == (256, 256, 3, 3)
    short = settings.self_play.model_copy(update={"simulations": 2, "max_plies": 2})
    with devices.running():
        games = Games(variant, Evaluator(variant, first.weights), short, np.arange(1, dtype="u8"))
        samples = games.play().samples
    assert sum(array.nbytes for array in samples.arrays().values()) < 700 * len(samples) == 1400
    after = network.learn(first.state, samples, 0.2)
    assert after.policy_loss == pytest.approx(np.log(20), abs=0.01)
    assert after.weights["moves.weight"].any() and not first.weights["moves.weight"].any()


@pytest.mark.parametrize(
    ("cards", "bfloat", "apple", "mixed", "expected"),
    [
        (0, False, False, True, ("cpu", torch.float32, torch.float32)),
        (0, False, True, True, ("mps", torch.float16, torch.float32)),
        (1, True, False, True, ("cuda:0", torch.float16, torch.bfloat16)),
        (1, False, False, True, ("cuda:0", torch.float16, torch.float16)),
        (2, True, False, False, ("cuda:1", torch.float32, torch.float32)),
    ],
)
def test_auto_takes_the_best_device(monkeypatch, cards, bfloat, apple, mixed, expected):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: apple)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cards > 0)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: cards)
    monkeypatch.setattr(torch.cuda, "set_device", lambda _: None)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: bfloat)
    monkeypatch.setattr(devices, "_seat", lambda: (3, None))
    with resnet.using(HardwareSettings(mixed_precision=mixed)):
        device = devices.choose()
    assert (str(device.where), device.playing, device.learning) == expected
    assert devices.cards_shared(device) == (cards or apple)
    monkeypatch.setenv(devices.VARIABLE, "cuda:0")
    assert devices.cards_shared(device) == bool(cards or apple)


def test_a_full_card_is_a_clear_error_and_other_errors_pass():
    for error in (
        torch.OutOfMemoryError("CUDA"),
        torch.AcceleratorError("CUDA error: out of memory"),
        RuntimeError("MPS backend out of memory"),
    ):
        with pytest.raises(StudyError, match="fewer --workers"), devices.running():
            raise error
    with pytest.raises(RuntimeError, match="shape"), devices.running():
        raise RuntimeError("shape")


def test_apples_cache_is_emptied_after_a_task(monkeypatch):
    emptied = []
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setattr(torch.mps, "empty_cache", lambda: emptied.append(True))
    with devices.running():
        assert not emptied
    assert emptied


def test_padding_never_doubles_a_batch():
    sizes = {count: devices.padded(count, 32) for count in range(1, 100)}
    assert all(count <= size < 2 * count for count, size in sizes.items())
    assert set(sizes.values()) == {1, 2, 4, 8, 16, 32, 64, 96, 128}


def test_each_holder_gets_another_seat(monkeypatch, tmp_path):
    monkeypatch.setattr(devices, "CACHE", tmp_path / "kernels")
    seats = [devices._seat.__wrapped__() for _ in range(3)]
    assert [number for number, _ in seats] == [0, 1, 2]


def test_a_missing_device_is_named_and_can_be_overruled(monkeypatch):
    with resnet.using(HardwareSettings(device="cuda:99")):
        with pytest.raises(StudyError, match=r'"cuda:99" is not on this machine.*AZRUN_DEVICE'):
            devices.choose()
        monkeypatch.setenv("AZRUN_DEVICE", "cpu")
        assert devices.choose() == CPU
        monkeypatch.setenv("AZRUN_DEVICE", "gpu")
        with pytest.raises(StudyError, match="Write auto, cpu"):
            devices.choose()
