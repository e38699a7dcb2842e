"""A real scheduler and real worker processes, all on loopback."""

import json
import os
import platform
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from unittest import mock

import dask
import numpy as np
import psutil
import pytest
from distributed import Client, LocalCluster

import azrun
from azrun import StudyError
from azrun.cli.main import main
from azrun.events import Notice, Progress
from azrun.store.files import read_lines
from azrun.workers.cluster import executor, relay, software
from azrun.workers.cluster.executor import Cluster
from azrun.workers.pool import KEEP_FREED_MEMORY, WorkerDiedError

ROOT = Path(azrun.__file__).parents[1]
HOOKS = '''
def ending(position):
    """White wins a long game."""
    return 1.0 if position.move_number > 4 else None
'''

pytestmark = pytest.mark.filterwarnings("ignore:Port 8787 is already in use")


@pytest.fixture(scope="module")
def shared():
    with (
        mock.patch.dict(os.environ),  # a nanny writes to it
        LocalCluster(
            n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
    ):
        yield cluster


@pytest.fixture
def no_report(monkeypatch):
    monkeypatch.setattr("azrun.studies.running.write_report", lambda *_: None)


@pytest.fixture
def no_kernels(monkeypatch):
    """Workers join without loading torch and the kernels, which takes seconds."""
    monkeypatch.setattr(relay, "prepare", platform.machine)


class Bare:
    """A scheduler that cannot import azrun, started as a user would, and workers on demand."""

    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        file = folder / "scheduler.json"
        self.scheduler = self.start("scheduler", "--port=0", f"--scheduler-file={file}")
        until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def start(self, what, *arguments, path=""):
        command = [sys.executable, "-m", f"distributed.cli.dask_{what}", *arguments]
        command += ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
        environment = os.environ | {"PYTHONPATH": str(path), "OMP_NUM_THREADS": "7"}
        process = self.stack.enter_context(
            subprocess.Popen(command, cwd=self.folder, env=environment, stderr=subprocess.DEVNULL)
        )
        self.stack.callback(process.kill)
        return process

    def worker(self, path=ROOT, threads=1):
        return self.start("worker", self.address, "--no-nanny", f"--nthreads={threads}", path=path)


@pytest.fixture
def bare(tmp_path):
    with ExitStack() as stack:
        yield Bare(tmp_path, stack)


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def run(lab, address, listener=lambda event: None, **changes):
    azrun.study(lab.file(**changes), out=lab.out, scheduler=address, listener=listener)
    return azrun.results(lab.out)


def in_training(*actions):
    """A listener that does one action after each generation, from the second on."""
    left = list(actions)

    def listen(event):
        if left and isinstance(event, Progress) and event.stage == "training" and event.done > 100:
            left.pop(0)()

    return listen


@contextmanager
def connected(address):
    with Cluster(address, lambda event: None) as cluster:
        cluster.wait_for_workers()
        yield cluster


def stall(file):
    """A call that writes its process's number, and then sleeps unless it has run before."""
    code = (
        "import os, time, pathlib; file = pathlib.Path(name); again = file.exists();"
        "file.write_text(f'{os.getpid()}.'); time.sleep(0 if again else 600)"
    )
    return partial(exec, code, {"name": str(file)})


def stalled(file):
    until(lambda: file.exists() and file.read_text().endswith("."))
    return psutil.Process(int(file.read_text()[:-1]))


@pytest.mark.usefixtures("no_report")
def test_rule_files_and_hooks_travel_and_the_tables_equal_a_local_runs(lab, shared):
    (lab.folder / "hooked.toml").write_text('extends = "gardner"\nhooks = "hooked.py"\n')
    (lab.folder / "hooked.py").write_text(HOOKS)
    local = lab.run(lab.folder / "local", variants=["hooked.toml"])

    def remove_the_files(event):
        for name in ("hooked.toml", "hooked.py"):
            (lab.folder / name).unlink(missing_ok=True)

    remote = run(lab, shared.scheduler_address, remove_the_files, variants=["hooked.toml"])
    lab.assert_same(remote, local)
    assert remote.games.query("variant == 'hooked'")["plies"].max() == 8
    (entry,) = read_lines(lab.out / "cluster.jsonl")
    assert entry["tasks"]["learn"]["tasks"] == 16
    assert entry["tasks"]["learn"]["bytes_sent"] > entry["tasks"]["self_play"]["bytes_sent"] > 0


@pytest.mark.usefixtures("no_report")
@pytest.mark.slow
def test_a_driver_that_is_killed_resumes(lab, unbroken, shared):
    command = [sys.executable, "-m", "azrun", "study", lab.file(), "--out", lab.out]
    with subprocess.Popen([*command, "--scheduler", shared.scheduler_address]) as driver:
        until(lambda: driver.poll() is not None or list(lab.out.glob("agents/*/*/checkpoint*2.*")))
        driver.kill()
    assert driver.returncode == -signal.SIGKILL
    assert "training" in {run.stage for run in azrun.status(lab.out).runs}
    lab.assert_same(run(lab, shared.scheduler_address), unbroken.data)
    until(lambda: not shared.scheduler.tasks)


def test_train_and_evaluate_use_the_cluster(finished, unbroken, shared, monkeypatch):
    monkeypatch.setattr("azrun.studies.running.WorkerPool", None)
    option = ["--scheduler", shared.scheduler_address]
    shutil.rmtree(finished.out / "agents" / "gardner" / "run-1" / "measured-800")
    agent = finished.folder / "agent"
    for command in (
        ["evaluate", str(finished.out)],
        ["train", "gardner", "--out", str(agent), "--minutes", "0.0001"],
    ):
        with pytest.raises(SystemExit, match="0"):
            main([*command, *option])
    finished.assert_same(azrun.results(finished.out), unbroken.data)
    assert azrun.status(agent).runs[0].stage == "trained"


@pytest.mark.parametrize("direct", [True, False])
def test_arrays_and_errors_come_back_whole(shared, direct, no_kernels):
    large = np.arange(4_000_000, dtype=np.float32).reshape(2000, 2000)
    sent = {"large": large, "turned": large.T, "strided": large[::3, ::2], "empty": large[:0]}
    with (
        dask.config.set({"distributed.client.direct-to-workers": direct}),
        connected(shared.scheduler_address) as cluster,
    ):
        received = cluster.submit(dict, sent).result()
        error = cluster.submit(int, "seven").exception()
    for name, array in sent.items():
        np.testing.assert_array_equal(received[name], array)
        assert received[name].flags.writeable
    assert isinstance(error, ValueError)
    assert "Traceback" in error.__notes__[0]


@pytest.mark.usefixtures("no_kernels")
def test_a_task_does_not_inherit_the_nannys_way_with_memory(shared):
    name = "MALLOC_TRIM_THRESHOLD_"
    assert str(shared.workers[0].env[name]) != KEEP_FREED_MEMORY[name]
    with connected(shared.scheduler_address) as cluster:
        assert cluster.submit(os.getenv, name).result() == KEEP_FREED_MEMORY[name]


@pytest.mark.usefixtures("no_report")
def test_adding_a_worker_and_killing_one_change_nothing(lab, unbroken, shared):
    with Client(shared, set_as_default=False) as client:
        (first,) = client.run(os.getpid).values()

        def add():
            shared.scale(2)
            client.wait_for_workers(2)
            until(lambda: shared.scheduler.task_prefixes["prepare"].states["processing"])
            until(lambda: not shared.scheduler.task_prefixes["prepare"].states["processing"])

        listener = in_training(add, int, int, partial(os.kill, first, signal.SIGKILL))
        lab.assert_same(run(lab, shared.scheduler_address, listener), unbroken.data)
        assert not psutil.pid_exists(first)
        assert read_lines(lab.out / "log.jsonl")[0]["workers"] == 1


@pytest.mark.usefixtures("no_kernels")
@pytest.mark.slow
def test_threads_get_processes_of_their_own_and_tasks_can_be_moved_and_cancelled(bare):
    started = []

    def start_a_worker(event):
        assert "no workers yet" in event.text
        started.append(bare.worker(threads=2))

    files = [bare.folder / name for name in "abc"]
    with Cluster(bare.address, start_a_worker) as cluster:
        cluster.wait_for_workers()
        assert cluster.workers() == 2
        assert cluster.submit(os.getenv, "OMP_NUM_THREADS").result() == "1"
        with pytest.raises(WorkerDiedError, match="exit code 9"):
            cluster.submit(os._exit, 9).result()

        futures = [cluster.submit(stall(file)) for file in files[:2]]
        processes = [stalled(file) for file in files[:2]]
        assert len({started[0].pid, *(process.pid for process in processes)}) == 3

        started[0].kill()
        until(lambda: cluster._dispatcher.ready == 0)
        bare.worker()
        assert [future.result(120) for future in futures] == [None, None]

        cluster.submit(stall(files[2]))
        sleeper = stalled(files[2])
    until(lambda: not sleeper.is_running())


@pytest.mark.usefixtures("no_kernels")
def test_a_worker_with_other_sources_is_refused(bare):
    copy = bare.folder / "copy"
    for package in software.PACKAGES:
        shutil.copytree(ROOT / package, copy / package)
    with (copy / "azrun" / "agent.py").open("a") as file:
        file.write("# edited\n")
    bare.worker(copy)
    refusal = r"Every worker .* refused.* azrun is sources \w+ there and sources \w+ here"
    with pytest.raises(StudyError, match=refusal), connected(bare.address):
        pass

    good, events = bare.worker(), []
    with Client(bare.address, set_as_default=False) as client:
        client.wait_for_workers(2)
    with Cluster(bare.address, events.append) as cluster:
        cluster.wait_for_workers()
        until(lambda: cluster.workers() == 1 and events)
        assert {it.result() for it in [cluster.submit(os.getppid) for _ in range(6)]} == {good.pid}
    assert events[0].warning
    assert events[0].text.startswith("A worker on 127.0.0.1 is refused: azrun is sources")


def test_other_libraries_are_named():
    here = software.installed()
    assert not software.differences(here, dict(here))
    assert (
        software.differences(here, here | {"numba": "0.1"})
        == f"numba is 0.1 there and {here['numba']} here"
    )


@pytest.mark.usefixtures("no_kernels", "no_report")
@pytest.mark.slow
def test_a_lost_scheduler_fails_no_run_and_the_study_resumes(lab, unbroken, bare):
    bare.worker()
    with pytest.raises(StudyError, match=r"scheduler at .* was lost\. .* run the command again"):
        run(lab, bare.address, in_training(bare.scheduler.kill))
    assert "failed" not in {run.stage for run in azrun.status(lab.out).runs}
    lab.assert_same(lab.run(), unbroken.data)


def test_an_unreachable_scheduler_is_a_clear_error(lab, monkeypatch):
    monkeypatch.setattr(executor, "CONNECT_SECONDS", 0.5)
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"tcp://127.0.0.1:{server.getsockname()[1]}"
    events = []
    with pytest.raises(StudyError, match=f"No Dask scheduler answers at {address}. Check"):
        run(lab, address, events.append)
    assert not [event for event in events if isinstance(event, Notice)]
    assert not (lab.out / "manifest.toml").exists()


def test_tls_without_certificates_says_what_to_set(shared):
    with pytest.raises(StudyError, match=r"needs certificates\..* distributed\.comm\.tls"):
        Cluster(shared.scheduler_address.replace("tcp", "tls"), print)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *(
            ({"scheduler": address}, "is not a scheduler's address")
            for address in ("", "127.0.0.1", "http://127.0.0.1:1", "127.0.0.1:99999")
        ),
        ({"scheduler": "127.0.0.1:1", "workers": 2}, "not both"),
        ({"scheduler": "127.0.0.1:1"}, r'pip install "\.\[cluster\]"'),
    ],
)
def test_what_cannot_work_is_refused_before_connecting(lab, monkeypatch, options, message):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(StudyError, match=message):
        azrun.study(lab.file(), out=lab.out, **options)
