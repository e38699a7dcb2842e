"""`azrun try`."""

import io
import shutil
from dataclasses import replace

import pytest

import azrun
from azrun.cli.main import main
from azrun.errors import StudyError
from azrun.events import Notice, Progress
from azrun.play import opponents
from azrun.search.proof.prover import short_proof
from azrun.store.manifest import read_manifest
from azrun.studies import revisions, sizing
from azrun.studies.study_file import read_study_file
from azrun.training import trial
from azrun.uci.server import Server
from azrun.web.library import Library
from tests.azrun.support.lab import InThisProcess, Lab

RULES = 'extends = "gardner"\nstalemate = "stalemated-side-loses"\n'


def shorten(patch, lab, proof):
    file = lab.file(
        health={"games": 0, "rollout_games": 0},
        training={"start": "best", "runs": 2, "checkpoints": 1},
        measure={
            "lines": 0,
            "best_play_simulations": 0,
            "sound_lines": 0,
            "match_games": 0,
            "distance_lines": 0,
            "gain_games": 2,
            "proof": proof,
        },
    )
    patch.setattr(revisions, "read_study_file", lambda _: read_study_file(file))
    patch.setattr("azrun.studies.running.WorkerPool", InThisProcess)
    patch.setattr("azrun.measuring.proofs.short_proof", lambda it: short_proof(it, 100_000))
    patch.setattr(sizing, "_PROBE_SECONDS", 0)
    patch.setattr(trial, "BEGINNER_POSITIONS", 0)
    patch.setattr(trial, "_match", lambda *_: (0.4, 0.4))


def attempt(lab, text=RULES, stop_at=None, report=False, proof=False, **options):
    def listen(event):
        if isinstance(event, Notice):
            lab.notices.append(event.text)
        elif stop_at and stop_at(event):
            raise KeyboardInterrupt

    (lab.folder / "my game.toml").write_text(text)
    with pytest.MonkeyPatch.context() as patch:
        shorten(patch, lab, proof)
        if not report:
            patch.setattr("azrun.studies.running.write_report", lambda *_: None)
        options = {"out": lab.out, "minutes": 0.01, "workers": 1, "listener": listen} | options
        return azrun.try_rules(lab.folder / "my game.toml", **options)


def stamps(folder):
    paths = [*folder.glob("agents/**/*.parquet"), *folder.glob("agents/**/weights-*")]
    return {it: it.stat().st_mtime_ns for it in paths}


def games(lab):
    return azrun.results(lab.out).games["variant"].value_counts().to_dict()


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    attempt(lab := Lab(tmp_path_factory.mktemp("first")))
    return lab


@pytest.fixture
def tried(first, lab):
    shutil.copytree(first.out, lab.out)
    return lab


def test_each_edit_is_a_revision_with_as_much_training_as_the_first(tried):
    before = stamps(tried.out)
    attempt(tried, RULES + "move_clock = 30\n")
    report = attempt(tried, RULES + "move_clock = 20\n", report=True)

    manifest = read_manifest(tried.out)
    assert before.items() < stamps(tried.out).items()
    assert list(report.summary["variant"]) == ["gardner", "my game-1", "my game-2", "my game-3"]
    assert [manifest.rules[f"my game-{it}"].parent.name for it in (2, 3)] == [
        "my game-1",
        "my game-2",
    ]
    assert len({it.positions for it in manifest.runs(tried.out)}) == 1
    assert azrun.results(tried.out).focus == ("my game-3", "my game-2")
    assert all(name in " ".join(report.answer) for name in ("my game-3", "my game-2", "gardner"))
    played, _ = opponents.choose(tried.out, None, None, None, False)
    assert played.name == Library(tried.out).contents()["trained"][0] == "my game-3"
    spoken = io.StringIO()
    Server(tried.out, None, None, None, False, spoken).serve(["uci"])
    assert "id name azrun (my game-3, " in spoken.getvalue()


