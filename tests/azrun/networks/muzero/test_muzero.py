from math import log

import numpy as np
import pytest
import torch

import variants
from azrun.agent import Agent
from azrun.networks.choice import network_for
from azrun.networks.interface import RecordedGame
from azrun.networks.muzero import learner
from azrun.networks.muzero.model import MuZero, Prediction
from azrun.networks.muzero.unrolling import Column, unrolled
from azrun.networks.resnet import devices
from azrun.networks.resnet.kernel import stepping
from azrun.networks.resnet.observer import Observer
from azrun.networks.resnet.planes import planes_of
from azrun.settings import StudySettings
from variants import Board

SMALL = {
    "network": {"kind": "muzero", "blocks": 1, "filters": 8, "history": 1, "unroll": 2},
    "self_play": {"simulations": 4, "max_plies": 6, "random_plies": 1},
    "learner": {"batch": 8, "value_weight": 1},
}
FOOLS_MATE = ["f2f3", "e7e5", "g2g4", "d8h4"]


@pytest.fixture(autouse=True)
def _on_one_thread():
    with devices.running():
        yield


def small(name):
    return network_for(variants.load(name), StudySettings.model_validate(SMALL))


def test_the_losses_of_one_real_and_two_imagined_steps():
    """Of two actions. The mover wins by the first; the second step is beyond the end."""
    odds = torch.tensor([[[3.0, 1], [1, 1], [9, 1]]]).log()
    outcome = torch.tensor([[[2.0, 1, 1], [1, 1, 6], [9, 1, 1]]]).log()
    found = Prediction(odds, odds, outcome, torch.tensor([[1 / 3, 4, 9]]).log())
    steps = torch.tensor([[[1.0, 0, 0, 0, 0, 1], [-1, 0, 0, 1, 1, 1], [0, 0, 0, 0, 0, 0]]])
    policy = torch.tensor([[[0.5, 0.5], [0, 0], [0, 0]]])
    losses = learner.judge(found, torch.tensor([[7.0, 9]]).log(), steps, policy, policy > 0)
    legality = -(log(3 / 4) + log(1 / 2)) / 2
    assert [it.item() for it in losses] == pytest.approx(
        [
            -(log(3 / 4) + log(1 / 4)) / 2,
            -log(2 / 4) - log(6 / 8) / 2,
            legality - log(3 / 4) - (log(4 / 5) + log(7 / 8)) / 2,
        ]
    )


def test_a_sample_holds_what_the_next_moves_led_to():
    network = small("classical")
    game = RecordedGame(network.variant.start_fen, FOOLS_MATE, 0.0)
    samples = network.samples_of({}, [game])
    assert samples.outcomes[..., Column.VALUE].tolist() == [
        *([-1, 1, -1], [1, -1, 1], [-1, 1, -1], [1, -1, 0])
    ]
    assert samples.outcomes[3, :, Column.NEW_MOVER :].tolist() == [[1, 0, 1], [1, 1, 1], [0, 0, 0]]
    assert samples.move_counts.tolist() == [20 + 20 + 19, 20 + 19 + 30, 19 + 30, 30]
    first = samples.batches(1)[0]
    played = first.moves[first.moves[:, 2] > 0]
    assert played[:, 0].tolist() == [0, 1, 2]
    assert played[:2, 1].tolist() == first.outcomes[0, 1:, Column.ACTION].tolist()
    assert network.is_in_range(samples) and not small("gardner").is_in_range(samples)

    planes, board = planes_of(network.variant, 1), network.variant.board()
    turns = list(Observer(network.variant, planes).follow(game, board))
    turns[1] = turns[1]._replace(is_white=True)  # as if White decided three times in a row
    steps = unrolled(turns, np.zeros((4, 2)), board, planes, 3).outcomes[0]
    assert steps[1:, Column.NEW_MOVER].tolist() == [0, 0, 1]


@pytest.mark.parametrize(("turn", "sign"), [(9, -1), (-9, 1)])
def test_a_value_changes_sign_only_where_the_model_expects_a_new_mover(turn, sign):
    network = small("gardner")
    outcome = np.array([0, -20, -20, 9], np.float16)  # every mover wins, and the game ends
    changes = {"outcome.bias": outcome, "turn.bias": np.array([turn], np.float16)}
    agent = Agent(network.variant, network.start(0).weights | changes)
    assert agent.think(network.variant.board(), 2, each_move=True).values == pytest.approx(sign)


