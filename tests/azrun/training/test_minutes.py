from contextlib import nullcontext
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from safetensors.numpy import load_file

import azrun
from azrun.networks.fast.network import FastNetwork
from azrun.store.agents import checkpoints
from azrun.store.files import read_lines
from azrun.store.manifest import read_manifest, write_manifest
from azrun.training import budget, pace, schedule
from tests.azrun.support.lab import InThisProcess


@pytest.fixture
def machine(monkeypatch):
    """A clock that only self-play moves on, at `speed(seconds)` positions a second."""
    fake = SimpleNamespace(seconds=0.0, speed=lambda seconds: 100, simulations=[])
    self_play = FastNetwork.self_play

    def play(network, *arguments):
        result = self_play(network, *arguments)
        fake.simulations.append(network.settings.self_play.simulations)
        fake.seconds += len(result.samples) / fake.speed(fake.seconds)
        return result

    monkeypatch.setattr(FastNetwork, "self_play", play)
    monkeypatch.setattr(schedule, "time", SimpleNamespace(monotonic=lambda: fake.seconds))
    monkeypatch.setattr(pace, "positions_a_minute", lambda *_: 6000)
    return fake


@pytest.fixture
def no_health(monkeypatch):
    """The default games against rollouts take longer than these runs."""
    monkeypatch.setattr("azrun.measuring.job.check_health", lambda *_: iter(()))


@pytest.mark.parametrize("later", [40, 100, 250])
def test_the_minutes_hold_when_the_machine_changes_its_speed(lab, no_workers, machine, later):
    machine.speed = lambda seconds: 100 if seconds < 20 else later
    weights = azrun.train("gardner", out=lab.out, minutes=1, preset=lab.file(), workers=1)
    assert machine.seconds == pytest.approx(60, rel=0.05)
    (run,) = azrun.status(lab.out).runs
    assert (run.stage, run.positions) == ("trained", pytest.approx(2000 + 40 * later, rel=0.05))
    assert run.scores.keys() == {"random", "greedy", "rollout"}
    (run,) = read_manifest(lab.out).runs(lab.out)
    assert checkpoints(run) == run.checkpoints and weights == run.weights_path(run.positions)
    rates = [entry["rate"] for entry in read_lines(run.log_path)]
    assert rates[0] == max(rates) > 10 * rates[-1]


@pytest.mark.usefixtures("no_health")
def test_minutes_from_a_parent_learn_at_its_gentler_rate(lab, no_workers, machine):
    options = {"preset": lab.file(), "workers": 1, "start_from": "generalist"}
    azrun.train("gardner", out=lab.out, minutes=0.2, **options)
    manifest = read_manifest(lab.out)
    (run,) = manifest.runs(lab.out)
    highest = max(entry["rate"] for entry in read_lines(run.log_path))
    assert highest == pytest.approx(manifest.settings.learner.rate / 2)


@pytest.mark.usefixtures("no_health")
def test_a_run_outlasts_a_change_of_its_preset(lab, no_workers, machine, monkeypatch):
    for module in ("study_file", "planning"):
        monkeypatch.setattr(f"azrun.studies.{module}.PRESETS", lab.folder)
    said = []
    train = partial(
        azrun.train, "gardner", out=lab.out, preset="tiny", workers=1, listener=said.append
    )
    lab.file()
    train(minutes=0.1)
    first = train(minutes=0.1)
    assert "its own settings" not in str(said)
    lab.file(learner={"batch": 64})
    assert train(minutes=0.2) != first
    assert read_manifest(lab.out).settings.learner.batch != 64
    assert "its own settings" in str(said)


def test_a_stopped_run_spends_what_is_left_and_more_minutes_add_to_it(lab, no_workers, machine):
    def stop(event):
        if machine.seconds > 35:
            raise KeyboardInterrupt

    train = partial(azrun.train, "gardner", out=lab.out, preset=lab.file(), workers=1)
    with pytest.raises(KeyboardInterrupt):
        train(minutes=1, listener=stop)
    first = train(minutes=1)
    assert machine.seconds == pytest.approx(60, rel=0.05)
    spent, content = machine.seconds, load_file(first)
    first.write_bytes(b"damaged")
    assert (train(minutes=1), machine.seconds) == (first, spent)
    np.testing.assert_equal(load_file(first), content)

    assert train(minutes=1.5) != first
    assert machine.seconds == pytest.approx(90, rel=0.05)
    with pytest.raises(azrun.StudyError, match=r"1\.5 minutes"):
        train(minutes=1)


