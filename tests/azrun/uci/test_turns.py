"""Turns of several decisions, between our engine, our referee and Fairy-Stockfish's spelling."""

import io
import random
from concurrent.futures import ThreadPoolExecutor

import pyffish
import pytest

import variants
from azrun.arena import engines, seats
from azrun.arena.entrants import read_entrants
from azrun.arena.games import play_pair
from azrun.games.openings import Opening
from azrun.games.turns import at_start, goes_on
from azrun.settings import StudySettings
from azrun.studies import planning
from azrun.studies.driver import drive
from azrun.uci.client import EngineError
from azrun.uci.server import Server
from azrun.uci.turns import parse_turn, spell_turns
from tests.azrun.support.trained import SETTINGS
from variants import IllegalMoveError
from variants.family import derived

CASTLING = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("long") / "agents"
    rules = {name: variants.load(name) for name in ("duck", "marseillais")}
    request = planning.Request(StudySettings.model_validate(SETTINGS), rules, None, "azrun study")
    with ThreadPoolExecutor(1) as worker:
        study = planning.plan(folder, request, worker)
        assert not drive(study, worker, 1, lambda event: None, train=True, measure=False)

    def run(variant, *lines):
        output = io.StringIO()
        Server(folder, variant, None, None, False, output).serve(lines)
        return output.getvalue().splitlines()

    return run


class Pyffish:
    """In place of an engine's process. It plays the first of Fairy-Stockfish's legal moves."""

    name = "Fairy-Stockfish"

    def __init__(self, variant="duck"):
        self.variant = variant

    def send(self, line):
        fen, _, moves = line.removeprefix("position fen ").partition(" moves ")
        self.position = fen, moves.split()

    def perft(self, depth):
        return dict.fromkeys(pyffish.legal_moves(self.variant, *self.position), 1)

    def best_move(self, limits, seconds):
        return next(iter(self.perft(1)))

    def wait_until_ready(self):
        pass

    def close(self):
        pass


@pytest.mark.parametrize("chess960", [False, True])
def test_whole_turns_are_spelt_as_fairy_stockfish_does(chess960):
    board, chance = variants.load("duck").board(CASTLING), random.Random(2)
    board.push_san("O-O,@a3")
    board.push_san("O-O-O,@a4")
    while not board.outcome():
        captures = [move for move in board.legal_moves if board.is_capture(move)]
        board.push(chance.choice(captures or board.legal_moves))
    words = spell_turns(at_start(board), board.move_stack, chess960)
    for count, word in enumerate(words):
        assert word in pyffish.legal_moves("duck", CASTLING, words[:count], chess960)
    with pytest.raises(IllegalMoveError, match="more than one turn"):
        parse_turn(at_start(board), f"{words[0]},a8a7")


def test_an_engine_is_checked_and_plays_by_whole_turns(monkeypatch):
    duck, (ours, _) = read_entrants(["random", "random"], "duck", False)
    monkeypatch.setattr(engines, "_CHECKED_PLIES", 6)
    engines._compare_moves(Pyffish(), duck)
    narrow = derived(duck, "narrow", walls=duck.rules.walls.model_copy(update={"region": "rank 4"}))
    with pytest.raises(EngineError, match="only the engine allows"):
        engines._compare_moves(Pyffish(), narrow)

    monkeypatch.setattr(seats.engines, "start", lambda entrant: Pyffish())
    engine = type(ours)(**vars(ours) | {"kind": "engine"})
    opening = Opening(duck.start_fen, ["e2e4", "@e6", "a7a6"])
    for game in play_pair(duck, engine, ours, opening, 14, 0):
        assert (game.forfeit, game.opening_plies, len(game.san)) == (None, 2, 14)
        assert [turns for _, turns in game.thinking] == [3, 3]


@pytest.mark.parametrize("limits", ["nodes 20", "movetime 20", "infinite"])
@pytest.mark.parametrize(("name", "moves"), [("duck", "e2e4,e4e5"), ("marseillais", "e2e4")])
def test_go_is_answered_with_a_whole_turn(talk, name, moves, limits):
    *_, info, answer = talk(name, f"position startpos moves {moves}", f"go {limits}")
    board, turn = variants.load(name).board(), answer.split()[1]
    board.push_uci(moves)
    assert len(parse_turn(board, turn)) == 2
    for word in [turn] if limits == "infinite" else info.partition(" pv ")[2].split():
        board.push_uci(word)
        assert not goes_on(board)


def test_mates_count_turns_and_searchmoves_take_them(talk):
    rooks = "position fen 7k/8/8/8/8/8/R7/1R4K1 w - - 0 9"
    *_, info, answer = talk("marseillais", rooks, "go nodes 20000")
    assert "score mate 1 " in info
    board = variants.load("marseillais").board(rooks.removeprefix("position fen "))
    board.push_uci(answer.split()[1])
    assert board.outcome().winner
    said = talk("duck", "go nodes 20 searchmoves a2a3,a3h6")
    assert said[-1].split()[1] == "a2a3,a3h6"
    said = talk(
        "marseillais", "position fen 7k/8/8/8/8/8/R7/6K1 w - - made:1 0 9 moves 0000", "go nodes 9"
    )
    assert said[-1].startswith("bestmove h8")


@pytest.mark.parametrize(("name", "theirs"), [("othello", "flipello"), ("ataxx", "ataxx")])
def test_an_engine_is_given_stones_to_drop(monkeypatch, name, theirs):
    monkeypatch.setattr(engines, "_CHECKED_PLIES", 4)
    engines._compare_moves(Pyffish(theirs), variant := variants.load(name))
    sent = engines.position(variant.start_fen, variant.board()).removeprefix("position fen ")
    assert variant.board(sent).fen() == variant.start_fen