def test_the_search_makes_no_move_by_the_real_rules(monkeypatch):
    network, asked, step = small("gardner"), [], stepping.step
    board = network.variant.board("k4/5/1K3/5/4R w")  # Re5 mates, which the rules would prove
    agent = Agent(network.variant, network.start(0).weights)

    def ask_the_rules(trees, *rest):
        step(trees, *rest)
        asked.append(trees.state["nodes"].tolist())

    monkeypatch.setattr(stepping, "step", ask_the_rules)
    monkeypatch.setattr(Board, "_step", None)
    thought = agent.think(board, 60)
    assert asked == [[1]]  # once, for the root alone
    assert thought.visits.all() and (agent.search.nodes["visits"] > 0).sum() == 61
    assert not thought.values.any() and not agent.proven_moves().any()
    assert agent.line(thought.best).moves == [thought.best]


def test_the_search_sees_what_training_unrolls():
    network = small("gardner")
    variant, generator = network.variant, np.random.default_rng(0)
    weights = network.start(0).weights
    for name in weights.keys() - {"muzero", "turn.bias", "turn.weight"}:
        weights[name] = generator.normal(0, 0.2, weights[name].shape).astype(np.float16)
    weights["turn.bias"] += 9
    board = variant.board()
    games = [RecordedGame(board.fen(), [it.uci()], 0.5) for it in board.legal_moves]
    samples = network.samples_of({}, games)
    rows, steps = torch.tensor(samples.features), torch.tensor(samples.outcomes)
    found, _ = learner.unroll(
        MuZero.from_weights(variant, weights), rows, steps, torch.channels_last
    )
    win, _, loss = found.outcome[:, 1].softmax(1).detach().numpy().T
    values = Agent(variant, weights).think(board, 1, each_move=True).values
    assert values == pytest.approx(loss - win, abs=1e-5) and values.std() > 1e-3


def test_a_full_tree_is_thinned_and_searched_on():
    network = small("gardner")
    agent = Agent(network.variant, network.start(0).weights)
    agent.limit_tree(20)
    *_, last = agent.ponder(network.variant.board(), 50, 10)
    assert last.visits.sum() == 50


@pytest.mark.parametrize("precision", [torch.float32, torch.bfloat16])
def test_it_plays_and_learns_classical_on_a_gpus_paths(monkeypatch, precision):
    device = devices.Device(torch.device("cpu"), precision, precision, batch_step=32)
    monkeypatch.setattr(devices, "choose", lambda: device)
    network = small("classical")
    agent = network.start(0)
    played = network.self_play(agent.weights, (), range(3))
    assert played.plies.tolist() == [6] * 3 and len(played.last_game.moves) == 6
    played.samples.outcomes[..., : Column.ACTION] = 1, 0  # cut off, they held its own guesses
    before = network.learn(agent.state, played.samples.batches(8)[0], 1e-9)
    after = network.learn(agent.state, played.samples.take(np.tile(np.arange(8), 4)), 0.002)
    assert after.value_loss < before.value_loss
    assert after.state["dynamics.1.conv.weight"].any() and after.state["turn.bias"] > 0


def test_it_is_carried_to_another_board():
    parent, child = small("classical"), small("minishogi")
    agent = parent.start(0)
    carried = child.carry(parent.variant, agent)
    assert np.array_equal(carried.state["head.conv.weight"], agent.state["head.conv.weight"])
    board = child.variant.board()
    assert Agent(child.variant, carried.weights).think(board, 4).best in board.legal_moves
    with pytest.raises(ValueError, match="another board"):
        Agent(child.variant, agent.weights)


def test_a_stopped_study_goes_on_as_an_unbroken_one(lab):
    counts = dict.fromkeys(["lines", "sound_lines", "match_games", "distance_lines"], 0)
    changes = SMALL | {
        "variants": ["gardner"],
        "network": SMALL["network"] | {"width": 128},
        "training": {"positions": 100, "checkpoints": 2},
        "learner": {"batch": 64, "reuse": 1},
        "measure": counts | {"games": 2, "max_plies": 6, "ending_games": 0},
        "health": {"games": 0},
    }
    whole = lab.run(lab.folder / "whole", **changes)
    with pytest.raises(KeyboardInterrupt):
        lab.run(stop_at=lambda it: it.done > 0, **changes)
    lab.assert_same(lab.run(**changes), whole)
    assert "learned model of the rules" in whole.method["Network"]
