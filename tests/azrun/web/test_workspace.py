"""Drafts and the queue, without a browser."""

import time
from types import SimpleNamespace

import pandas as pd
import psutil
import pytest

from azrun.errors import StudyError
from azrun.events import Progress
from azrun.web.workspace import answers, folder, progress, runner, task
from azrun.web.workspace.folder import Workspace
from azrun.web.workspace.jobs import Order, Queue
from variants.loader import load_text

GARDNER = 'extends = "gardner"\n'
TRY = Order(kind="try")


def soon(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def states(workspace, draft="idle"):
    return [it["state"] for it in workspace.view(draft)["jobs"]]


def test_only_the_page_itself_changes_the_workspace(server):
    draft = {"name": "intruder", "toml": GARDNER}
    for route, body in [
        ("save", draft | {"base": None}),
        ("start", draft | {"order": {"kind": "try"}}),
    ]:
        for headers in ({}, {"Origin": "http://other.example"}):
            assert server.send(f"/api/workspace/{route}", body, **headers).status == 403
    assert not list(server.workspace.rglob("intruder*"))


def test_no_request_leads_out_of_the_workspace_or_runs_python(server, trap):
    order = {"kind": "try"}
    assert server.change("save", name="../../out", toml="", base=None)[1]["name"] == "out"
    assert server.change("rename", name="out", to="../out")[0] == 400
    assert server.change("start", name="../out", toml=GARDNER, order=order)[0] == 400
    assert server.change("start", name="a", toml=GARDNER, order=order | {"out": ".."})[0] == 400
    for toml in (f"{GARDNER}hooks = '{trap.with_suffix('.py')}'", f"extends = '{trap}'"):
        assert server.change("start", name="a", toml=toml, order=order)[0] == 400
    assert [it.name for it in server.workspace.parent.iterdir()] == ["workspace"]


def test_hooks_that_reach_a_job_by_another_way_are_not_run(tmp_path, trap):
    queue, hooks = Queue(tmp_path / "workspace", None), trap.with_suffix(".py")
    swept = queue.add(Order(kind="sweep", settings=[f"hooks={hooks}"]), "mine", GARDNER)
    assert "no rule" in task.perform(swept, 1)["error"]
    tried = queue.add(TRY, "mine", GARDNER)
    tried.rules_path.write_text(f"{GARDNER}hooks = '{hooks}'")
    assert "Python is not run" in task.perform(tried, 1)["error"]


def test_the_folder_that_is_served_is_never_worked_in(tmp_path):
    with pytest.raises(StudyError, match="only read"):
        Workspace(tmp_path / "study" / "inside", tmp_path / "study", 1)
    with pytest.raises(StudyError, match="only reads it"):
        Workspace(tmp_path, tmp_path / "runs" / "try-mine", 1).start(TRY, "mine", GARDNER)
    assert not list(tmp_path.iterdir())


def test_a_home_that_cannot_be_written_to_only_closes_the_workspace(tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "DEFAULT_FOLDER", tmp_path / "workspace")
    assert isinstance(folder.open_default(None, 1), Workspace)
    # Modes do not bind root.
    monkeypatch.setattr(folder.os, "access", lambda it, mode: it.exists() and not mode)
    assert f"{tmp_path} cannot be written to" in folder.open_default(None, 1)
    with pytest.raises(StudyError, match="Give --workspace another"):
        Workspace(tmp_path / "chosen", None, 1)


def test_a_draft_is_never_replaced_by_what_cannot_be_read_back(tmp_path):
    workspace = Workspace(tmp_path, None, 1)
    workspace.save("mine", GARDNER, None)
    with pytest.raises(StudyError, match="not plain text"):
        workspace.save("mine", r"{\rtf1 extends}", GARDNER)
    assert workspace.view(None)["drafts"] == {"mine": GARDNER}


def test_the_edit_of_a_stopped_try_is_listed_with_the_next_answer(tmp_path, monkeypatch):
    stopped = GARDNER + "self_capture = true\n"
    texts = {"mine-1": GARDNER, "mine-2": stopped, "mine-3": stopped + "move_clock = 9"}
    summary = pd.DataFrame({"variant": ["mine-1", "mine-3"], "headline": True, "games": 4})
    report = SimpleNamespace(summary=summary, answer=[], notes=[], next_step="")
    manifest = SimpleNamespace(revisions=list(texts), baseline=None)
    monkeypatch.setattr("azrun.try_rules", lambda *_, **__: report)
    monkeypatch.setattr(answers, "read_manifest", lambda _: manifest)
    monkeypatch.setattr(answers, "stored_variant", lambda *it: load_text(texts[it[2]], it[2]))
    found = task.perform(Queue(tmp_path, None).add(TRY, "mine", texts["mine-3"]), 1)
    assert (found["since"], len(found["changes"])) == ("mine-1", 2)


def test_a_drafts_history_follows_it_and_is_not_inherited_by_its_name(tmp_path):
    workspace = Workspace(tmp_path, None, 1)
    workspace.save("old", GARDNER, None)
    assert workspace.start(TRY, "old", GARDNER) == workspace.start(TRY, "old", GARDNER)
    workspace.rename(workspace.rename(workspace.rename("old", "new"), None), None)
    workspace.start(TRY, "new", GARDNER + "move_clock = 9")
    workspace.start(TRY, "old", GARDNER)
    assert [(it["draft"], it["study"]) for it in workspace.view(None)["jobs"]] == [
        *[("new", "workspace/try-old")] * 2,
        ("old", "workspace/try-old-2"),
    ]


def test_jobs_run_one_at_a_time_and_go_on_after_a_restart(tmp_path, monkeypatch):
    def process_of(number):
        mark = tmp_path / "jobs" / str(number) / "pid"
        pid = int(soon(lambda: mark.exists() and mark.read_text()))
        mark.unlink()
        return psutil.Process(pid)

    monkeypatch.setattr(runner, "TASK", "tests.azrun.support.hasty")
    before, after, beside = (Workspace(tmp_path, None, 1) for _ in range(3))
    with before.runner:
        for kind in ("try", "value"):
            before.start(Order(kind=kind), "idle", GARDNER)
        first = process_of(1)
    assert not first.is_running()

    with after.runner, beside.runner:  # two servers on one workspace
        again = process_of(1)
        assert states(after) == ["running", "waiting"]
        beside.stop(1)
        second = process_of(2)
        assert not again.is_running()
        second.kill()
        soon(lambda: states(after) == ["stopped", "failed"])
    assert "ended unexpectedly" in after.view("idle")["jobs"][1]["result"]["error"]


def test_the_time_left_follows_the_pace_of_what_this_job_has_to_do(tmp_path, monkeypatch):
    job, clock = Queue(tmp_path, None).add(TRY, "mine", GARDNER), [1000]
    monkeypatch.setattr(progress, "time", type("Clock", (), {"time": lambda: clock[0]}))
    tracker = progress.Tracker(job)
    tracker(Progress("training", "a", 10, 10))
    for clock[0], done in [(1000, 49), (1010, 50)]:
        tracker(Progress("measuring", "a", done, 100))
    assert job.told("progress") == {"text": "The agents are playing.", "share": 0, "ends": 1120}
    clock[0] = 1110
    tracker(Progress("measuring", "a", 75, 100))
    assert (job.told("progress")["share"], job.told("progress")["ends"]) == (0.5, 1210)


def test_a_proof_comes_with_its_game(tmp_path):
    rules = GARDNER + 'start = "k4/5/1K3/5/4R w"'
    job = Queue(tmp_path, None).add(Order(kind="solve"), "mine", rules)
    found = task.perform(job, 1)
    assert found["answer"][0].startswith("White wins by force")
    assert found["game"]["moves"] == ["e1e5"]


def test_a_job_of_version_1_still_opens(tmp_path):
    (stored := tmp_path / "jobs" / "7").mkdir(parents=True)
    (stored / "old.toml").write_text(GARDNER)
    (stored / "job.json").write_text(
        '{"version": 1, "order": {"kind": "sweep", "minutes": 2, "pieces": [], "armies": false, '
        '"settings": ["move_clock=5,9"], "all_starts": false, "material": null}, "draft": "new", '
        '"name": "old", "digest": "0", "study": "sweep-old", "time": 1}'
    )
    (job,) = Workspace(tmp_path, None, 1).view("new")["jobs"]
    assert (job["toml"], job["order"]["settings"]) == (GARDNER, ["move_clock=5,9"])
