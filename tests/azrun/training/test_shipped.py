"""The agents that come with azrun, and studies that start from them."""

import shutil

import numpy as np
import pytest

import azrun
import variants
from analysis.findings import Findings
from azrun.agent import Agent
from azrun.cli.main import main
from azrun.errors import StudyError
from azrun.networks.choice import network_for
from azrun.store import shipped
from azrun.store.files import read_lines
from azrun.store.manifest import read_manifest
from azrun.studies.study_file import read_study_file
from azrun.training import adoption
from azrun.training.starts import from_scratch

SHIPPED = {
    "variants": ["torpedo"],
    "baseline": "classical",
    "training": {"start": "shipped", "positions": 200, "scratch_positions": 100},
    "measure": {"games": 2, "match_games": 2, "distance_lines": 0, "ending_games": 0},
    "health": {"rollout_games": 0},
}


@pytest.fixture(autouse=True)
def short_trials(monkeypatch):
    monkeypatch.setattr(adoption, "GAMES", 6)
    monkeypatch.setattr(adoption, "PASS_MARK", 0.6)  # in six games, one bad opening must not decide


def changed(**training):
    return SHIPPED | {"training": SHIPPED["training"] | training}


def widths(lab):
    runs = read_manifest(lab.out).runs(lab.out)
    return {run.variant: run.weights()["rows"].shape[1] for run in runs}


def test_they_are_small_distinct_and_made_by_their_preset():
    size = sum(path.stat().st_size for path in shipped.FOLDER.rglob("*") if path.is_file())
    assert size <= 15_000_000
    rows = [run.weights()["rows"].tobytes() for run in shipped.runs()]
    assert len(set(rows)) == len(rows) == 3

    manifest, preset = read_manifest(shipped.FOLDER), read_study_file("shipped").settings
    assert manifest.command == "azrun study shipped"
    assert manifest.settings == preset.model_copy(update={"baseline": "classical"})
    assert shipped.are_trained_on(variants.load("classical"))


