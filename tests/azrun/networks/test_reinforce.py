import numpy as np
import pytest

import variants
from azrun import StudyError
from azrun.games.pairs import play_pairs
from azrun.networks import reinforce
from azrun.networks.choice import network_for
from azrun.networks.fast import learner
from azrun.networks.fast.bare.games import Walked
from azrun.networks.fast.bare.kernel.walking import DECISION
from azrun.networks.fast.kernel.gradients import BIAS_GAIN, HEAD
from azrun.networks.fast.kernel.move_features import COLUMNS, ROWS
from azrun.networks.fast.layout import layout_of
from azrun.networks.fast.model import Model
from azrun.networks.samples import Samples
from azrun.seeds import seeds_for
from azrun.settings import StudySettings
from azrun.studies.study_file import read_study_file

PLAY = {"search": "none", "pool": 2, "random_plies": 0}
SMALL = StudySettings.model_validate({"network": {"width": 64}, "self_play": PLAY})


@pytest.fixture(scope="module")
def network():
    return network_for(variants.load("connect-four"), SMALL)


def decision(policy, chosen, value, is_white):
    """Each move has a bias of its own: the first of all, the second, and so on."""
    moves = np.zeros((len(policy), COLUMNS + 1), np.uint16)
    moves[:, ROWS + 1 : COLUMNS], moves[:, ROWS] = len(policy), range(len(policy))
    moves[:, COLUMNS] = np.round(65535 * np.array(policy))
    one, count = np.ones(1, np.int32), np.array([len(policy)], np.int32)
    samples = Samples(one, one, count, moves, np.zeros((1, 2), np.float32))
    return Walked(samples, np.array([(chosen, value, is_white)], DECISION), [])


def test_the_gradient_is_the_advantage_times_that_of_the_played_moves_logarithm(network):
    """Black expected 0.6 of a point and lost, so the advantage is -0.6."""
    samples = reinforce.with_targets(decision([0.25] * 4, 1, 0.2, False), np.ones(1), 0)
    model = Model(layout_of(network.variant), 64)
    _, slopes, (_, baseline_loss) = learner.gradients(model, *model.zeros(), samples, 1.0)
    expected = 0.6 * np.array([-0.25, 0.75, -0.25, -0.25])
    assert slopes[HEAD : HEAD + 4] / BIAS_GAIN == pytest.approx(expected, abs=1e-4)
    assert samples.outcomes.tolist() == [[-1, 0]]
    assert baseline_loss == pytest.approx(np.log(3), abs=1e-4)


def test_the_entropy_bonus_evens_the_policy():
    """At (0.8, 0.2), the entropy's slope along the first logit is -0.8 * 0.2 * ln 4."""
    samples = reinforce.with_targets(decision([0.8, 0.2], 0, 0, True), np.full(1, 0.5), 0.1)
    step = 0.1 * 0.16 * np.log(4)
    assert samples.moves[:, COLUMNS] / 65535 == pytest.approx([0.8 - step, 0.2 + step], abs=1e-4)


def test_the_pool_spans_the_run_and_never_asks_for_one_that_has_left():
    pools = [set(reinforce.in_pool(count, 4)) for count in range(100)]
    assert (pools[4], pools[5], pools[99]) == ({1, 2, 3, 4}, {2, 4}, {32, 64, 96})
    assert all(pools[count] <= pools[count - 1] | {count} for count in range(1, 100))


def test_it_plays_its_earlier_selves_and_learns_to_beat_random_moves(network, monkeypatch):
    agent, earlier, rivals, walk = network.start(0), [], set(), reinforce.walk_games
    for generation in range(10):
        samples = network.self_play(network.players(agent), (generation,), range(500)).samples
        agent = network.learn(agent.state, samples, 3e-3)
        earlier.append(agent.weights["rows"].tobytes())
    scores = play_pairs(network.variant, agent.weights, "random", 0, seeds_for((), range(60)))
    assert scores.mean() > 0.75

    def noting(variant, ours, theirs, games):
        rivals.add(earlier.index(theirs["rows"].tobytes()) + 1)
        return walk(variant, ours, theirs, games)

    monkeypatch.setattr(reinforce, "walk_games", noting)
    whole = network.self_play(network.players(agent), (), range(1000))
    assert rivals == {4, 8, 10}
    assert len(whole.samples) == ((whole.plies + np.arange(1000) % 2) // 2).sum()
    parts = [
        network.self_play(network.players(agent), (), it).samples
        for it in (range(77), range(77, 1000))
    ]
    np.testing.assert_equal(Samples.concatenate(parts).arrays(), whole.samples.arrays())


def test_a_stopped_study_goes_on_as_an_unbroken_one(lab):
    changes = {"variants": ["gardner"], "self_play": PLAY | {"considered_moves": 8}}
    whole = lab.run(lab.folder / "whole", **changes)
    with pytest.raises(KeyboardInterrupt):
        lab.run(stop_at=lambda it: it.done > 400, **changes)
    lab.assert_same(lab.run(**changes), whole)
    assert whole.method["Self-play"].startswith("REINFORCE")
    assert "self_play.simulations is not used: it needs a search." in whole.notes
    assert any("learns poorly from replayed games" in it for it in whole.notes)


def test_only_the_fast_network_can_do_without_a_search(tmp_path):
    (path := tmp_path / "a.toml").write_text('network.kind = "resnet"\nself_play.search = "none"')
    with pytest.raises(StudyError, match=r'line 2: .* a search, or network.kind = "fast"'):
        read_study_file(path)