@pytest.mark.usefixtures("no_health")
@pytest.mark.parametrize("by_the_clock", [True, False])
def test_the_search_grows_through_the_first_budget_only(lab, no_workers, machine, by_the_clock):
    def spend(budgets):
        machine.simulations.clear()
        growing = {"first_simulations": 4, "simulations": 24}
        if by_the_clock:
            preset = lab.file(self_play=growing)
            azrun.train("gardner", out=lab.out, minutes=budgets / 3, preset=preset, workers=1)
        else:
            lab.run(self_play=growing, training={"runs": 1, "positions": 2000 * budgets})
        return machine.simulations

    first = spend(1)
    assert first == sorted(first) and 4 <= first[0] <= 7 and 21 <= first[-1] <= 24
    assert set(spend(2)) == {24}


def test_a_run_of_version_1_keeps_its_budget_of_positions(lab, no_workers, machine):
    train = partial(azrun.train, "gardner", out=lab.out, preset=lab.file(), workers=1)
    train(minutes=0.05)
    old = read_manifest(lab.out)
    rate = old.budgets[0] / 0.05
    write_manifest(lab.out, old.model_copy(update={"timetable": None, "positions_a_minute": rate}))
    machine.speed = lambda seconds: 1
    train(minutes=0.1)
    assert read_manifest(lab.out).budgets == [old.budgets[0], 2 * old.budgets[0]]


@pytest.mark.usefixtures("no_health")
def test_the_machine_is_timed_for_a_first_estimate(tmp_path, no_workers, monkeypatch):
    monkeypatch.setattr("azrun.networks.fast.speed.TIMED_SECONDS", 0.01)
    assert azrun.train("gardner", out=tmp_path, minutes=0.002).exists()
    assert read_manifest(tmp_path).positions_a_minute > 6000


@pytest.mark.usefixtures("no_health")
def test_a_budget_picks_its_settings_once(tmp_path, no_workers, machine, monkeypatch):
    widths = [budget.suited(minutes).network.width for minutes in (2, 10, 120)]
    assert widths == sorted(set(widths))

    machine.speed = lambda seconds: 10
    monkeypatch.setattr(budget, "SETTINGS_BY_MINUTES", {0: {}, 3: {"network": {"width": 64}}})
    for name, minutes, workers, width in [("a", 2, 1, 128), ("b", 2, 2, 64), ("a", 4, 2, 128)]:
        azrun.train("gardner", out=tmp_path / name, minutes=minutes, workers=workers)
        assert read_manifest(tmp_path / name).settings.network.width == width


@pytest.mark.usefixtures("no_health")
def test_another_seed_trains_another_agent(tmp_path, no_workers, machine):
    machine.speed = lambda seconds: 10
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


def test_a_run_that_starts_again_leaves_no_checkpoint_of_the_first_try(lab, no_workers, machine):
    train = partial(azrun.train, "gardner", out=lab.out, preset=lab.file(), workers=1, minutes=0.2)
    weights = train()
    for path in (weights, *weights.parent.glob("checkpoint-*")):
        path.write_bytes(b"damaged")
    machine.speed = lambda seconds: 60
    train()
    (run,) = read_manifest(lab.out).runs(lab.out)
    assert checkpoints(run) == run.checkpoints


def test_a_study_adds_positions_and_variants_to_a_timed_run_once_it_is_done(
    lab, no_workers, machine
):
    def stop(event):
        if machine.seconds > 3:
            raise KeyboardInterrupt

    train = partial(azrun.train, "gardner", out=lab.out, preset=lab.file(), workers=1, minutes=0.1)
    with pytest.raises(KeyboardInterrupt):
        train(listener=stop)
    with pytest.raises(azrun.StudyError, match="First let it finish"):
        lab.run(training={"positions": 1500})
    train()
    data = lab.run(training={"positions": 1500})
    assert not data.notes
    for run in read_manifest(lab.out).runs(lab.out):
        assert checkpoints(run) == run.checkpoints and len(run.checkpoints) == 8
        log = read_lines(run.log_path)
        assert [entry["generation"] for entry in log] == list(range(1, len(log) + 1))
        assert log[-2]["positions"] - 100 < 1500 < log[-1]["positions"] + 100


def test_a_clusters_workers_pick_the_settings(tmp_path, machine, monkeypatch):
    machine.speed = lambda seconds: 10
    monkeypatch.setattr(budget, "SETTINGS_BY_MINUTES", {0: {}, 999: {"network": {"width": 64}}})
    cluster = nullcontext((InThisProcess(1), lambda: 1000))
    monkeypatch.setattr("azrun.studies.running.executor_for", lambda *_: cluster)
    azrun.train("gardner", out=tmp_path, minutes=1, scheduler="mocked")
    assert read_manifest(tmp_path).settings.network.width == 64
