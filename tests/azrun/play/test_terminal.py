import io
import re
import signal
from pathlib import Path

import chess.pgn
import numpy as np
import pytest
from rich.console import Console

import variants
from analysis.report.pieces import drawings
from azrun.cli.main import main
from azrun.play import diagram
from azrun.play.moves import parse_move
from azrun.play.reading import vary
from azrun.search.interface import Thought
from variants import IllegalMoveError


@pytest.fixture
def play(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(typed, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed.replace(", ", "\n") + "\n"))
        with pytest.raises(SystemExit) as stopped:
            main(["play", *map(str, arguments)])
        return stopped.value.code, "".join(capsys.readouterr())

    return run


def saved_games():
    with Path("azrun-games.pgn").open() as file:
        return list(iter(lambda: chess.pgn.read_game(file), None))


def test_a_whole_game_is_played_and_saved_after_the_earlier_ones(play):
    play("e4", "--side", "both")
    code, out = play("f3, e7e5, Nc3, undo, Ng4, g4, Qh4, e4", "--side", "both")
    assert code == 0
    assert "You play shipped agent 1, at 800 simulations" in out
    assert "The knight on b1 can play: Na3, Nc3. The knight on g1 can play: Nh3." in out
    assert "Black wins by checkmate: 0-1" in out
    assert "The game is over." in out
    unfinished, game = saved_games()
    assert (unfinished.headers["Result"], game.headers["Result"]) == ("*", "0-1")
    assert str(game.mainline_moves()) == "1. f3 e5 2. g4 Qh4#"


def test_without_a_study_chess_gets_a_shipped_agent_and_other_rules_a_carried_one(play):
    Path("mine.toml").write_text('extends = "classical"')
    code, out = play("quit", "mine.toml", "--side", "black")
    assert code == 0
    assert "You play shipped agent 1" in out and "White plays 1. " in out
    assert "a chess agent, untrained on these rules" in play("quit", "torpedo")[1]


def test_the_agent_moves_first_hints_and_takes_a_resignation(play, study):
    arguments = "--side", "black", "--checkpoint", "100", "--simulations", "16"
    code, out = play("undo, strength lots, strength 0, hint, resign", study.folder, *arguments)
    assert code == 0
    for words in ("after 100 positions", "White plays 1. ", "no move to take back", "Instinct"):
        assert words in out
    assert "Write a number from 0" in out
    assert "e  d  c  b  a" in out
    assert '[Result "1-0"]' in Path("azrun-games.pgn").read_text()


def test_undo_takes_back_the_reply_too(play):
    _, out = play("d, undo, fen", "connect-four", "--simulations", "20")
    assert re.search(r"Black plays 1\.\.\. [a-g][12]\n", out)
    assert variants.load("builtin:connect-four").start_fen in out


def test_openings_vary_among_the_moves_that_the_search_likes_alike():
    variant = variants.load("builtin:classical")
    board = variant.board()
    visits, values = np.zeros((2, 20), np.float32)
    visits[:4], values[:4] = [300, 200, 250, 20], [0.1, 0.08, -0.1, 0.1]
    thought = Thought(board.legal_moves[0], 0.1, values, visits, values)
    assert {vary(board, thought).best for _ in range(100)} == set(board.legal_moves[:2])
    later = variant.board(board.fen().removesuffix("1") + "6")
    assert {vary(later, thought).best for _ in range(100)} == {thought.best}


def test_a_game_that_cannot_be_saved_is_printed(play):
    Path("nowhere").touch()
    code, out = play("e4", "--side", "both", "--pgn", "nowhere/game.pgn")
    assert code == 1
    assert "1. e4 *" in out


def test_what_has_no_agent_gets_a_carried_one_and_hooks_need_trust(play, untrained):
    assert "a chess agent, untrained" in play("", untrained.folder, "torpedo")[1]
    assert "the generalist, untrained" in play("", untrained.folder, "atomic")[1]
    assert "You play gardner, run 1" in play("", untrained.folder, "builtin:gardner")[1]
    for arguments, words in [(["trap"], "--trust-hooks"), ([], "Name one of: gardner, trap")]:
        code, out = play("", untrained.folder, *arguments)
        assert code == 1
        assert words in out


