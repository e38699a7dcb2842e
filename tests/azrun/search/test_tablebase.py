import re
from random import Random

import numpy as np
import pytest

import azrun
import variants
from azrun.search.tablebase import material
from azrun.search.tablebase.endgames import lone_mates
from azrun.search.tablebase.kernel.records import WIN
from azrun.search.tablebase.tablebase import Tablebase
from tests.azrun.support.small_games import moving_game, small_game

PAWNS = """
extends = "classical"
files = 2
ranks = 6
start = "k1/p1/2/2/1P/1K"
castling = false
pieces.pawn.promotes_to = ["rook"]
"""


def explore(board, graph):
    """Adds every position that can follow: the mover's result, or the positions after its moves."""
    waiting = [board]
    while waiting:
        board = waiting.pop()
        if outcome := board.outcome(draw_rules=False):
            graph[name(board)] = np.sign(outcome.white_score - 0.5) * (1 if board.turn else -1)
            continue
        graph[name(board)] = after = []
        for move in board.legal_moves:
            board.push(move)
            after.append(name(board))
            if after[-1] not in graph:
                graph[after[-1]] = None
                waiting.append(variants.Board(board.variant, board.position.copy()))
            board.pop()


def name(board):
    position = board.position
    return position["cells"].tobytes(), board.turn, position["passed"].tobytes()


def iterate(graph):
    """Minimax over all positions at once, until nothing changes."""
    values = {key: 0 if isinstance(it, list) else WIN * it for key, it in graph.items()}
    while True:
        best = {k: max(-values[c] for c in it) for k, it in graph.items() if isinstance(it, list)}
        latest = values | {key: it - (it > 0) + (it < 0) for key, it in best.items()}
        if latest == values:
            return values
        values = latest


def assert_agreement(variant, men, samples=25):
    base, graph = Tablebase(variant, men), {}
    list(base.fill())
    stored = base.values.ravel().tolist()
    playable = [index for index, value in enumerate(stored) if abs(value) < WIN]
    for index in Random(0).sample(playable, min(samples, len(playable))):
        explore(base.board(index), graph)
    values = iterate({key: it if isinstance(it, list) else int(it) for key, it in graph.items()})
    boards = {index: name(base.board(index)) for index in playable}
    found = {index: values[key] for index, key in boards.items() if key in values}
    assert found == {index: stored[index] for index in found}
    return graph


@pytest.mark.parametrize("seed", range(12))
def test_random_rules_agree_with_brute_force(seed):
    variant = small_game(moving_game, seed)
    men = material.men_of(*(it for it in variant.start()["cells"].tolist() if it))
    assert assert_agreement(variant, men)


def test_captures_en_passant_count(rules):
    variant = rules(PAWNS)
    graph = assert_agreement(variant, material.parse(variant, "KPvKP"), samples=2000)
    assert any(any(passed) for *_, passed in graph)


@pytest.mark.parametrize(("men", "moves"), [("KQvK", 10), ("KRvK", 16), ("KPvK", 28)])
def test_the_longest_wins_of_chess_are_as_published(men, moves):
    endgame = azrun.solve("classical", material=men)
    assert (endgame.longest_win, endgame.share_lost) == (moves, 0)
    board = variants.load("classical").board(endgame.fen)
    for san in endgame.line:
        board.push_san(san)
    assert (board.outcome().termination, board.outcome().winner) == ("checkmate", True)


def test_positions_are_counted_with_their_images():
    endgame = azrun.solve("classical", material="kpvk")
    assert (endgame.positions, round(endgame.share_won * endgame.positions)) == (163_324, 124_960)


def test_lone_pieces_that_mate(rules):
    found = lone_mates(variants.load("gardner"))
    assert {it for it in found if found[it].longest_win} == {"queen", "rook", "pawn"}
    assert found.keys() == {"queen", "rook", "bishop", "knight", "pawn"}
    for other in ("crazyhouse", "antichess", "connect-four", "shatranj"):
        assert lone_mates(variants.load(other)) == {}


def test_a_win_that_outlasts_the_clock_says_so(rules):
    assert azrun.solve(
        rules('extends = "classical"\nmove_clock = 15'), material="KRvK"
    ).beyond_clock
    assert not azrun.solve("classical", material="KRvK").beyond_clock


@pytest.mark.parametrize(
    ("keys", "men", "message"),
    [
        ("", "KRK", "as in KRvK"),
        ("", "KXvK", 'no piece "X"'),
        ("", "KRRvKR", "5 men"),
        ("", "KRvR", "Black has no royal piece"),
        ("drops = true", "KRvK", "`drops`"),
        ("checks.count = 2", "KRvK", "`checks`"),
        ('draws = "black-wins"', "KRvK", "`draws`"),
        ('perpetual_check = "checker-loses"', "KRvK", "`perpetual_check`"),
        ('pieces.rook.promotes_to = ["pawn"]', "KRvK", "`promotes_to`"),
        ('pieces.pawn.moves = "fmWfmceF"', "KPvKP", "`en_passant`"),
        (
            'files = 12\nranks = 10\nstart = "k11/12/12/12/12/12/12/12/PPPPPPPPPPPP/K11 w -"',
            "KPvKP",
            "GB",
        ),
    ],
)
def test_what_no_table_covers_is_refused_by_name(rules, keys, men, message):
    with pytest.raises(azrun.StudyError, match=re.escape(message)):
        azrun.solve(rules(f'extends = "classical"\n{keys}'), material=men)
