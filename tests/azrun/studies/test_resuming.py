import faulthandler
import os
import random
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

import azrun
import variants
from azrun.events import ignore
from azrun.networks.choice import network_for
from azrun.networks.fast.network import FastNetwork
from azrun.store import recent_game
from azrun.store.files import read_lines
from azrun.store.manifest import read_manifest
from azrun.training import snapshots


def at(stage, done):
    return lambda event: (
        (event.stage, event.run) == (stage, "gardner, run 1") and event.done >= done
    )


def stop(lab, when, out=None):
    with pytest.raises(KeyboardInterrupt):
        lab.run(out, stop_at=when)


def first_run(folder):
    return read_manifest(folder).runs(folder)[0]


def untimed_log(run):
    return [entry | {"time": 0, "seconds": 0} for entry in read_lines(run.log_path)]


def assert_same_arrays(first, second):
    assert first.keys() == second.keys()
    for name in first:
        np.testing.assert_array_equal(first[name], second[name], err_msg=name)


def file_names(folder):
    return sorted(path.relative_to(folder) for path in folder.glob("agents/**/*"))


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-20])


def test_counter_log_buffer_and_optimiser_match_an_unbroken_run(lab):
    """The window holds 250 positions; play 400, stop, and resume to 700."""
    stop(lab, at("training", 700), lab.folder / "straight")
    stop(lab, at("training", 400))
    stop(lab, at("training", 700))

    runs = first_run(lab.folder / "straight"), first_run(lab.out)
    network = network_for(variants.load("gardner"), read_manifest(lab.out).settings)
    straight, resumed = (snapshots.restore(run, network, ignore) for run in runs)
    assert resumed.generation == 7
    assert (resumed.positions, resumed.games) == (straight.positions, straight.games)
    assert resumed.positions > 600 > len(resumed.replay) >= 250
    assert [entry["generation"] for entry in untimed_log(runs[1])] == [1, 2, 3, 4, 5, 6, 7]
    assert untimed_log(runs[0]) == untimed_log(runs[1])
    assert all(0 <= entry["draw_rate"] <= 1 for entry in untimed_log(runs[0]))
    assert recent_game.load(runs[0]) == recent_game.load(runs[1])
    assert recent_game.load(runs[1]).generation == 7
    assert_same_arrays(straight.agent.state, resumed.agent.state)
    assert list(straight.replay.shards) == list(resumed.replay.shards)
    for number, shard in straight.replay.shards.items():
        assert_same_arrays(shard.arrays(), resumed.replay.shards[number].arrays())

    assert len(list(runs[1].path.glob("checkpoint-*"))) == 2
    assert len(list(runs[1].path.glob("replay/*"))) <= len(resumed.replay.shards) + 2


def test_the_number_of_workers_changes_nothing(lab, unbroken):
    lab.assert_same(lab.run(workers=7), unbroken.data)


def test_batches_that_are_played_at_once_leave_the_same_files(lab, monkeypatch):
    monkeypatch.setattr("azrun.measuring.job.BATCH_WORK", 1)
    monkeypatch.setattr("azrun.measuring.job.SMALLEST_BATCH", 2)
    lab.run(lab.folder / "one", variants=["gardner"])
    lab.run(workers=20, variants=["gardner"])
    assert file_names(lab.out) == file_names(lab.folder / "one")  # they hold checksums
    assert len(list(lab.out.glob("agents/*/*/measured-800/games-6/*"))) == 4


def test_another_seed_or_run_plays_other_games(lab, unbroken):
    games = lab.run(seed=1, variants=["gardner"], training={"runs": 2}).games
    before = unbroken.data.games.query("variant == 'gardner'")
    assert (
        len({tuple(run["moves"]) for _, run in games.groupby("run")} | {tuple(before["moves"])})
        == 3
    )


@pytest.mark.parametrize("damaged", ["checkpoint-*5.safetensors", "replay/shard-*5.safetensors"])
def test_damage_is_named_and_the_state_before_it_is_used(lab, unbroken, damaged):
    stop(lab, at("training", 500))
    (path,) = first_run(lab.out).path.glob(damaged)
    cut_short(path)
    lab.assert_same(lab.run(), unbroken.data)
    assert any(f"{path} is damaged" in notice for notice in lab.notices)
    assert untimed_log(first_run(lab.out)) == untimed_log(first_run(unbroken.out))


