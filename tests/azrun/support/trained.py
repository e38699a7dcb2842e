"""A folder of small agents, trained in this process."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from azrun.cli.main import main
from azrun.events import ignore
from azrun.settings import StudySettings
from azrun.studies import planning
from azrun.studies.driver import drive
from variants import load

SETTINGS = {
    "training": {"runs": 1, "positions": 400},
    "network": {"width": 64},
    "self_play": {"simulations": 4, "max_plies": 40},
    "health": {"games": 0},
}


@pytest.fixture(scope="session")
def agents(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained") / "my agents"
    rules = {name: load(name) for name in ("classical", "three-check", "connect-four")}
    request = planning.Request(StudySettings.model_validate(SETTINGS), rules, None, "azrun study")
    with ThreadPoolExecutor(1) as worker:
        study = planning.plan(folder, request, worker)
        assert not drive(study, worker, 1, ignore, train=True, measure=False)
    return folder


@pytest.fixture
def cli(capsys, monkeypatch):
    """Threads stand in for the worker processes, which take seconds to start."""
    for module in ("matches", "rating"):
        monkeypatch.setattr(f"azrun.arena.{module}.WorkerPool", ThreadPoolExecutor)

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return stopped.value.code, *capsys.readouterr()

    return run
