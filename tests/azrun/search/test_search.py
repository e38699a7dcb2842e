"""With an untrained network, so that all that is found is the search's doing."""

import random
from types import SimpleNamespace

import numpy as np
import pytest

import variants
from azrun.agent import Agent
from azrun.games.game import Game
from azrun.games.pairs import play_pairs
from azrun.games.players import greedy_player
from azrun.measuring.plan import GAMES
from azrun.networks.fast import learner
from azrun.networks.fast.search import FastSearch
from azrun.search.kernel.plan import plan_of
from azrun.search.kernel.targets import blend_outcomes
from azrun.settings import NetworkSettings, OpeningSettings, SelfPlaySettings
from tests.azrun.support.agents import measured

CLASSICAL = 'extends = "builtin:classical"\n'


def untrained(variant):
    return learner.start(variant, NetworkSettings(width=64), 0).weights


def think(variant, fen, simulations=400, moves=""):
    board = variant.board(fen)
    for move in moves.split():
        board.push_san(move)
    thought = Agent(variant, untrained(variant)).think(board, simulations)
    values = dict(zip(map(board.san, board.legal_moves), thought.values.tolist(), strict=True))
    return board.san(thought.best), thought.value, values


def test_it_proves_a_mate_in_two(rules):
    best, value, _ = think(rules(CLASSICAL), "kbK5/pp6/1P6/8/8/8/8/R7 w", 5000)
    assert (best, value) == ("Ra6", 1)


def test_a_thinned_tree_stays_whole(rules):
    variant = rules(CLASSICAL)
    agent = Agent(variant, untrained(variant))
    agent.limit_tree(200)
    for board in (variant.board(), variant.board("kbK5/pp6/1P6/8/8/8/8/R7 w")):
        for thought in agent.ponder(board, 3000, 70):
            nodes, edges, state = agent.search.nodes, agent.search.edges, agent.search._tree.state
            assert len(nodes) == 201
            children = [
                edge["child"]
                for node in nodes[: state["nodes"]]
                for edge in edges[node["first_edge"] : node["end_edge"]]
                if node["has_priors"] and edge["child"]
            ]
            assert sorted(children) == list(range(1, state["nodes"]))
            later = board.copy()
            for move in agent.line(thought.best).moves:
                assert move in later.legal_moves
                later.push(move)
        assert thought.visits.sum() == 3000


@pytest.mark.parametrize("most", [1, 100, 400])
def test_a_proof_is_finished_after_thinning(rules, most):
    variant = rules(CLASSICAL)
    agent, board = Agent(variant, untrained(variant)), variant.board("kbK5/pp6/1P6/8/8/8/8/R7 w")
    thoughts = agent.ponder(board, 10_000, 700)
    assert next(thoughts).value < 1
    assert agent.search.thin(most) <= max(most, len(board.legal_moves) + 1)
    *_, thought = thoughts
    assert (board.san(thought.best), agent.line(thought.best).plies_to_end) == ("Ra6", 3)


def test_it_puts_off_a_loss(rules):
    best, value, _ = think(rules(CLASSICAL), "1k6/8/K7/8/8/8/8/2R5 b", 100)
    assert (best, value) == ("Ka8", -1)  # the only move
    best, _, values = think(rules(CLASSICAL), "1k6/8/1K6/8/8/8/8/7R b", 300)
    assert (best, values["Ka8"], values["Kc8"] > -1) == ("Kc8", -1, True)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("", 0),
        ('stalemate = "stalemated-side-loses"', 1),
        ('stalemate = "stalemated-side-wins"', -1),
        ('stalemate = "stalemated-side-scores-0.25"', 0.5),
    ],
)
@pytest.mark.parametrize(
    ("fen", "move"), [("k7/P7/8/1K6/8/8/8/8 w", "Ka6"), ("8/8/8/8/1k6/8/p7/K7 b", "Ka3")]
)
def test_a_stalemate_is_worth_what_the_rules_say(rules, change, expected, fen, move):
    variant = rules(CLASSICAL + change)
    board = variant.board(fen)
    thought = Agent(variant, untrained(variant)).think(board, 4, each_move=True)
    assert thought.values[board.legal_moves.index(board.parse_san(move))] == expected


def test_it_plays_for_draw_odds(rules):
    best, value, _ = think(rules(CLASSICAL + 'draws = "black-wins"'), "7k/6R1/8/8/8/8/8/K7 b")
    assert (best, value) == ("Kxg7", 1)


@pytest.mark.parametrize(("result", "expected"), [("repeater-loses", -1), ("repeater-wins", 1)])
def test_it_knows_what_a_repetition_brings(rules, result, expected):
    variant = rules(CLASSICAL + f'repetition = "{result}"')
    best, _, values = think(variant, None, moves="Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1")
    assert (values["Ng8"], best == "Ng8") == (expected, expected == 1)


def test_it_solves_a_small_game(rules):
    noughts = rules(
        'extends = "builtin:connect-four"\nfiles = 3\nranks = 3\ngravity = false\nrow.length = 3'
    )
    _, value, values = think(noughts, None, 50_000, "P@a1 P@b1")
    assert (value, values["P@b2"] > 0 or values["P@a2"] > 0 or values["P@a3"] > 0) == (1, True)
    assert think(noughts, None, 50_000, "P@b2 P@a1")[1] == pytest.approx(0, abs=0.01)


def test_an_untrained_agent_scores_half_against_itself():
    variant = variants.load("builtin:gardner")
    weights, seeds = untrained(variant), np.arange(20, dtype=np.uint64)
    scores = play_pairs(variant, weights, weights, 16, seeds)
    assert scores.mean() == 0.5
    assert (scores != 0.5).any()


