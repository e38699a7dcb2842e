import csv
import io
import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from rich.console import Console

import azrun
from azrun.benchmark import bench as benchmark
from azrun.cli.main import main
from azrun.cli.progress import Display
from azrun.events import Notice, Progress
from azrun.store.row_files import list_row_files


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return stopped.value.code, *capsys.readouterr()

    return run


@pytest.mark.parametrize("command", ["", "study", "variants", "variants show"])
def test_help_shows_a_flag_without_a_value(cli, command):
    code, out, _ = cli(*command.split(), "--help")
    assert code == 0
    assert "<bool>" not in out


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "azrun", "--help"],
        capture_output=True,
        text=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "study" in done.stdout
    assert "typer" in imported
    assert not imported & {"torch", "numba", "numpy", "pandas"}


def test_a_study_on_real_workers_gives_a_report_and_the_same_tables(cli, lab, unbroken):
    code, out, err = cli("study", lab.file(), "--out", lab.out, "--workers", 2)
    assert code == 0
    lab.assert_same(azrun.results(lab.out), unbroken.data)
    assert "short-clock" in out
    assert f"Report: {lab.out / 'report' / 'index.html'}" in out
    assert "training 100%" in err
    assert "\x1b" not in out + err
    with (lab.out / "report" / "summary.csv").open() as file:
        rows = [(row["variant"], row["games"]) for row in csv.DictReader(file)]
    assert rows == [("gardner", "7"), ("short-clock", "7")]
    assert (lab.out / "report" / "games" / "gardner.pgn").read_text().count("[Result ") == 7


def test_evaluate_plays_what_is_missing(cli, finished, unbroken, no_workers):
    (part,) = list_row_files(finished.out / "agents/gardner/run-1/measured-800/games-6", 7)
    part.path.unlink()
    code, out, _ = cli("status", finished.out)
    assert (code, "0/7" in out, "Stopped" in out) == (0, True, True)
    assert cli("evaluate", finished.out)[0] == 0
    assert "Finished" in cli("status", finished.out, "--watch")[1]
    finished.assert_same(azrun.results(finished.out), unbroken.data)


def test_a_folders_hooks_run_only_when_trusted(cli, finished, no_workers):
    from azrun.store.folder import store_rules
    from azrun.store.manifest import read_manifest, write_manifest
    from variants import Variant, load

    trace = finished.folder / "ran"
    source = f"open({str(trace)!r}, 'w').close()\ndef allow_move(board, move):\n    return True\n"
    hooked = Variant("gardner", load("gardner").rules, hooks=source)
    manifest = read_manifest(finished.out)
    manifest.rules["gardner"] = manifest.rules["gardner"].model_copy(
        update={"digest": hooked.digest}
    )
    write_manifest(finished.out, manifest)
    store_rules(finished.out, hooked)

    code, _, err = cli("evaluate", finished.out)
    assert (code, "--trust-hooks" in err) == (1, True)
    assert cli("status", finished.out)[0] == 0
    azrun.results(finished.out).variants["gardner"].board()
    assert not trace.exists()
    azrun.results(finished.out, trust_hooks=True).variants["gardner"].board()
    assert trace.exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["study", "quik"], 'Did you mean "quick"?'),
        (["study", "[bold]x.toml"], "[bold]x.toml: no such file"),
        (["study", "smoke", "--variants", "torpedo,no-casling"], '"no-castling"'),
        (["study", "smoke", "--baseline", "clasical"], '"classical"'),
        (["study", "smoke", "--workers", "0"], "Workers must be from 1"),
        (["study", "smoke", "--seed", "-1"], "not -1"),
        (["train", "torpedo", "--out", "x", "--minutes", "nan"], "Minutes must be above 0"),
        (["report", "nowhere"], "no folder nowhere"),
        (["evaluate", "."], "not a study's folder"),
        (["bench", "--stockfish", "nothing"], "not a program"),
    ],
)
def test_a_mistake_gets_a_short_message(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    code, out, err = cli(*arguments)
    assert (code, out) == (1, "")
    assert message in err
    assert err.count("\n") == 1
    assert not list(tmp_path.iterdir())


def test_debug_shows_the_error_itself():
    with pytest.raises(azrun.StudyError):
        main(["study", "quik", "--debug"])


def test_bars_show_a_name_as_it_was_written():
    screen = io.StringIO()
    with Display(
        Console(file=screen, force_terminal=True, force_interactive=True, width=100)
    ) as display:
        display(Progress("training", "[red]x[/blue], run 1", 0, 200))
        display(Progress("training", "[red]x[/blue], run 1", 50, 200))
        display(Notice("[/oops] \x1b]0;title"))
    for text in ("[red]x[/blue], run 1", "25%", "[/oops] ?]0;title"):
        assert text in screen.getvalue()


@pytest.fixture
def short_benchmark(monkeypatch):
    monkeypatch.setattr(benchmark, "WorkerPool", ThreadPoolExecutor)
    monkeypatch.setattr(benchmark, "TRAINING_POSITIONS", 100)
    monkeypatch.setattr(benchmark, "ROUND_SECONDS", 0.01)
    monkeypatch.setattr(benchmark, "MEASURED", benchmark.MEASURED | {"games": 1, "lines": 0})


@pytest.mark.slow
def test_the_benchmark_reads_stockfishs_own_figure(cli, tmp_path, short_benchmark):
    if (stockfish := benchmark._find_stockfish(None)) is None:
        pytest.skip("Stockfish is not installed")
    shallow = tmp_path / "shallow"
    shallow.write_text(f'#!/bin/sh\nexec "{stockfish}" "$1" 16 1 2\n')
    shallow.chmod(0o755)
    options = "--variant", "gardner", "--stockfish", shallow, "--workers", 1
    code, out, _ = cli("bench", "--json", *options)
    result = json.loads(out)
    assert (code, result["variant"]) == (0, "gardner")
    assert result["stockfish"].startswith("Stockfish")
    assert result["stockfish_nodes_per_second"] == sorted(result["stockfish_by_round"])[1]
    ratio = result["simulations_per_second"] / result["stockfish_nodes_per_second"]
    assert result["ratio"] == pytest.approx(ratio, abs=1e-3)
    deep = result["deep_nodes_per_second"] / result["stockfish_nodes_per_second"]
    assert 0 < result["deep_ratio"] == pytest.approx(deep, abs=1e-3)
    assert result["scaling"] is None
    assert result["move_generations_per_second"] > 0 < result["learner_positions_per_second"]


def test_the_benchmark_runs_without_stockfish(cli, monkeypatch, short_benchmark):
    monkeypatch.setattr(shutil, "which", lambda name: None)
    code, out, err = cli("bench", "--variant", "gardner", "--workers", 2)
    assert code == 0
    assert "simulations a second in gardner" in out
    assert "Ratio" not in out
    assert {"Deep", "Weights"} < {line.split()[0] for line in out.splitlines()}
    assert "times as fast on 2 workers" in out
    assert "Stockfish was not found" in err


def test_status_loads_no_compiler():
    code = "import azrun, sys; azrun.status; sys.exit('numba' in sys.modules)"
    assert (
        subprocess.run([sys.executable, "-c", code], cwd=Path(azrun.__file__).parents[1]).returncode
        == 0
    )
