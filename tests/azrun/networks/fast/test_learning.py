import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import variants
from azrun.agent import Agent
from azrun.games.game import Game
from azrun.games.openings import opening_player, opening_plies
from azrun.games.pairs import play_pairs
from azrun.measuring.lines import Lines
from azrun.measuring.plan import GAMES
from azrun.networks.fast import learner, selfplay
from azrun.networks.samples import Samples
from azrun.settings import LearnerSettings, NetworkSettings, OpeningSettings, SelfPlaySettings
from azrun.workers.warmup import warm_up
from tests.azrun.support.agents import measured
from variants.loader import load_text

NETWORK = NetworkSettings(width=64)
SECOND_PROCESS = """
from numba.core import event
from azrun.workers.warmup import warm_up
with event.install_recorder("numba:run_pass") as passes:
    warm_up()
print(len(passes.buffer))
"""


def seeds(start, stop):
    return np.arange(start, stop, dtype=np.uint64)


@pytest.fixture(scope="module")
def gardner():
    """A variant, with weights before and after a few seconds of training."""
    variant, random = variants.load("builtin:gardner"), np.random.default_rng(0)
    first = agent = learner.start(variant, NETWORK, 0)
    for generation in range(12):
        games = seeds(100 * generation, 100 * generation + 100)
        samples = selfplay.play_games(variant, agent.weights, SelfPlaySettings(), games).samples
        batch = samples.take(random.permutation(len(samples)))
        agent = learner.learn(
            variant, NETWORK, LearnerSettings(batch=256), agent.state, batch, 3e-3
        )
    return variant, first.weights, agent.weights


def test_training_makes_an_agent_stronger(gardner):
    variant, before, after = gardner
    assert play_pairs(variant, after, before, 32, seeds(0, 40)).mean() > 0.8
    assert play_pairs(variant, after, "greedy", 32, seeds(0, 40)).mean() > 0.8


def test_a_game_depends_on_its_seed_alone(gardner):
    variant, _, weights = gardner
    whole, *parts = (
        selfplay.play_games(variant, weights, SelfPlaySettings(), seeds(*span)).samples
        for span in ((0, 6), (0, 1), (1, 6))
    )
    np.testing.assert_equal(whole.arrays(), Samples.concatenate(parts).arrays())


def test_with_lambda_one_the_targets_are_the_result(rules):
    variant = rules('extends = "builtin:connect-four"\nfiles = 5\nranks = 4')
    settings = SelfPlaySettings(td_lambda=1, random_plies=0)
    weights, scores = learner.start(variant, NETWORK, 0).weights, set()
    for seed in range(30):
        game = selfplay.play_games(variant, weights, settings, seeds(seed, seed + 1))
        (score,), (plies,) = game.white_scores, game.plies
        expected = [[(2 * score - 1) * (-1) ** ply, score == 0.5] for ply in range(plies)]
        np.testing.assert_array_equal(game.samples.outcomes, expected)
        board = variant.board(game.last_game.start)
        for move in game.last_game.moves:
            board.push_uci(move)
        assert (board.ply, board.outcome().white_score) == (plies, score)
        scores.add(score)
    assert scores == {0, 0.5, 1}


def test_samples_keep_their_own_moves_when_reordered(gardner):
    variant, _, weights = gardner
    samples = selfplay.play_games(variant, weights, SelfPlaySettings(), seeds(0, 2)).samples
    singles, order = samples.batches(1), np.array([5, 0, 5, len(samples) - 1])
    expected = Samples.concatenate([singles[index] for index in order])
    np.testing.assert_equal(samples.take(order).arrays(), expected.arrays())
    assert all(abs(int(single.moves[:, 4].sum()) - 65535) < 20 for single in singles)


def test_uniformly_random_moves_have_the_known_entropy():
    variant = variants.load("builtin:classical")
    rows = measured(Lines(), variant, learner.start(variant, NETWORK, 0).weights, seeds(0, 600))
    assert sum(row["surprisal"] for row in rows) / 600 == pytest.approx(64.96, abs=0.4)


@pytest.mark.parametrize("kind", ["broad", "visits"])
def test_measured_games_replay_and_differ(gardner, kind):
    variant, _, weights = gardner
    games = measured(
        GAMES, variant, weights, seeds(0, 12), OpeningSettings(kind=kind), simulations=32
    )
    for game in games:
        board = variant.board(game["start_fen"])
        assert " ".join(board.push_san(san).uci() for san in game["san"].split()) == game["moves"]
        assert board.outcome().white_score == game["white_score"]
        assert len(game["values"]) == game["plies"]
    assert len({game["moves"] for game in games}) > 6


def test_an_opening_by_visits_takes_a_proven_win():
    variant = load_text('extends = "classical"\nstart = "k7/8/1K6/8/8/8/8/7R w - - 0 1"', "mate")
    weights, opening = learner.start(variant, NETWORK, 0).weights, OpeningSettings(kind="visits")
    games = measured(GAMES, variant, weights, seeds(0, 12), opening, simulations=256)
    assert {it["moves"] for it in games} == {"h1h8"}
    player = opening_player(Agent(variant, weights), opening, 256)
    assert {player(Game.seeded(variant, it)).move.uci() for it in range(12)} == {"h1h8"}


def test_a_game_at_the_ply_limit_has_no_result(gardner):
    variant, _, weights = gardner
    (game,) = measured(GAMES, variant, weights, seeds(0, 1), max_plies=2, simulations=8)
    assert (game["plies"], game["termination"], np.isnan(game["white_score"])) == (
        2,
        "cut-off",
        True,
    )


def test_openings_are_shorter_in_short_games():
    classical, short = variants.load("builtin:classical"), variants.load("builtin:connect-four")
    assert opening_plies([classical], OpeningSettings()) == 8
    assert opening_plies([classical], OpeningSettings(kind="visits")) == 20
    assert 1 <= opening_plies([classical, short], OpeningSettings()) <= 5


def test_a_second_process_compiles_nothing():
    warm_up()
    root = Path(variants.__file__).parents[1]
    done = subprocess.run(
        [sys.executable, "-c", SECOND_PROCESS], cwd=root, capture_output=True, text=True, check=True
    )
    assert done.stdout.strip() == "0"