def test_the_grabber_takes_the_most_mobile_piece():
    variant = variants.load("builtin:classical")
    board = variant.board("4k3/8/2q1r3/8/3N4/1p6/8/K7 w")
    choose = greedy_player(variant)
    assert {board.san(choose(Game(board, random.Random(seed))).move) for seed in range(5)} == {
        "Nxc6"
    }


def test_a_search_in_steps_ends_as_an_unbroken_one(rules):
    variant = rules(CLASSICAL)
    agent, board = Agent(variant, untrained(variant)), variant.board()
    thoughts = list(agent.ponder(board, 250, 100))
    assert [thought.visits.sum() for thought in thoughts] == [100, 200, 250]
    assert thoughts[-1].visits.tolist() == agent.think(board, 250).visits.tolist()


def test_the_line_of_a_proven_win_ends_in_mate(rules):
    variant = rules(CLASSICAL)
    agent, board = Agent(variant, untrained(variant)), variant.board("kbK5/pp6/1P6/8/8/8/8/R7 w")
    line = agent.line(agent.think(board, 5000).best)
    assert (len(line.moves), line.plies_to_end, line.draw) == (3, 3, 0)
    for move in line.moves:
        board.push(move)
    assert board.outcome().result() == "1-0"


@pytest.mark.parametrize("plies", [1, 2])
def test_a_search_builds_on_what_it_found_before(rules, noisy, plies):
    variant = rules(CLASSICAL)
    agent, board = Agent(variant, noisy(variant).weights), variant.board()
    before = agent.think(board, 3000, reuse=True)
    line = agent.line(before.best).moves
    for move in line[:plies]:
        board.push(move)
    kept = sum(agent.think(board, 1000, reuse=True).visits) - 1000
    assert 0 < kept < before.visits.max()
    assert sum(agent.think(board, 300, reuse=True).visits) == 300  # the same position begins anew


def subtree(tree, index):
    node = tree.nodes[index]
    edges = tree.edges[node["first_edge"] : node["end_edge"]]
    tried = edges[edges["child"] > 0] if node["has_priors"] else edges[:0]
    return (
        node[["key", "visits", "value", "raw_value"]].tolist(),
        tree.bodies[index].tolist(),
        edges["move"].tolist(),
        tried[["prior", "visits", "value", "kind"]].tolist(),
        [subtree(tree, child) for child in tried["child"]],
    )


def test_a_subtree_is_kept_whole(rules, noisy):
    variant = rules(CLASSICAL)
    search, board = FastSearch(variant, noisy(variant).weights, 1), variant.board()
    search.clear(board, 400, reuse=True)
    best = search.run(board, 400, each_move=False)
    tree = search.tree(0, 0)
    before = subtree(tree, tree.edges[best]["child"])
    board.push(board.legal_moves[best])
    search.clear(board, 400, reuse=True)
    search.run(board, 0, each_move=False)
    assert subtree(tree, 0) == before
    assert tree.state["nodes"] > 20


def test_the_history_heuristic_carries_a_refutation_over_to_other_lines(rules):
    variant = rules(CLASSICAL)
    search = FastSearch(variant, untrained(variant), 1)
    board = variant.board("1r4k1/5ppp/8/8/8/8/P4PPP/6K1 w")
    search.clear(board, 600, reuse=False)
    search.run(board, 600, each_move=False)
    tree, favourites = search.tree(0, 0), set()
    for move in ("a3", "a4", "Kh1"):  # none of them stops the mate
        edge = tree.edges[board.legal_moves.index(board.parse_san(move))]
        node = tree.nodes[edge["child"]]
        replies = tree.edges[node["first_edge"] : node["end_edge"]]
        if node["has_priors"]:
            gains = search.move_history["gains"][replies["kind"]]
            favourites.add(variant.notation.move(int(replies["move"][gains.argmax()])).uci())
    assert favourites == {"b8b1"}


def test_no_move_history_is_left_for_the_next_search(rules, noisy):
    variant = rules(CLASSICAL)
    agent, board = Agent(variant, noisy(variant).weights), variant.board()
    first = agent.think(board, 300)
    np.testing.assert_equal(agent.think(board, 300), first)


def test_a_long_game_does_not_depend_on_the_games_before_it(rules, noisy):
    variant = rules(CLASSICAL + 'repetition = "repeater-loses"')
    weights, seeds = noisy(variant).weights, np.zeros(2, np.uint64)
    first, again = measured(
        GAMES, variant, weights, seeds, OpeningSettings(plies=2), 200, simulations=200
    )
    assert first["plies"] > 70  # beyond the room that a new tree has for the game's history
    assert first == again


def test_nothing_is_kept_of_another_game(rules, noisy):
    variant = rules(CLASSICAL)
    agent, board = Agent(variant, noisy(variant).weights), variant.board()
    other = variant.board("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1")
    other.push(agent.think(board, 400, reuse=True).best)
    assert agent.think(other, 50, reuse=True).visits.sum() == 50


def test_a_value_target_changes_its_sign_only_with_the_side_to_move():
    outcomes, movers = np.zeros((4, 2), np.float32), np.array([0, 0, 1, 1], np.int8)
    last = SimpleNamespace(value=-1.0, draw=0.0, proven=True, mover=0)
    blend_outcomes.py_func(outcomes, movers, 0, 4, last, plan_of(SelfPlaySettings(td_lambda=1)))
    assert outcomes[:, 0].tolist() == [-1, -1, 1, 1]
