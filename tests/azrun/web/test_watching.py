"""The Studies page in headless Chromium, from the first compile to the report."""

import re
import shutil

import psutil
import pytest
from playwright.sync_api import expect

from azrun.events import Progress
from azrun.store import recent_game
from azrun.store.files import read_lines
from azrun.store.lock import locked
from azrun.store.manifest import read_manifest
from tests.azrun.support.served import ONLY_GAMES, serving


def test_the_report_opens_its_games_on_the_board_only_when_served(app, study):
    page = app.page
    app.open("gardner")
    page.click("#report-link")
    page.click("#last")
    moves, pieces = app("#moves button").all_inner_texts(), app("#board .piece").count()
    page.click("#open-game")
    expect(app("#play #moves button")).to_have_text(moves)
    expect(app("#play .board .piece")).to_have_count(pieces)
    file = (study.folder / "report/index.html").as_uri()
    page.goto(file)
    app.trouble.remove(file)
    expect(app("#board .piece")).to_have_count(20)
    assert app("#open-game").count() == 0


def test_a_live_run_is_followed_to_its_report(app, study):
    """The study runs in this process, and waits at two generations while the page catches up."""
    seen = []

    def look(event):
        if not (isinstance(event, Progress) and event.stage == "training"):
            return
        if event.done not in (500, 700) or event.done in seen:
            return
        if not seen:
            app.go("learn")
        seen.append(event.done)
        (run,) = read_manifest(study.folder).runs(study.folder)
        logged = read_lines(run.log_path)[-1]
        expect(app("#figures dd").first).to_have_text(f"{logged['games']:,}")
        expect(app("#learn-state")).to_contain_text("Running")
        expect(app("#report-link")).to_be_hidden()  # the folder has that of the earlier command
        expect(app("#runs")).to_contain_text(re.compile(r"training \d+%.* left"))
        expect(app("#chart-policy")).to_contain_text(f"{logged['policy_loss']:.3f}")
        expect(app("#chart-draws .u-value").last).to_have_text(re.compile(r"\d+%"))
        expect(app("#recent-text")).to_contain_text(
            f"Generation {recent_game.load(run).generation} "
        )
        if event.done == 700:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        study.run(800, look)
    expect(app("#learn-state")).to_contain_text(
        re.compile(f"Stopped.*azrun study.*--out {study.folder}")
    )
    expect(app("#runs")).to_contain_text(re.compile(r"stopped at 8\d% of training"))

    study.run(800, report=False)
    expect(app("#learn-state")).to_contain_text(re.compile(f"Stopped.*azrun report {study.folder}"))
    expect(app("#recent-title")).to_have_text("Its last self-play game")
    (study.folder / "report/index.html").touch()
    expect(app("#learn-state")).to_contain_text("Finished")
    expect(app("#report-link")).to_be_visible()
    app.go("play")


def test_an_earlier_study_is_listed_and_its_progress_is_true_and_steady(app, server, finished):
    (server.workspace / "runs").mkdir(parents=True, exist_ok=True)
    folder = shutil.move(finished.out, server.workspace / "runs" / "an earlier one")
    first, second = read_manifest(folder).runs(folder)
    shutil.rmtree(next(second.path.glob("measured-800/lines*")))
    with locked(folder):
        app.go("learn")
        app.page.click("#studies >> text=an earlier one")
        expect(app("#runs")).to_contain_text(re.compile(r"short-clock, run 1measuring \d\d%"))
        expect(app("#run-name")).to_have_text(first.name)
        second.weights_path(800).unlink()
        expect(app("#runs")).to_contain_text("training")
        expect(app("#run-name")).to_have_text(first.name)
    app.page.click("text=Play gardner")
    expect(app("#variant optgroup").filter(has_text="short-clock")).to_have_count(1)
    shutil.rmtree(folder)
    app.go("play", variant="gardner")


def test_a_run_that_had_a_parent_is_counted_from_its_own_start(app, server, lab):
    folder = server.workspace / "runs" / "adopted"
    training = {"start": "baseline", "baseline_positions": 300, "positions": 100}
    lab.run(folder, training=training, measure=ONLY_GAMES)
    app.go("learn", study="workspace/adopted")
    app.page.click("#runs >> text=short-clock, run 1")
    expect(app("#run-name")).to_have_text("short-clock, run 1")
    expect(app("#gain")).to_contain_text(re.compile(r"\d+% against its own start"))
    expect(app("#chart-gain")).to_contain_text("Positions100Score")
    run = read_manifest(folder).runs(folder)[1]
    played = read_lines(run.log_path)[-1]["positions"] - 300
    expect(app("#chart-policy")).to_contain_text(f"Positions{played}Loss")
    app.page.goto("about:blank")
    shutil.rmtree(folder)


@pytest.mark.slow
def test_the_page_is_served_and_true_during_a_real_first_compile(app, tmp_path):
    cache, awaited = tmp_path / "cache", tmp_path / "study"
    with serving(tmp_path, awaited, "--allow-host", "lab.example", AZRUN_CACHE=str(cache)) as cold:
        app.server = cold
        app.go("draft")
        expect(app("#compiling")).to_be_visible()
        expect(app("#draft")).to_be_hidden()
        app.go("learn")
        expect(app("#learn-state")).to_contain_text("no study in this folder yet")
        assert not awaited.exists()
        with locked(awaited):
            expect(app("#learn-state")).to_contain_text("getting ready")

        (compiler,) = psutil.Process(cold.pid).children()
        while not any(cache.glob("*/compiling.lock")):
            assert cold.ask("library")[1]["compiling"]
            app.page.wait_for_timeout(200)

        # Under another name, it may be reached from elsewhere.
        answer = cold.send("/api/workspace/stop", {"number": 1}, Origin=cold.url[:-1])
        assert (answer.status, b"--allow-work" in answer.read()) == (403, True)
        app.page.goto("about:blank")
    assert re.fullmatch(r"Compiling the rules.*once.\s+Stopped.", cold.complaints, re.DOTALL)
    assert not compiler.is_running()
