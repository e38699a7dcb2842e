import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path

import chess.pgn
import pandas as pd
import pytest

import azrun
import variants
from azrun.arena.entrants import find_program
from azrun.games.openings import match_openings
from azrun.uci.names import is_chess

needs_stockfish = pytest.mark.skipif(not find_program("stockfish"), reason="no Stockfish")
needs_fairy = pytest.mark.skipif(not find_program("fairy-stockfish"), reason="no Fairy-Stockfish")

# It starts a program of its own, notes both ids, and does as it is told on `go`.
FAULTY = """\
sleep 300 >/dev/null 2>&1 &
echo $$ $! >> "$0.ids"
while read word rest; do
    case $word in
        uci) echo "id name Faulty"; echo "option name Level type spin default 1 min 0 max 5"
             echo uciok;;
        isready) echo readyok;;
        quit) exit;;
        go) touch "$0.asked"; {on_go};;
    esac
done
"""


@pytest.fixture
def faulty(tmp_path):
    script = tmp_path / "faulty engine"

    def make(on_go):
        script.write_text(FAULTY.format(on_go=on_go))
        return f"uci:sh {shlex.quote(str(script))},nodes=1"

    yield make
    ids = ",".join(Path(f"{script}.ids").read_text().split())
    for _ in range(100):
        states = subprocess.run(["ps", "-o", "stat=", "-p", ids], capture_output=True, text=True)
        if all(state.startswith("Z") for state in states.stdout.split()):
            return
        time.sleep(0.05)
    pytest.fail(f"some of the processes {ids} are still running")


def played(cli, *arguments):
    code, out, err = cli("match", *arguments, "--json")
    assert code == 0, err
    return json.loads(out)


def read_games(path):
    with path.open(encoding="utf-8") as file:
        return list(iter(lambda: chess.pgn.read_game(file), None))


def test_pairs_swap_colours_and_the_pgn_bears_out_the_score(cli, agents, tmp_path):
    path = tmp_path / "games.pgn"
    options = "--variant", "classical", "--games", 6, "--pgn", path, "--max-plies", 120
    result = played(cli, f"{agents},nodes=30,name=Ours", "greedy", *options)
    games = read_games(path)
    assert [game.headers["White"] for game in games] == ["Ours", "greedy"] * 3
    starts = [tuple(islice(game.mainline_moves(), 4)) for game in games]
    assert starts[::2] == starts[1::2]
    assert len(set(starts)) == 3
    points = 0
    for number, game in enumerate(games):
        assert not game.errors
        if game.headers["Termination"] == "normal":
            assert game.end().board().result(claim_draw=True) == game.headers["Result"]
        white = {"1-0": 1, "0-1": 0}.get(game.headers["Result"], 0.5)
        points += 1 - white if number % 2 else white
    assert result["score"]["estimate"] == pytest.approx(points / 6)
    assert result["wins"] + result["draws"] / 2 == points
    assert sum(result["pentanomial"]) == 3
    played(cli, "random", "random", "--games", 2, "--pgn", path, "--max-plies", 9)
    assert len(read_games(path)) == 8


def test_the_seed_decides_and_the_workers_do_not(cli):
    def outcome(*options):
        result = played(
            cli, "rollout,nodes=40", "rollout,nodes=8", "--variant=connect-four", *options
        )
        return result | {"milliseconds_a_move": None, "seed": None}

    one = outcome("--sprt=0,100", "--workers=1")
    assert one["sprt"]["accepted"] == "H1"
    assert one["games"] < 200
    assert one == outcome("--sprt=0,100", "--workers=3")
    assert one != outcome("--sprt=0,100", "--seed=1")


def test_an_agent_draws_level_with_itself_and_a_checkpoint_is_another(cli, agents):
    weights = agents / "agents" / "connect-four" / "run-1" / "weights-100.safetensors"
    early = f"{agents},checkpoint=100,nodes=8"
    result = played(cli, f"{weights},nodes=8", early, "--games=12", "--openings=sound")
    assert (result["variant"], result["pentanomial"]) == ("connect-four", [0, 0, 6, 0, 0])
    assert result["elo"]["low"] < 0 < result["elo"]["high"]
    result = played(cli, f"{weights},nodes=8", f"{agents},nodes=8", "--games=24")
    assert result["pentanomial"][2] < 12


