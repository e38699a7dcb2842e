"""Runs a study on local workers and on a loopback Dask cluster of the same size, and compares.

python scripts/cluster_overhead.py quick --workers 2

The two take turns of a second, so that a machine whose speed drifts treats them alike.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import dask
import psutil
from distributed import LocalCluster

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))  # a checkout need not be installed; Dask's workers inherit it

from azrun.store.files import read_lines  # noqa: E402

MEGABYTE = 1e6
TURN_SECONDS = 1  # shorter than any timeout of the driver
# Taken now, because Dask's nannies write their workers' settings into this process's environment.
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT)}
# As docs/cluster.md advises. By default each Dask process watches itself dozens of times a second.
CALM = {
    "distributed.worker.profile.enabled": False,
    "distributed.worker.memory.monitor-interval": "2s",
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "5s",
}


class Study:
    """It runs only in its turns. `helpers` are processes that pause with it, as its own do."""

    def __init__(
        self, preset: str, out: Path, options: list[str], helpers: Sequence[psutil.Process] = ()
    ) -> None:
        command = [sys.executable, "-m", "azrun", "study", preset, "--out", str(out), *options]
        self.process = psutil.Popen(command, stdout=subprocess.DEVNULL, env=ENVIRONMENT)
        self.seconds, self._roots = 0.0, [self.process, *helpers]
        self.tell_all(psutil.Process.suspend)

    def take_turn(self) -> None:
        self.tell_all(psutil.Process.resume)
        started = time.perf_counter()
        with suppress(psutil.TimeoutExpired):
            if code := self.process.wait(TURN_SECONDS):
                sys.exit(code)
        self.seconds += time.perf_counter() - started
        if self.process.returncode is None:
            self.tell_all(psutil.Process.suspend)

    def tell_all(self, act: Callable[[psutil.Process], None]) -> None:
        """A parent goes first, so that it starts no child unseen."""
        processes = self._roots.copy()
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                act(process)
                processes += process.children()


def run_in_turns(studies: list[Study]) -> None:
    try:
        while running := [study for study in studies if study.process.returncode is None]:
            for study in running:
                study.take_turn()
    finally:
        for study in studies:
            study.tell_all(psutil.Process.resume)
            with suppress(psutil.NoSuchProcess):
                study.process.terminate()


def compare(preset: str, here: Path | None, there: Path, workers: int) -> None:
    """The cluster's start is not timed, but azrun's start on it is."""
    with LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        dashboard_address=None,
    ) as cluster:
        relays = psutil.Process().children()
        before = sum(sum(relay.cpu_times()[:2]) for relay in relays)
        studies = [Study(preset, there, ["--scheduler", cluster.scheduler_address], relays)]
        studies += [Study(preset, here, ["--workers", str(workers)])] if here else []
        run_in_turns(studies)
        relayed = sum(sum(relay.cpu_times()[:2]) for relay in relays) - before
    remote, *local = (study.seconds for study in studies)
    print(f"Cluster: {remote:.1f} s. Dask's workers used {relayed:.1f} s of CPU of their own.")
    for seconds in local:
        print(f"Local:   {seconds:.1f} s\nOverhead: {remote / seconds - 1:+.1%}")


def show_traffic(out: Path) -> None:
    entry = read_lines(out / "cluster.jsonl")[-1]
    tasks, cpu = entry["tasks"], entry["driver_cpu_seconds"]
    logs = [read_lines(path) for path in out.glob("agents/*/*/log.jsonl")]
    logs += [read_lines(path) for path in out.glob("parents/*/log.jsonl")]
    generations = sum(map(len, logs))
    print(f"\nFor each of {generations} generations, on average:")
    print(f"{'task':20}{'calls':>8}{'MB sent':>10}{'MB received':>13}{'CPU, s':>9}")
    for name, counts in tasks.items():
        each = {key: count / generations for key, count in counts.items()}
        print(
            f"{name:20}{each['tasks']:8.2f}{each['bytes_sent'] / MEGABYTE:10.2f}"
            f"{each['bytes_received'] / MEGABYTE:13.2f}{each['cpu_milliseconds'] / 1000:9.3f}"
        )
    working = sum(counts["cpu_milliseconds"] for counts in tasks.values()) / 1000
    print(f"{'driver':51}{cpu / generations:9.3f}")
    print(
        f"\nBefore the report, the driver used {cpu:.1f} s of CPU in {entry['seconds']:.1f} s: "
        f"one second for every {working / cpu:.1f} of the workers'."
    )


def tables(out: Path) -> list[Path]:
    """The names of the files of measured rows hold their checksums."""
    return sorted(path.relative_to(out) for path in out.rglob("*.parquet"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("preset", help="a preset or a study file")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--only-cluster", action="store_true", help="leave the local run out")
    parser.add_argument("--out", type=Path, help="a new folder, to keep both studies in")
    parser.add_argument("--dask-defaults", action="store_true", help="leave Dask's monitors on")
    options = parser.parse_args()
    if options.out and options.out.exists():
        parser.error(f"{options.out} exists, and a study that resumes cannot be timed")

    from azrun.workers.warmup import compile_kernels

    compile_kernels(print)
    with tempfile.TemporaryDirectory() as temporary:
        here, there = ((options.out or Path(temporary)) / name for name in ("local", "cluster"))
        with dask.config.set({} if options.dask_defaults else CALM):
            compare(options.preset, None if options.only_cluster else here, there, options.workers)
        show_traffic(there)
        if not options.only_cluster:
            if tables(here) != tables(there):
                sys.exit("The tables differ.")
            print(f"All {len(tables(here))} files of measured rows are the same.")


if __name__ == "__main__":
    main()
