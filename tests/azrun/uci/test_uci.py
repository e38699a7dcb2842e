import io
import sys
import threading
import time
from pathlib import Path

import chess
import chess.engine
import chess.variant
import pytest
from chess.engine import Limit, Mate

import azrun
from azrun.search.deep.search import DeepSearch
from azrun.search.thinking import seconds_for_a_move
from azrun.store import shipped
from azrun.uci import background, players
from azrun.uci.server import Server

MATE_IN_ONE = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"


@pytest.fixture(scope="module")
def engine(agents):
    command = [sys.executable, "-m", "azrun", "uci", str(agents), "classical"]
    root = Path(azrun.__file__).parents[1]
    with chess.engine.SimpleEngine.popen_uci(command, timeout=120, cwd=root) as running:
        running.configure({"Hash": 16})
        yield running
        running.quit()
        assert running.returncode.result() == 0


@pytest.fixture
def talk(agents):
    def run(*lines, variant="classical"):
        output = io.StringIO()
        Server(agents, variant, None, None, False, output).serve(lines)
        return output.getvalue().splitlines()

    return run


def test_nodes_are_simulations_and_lines_are_legal(engine):
    board = chess.Board()
    lines = engine.analyse(board, Limit(nodes=500), multipv=20, options={"UCI_ShowWDL": True})
    assert {line["pv"][0] for line in lines} == set(board.legal_moves)
    for line in lines:
        assert (line["nodes"], line["wdl"].white().total()) == (500, 1000)
        assert line["score"].white().score() is not None
        board.variation_san(line["pv"])
    assert len(lines[0]["pv"]) > 1
    assert engine.play(board, Limit(nodes=500)).move == lines[0]["pv"][0]


def test_mates_are_counted_in_moves_for_the_mover(engine):
    lines = engine.analyse(chess.Board(MATE_IN_ONE), Limit(nodes=2000), multipv=30)
    assert (lines[0]["score"].relative, lines[0]["pv"][0].uci()) == (Mate(1), "a1a8")
    assert all("score" in line for line in lines)
    doomed = chess.Board("7k/R7/8/8/8/8/1R6/K7 b - - 0 1")
    assert engine.analyse(doomed, Limit(nodes=8000))["score"].relative == Mate(-1)
    mated = chess.Board("R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1")
    assert engine.play(mated, Limit(nodes=1)).move is None


@pytest.mark.parametrize("fen", [chess.STARTING_FEN, MATE_IN_ONE])
def test_an_infinite_search_answers_only_when_stopped(engine, fen):
    board = chess.Board(fen)
    with engine.analysis(board) as analysis:
        assert any("pv" in line for line in analysis)
        time.sleep(0.1)
        assert not analysis.inner._finished.done()
        analysis.stop()
        assert analysis.wait().move in board.legal_moves


def test_time_ends_a_search_and_the_movers_clock_counts(engine):
    board = chess.Board()
    board.push_san("e4")
    room = 1024 * 512
    for limit in (Limit(time=0.02), Limit(white_clock=10**5, black_clock=0.5, black_inc=0)):
        played = engine.play(board, limit, info=chess.engine.INFO_ALL, options={"Hash": 1024})
        assert played.move in board.legal_moves
        assert 0 < played.info["nodes"] < room / 4
        assert played.info["time"] >= 0.005


def test_a_move_never_takes_the_whole_clock():
    assert seconds_for_a_move(60, 0) == 2
    assert seconds_for_a_move(1, 30) < 1
    assert seconds_for_a_move(10, 0, 1) < 10
    assert seconds_for_a_move(-1, 0) == 0


def test_a_whole_game_with_pondering(engine):
    board = chess.Board()
    while not board.is_game_over() and board.ply() < 20:
        played = engine.play(board, Limit(nodes=60), ponder=True)
        board.push(played.move)
        if played.ponder:
            board.push(played.ponder)
    assert board.is_valid()


def test_it_plays_on_where_a_draw_could_be_claimed(engine):
    board = chess.Board()
    for san in ["Nf3", "Nf6", "Ng1", "Ng8"] * 2:
        board.push_san(san)
    assert engine.analyse(board, Limit(nodes=50))["nodes"] == 50