@pytest.mark.parametrize(
    ("name", "fen", "typed", "said"),
    [
        ("classical", None, "e5", "The pawn on e2 can play: e3, e4."),
        ("classical", None, "f1c4", "The bishop on f1 has no legal move."),
        ("classical", None, "e7e5", "White has no piece on e7."),
        ("classical", None, "O-O", "The king on e1 has no legal move."),
        ("classical", None, "pass", "The legal moves are: Na3, Nc3,"),
        ("classical", "k7/4P3/8/8/8/8/8/K7 w", "e7e8", "e8=B, e8=N, e8=Q+, e8=R+."),
        ("classical", "k7/8/8/8/8/8/7K/R6R b", "Ka7", "You are in check."),
        ("classical", "1k6/8/8/8/8/8/7K/R6R w", "Rd1", "Rad1 or Rhd1"),
        ("crazyhouse", None, "N@f3", "No knight can be dropped."),
        ("connect-four", None, "P@a2", "The disc can be dropped: a1, b1"),
    ],
)
def test_an_illegal_move_lists_those_of_its_piece(name, fen, typed, said):
    with pytest.raises(IllegalMoveError) as refused:
        parse_move(variants.load(f"builtin:{name}").board(fen), typed)
    assert said in str(refused.value)


def test_a_move_is_read_in_either_case_and_as_typed_where_that_is_legal():
    board = variants.load("builtin:classical").board("4k3/8/8/8/2p5/1P6/4P3/1B2K2R w K")
    read = {"bc2": "Bc2", "E4": "e4", "KD1": "Kd1", "bxc4": "bxc4", "E2E4": "e4", "o-o": "O-O"}
    assert {it: board.san(parse_move(board, it)) for it in read} == read
    with pytest.raises(IllegalMoveError):
        parse_move(board, "Bxc4")


@pytest.mark.parametrize("name", variants.builtin_names())
def test_every_board_is_drawn_square_and_its_pieces_differ(name):
    variant = variants.load(f"builtin:{name}")
    board = variant.board()
    for _ in range(2):
        board.push(parse_move(board, board.san(board.legal_moves[0])))
    for colours in (None, "256"):
        lines = diagram.draw(board, Console(color_system=colours)).plain.splitlines()
        widths = {len(line) for line in lines[: variant.rules.ranks + 1]}
        assert widths == {4 + 3 * variant.rules.files}
    drawn = drawings(variant)
    assert len({it["svg"] for it in drawn.values()}) == len(drawn)


@pytest.mark.parametrize(("before", "code"), [(signal.SIG_DFL, 129), (signal.SIG_IGN, 0)])
def test_closing_the_terminal_saves_the_game_and_nohup_is_honoured(play, monkeypatch, before, code):
    def typed():
        yield "e4"
        assert signal.getsignal(signal.SIGHUP) != signal.SIG_DFL  # which would end this process
        signal.raise_signal(signal.SIGHUP)
        yield "quit"

    lines, usual = typed(), signal.signal(signal.SIGHUP, before)
    monkeypatch.setattr("builtins.input", lambda prompt: next(lines))
    try:
        assert play("", "--side", "both")[0] == code
    finally:
        signal.signal(signal.SIGHUP, usual)
    assert len(saved_games()) == 1


def test_a_turn_is_typed_in_parts_or_whole_and_the_agent_finishes_its_own(play):
    typed = "e4, d2d4, undo, d4,e6, undo, pass, Nf3,a6,e5, Nf3, a6"
    code, out = play(typed, "duck", "--simulations", "4")
    assert code == 0
    assert 'White to place the duck> "d2d4" is not legal. Type one of these squares: a3' in out
    assert "You cannot pass here." in out
    assert 'The turn is over before "e5".' in out
    assert len(re.findall(r"Black plays 1\.\.\. \S+,@\w\d\n", out)) == 2
    assert re.search(r"\n1\. Nf3,@a6 \S+,@\w\d \*", Path("azrun-games.pgn").read_text())


def test_go_takes_squares_and_passes_and_is_saved_as_sgf_too(play):
    _, out = play("E5, c3, c7, pass, PASS", "go", "--side", "both")
    assert "Points: White 7.5, Black 81" in out
    assert "White wins on points, 8.5 to 2, after two passes: 1-0" in out
    assert "saved in azrun-games.pgn and azrun-games.sgf" in out
    assert "RE[W+6.5]" in (text := Path("azrun-games.sgf").read_text())
    assert text.endswith(";B[ee];W[cg];B[cc];W[];B[])\n")