def test_losing_the_whole_window_costs_only_its_positions(lab):
    stop(lab, at("training", 500))
    for path in first_run(lab.out).path.glob("replay/*"):
        path.unlink()
    before = read_lines(first_run(lab.out).log_path)
    lab.run()
    assert read_lines(first_run(lab.out).log_path)[:5] == before
    assert any("differs from an unbroken run" in notice for notice in lab.notices)


@pytest.mark.parametrize("damaged", ["weights-800.*", "measured-800/games-6/*"])
def test_damage_in_a_finished_study_is_repaired(finished, unbroken, damaged):
    (path,) = first_run(finished.out).path.glob(damaged)
    cut_short(path)
    finished.assert_same(finished.run(), unbroken.data)
    assert any(f"{path} is damaged" in notice for notice in finished.notices)
    assert_same_arrays(first_run(finished.out).weights(), first_run(unbroken.out).weights())


def test_a_report_names_damaged_games(finished):
    (path,) = first_run(finished.out).path.glob("measured-800/games-6/*")
    cut_short(path)
    data = azrun.results(finished.out)
    assert set(data.games["variant"]) == {"short-clock"}
    assert any(f"{path} is damaged" in note for note in data.notes)


def test_a_loss_that_turns_nan_stops_that_run_alone(lab, unbroken, monkeypatch):
    learn = FastNetwork.learn

    def diverge(network, *rest):
        agent = learn(network, *rest)
        return agent._replace(value_loss=np.nan) if network.variant.name == "short-clock" else agent

    with monkeypatch.context() as patch:
        patch.setattr(FastNetwork, "learn", diverge)
        data = lab.run()
    assert set(data.games["variant"]) == {"gardner"}
    assert any("short-clock, run 1 failed: The loss turned NaN" in note for note in data.notes)
    stages = [(run.games, run.stage == "failed") for run in azrun.status(lab.out).runs]
    assert stages == [(7, False), (0, True)]
    lab.assert_same(lab.run(), unbroken.data)


@pytest.mark.parametrize(
    ("number", "code", "moment"),
    [
        (signal.SIGINT, 130, "log.jsonl"),
        (signal.SIGTERM, 143, "manifest.toml"),
    ],
)
def test_a_study_that_is_interrupted_ends_as_an_unbroken_one(lab, unbroken, number, code, moment):
    command = [sys.executable, "-m", "azrun", "study", lab.file(), "--out", lab.out, "--workers=1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as study:
        while study.poll() is None and not list(lab.out.glob(moment)):
            time.sleep(0.005)
        study.send_signal(number)
        # The workers share this standard error, so it closes only when they are gone too.
        messages = study.communicate(timeout=60)[1]
    assert study.returncode == code, messages
    assert "Traceback" not in messages
    assert not azrun.status(lab.out).running
    lab.assert_same(lab.run(), unbroken.data)


@pytest.mark.skipif(sys.platform != "linux", reason="forks a process that has torch loaded")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_many_kills_between_any_two_changes_to_the_folder(lab, unbroken):
    def die_after(changes):
        def hook(event, arguments):
            nonlocal changes
            writes = event in ("os.rename", "os.remove") or (
                event == "open" and arguments[1] != "r"
            )
            if writes and str(arguments[0]).startswith(str(lab.out)):
                changes -= 1
                if changes == 0:
                    os.kill(os.getpid(), signal.SIGKILL)

        return hook

    generator, stages = random.Random(1), set()
    for _ in range(30):
        changes = generator.randint(1, 130)
        if (child := os.fork()) == 0:
            try:
                faulthandler.dump_traceback_later(60, exit=True, file=2)
                if torch := sys.modules.get("torch"):
                    torch.set_num_threads(1)  # its threads did not survive the fork
                sys.addaudithook(die_after(changes))
                lab.run()
                os.kill(os.getpid(), signal.SIGKILL)
            finally:
                os._exit(1)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
        if (lab.out / "manifest.toml").exists():
            stages |= {run.stage for run in azrun.status(lab.out).runs}

    assert stages >= {"training", "trained", "done"}
    lab.assert_same(lab.run(), unbroken.data)
    assert untimed_log(first_run(lab.out)) == untimed_log(first_run(unbroken.out))
    assert file_names(lab.out) == file_names(unbroken.out)
