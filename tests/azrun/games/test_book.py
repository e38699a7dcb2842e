import pytest

from azrun.agent import Agent
from azrun.games.book import Book
from azrun.games.game import Game
from azrun.networks.fast import learner
from azrun.settings import NetworkSettings


def untrained(variant):
    return Agent(variant, learner.start(variant, NetworkSettings(width=64), 0).weights)


def exact(board, known):
    """The mover's result, by plain minimax."""
    if outcome := board.outcome():
        return (2 * outcome.white_score - 1) * (1 if board.turn else -1)
    if (fen := board.fen()) not in known:
        results = []
        for move in board.legal_moves:
            board.push(move)
            results.append(-exact(board, known))
            board.pop()
        known[fen] = max(results)
    return known[fen]


@pytest.mark.parametrize(("files", "result"), [(3, 0), (4, 1)])
def test_the_book_solves_a_small_game_that_its_searches_cannot(rules, files, result):
    variant = rules(f'extends = "connect-four"\nfiles = {files}\nranks = 3\nrow.length = 3')
    board, agent, known = variant.board(), untrained(variant), {}
    assert exact(board, known) == result
    agent.think(board, 2, each_move=True)
    assert not agent.proven_moves().any()

    book = Book(agent, 100_000, 2 * files, max_plies=100)
    while not board.outcome():
        move, value, _ = book(Game(board, None))
        assert value == exact(board, known)
        board.push(move)
        assert -exact(board, known) == value


def test_the_book_stops_at_the_ply_limit_and_leaves_the_board_alone(rules):
    variant = rules('extends = "gardner"')
    board = variant.board()
    move, value, _ = Book(untrained(variant), 500, 20, max_plies=2)(Game(board, None))
    assert move in board.legal_moves and abs(value) < 1
    assert board.fen() == variant.board().fen()


def test_of_several_proven_wins_the_book_takes_the_soonest(rules):
    variant = rules('extends = "classical"')
    board = variant.board("7k/8/6K1/8/8/8/8/R7 w - - 0 1")
    move, value, _ = Book(untrained(variant), 50, 20_000, max_plies=100)(Game(board, None))
    assert (move.uci(), value) == ("a1a8", 1)