def test_they_win_a_match_under_their_name(no_workers, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shipped").mkdir()
    for run in shipped.runs():
        result = azrun.play_match(
            f"shipped,run={run.number},nodes=16", "greedy", games=4, workers=1
        )
        assert result.score.estimate == 1


def test_taking_over_changes_no_weight():
    rules, weights = shipped.rules(), shipped.runs()[0].weights()
    taken = (
        network_for(rules, read_manifest(shipped.FOLDER).settings).take_over(rules, weights).weights
    )
    assert taken.keys() == {*weights, "inputs"}
    for name, array in weights.items():
        np.testing.assert_allclose(taken[name], array, rtol=1e-6)


def test_runs_take_the_agents_in_turn(lab):
    count = len(shipped.runs())
    data = lab.run(**changed(runs=count + 1, restart_rate=1e-9))
    assert "From the shipped agents: classical and torpedo." in lab.notices
    assert data.paired and data.parents == count
    assert data.health["positions"].max() == 200
    for run in read_manifest(lab.out).runs(lab.out):
        parent = shipped.runs()[(run.number - 1) % count]
        np.testing.assert_array_equal(run.weights()["policy"], parent.weights()["policy"])


def test_only_runs_from_a_shipped_agent_learn_at_a_lower_rate(lab):
    lab.run(**SHIPPED | {"variants": ["torpedo", "gardner"]})
    runs = read_manifest(lab.out).runs(lab.out)
    rates = {run.variant: read_lines(run.log_path)[0]["rate"] for run in runs}
    assert rates["torpedo"] == pytest.approx(rates["gardner"] / 15)


def test_a_variant_that_does_not_fit_starts_from_scratch_and_is_warned_of(lab):
    data = lab.run(**SHIPPED | {"variants": ["torpedo", "gardner"]})
    assert widths(lab) == {"classical": 256, "torpedo": 256, "gardner": 64}
    assert any(it.startswith("From random weights") and "gardner" in it for it in lab.notices)
    assert any("--scratch" in it for it in lab.notices)
    assert not data.paired
    assert data.health.groupby("variant")["positions"].max().to_dict() == {
        **dict.fromkeys(["classical", "torpedo"], 200),
        "gardner": 300,
    }
    titles = {name: [it.title for it in found] for name, found in Findings(data).warnings.items()}
    assert [name for name in titles if "the agents did not start alike" in titles[name]] == [
        "gardner"
    ]


def test_rules_that_mislead_the_agents_start_from_scratch(lab):
    lab.run(**SHIPPED | {"variants": ["torpedo", "antichess"]})
    assert widths(lab) == {"classical": 256, "torpedo": 256, "antichess": 64}
    assert "From random weights, since the shipped agents failed the trial: antichess." in (
        lab.notices
    )
    trials = {name: it.trial for name, it in read_manifest(lab.out).rules.items()}
    assert trials["classical"] is None
    assert trials["antichess"] < 0.5 < trials["torpedo"]

    lab.notices.clear()
    lab.run(**SHIPPED | {"variants": ["torpedo", "antichess"]})
    assert not any("Trying" in it for it in lab.notices)


@pytest.mark.parametrize(("name", "share"), [("no-castling", 0.75), ("odds", 1)])
def test_a_lost_start_position_does_not_count_against_them(name, share, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "odds.toml").write_text(
        'extends = "classical"\nstart = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR w KQkq"\n'
    )
    scores = np.array([0, 1, 1, 1, 0.5, 0.5])  # Black wins the first opening twice
    monkeypatch.setattr(adoption, "play_pairs", lambda *_: scores)
    variant = variants.load("odds.toml" if name == "odds" else name)
    assert adoption.share_of_wins(variant, shipped.rules(), shipped.runs()[0].weights(), 4) == share


def test_rules_with_hooks_are_told_why_they_start_from_scratch(lab):
    (lab.folder / "hooked.toml").write_text('extends = "classical"\nhooks = "hooked.py"\n')
    (lab.folder / "hooked.py").write_text("def ending(position):\n    return None\n")
    with pytest.raises(KeyboardInterrupt):
        lab.run(stop_at=lambda _: True, **SHIPPED | {"variants": ["hooked.toml"]})
    assert any(it.endswith("with hooks: hooked.") for it in lab.notices)


def test_a_trial_that_is_stopped_is_held_again(lab):
    def stop(*_):
        assert not (lab.out / "manifest.toml").exists()
        with pytest.raises(StudyError, match="is getting ready"):
            azrun.status(lab.out)
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(adoption, "share_of_wins", stop)
        with pytest.raises(KeyboardInterrupt):
            lab.run(**SHIPPED)
    lab.run(**SHIPPED)
    assert read_manifest(lab.out).rules["torpedo"].trial is not None


def test_they_do_not_take_a_capture_of_their_own_piece_for_a_gain():
    rules, settings = variants.load("self-capture"), read_manifest(shipped.FOLDER).settings
    board = rules.board()
    for run in shipped.runs():
        weights = network_for(rules, settings).take_over(shipped.rules(), run.weights()).weights
        priors = Agent(rules, weights, prior_power=1).think(board, 0).priors
        own = [board.is_capture(move) for move in board.legal_moves]
        assert priors[own].sum() < np.mean(own)


def test_a_flag_forces_scratch(lab, no_workers, capsys):
    with pytest.raises(SystemExit) as stopped:
        main(["study", str(lab.file(**SHIPPED)), "--out", str(lab.out), "--scratch"])
    assert not stopped.value.code
    assert "Every run starts from random weights." in capsys.readouterr().err
    assert widths(lab) == {"classical": 64, "torpedo": 64}
    assert read_manifest(lab.out).command.endswith(" --scratch")
    assert azrun.results(lab.out).health["positions"].max() == 300
    with pytest.raises(StudyError, match=r'start: "scratch" there, "shipped" now\nAdd --scratch'):
        lab.run(**SHIPPED)


def test_a_damaged_copy_is_made_again(lab):
    def at_once(event):
        return True

    with pytest.raises(KeyboardInterrupt):
        lab.run(stop_at=at_once, **SHIPPED)
    (lab.out / "parents" / "shipped-1.safetensors").write_bytes(b"lost")
    lab.assert_same(lab.run(**SHIPPED), lab.run(out=lab.folder / "unbroken", **SHIPPED))


def test_a_study_outlives_the_agents_that_it_began_with(lab, monkeypatch):
    lab.run(**SHIPPED)
    shutil.copytree(shipped.FOLDER, lab.folder / "later", ignore=shutil.ignore_patterns("agents"))
    monkeypatch.setattr(shipped, "FOLDER", lab.folder / "later")
    data = lab.run(**SHIPPED | {"variants": ["torpedo", "no-castling"]})
    assert data.names == ["classical", "torpedo", "no-castling"]
    assert not data.notes
    with pytest.raises(StudyError, match="Install azrun again"):
        lab.run(out=lab.folder / "new", **SHIPPED)


def test_another_agent_never_takes_the_place_of_a_lost_copy(lab, monkeypatch):
    lab.run(**SHIPPED)
    monkeypatch.setattr(shipped, "FOLDER", shutil.copytree(shipped.FOLDER, lab.folder / "later"))
    retrained, copy = shipped.runs()[0], lab.out / "parents" / "shipped-1.safetensors"
    other = read_manifest(lab.out).runs(lab.out)[0]
    for path in (retrained.weights_path(retrained.positions), copy):
        shutil.copyfile(other.weights_path(other.positions), path)
    data = lab.run(**SHIPPED | {"variants": ["torpedo", "no-castling"]})
    assert any("shipped-1.safetensors is not the agent" in note for note in data.notes)


def test_their_folder_is_never_written_to(lab, monkeypatch):
    package = shutil.copytree(shipped.FOLDER, lab.folder / "package").resolve()
    monkeypatch.setattr(shipped, "FOLDER", package)
    monkeypatch.chdir(package / "agents")
    before = set(package.rglob("*"))
    for command in (
        lambda: azrun.report(package),
        lambda: azrun.evaluate(".."),
        lambda: azrun.study("shipped", out=package),
        lambda: azrun.train("classical", out="new"),
    ):
        with pytest.raises(StudyError, match="part of azrun's installation"):
            command()
    assert not azrun.status(package).running
    assert set(package.rglob("*")) == before


def test_from_scratch_adds_the_head_start_to_a_long_run():
    assert from_scratch(read_study_file("quick").settings).training.positions == 600_000