def test_root_moves_and_castling_as_chess960_spells_it(engine, talk):
    fen = "4k3/pppp4/8/8/8/8/8/4K2R w K - 0 1"
    castling = chess.Move.from_uci("e1g1")
    assert engine.play(chess.Board(fen), Limit(nodes=50), root_moves=[castling]).move == castling
    said = talk(
        "setoption name UCI_Chess960 value true",
        f"position fen {fen}",
        "go nodes 9 searchmoves e1h1",
    )
    assert said[-1].startswith("bestmove e1h1")


def test_the_variant_follows_the_board(engine):
    fen = "4k3/8/8/8/8/8/8/RN2K3 w - - 1+3 0 1"
    line = engine.analyse(chess.variant.ThreeCheckBoard(fen), Limit(nodes=2000))
    assert (line["score"].relative, line["pv"][0].uci()) == (Mate(1), "a1a8")
    assert engine.analyse(chess.Board(), Limit(nodes=10))["nodes"] == 10


def test_rules_that_python_chess_does_not_know(talk):
    said = talk("uci", "position startpos moves P@a1 P@b1", "go nodes 40", variant="connect-four")
    assert any("default connectfour" in line and "var 3check" in line for line in said)
    assert said[-1].startswith("bestmove P@")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("position startpos moves e2e5", '"e2e5" is not legal'),
        ("position fen 8/8", "error"),
        ("position", "write: position"),
        ("setoption name UCI_Variant value atomic", "It has: classical, three-check"),
    ],
)
def test_a_refused_position_or_variant_is_not_played(talk, line, message):
    first, *_, last = talk(line, "go nodes 5")
    assert message in first
    assert last == "bestmove (none)"


def test_other_nonsense_is_named_and_passed_over(talk):
    said = talk("hello", "setoption name MultiPV value 0", "setoption name x", "joho go nodes x")
    assert [line.split()[2] for line in said[:4]] == ["unknown", *["error:"] * 3]
    assert said[-1].split()[1] in {move.uci() for move in chess.Board().legal_moves}


def test_a_script_may_begin_with_a_byte_order_mark(talk):
    assert talk("\ufeffisready\r\n") == ["readyok"]


@pytest.mark.parametrize(
    ("search", "limit", "is_deep"),
    [
        ("auto", "movetime 60", True),
        ("auto", "depth 3", True),
        ("auto", "nodes 9000", False),
        ("mcts", "movetime 60", False),
        ("alpha-beta", "nodes 50", True),
    ],
)
def test_time_goes_to_the_deep_search_and_nodes_to_the_tree(agents, search, limit, is_deep):
    server = Server(agents, "classical", None, None, False, output := io.StringIO())
    server.serve(["isready"])
    assert server._player.thinkers.deep.done > 1000  # it has been timed
    server.serve([f"setoption name Search value {search}", f"go {limit}"])
    assert isinstance(server._search._thinker.search, DeepSearch) == is_deep
    assert output.getvalue().splitlines()[-1].startswith("bestmove")


def test_the_deep_search_gives_several_lines_and_mates(engine):
    lines = engine.analyse(chess.Board(MATE_IN_ONE), Limit(depth=4), multipv=3)
    assert (lines[0]["score"].relative, lines[0]["pv"][0].uci()) == (Mate(1), "a1a8")
    assert len({line["pv"][0] for line in lines}) == 3
    assert not lines[1]["score"].is_mate()
    only = chess.Move.from_uci("e1d1")
    assert engine.play(chess.Board(MATE_IN_ONE), Limit(depth=3), root_moves=[only]).move == only


def test_a_depth_is_kept_to_and_a_new_game_forgets_the_last(talk):
    lines = talk(*["ucinewgame", "position startpos", "go depth 6"] * 2)
    ends = [
        lines[at - 1].split(" nps")[0]
        for at, line in enumerate(lines)
        if line.startswith("bestmove")
    ]
    assert ends[0] == ends[1] and ends[0].startswith("info depth 6 ")


@pytest.mark.parametrize("command", ["go", "go mate 1"])
def test_a_search_without_a_limit_ends(talk, command):
    assert talk("setoption name Hash value 1", command)[-1].startswith("bestmove")


