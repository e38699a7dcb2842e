"""Compiled games, stopped games, and budgets for the deep search."""

import math

import numpy as np
import pandas as pd
import pytest

import analysis
import variants
from azrun.agent import Agent
from azrun.errors import StudyError
from azrun.games.openings import sound_moves
from azrun.measuring.plan import GAMES
from azrun.measuring.table import Setup
from azrun.networks.fast.network import FastNetwork
from azrun.settings import DEEP_FROM_NODES, OpeningSettings
from azrun.store import shipped


def play(setup, count, **options):
    return [row for rows in GAMES.play(setup, options, list(range(count))) for row in rows]


@pytest.fixture
def in_python(monkeypatch):
    return lambda: monkeypatch.setattr(FastNetwork, "compiled_games", lambda *_: None)


@pytest.mark.parametrize("name", variants.builtin_names())
def test_a_compiled_game_is_the_one_that_python_plays(noisy, in_python, name):
    variant = variants.load(name)
    setup = Setup(variant, noisy(variant).weights, OpeningSettings(plies=0), 150)
    compiled = play(setup, 1, simulations=12)
    in_python()
    for one, other in zip(compiled, play(setup, 1, simulations=12), strict=True):
        np.testing.assert_equal(one, other | {"values": one["values"]})
        assert one["values"] == pytest.approx(other["values"], abs=1e-6)


def test_compiled_openings_draw_evenly_from_the_sound_moves():
    variant, weights = shipped.rules(), shipped.runs()[0].weights()
    opening = OpeningSettings(plies=2, simulations=4, margin=0.05)
    games = play(Setup(variant, weights, opening, 2), 600, simulations=1)
    sound, _ = sound_moves(Agent(variant, weights), variant.board(), opening)
    firsts = pd.Series([game["moves"].split()[0] for game in games]).value_counts()
    assert set(firsts.index) == {move.uci() for move in sound} and 1 < len(sound) < 20
    assert firsts.max() < 2 * firsts.min()
    alone = GAMES.play(Setup(variant, weights, opening, 2), {"simulations": 1}, [599])
    np.testing.assert_equal(next(alone), games[-1:])


@pytest.mark.parametrize("is_compiled", [True, False])
def test_stopped_games_begin_as_whole_ones_and_finished_ones_stand_for_them(in_python, is_compiled):
    if not is_compiled:
        in_python()
    setup = Setup(shipped.rules(), shipped.runs()[0].weights(), OpeningSettings(simulations=2), 400)
    whole, some = (play(setup._replace(finish_decided=it), 40, simulations=8) for it in (1, 0.25))
    assert all(game["weight"] == 1 and math.isnan(game["forecast"]) for game in whole)
    assert {game["weight"] for game in some} == {0, 1, 4}
    for game, full in zip(some, whole, strict=True):
        assert math.isnan(game["forecast"]) == (game["weight"] == 1)
        if game["weight"]:
            assert (game["moves"], game["termination"]) == (full["moves"], full["termination"])
        else:
            assert full["moves"].startswith(game["moves"] + " ")
            assert (game["termination"], game["white_score"]) == ("stopped", game["forecast"])
    decided = [
        (it["forecast"], full["white_score"])
        for it, full in zip(some, whole, strict=True)
        if it["weight"] != 1
    ]
    assert np.mean([forecast == result for forecast, result in decided]) > 0.85


def test_a_budget_in_nodes_goes_to_the_better_search_unless_one_is_chosen(lab):
    ladder = [
        {"deep_nodes": 20, "games": 2},
        {"deep_nodes": 30, "games": 2, "search": "alpha-beta"},
        {"deep_nodes": DEEP_FROM_NODES, "games": 1},
    ]
    data = lab.run(measure={"ladder": ladder, "finish_decided": 0.5}, health={"games": 0})
    budgets = data.games[["search", "simulations", "nodes"]].drop_duplicates().to_numpy().tolist()
    assert budgets == [
        ["mcts", 6, 0],
        ["mcts", 10, 20],
        ["alpha-beta", 0, 30],
        ["alpha-beta", 0, DEEP_FROM_NODES],
    ]
    summary = pd.read_csv(analysis.write_report(data, lab.out / "report").with_name("summary.csv"))
    assert set(summary["search"]) == {"mcts", "alpha-beta"}


@pytest.mark.parametrize(
    "rung", [{}, {"simulations": 5, "deep_nodes": 5}, {"simulations": 5, "search": "alpha-beta"}]
)
def test_a_rung_has_one_budget(lab, rung):
    with pytest.raises(StudyError, match=r"line \d+: measure.ladder: expected .*deep_nodes"):
        lab.run(measure={"ladder": [rung | {"games": 1}]})