def test_unchanged_rules_get_more_games_and_no_training(tried):
    attempt(tried, RULES + "move_clock = 30\n")
    attempt(tried, RULES + "move_clock = 20\n")
    before = stamps(tried.out)
    attempt(tried, "# a comment\nmove_clock = 20\n" + RULES)
    assert games(tried) == {"gardner": 40, "my game-1": 20, "my game-2": 40, "my game-3": 40}
    after = stamps(tried.out)
    assert before.items() < after.items()
    assert {it.suffix for it in after.keys() - before.keys()} == {".parquet"}


def test_going_back_to_a_revision_plays_nothing(tried):
    attempt(tried, RULES + "move_clock = 30\n")
    before = stamps(tried.out)
    attempt(tried)
    assert stamps(tried.out) == before
    assert azrun.results(tried.out).focus == ("my game-1", "my game-2")


def test_a_stopped_try_is_finished_or_left_out(tried):
    def is_training(event):
        return isinstance(event, Progress) and 0 < event.done < event.total

    for clock in (30, 20):
        with pytest.raises(KeyboardInterrupt):
            attempt(tried, f"{RULES}move_clock = {clock}\n", stop_at=is_training)
    attempt(tried, RULES + "move_clock = 20\n")
    assert games(tried) == {"gardner": 20, "my game-1": 20, "my game-3": 20}
    assert not azrun.results(tried.out).notes


def test_another_parent_and_board_bring_their_own_baseline(tried):
    attempt(tried, 'extends = "minishogi"\nmove_clock = 9\n')
    assert read_manifest(tried.out).baseline == "minishogi"
    assert set(games(tried)) == {"gardner", "minishogi", "my game-1", "my game-2"}


def test_it_warns_of_what_looks_unintended(tried):
    attempt(tried, RULES + "gravity = true\n")
    assert any("gravity" in it for it in tried.notices)


def test_a_bad_edit_changes_nothing(tried, capsys):
    (tried.folder / "my game.toml").write_text(RULES + "stalemat = 1\n")
    before = (tried.out / "manifest.toml").read_bytes()
    with pytest.raises(SystemExit):
        main(["try", str(tried.folder / "my game.toml"), "--out", str(tried.out)])
    assert "my game.toml" in (said := capsys.readouterr().err) and "stalemate" in said
    assert (tried.out / "manifest.toml").read_bytes() == before


def test_studies_and_revisions_keep_to_their_own_folders(tried, unbroken):
    with pytest.raises(StudyError, match="holds a study"):
        attempt(tried, out=shutil.copytree(unbroken.out, tried.folder / "study"))
    with pytest.raises(StudyError, match="holds revisions"):
        tried.run()


def test_more_time_and_workers_give_more_positions():
    settings, costs = read_study_file("try").settings, {"a": sizing.Cost(1e-4, 0.03)}
    two = sizing.Time(2, 2)
    found = [sizing.positions(costs, settings, it) for it in (two, replace(two, workers=4))]
    assert found[1] == pytest.approx(2 * found[0], rel=0.02)
    assert found[0] * 1e-4 * settings.training.runs < 240 * sizing.TRAINING_SHARE


def test_a_forced_win_is_said_first(lab):
    report = attempt(lab, RULES + "checks.count = 1\n", report=True, proof=True)
    assert report.answer[0].startswith("In my game-1, White wins by force in")


def test_a_later_revision_can_be_given_its_parent(tried):
    attempt(tried, RULES + "move_clock = 30\n", start_from="shipped")
    assert read_manifest(tried.out).rules["my game-2"].parent.name == "the chess agents"


@pytest.mark.parametrize("pattern", ["rules/my-game-1*", "agents/my-game-1*/run-1/weights-*"])
def test_damage_to_the_last_revision_does_not_stop_the_next(tried, pattern):
    min(tried.out.glob(pattern)).write_text("damaged")
    attempt(tried, RULES + "move_clock = 30\n")
    assert games(tried)["my game-2"] == 20


def test_a_stopped_sharpening_is_finished_for_all_three(tried):
    attempt(tried, text := RULES + "move_clock = 30\n")
    with pytest.raises(KeyboardInterrupt):
        attempt(tried, text, stop_at=lambda event: True)
    attempt(tried, text)
    assert set(games(tried).values()) == {40}
