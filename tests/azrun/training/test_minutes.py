import numpy as np
import pytest
from safetensors.numpy import load_file

import azrun
from azrun.store.manifest import read_manifest
from azrun.training import budget, pace


def test_minutes_become_a_stored_budget(tmp_path, no_workers, monkeypatch):
    monkeypatch.setattr("azrun.networks.fast.speed.TIMED_SECONDS", 0.01)
    first = azrun.train("gardner", out=tmp_path, minutes=0.002)
    manifest = read_manifest(tmp_path)
    assert manifest.budgets == [max(round(manifest.positions_a_minute * 0.002), 100)]
    assert azrun.train("gardner", out=tmp_path, minutes=0.002) == first
    assert read_manifest(tmp_path) == manifest
    (run,) = azrun.status(tmp_path).runs
    assert (run.stage, run.positions) == ("trained", manifest.budgets[0])
    assert run.scores.keys() == {"random", "greedy", "rollout"}


def test_a_budget_picks_its_settings_once(tmp_path, no_workers, monkeypatch):
    widths = [budget.suited(minutes).network.width for minutes in (2, 20, 120)]
    assert widths == sorted(set(widths))

    monkeypatch.setattr(pace, "positions_a_minute", lambda *_: 100)
    monkeypatch.setattr(budget, "SETTINGS_BY_MINUTES", {0: {}, 3: {"network": {"width": 64}}})
    for name, minutes, workers, width in [("a", 2, 1, 128), ("b", 2, 2, 64), ("a", 4, 2, 128)]:
        azrun.train("gardner", out=tmp_path / name, minutes=minutes, workers=workers)
        assert read_manifest(tmp_path / name).settings.network.width == width


def test_another_seed_trains_another_agent(tmp_path, no_workers, monkeypatch):
    monkeypatch.setattr(pace, "positions_a_minute", lambda *_: 100)
    first, second, other = (
        load_file(azrun.train("gardner", out=tmp_path / name, minutes=1, seed=seed))["rows"]
        for name, seed in [("a", 5), ("b", 5), ("c", 6)]
    )
    assert np.array_equal(first, second)
    assert not np.array_equal(first, other)
    azrun.train("gardner", out=tmp_path / "a", minutes=2)
    assert read_manifest(tmp_path / "a").settings.seed == 5
    with pytest.raises(azrun.StudyError, match="seed"):
        azrun.train("gardner", out=tmp_path / "a", minutes=2, seed=6)