def test_openings_differ_while_they_can(cli, agents):
    variant = variants.load("connect-four")
    assert len({tuple(it.moves) for it in islice(match_openings(variant, [], 1, 0), 7)}) == 7
    options = "--variant=connect-four", "--opening-plies=0", "--games=6"
    _, _, err = cli("match", f"{agents},nodes=2", f"{agents},nodes=4", *options)
    assert "Only 1 of 3 pairs differ" in err


def test_our_searches_play_by_the_clock(cli, agents):
    options = "--variant=connect-four", "--games=2", "--workers=1"
    result = played(cli, f"{agents},movetime=5", "rollout,clock=0.2+0.005", *options)
    assert result["games"] == 2
    assert min(result["milliseconds_a_move"]) > 0


@pytest.mark.parametrize(
    ("on_go", "setting", "termination", "reason"),
    [
        ("echo out of memory; exit 3", "", "abandoned", 'last line was "out of memory"'),
        ("echo bestmove a1a1", "", "rules infraction", '"a1a1", which is not legal'),
        ("sleep 300", ",timeout=1", "abandoned", 'did not answer "go" in 1 s'),
    ],
)
def test_an_engine_that_breaks_down_forfeits(cli, faulty, on_go, setting, termination, reason):
    result = played(cli, faulty(on_go) + setting, "random", "--games=2")
    assert (result["losses"], result["terminations"]) == (2, {termination: 2})
    assert reason in result["forfeits"][0]
    assert result["elo"]["estimate"] is None


def test_a_slow_engine_loses_on_time(cli, faulty):
    slow = faulty("sleep 0.2; echo bestmove e2e4") + ",clock=0.05"
    code, out, _ = cli("match", slow, "random", "--games=2", "--opening-plies=0")
    assert code == 0
    assert "1 time forfeit" in out


def test_an_engine_that_keeps_breaking_down_ends_the_match(cli, faulty, tmp_path):
    code, _, err = cli("match", faulty("exit"), "random", "--pgn", tmp_path / "kept.pgn")
    assert (code, len(read_games(tmp_path / "kept.pgn"))) == (1, 6)
    assert "given up" in err


@pytest.mark.parametrize(
    ("setting", "option", "message"),
    [
        (",Levle=2", "--seed=0", 'no option "Levle". It has: Level'),
        (",level=6", "--seed=0", "from 0 to 5"),
        ("", "--variant=torpedo", "does not offer the rules of torpedo"),
    ],
)
def test_an_engine_is_checked_before_any_game(cli, faulty, setting, option, message):
    code, _, err = cli("match", faulty("exit") + setting, "random", option)
    assert code == 1
    assert message in err