def test_the_options_that_lichess_bot_sends(engine):
    usual = {"Move Overhead": 100, "Threads": 4, "Hash": 512, "SyzygyPath": "./syzygy/"}
    played = engine.play(chess.Board(), Limit(nodes=5), options=usual | {"UCI_ShowWDL": True})
    assert played.move in chess.Board().legal_moves


def test_a_null_move_passes_the_turn(talk):
    board = chess.Board("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 1 2")
    said = talk("position startpos moves e2e4 0000", "go nodes 5")
    assert chess.Move.from_uci(said[-1].split()[1]) in board.legal_moves
    assert "in check" in talk("position startpos moves e2e4 f7f6 d1h5 0000")[0]


def test_connect_four_goes_by_fairy_stockfishs_name(talk):
    assert talk("setoption name UCI_Variant value cfour", "go nodes 5")[-1].startswith(
        "bestmove P@"
    )


def test_the_shipped_agent_plays_chess960():
    fen = "1r2k1r1/pppppppp/8/8/3q4/4P3/PPPP1PPP/1R2K1R1 w GBgb - 0 1"
    lines = ["setoption name UCI_Chess960 value true", f"position fen {fen}", "go nodes 200"]
    server = Server(shipped.FOLDER, None, None, None, False, output := io.StringIO())
    server.serve([*lines, "go nodes 9 searchmoves e1b1"])
    said = [it.split()[1] for it in output.getvalue().splitlines() if it.startswith("bestmove")]
    assert said == ["e3d4", "e1b1"]


def test_a_small_hash_bounds_the_memory_and_not_the_search(agents):
    server = Server(agents, "classical", None, None, False, io.StringIO())
    server.serve(["setoption name Hash value 1", "setoption name Search value alpha-beta"])
    server.serve(["go nodes 200000"])
    deep = server._player.thinkers.deep
    assert deep.done >= 200_000 and deep.search._table.nbytes <= 1 << 20
    server.serve(["setoption name Hash value 16", "setoption name Search value mcts", "go"])
    search = server._player.thinkers.tree.search.search
    used = search._tree.state
    nodes = used["nodes"] * (search.nodes.itemsize + search._tree.bodies[0].nbytes)
    assert 4 << 20 < nodes + used["edges"] * search.edges.itemsize < 16 << 20


def test_a_full_tree_goes_on_within_its_hash(agents):
    server = Server(agents, "classical", None, None, False, output := io.StringIO())
    server.serve(["setoption name Hash value 1", "go nodes 5000"])
    assert " nodes 5000 " in output.getvalue().splitlines()[-2]
    assert server._player.thinkers.tree.search.search._tree.state["nodes"] < 500
    server._player.thinkers.tree.rate = 10_000
    server.serve(["setoption name Search value mcts", "go movetime 300"])
    assert "the tree is full" not in output.getvalue()


@pytest.mark.parametrize("stage", ["__init__", "_warm_up"])
def test_it_answers_while_it_compiles(agents, monkeypatch, stage):
    """The rules are compiled as a player is made, and the searches as it warms up."""
    begun, compiled, usual = threading.Event(), threading.Event(), getattr(players.Player, stage)

    def compiling(*arguments):
        begun.set()
        assert compiled.wait(60)
        usual(*arguments)

    monkeypatch.setattr(players.Player, stage, compiling)
    monkeypatch.setattr(background, "is_compiling", lambda: begun.is_set() > compiled.is_set())
    server = Server(agents, "classical", None, None, False, output := io.StringIO())

    def interface():
        yield from ("uci", "ucinewgame", f"position fen {MATE_IN_ONE}", "isready")
        assert "uciok\n" in output.getvalue() and output.getvalue().endswith("readyok\n")
        if stage == "_warm_up":
            yield "go movetime 1"
            server._later(server._finish).result()
            assert output.getvalue().endswith("not searched\nbestmove a1a8\n")
        compiled.set()
        yield "go nodes 500"

    assert server.serve(interface())
    assert "score mate 1" in output.getvalue().splitlines()[-2]
