"""Studies that are small enough to run in a second, on the real engine."""

import copy
import shutil
from concurrent.futures import Executor, Future

import pandas as pd
import pytest
import tomli_w

import azrun
from azrun.events import Notice

TINY = {
    "variants": ["gardner", "short-clock.toml"],
    "baseline": "gardner",
    "training": {"runs": 1, "positions": 800, "first_generation": 100, "largest_generation": 100},
    "network": {"width": 64},
    "self_play": {"simulations": 4, "considered_moves": 4, "max_plies": 40, "random_plies": 2},
    "learner": {"batch": 128, "window_limit": 250},
    "opening": {"plies": 2, "simulations": 2},
    "measure": {
        **{"simulations": 6, "games": 7, "max_plies": 80, "lines": 3, "sound_lines": 2},
        **{"best_play_simulations": 10, "ending_games": 1, "match_games": 4, "distance_lines": 2},
    },
    "health": {"games": 2, "simulations": 2, "rollout_games": 2, "rollout_playouts": 2},
}
TABLES = ("games", "lines", "sound", "distances", "health", "best_play", "matches")


class InThisProcess(Executor):
    def __init__(self, workers):
        pass

    def submit(self, function, *args):
        future = Future()
        try:
            future.set_result(function(*args))
        except Exception as error:
            future.set_exception(error)
        return future


class Lab:
    """A folder with a study file and a rule file. `run` skips worker processes and the page."""

    def __init__(self, folder):
        self.folder, self.out, self.notices = folder, folder / "out", []
        (folder / "short-clock.toml").write_text('extends = "gardner"\nmove_clock = 4\n')

    def file(self, **changes):
        settings = copy.deepcopy(TINY)
        for key, value in changes.items():
            settings[key] = settings.get(key, {}) | value if isinstance(value, dict) else value
        (self.folder / "tiny.toml").write_text(tomli_w.dumps(settings))
        return self.folder / "tiny.toml"

    def run(self, out=None, workers=1, stop_at=None, **changes):
        def listen(event):
            if isinstance(event, Notice):
                self.notices.append(event.text)
            elif stop_at and stop_at(event):
                raise KeyboardInterrupt

        out = out or self.out
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("azrun.studies.running.WorkerPool", InThisProcess)
            patch.setattr("azrun.studies.running.write_report", lambda *_: None)
            azrun.study(self.file(**changes), out=out, workers=workers, listener=listen)
        return azrun.results(out)

    @staticmethod
    def assert_same(first, second):
        for name in TABLES:
            if getattr(first, name) is None:
                assert getattr(second, name) is None
            else:
                pd.testing.assert_frame_equal(
                    getattr(first, name), getattr(second, name), check_exact=True
                )


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path)


@pytest.fixture(scope="session")
def unbroken(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("unbroken"))
    lab.data = lab.run()
    return lab


@pytest.fixture
def finished(lab, unbroken):
    """A lab with a copy of the unbroken study."""
    shutil.copytree(unbroken.out, lab.out)
    return lab


@pytest.fixture
def no_workers(monkeypatch):
    monkeypatch.setattr("azrun.studies.running.WorkerPool", InThisProcess)
