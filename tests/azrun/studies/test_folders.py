"""What may change in a study's folder, and what is refused."""

import pytest

import azrun
from azrun import StudyError
from azrun.store.files import read_lines
from azrun.store.lock import locked


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and "lock" not in path.name[-5:])
    return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in files}


def test_a_finished_study_is_not_played_again(finished):
    before = snapshot(finished.out / "agents")
    finished.run()
    assert snapshot(finished.out / "agents") == before


def test_games_runs_and_variants_can_be_added(finished, tmp_path):
    (tmp_path / "drawless.toml").write_text('extends = "gardner"\ndraws = "black-wins"')
    more = {
        "variants": ["short-clock.toml", "drawless.toml"],
        "training": {"runs": 2},
        "measure": {"games": 9},
    }
    before = snapshot(finished.out / "agents")
    grown = finished.run(**more)
    assert before.items() <= snapshot(finished.out / "agents").items()
    assert grown.games.groupby(["variant", "run"]).size().tolist() == [9] * 6
    finished.assert_same(grown, finished.run(tmp_path / "at once", **more))


def test_asking_for_less_reports_less_and_keeps_the_rest(finished, unbroken):
    assert len(finished.run(variants=["gardner"], measure={"games": 3}).games) == 3
    finished.assert_same(finished.run(), unbroken.data)


def test_training_can_be_added_but_not_taken_back(finished, unbroken):
    log = finished.out / "agents" / "gardner" / "run-1" / "log.jsonl"
    before = read_lines(log)
    data = finished.run(training={"positions": 1200})
    after = read_lines(log)
    assert after[: len(before)] == before
    assert after[len(before)]["rate"] > before[-1]["rate"]
    assert data.health["positions"].max() == 1200
    assert data.games["moves"].tolist() != unbroken.data.games["moves"].tolist()
    with pytest.raises(StudyError, match=r"training\.positions: 1200 there, 800 now"):
        finished.run()


def test_changed_settings_are_refused_with_the_difference(finished):
    before = snapshot(finished.out)
    with pytest.raises(StudyError, match=r"seed: 0 there, 5 now\n  learner.batch: 128 there, 64"):
        finished.run(seed=5, learner={"batch": 64})
    assert snapshot(finished.out) == before


def test_changed_rules_are_refused_with_the_difference(finished):
    (finished.folder / "short-clock.toml").write_text('extends = "gardner"\nmove_clock = 5')
    with pytest.raises(StudyError, match=r'"short-clock".*\n  move_clock: 4 there, 5 now'):
        finished.run()


def test_stored_rules_that_were_edited_are_not_played(finished):
    path = finished.out / "rules" / "short-clock.toml"
    path.write_text(path.read_text().replace("move_clock = 4", "move_clock = 9"))
    with pytest.raises(StudyError, match="no longer holds the rules"):
        azrun.evaluate(finished.out)


@pytest.mark.parametrize("name", ["thesis.txt", "manifest.toml"])
def test_a_folder_that_is_not_ours_is_left_alone(lab, name):
    lab.out.mkdir()
    (lab.out / name).write_text("version = 1")
    with pytest.raises(StudyError, match="not a study's folder"):
        lab.run()
    assert [path.name for path in lab.out.iterdir()] == [name]


def test_a_second_process_is_refused(finished):
    with locked(finished.out):
        assert azrun.status(finished.out).running
        with pytest.raises(StudyError, match="Another azrun"):
            finished.run()


def test_a_newer_folder_is_refused(finished):
    path = finished.out / "manifest.toml"
    path.write_text(path.read_text().replace("version = 2", "version = 3", 1))
    with pytest.raises(StudyError, match="newer azrun"):
        azrun.status(finished.out)


def test_a_folder_outlasts_a_change_of_its_preset(lab, no_workers, monkeypatch):
    for module in ("study_file", "planning"):
        monkeypatch.setattr(f"azrun.studies.{module}.PRESETS", lab.folder)
    monkeypatch.setattr("azrun.studies.running.write_report", lambda *_: None)
    events = []
    lab.file(training={"positions": 100})
    azrun.study("tiny", out=lab.out, workers=1)
    azrun.study("tiny", out=lab.out, workers=1, listener=events.append)
    assert not any("its own settings" in getattr(it, "text", "") for it in events)
    before = azrun.results(lab.out)
    lab.file(learner={"batch": 64}, measure={"games": 9, "finish_decided": 0.2})
    azrun.study("tiny", out=lab.out, workers=1, listener=events.append)
    lab.assert_same(azrun.results(lab.out), before)
    assert any("its own settings" in getattr(it, "text", "") for it in events)