@pytest.mark.slow
def test_no_engine_outlives_a_match_that_is_killed(faulty, tmp_path):
    command = [sys.executable, "-m", "azrun", "match", faulty("sleep 300"), "random", "--workers=1"]
    with subprocess.Popen(command, cwd=Path(azrun.__file__).parents[1]) as match:
        while not (tmp_path / "faulty engine.asked").exists():
            assert match.poll() is None
            time.sleep(0.05)
        os.kill(match.pid, signal.SIGKILL)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nobody", "random"], '"nobody" is no player'),
        (["sh", "random"], "write uci:sh"),
        (["uci:no-such-engine,nodes=1", "random"], "not a program"),
        (["uci:sh", "random"], "needs a budget"),
        (["uci:true,nodes=1", "random"], 'ended instead of answering "uci"'),
        (["rollout,nodes=0", "random"], "nodes is a whole number"),
        (["rollout,clock=fast", "random"], "such as 10+0.1"),
        (["random,nodes=5", "random"], 'no setting "nodes"'),
        (["random", "random", "--sprt=5,0"], "the lower first"),
        (["random", "random", "--games=0"], "--games must be from 1"),
        (["random", "random", "--openings=sound"], "neither player is one"),
        (["AGENTS", "random"], "--variant: classical, three-check, connect-four"),
        (["AGENTS", "random", "--variant=atomic"], 'no agent for "atomic"'),
        (["AGENTS", "random", "--variant=./classical.toml"], "trained on other rules"),
    ],
)
def test_a_mistake_gets_a_short_message(cli, agents, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    Path("classical.toml").write_text('extends = "builtin:torpedo"')
    code, out, err = cli("match", *(agents if it == "AGENTS" else it for it in arguments))
    assert (code, out, err.count("\n")) == (1, "", 1)
    assert message in err


def test_only_what_a_fen_can_say_passes_for_chess():
    found = [name for name in variants.builtin_names() if is_chess(variants.load(name))]
    assert found == ["chess960", "classical", "no-castling"]


@needs_fairy
def test_an_engine_plays_rules_that_python_chess_does_not_know(cli):
    engine = "uci:fairy-stockfish,depth=4,Hash=1"
    result = played(cli, engine, "random", "--variant=minishogi", "--games=2")
    assert (result["wins"], result["forfeits"]) == (2, [])
    code, _, err = cli("match", f"{engine},UCI_Variant=chess", "random", "--variant=torpedo")
    assert code == 1
    assert "plays other rules than torpedo" in err


@needs_stockfish
def test_rating_climbs_the_ladder_until_it_loses(cli, agents, tmp_path, monkeypatch):
    monkeypatch.setattr("azrun.arena.rating.LADDER_NODES", 200)
    options = "--games=2", "--ladder-games=2", "--simulations=2", "--out", tmp_path
    code, out, err = cli("rate", agents, "classical", *options)
    assert code == 0, err
    ladder = pd.read_csv(tmp_path / "ladder.csv")
    assert ladder["level"].tolist() == [0]
    assert ladder["score"][0] < 0.5
    assert "Skill Level" in out


def test_a_rating_without_a_ladder_removes_the_earlier_ones(cli, agents, tmp_path):
    (tmp_path / "elo.csv").write_text("positions,minutes,simulations,elo,elo_low,elo_high\n")
    (tmp_path / "ladder.csv").write_text("level,nodes,games\n")
    options = "--games=2", "--ladder-games=0", "--simulations=2", "--out", tmp_path
    code, _, err = cli("rate", agents, "connect-four", *options)
    assert code == 0, err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["elo.csv", "elo.svg"]


def test_rating_follows_the_checkpoints(cli, agents, tmp_path):
    folder = shutil.copytree(agents, tmp_path / "copy")
    result = azrun.rate(folder, "connect-four", games=4, simulations=4)
    assert result.curve["positions"].tolist() == [100, 200, 300, 400]
    assert (result.curve["minutes"].diff().dropna() > 0).all()
    assert (result.curve["elo_low"] < result.curve["elo_high"]).tolist() == [False, *[True] * 3]
    assert result.ladder.empty
    assert "connect-four, run 1" in result.figure.read_text()


def test_the_deep_search_repeats_its_games_and_beats_a_small_tree(cli):
    first, again = (
        played(cli, "shipped,deep_nodes=3000", "shipped,nodes=8", "--games=4") for _ in range(2)
    )
    assert "3,000 deep nodes" in first["first"] and first["wins"] >= 3
    assert first["terminations"] == again["terminations"] and first["pairs"] == again["pairs"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [("nodes=5,search=alpha-beta", "give deep_nodes"), ("search=best", "auto, mcts or alpha-beta")],
)
def test_nodes_never_mean_the_deep_search(cli, settings, message):
    code, _, err = cli("match", f"shipped,{settings}", "random")
    assert code == 1 and message in err


@pytest.mark.parametrize("suffix", [".pgn", ".sgf"])
def test_games_of_go_are_added_to_two_files(cli, tmp_path, suffix):
    path = tmp_path / "games"
    path.with_suffix(".sgf").write_text("(;FF[4])")
    played(cli, "random", "random", "--variant=go", "--games=2", f"--pgn={path}{suffix}")
    assert path.with_suffix(".sgf").read_text().count("(;FF[4]") == 3
    assert path.with_suffix(".pgn").read_text().count("[Event ") == 2
