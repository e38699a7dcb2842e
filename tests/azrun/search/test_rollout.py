import numpy as np
import pytest

import variants
from azrun.games.game import Game
from azrun.games.players import rollout_player
from azrun.search.rollout import Rollout


@pytest.mark.parametrize("name", variants.builtin_names())
def test_every_playout_goes_to_one_legal_move(name):
    variant = variants.load(name)
    board, search = variant.board(seed=1), Rollout(variant)
    before = board.fen()
    thought = search.think(board, 60)
    assert thought.visits.sum() == 60
    assert (thought.visits > 0).sum() == min(len(board.legal_moves), 60)
    assert np.abs(thought.values).max() <= 1
    assert board.fen() == before
    for move in search.line(thought.best).moves:
        board.push(move)


@pytest.mark.parametrize(
    ("fen", "mate"),
    [("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "a1a8"), ("r3k3/8/8/8/8/8/5PPP/6K1 b - - 0 1", "a8a1")],
)
def test_a_mate_in_one_is_played(fen, mate):
    variant = variants.load("classical")
    search = Rollout(variant)
    thought = search.think(variant.board(fen), 30)
    assert (thought.best.uci(), thought.value) == (mate, 1)
    assert search.line(thought.best) == ([thought.best], 0, 1)


def test_a_search_in_steps_equals_one_in_one_go_and_follows_its_seed():
    variant = variants.load("gardner")
    board, search = variant.board(), Rollout(variant)
    *_, last = search.ponder(board, 100, 30, seed=5)
    assert last.values.tolist() == search.think(board, 100, seed=5).values.tolist()
    assert last.values.tolist() != search.think(board, 100, seed=6).values.tolist()


def test_more_playouts_win_with_either_colour():
    variant = variants.load("connect-four")
    strong, weak = (rollout_player(variant, playouts) for playouts in (500, 10))
    first, second = (
        [Game.seeded(variant, seed).play(*players, 99).white_score(0.5) for seed in range(8)]
        for players in ((strong, weak), (weak, strong))
    )
    assert sum(first) >= 7
    assert sum(second) <= 1
