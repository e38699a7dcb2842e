import itertools
import math
from functools import partial

import numpy as np
import pytest

import variants
from azrun.agent import Agent
from azrun.games.pairs import play_pairs
from azrun.measuring.lines import Lines
from azrun.measuring.plan import GAMES
from azrun.networks.fast import learner, selfplay
from azrun.networks.resnet import search
from azrun.networks.resnet.evaluator import Evaluator
from azrun.networks.resnet.forest import Answer, Indifferent
from azrun.networks.resnet.planes import planes_of
from azrun.networks.resnet.selfplay import Games
from azrun.settings import NetworkSettings, OpeningSettings, SelfPlaySettings
from tests.azrun.support.agents import measured

PUBLISHED = {"search": "puct", "policy_target": "visits", "value_target": "result"}


def seeds(count):
    return np.arange(count, dtype=np.uint64)


class Opinionated(Indifferent):
    """Its answers follow from the position, and are the same in any batch."""

    def __call__(self, leaves, picks):
        size = self.planes.squares * len(self.planes.moves)
        keys = leaves.astype(np.int64) @ np.arange(1, leaves.shape[1] + 1) ** 2
        values = np.stack([keys % 61 / 60 - 0.5, keys % 7 / 20], axis=1)
        logits = (keys[picks // size] + 7 * (picks % size)) % 23 / 10
        logits += picks % size / size / 10  # no ties, which rounding would break
        return Answer(logits.astype("f4"), values.astype("f4"))


@pytest.fixture
def opinionated(monkeypatch):
    """Weights that stand for that network."""
    monkeypatch.setattr(search, "Evaluator", lambda rules, _: Opinionated(planes_of(rules, 8)))
    return {"resnet": None}


@pytest.mark.parametrize(
    ("kind", "policy", "value"),
    list(itertools.product(["gumbel", "puct"], ["improved", "visits"], ["td", "result"])),
)
def test_both_drivers_play_the_same_games_given_the_same_opinions(kind, policy, value):
    variant = variants.load("gardner")
    settings = SelfPlaySettings(
        search=kind,
        policy_target=policy,
        value_target=value,
        simulations=80,
        max_plies=26,
        parallel_games=3,
    )
    blank = learner.start(variant, NetworkSettings(width=64), 0).weights
    fast = selfplay.play_games(variant, blank, settings, seeds(8))
    batched = Games(variant, Indifferent(planes_of(variant, 8)), settings, seeds(8)).play()
    assert (batched.last_game, batched.simulations) == (fast.last_game, fast.simulations)
    np.testing.assert_array_equal(batched.white_scores, fast.white_scores)
    assert 0 < np.isnan(fast.white_scores).sum() < 8
    np.testing.assert_allclose(batched.samples.moves[:, 1], fast.samples.moves[:, 4], atol=1)
    np.testing.assert_allclose(*(it.samples.outcomes[:, 0] for it in (batched, fast)), atol=1e-5)


def test_the_search_is_the_published_one(opinionated):
    """Against the formula written out, with values from 0 to 1, on boards of its own."""
    variant = variants.load("classical")
    agent, board = Agent(variant, opinionated), variant.board()

    def node():
        thought = agent.think(board, 0)
        value = (1 + thought.value) / 2
        return {"priors": thought.priors, "visits": 1, "sum": value, "children": {}}, value

    def score(parent, index):
        child, visits = parent["children"].get(index), parent["visits"]
        pull = (1.25 + math.log((visits + 19653) / 19652)) * parent["priors"][index] * visits**0.5
        return 1 - child["sum"] / child["visits"] + pull / (1 + child["visits"]) if child else pull

    def simulate(parent):
        index = max(range(len(parent["priors"])), key=partial(score, parent))
        board.push(board.legal_moves[index])
        if index in parent["children"]:
            value = 1 - simulate(parent["children"][index])
        else:
            parent["children"][index], value = node()
            value = 1 - value
        board.pop()
        parent["visits"], parent["sum"] = parent["visits"] + 1, parent["sum"] + value
        return value

    root, _ = node()
    for _ in range(150):
        simulate(root)
    visits = agent.think(board, 150).visits
    assert {i: child["visits"] for i, child in root["children"].items()} == {
        i: count for i, count in enumerate(visits) if count
    }
    assert len(root["children"]) > 3


@pytest.mark.parametrize("alpha", [0.3, 2.0])
def test_the_noise_is_dirichlet(alpha):
    variant = variants.load("classical")
    settings = SelfPlaySettings(
        **PUBLISHED, noise_alpha=alpha, random_plies=0, max_plies=2, parallel_games=1000
    )
    games = Games(variant, Indifferent(planes_of(variant, 1)), settings, seeds(1000))
    games.step(), games.step()
    noise = (games.forest.trees.edges["prior"][:, :20] - 0.75 / 20) / 0.25
    assert noise.sum(axis=1) == pytest.approx(1, abs=1e-4)
    assert noise.var() == pytest.approx(19 / 400 / (20 * alpha + 1), rel=0.06)


def test_the_published_targets_are_the_visits_and_the_result():
    variant = variants.load("classical")
    judge, first_moves = Opinionated(planes_of(variant, 8)), {}
    for sampled in (0, 1):
        settings = SelfPlaySettings(
            **PUBLISHED, simulations=50, noise_weight=0, random_plies=0, max_plies=1,
            sampled_plies=sampled, parallel_games=100,
        )  # fmt: skip
        games = Games(variant, judge, settings, seeds(100))
        samples = games.play().samples
        first_moves[sampled] = np.unique(games.forest.trees.played, return_counts=True)[1]
    visits = samples.moves[:20, 1] / 65535 * 50
    assert visits == pytest.approx(visits.round(), abs=0.01)
    assert samples.outcomes.tolist() == [[0, 1]] * 100  # cut off, and so drawn
    assert first_moves[0].tolist() == [100]
    assert first_moves[1].max() == pytest.approx(2 * visits.max(), abs=12)
    assert len(first_moves[1]) > 1


def test_an_agent_thinks_ponders_and_gives_lines_from_its_weights_alone(noisy_resnet):
    variant = variants.load("classical")
    agent = Agent(variant, noisy_resnet(variant).fold())
    board = variant.board()
    thoughts = list(agent.ponder(board, 25, 10))
    assert [thought.visits.sum() for thought in thoughts] == [10, 20, 25]
    assert thoughts[-1].visits.tolist() == agent.think(board, 25).visits.tolist()
    assert agent.think(board, 2, each_move=True).visits.tolist() == [2] * 20
    agent.limit_tree(40)
    assert [thought.visits.sum() for thought in agent.ponder(board, 100, 50)] == [50, 100]
    assert len(agent.search.nodes) < 100

    board = variant.board("k7/8/1K6/8/8/8/8/7R b")
    thought = agent.think(board, 2000)
    line = agent.line(thought.best)
    assert (thought.value, line.plies_to_end, line.draw) == (-1, 2, 0)
    assert [move.uci() for move in line.moves] == ["a8b8", "h1h8"]


def test_games_that_share_batches_are_those_played_one_by_one(opinionated):
    variant, rival = variants.load("gardner"), dict(opinionated)
    opening = OpeningSettings(plies=2, simulations=3)
    jobs = [
        *(
            partial(
                measured, GAMES, variant, opinionated, seeds(4)[i:][:1], opening, 20, simulations=8
            )
            for i in range(4)
        ),
        partial(measured, Lines(), variant, opinionated, seeds(2)),
        partial(play_pairs, variant, opinionated, rival, 4, seeds(2), 12),
    ]
    np.testing.assert_equal(search.together(jobs, 4), [job() for job in jobs])


def test_measured_games_fill_the_batches(noisy_resnet, monkeypatch):
    variant, sizes, call = variants.load("gardner"), [], Evaluator.__call__
    monkeypatch.setattr(Evaluator, "__call__", lambda *a: sizes.append(len(a[1])) or call(*a))
    weights = noisy_resnet(variant).fold()
    search.together([partial(play_pairs, variant, weights, "random", 8, seeds(1), 6)] * 12, 12)
    assert np.mean(sizes) == 12


def test_an_error_in_one_job_ends_them_all(opinionated):
    variant = variants.load("gardner")
    agent = partial(Agent, variant, opinionated)
    jobs = [
        lambda: agent().think(variant.board(), 50),
        lambda: agent().think(variant.board(), 1).no,
    ]
    with pytest.raises(AttributeError):
        search.together(jobs, 2)
    assert agent().think(variant.board(), 3).visits.sum() == 3
