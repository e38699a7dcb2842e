"""The commands that take a stored agent, given a ResNet; and its benchmark."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import variants
from azrun.cli.main import main
from azrun.events import ignore
from azrun.networks.resnet import speed
from azrun.play.reading import Reader, Strength
from azrun.settings import NetworkSettings, StudySettings
from azrun.store.agents import find_agent
from azrun.studies import planning
from azrun.studies.driver import drive

TINY = {"kind": "resnet", "blocks": 1, "filters": 4, "history": 2}
SETTINGS = {
    "training": {"runs": 1, "positions": 100},
    "network": TINY,
    "self_play": {"simulations": 2, "max_plies": 10, "random_plies": 0},
    "health": {"games": 0},
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, rules = tmp_path_factory.mktemp("resnet"), {"gardner": variants.load("gardner")}
    request = planning.Request(StudySettings.model_validate(SETTINGS), rules, None, "azrun study")
    with ThreadPoolExecutor(1) as worker:
        study = planning.plan(folder, request, worker)
        assert not drive(study, worker, 1, ignore, train=True, measure=False)
    return folder


def test_a_match_by_simulations_and_by_time(folder, monkeypatch, capsys, tmp_path):
    monkeypatch.setattr("azrun.arena.matches.WorkerPool", ThreadPoolExecutor)
    players, pgn = [f"{folder},nodes=4", f"{folder},movetime=5"], tmp_path / "games.pgn"
    options = ["--games=2", "--max-plies=10", "--workers=1", "--json", f"--pgn={pgn}"]
    with pytest.raises(SystemExit) as stopped:
        main(["match", *players, *options])
    assert stopped.value.code == 0
    assert json.loads(capsys.readouterr().out)["games"] == pgn.read_text().count("[Event ") == 2


def test_a_person_is_shown_a_proven_win(folder):
    network = find_agent(folder)
    board = network.variant.board("k4/5/1K3/5/4R w")
    *_, reading = Reader(network.variant, network).think(board, Strength(400))
    assert reading.plies_to_end and reading.chances[0] == 1
    assert reading.line.endswith("#")


def test_the_benchmark_compares_self_play_with_the_bare_network(monkeypatch):
    monkeypatch.setattr(speed, "NETWORK", NetworkSettings(**TINY))
    monkeypatch.setattr(speed, "PLAY", speed.PLAY.model_copy(update={"simulations": 2}))
    monkeypatch.setattr(speed, "GPU_BATCH", 8)
    found = speed.measure(variants.load("gardner"), 0.02)
    assert found.share == pytest.approx(found.self_play / found.bare_network, abs=1e-3)
    assert found.share > 0 < found.driver
    assert "1 x 4" in found.lines()["ResNet"]
