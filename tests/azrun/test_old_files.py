"""What an earlier version wrote still opens, and still means the same."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import azrun
from azrun.events import Notice
from tests.fixtures.make import STUDIES, read_definitions, read_run

FOLDERS = sorted((Path(__file__).parents[1] / "fixtures").glob("version-*"))
pytestmark = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


def expected(folder):
    return json.loads((folder / "expected.json").read_text())


def test_definitions_give_the_same_rules(folder):
    assert read_definitions(folder) == expected(folder)["definitions"]


@pytest.mark.parametrize("name", STUDIES)
def test_a_run_folder_opens_and_its_study_goes_on(folder, name, tmp_path, monkeypatch):
    shutil.unpack_archive(folder / "runs.zip", tmp_path)
    run, before = tmp_path / "runs" / name, expected(folder)[name]
    assert read_run(run) == before | {"opinion": pytest.approx(before["opinion"], abs=1e-4)}

    monkeypatch.setattr("azrun.studies.running.WorkerPool", ThreadPoolExecutor)
    log = run / "agents" / "stalemate-draws" / "run-1" / "log.jsonl"
    logged, events = log.read_text(), []
    report = azrun.study(folder / f"{name}.toml", out=run, workers=1, listener=events.append)
    assert not report.failed
    assert report.summary.query("headline")["games"].tolist() == [6, 6]
    assert not [it for it in events if isinstance(it, Notice) and "damaged" in it.text]
    assert log.read_text().startswith(logged)
    assert read_run(run)["games"][: len(before["games"])] == before["games"]


def test_a_run_by_the_clock_goes_on(folder, tmp_path, no_workers):
    shutil.unpack_archive(folder / "runs.zip", tmp_path)
    if not (run := tmp_path / "runs" / "timed").exists():
        pytest.skip("this version had none")
    assert azrun.status(run).runs[0].stage == "training"
    azrun.train(folder / "hexapawn.toml", out=run, minutes=0.02, workers=1)
    assert azrun.status(run).runs[0].stage == "trained"
