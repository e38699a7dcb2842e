"""The side of a Dask worker. Each of its threads hands its task to a process of azrun's own.

Those are the processes of a local study. So a task finds one thread, whatever the Dask worker was
started with, and shares no state with its neighbours; and a task that is cancelled can be killed.
"""

import ctypes
import os
import platform
import threading
import time
from collections import defaultdict
from concurrent.futures import wait
from functools import cache
from typing import Any

from azrun.workers import worker
from azrun.workers.cluster import software
from azrun.workers.cluster.software import Software
from azrun.workers.pool import KEEP_FREED_MEMORY, WorkerDiedError, WorkerPool
from azrun.workers.worker import Frames

IDLE_SECONDS = 120  # after which a process ends, and gives its memory back
CHECK_SECONDS = 0.25  # between two looks at whether the task is still wanted
MALLOC_OPTIONS = {"MALLOC_TRIM_THRESHOLD_": -1, "MALLOC_MMAP_THRESHOLD_": -3}  # for mallopt

# By the driver's software, so that a driver that was upgraded gets processes that are new too.
_idle: dict[str, dict[WorkerPool, threading.Timer]] = defaultdict(dict)
_guard = threading.Lock()


def run(driver: Software, call: Frames) -> Frames | str:
    """A Dask task. Returns the result, error and CPU seconds packed, or how software differs."""
    _keep_freed_memory()
    kind = repr(driver)
    pool = _borrow(kind)
    answer = pool.submit(_perform, driver, call)
    while not wait([answer], CHECK_SECONDS).done:
        if _is_cancelled():
            pool.shutdown()
            return []
    try:
        reply = answer.result()
    except WorkerDiedError as error:
        reply = worker.pack((None, error, 0.0))
    except Exception:
        pool.shutdown()
        raise
    if isinstance(reply, str):
        pool.shutdown()
    else:
        _give_back(kind, pool)
    return reply


def prepare() -> str:
    """Load the kernels, which only one process compiles. Returns the processor's name."""
    from llvmlite import binding

    from azrun.events import ignore
    from azrun.workers.warmup import compile_kernels, warm_up

    compile_kernels(ignore)
    warm_up()
    return str(binding.get_host_cpu_name())


def _perform(driver: Software, call: Frames) -> Frames | str:
    """Every task is checked: its process may be new, and the files may have changed by then."""
    if differences := software.differences(driver, software.installed()):
        return differences
    started = time.process_time()
    result, error = worker.answer(lambda: worker.unpack(call)())
    return worker.pack((result, error, time.process_time() - started))


@cache
def _keep_freed_memory() -> None:
    """Undo a setting of Dask's nanny, here and in the processes that would inherit it.

    It has glibc hand back all freed memory at once, so every array's pages are faulted in anew.
    """
    os.environ.update(KEEP_FREED_MEMORY)
    if platform.libc_ver()[0] == "glibc":
        for name, option in MALLOC_OPTIONS.items():
            ctypes.CDLL(None).mallopt(option, int(KEEP_FREED_MEMORY[name]))


def _is_cancelled() -> bool:
    """Dask cannot stop a thread. It marks the task, also when its client has gone."""
    from distributed import get_worker

    host: Any = get_worker()
    task = host.state.tasks.get(host.get_current_task())
    return task is None or task.state == "cancelled" or host.status.name in ("closing", "closed")


def _borrow(kind: str) -> WorkerPool:
    with _guard:
        if not _idle[kind]:
            return WorkerPool(1)
        pool, timer = _idle[kind].popitem()
        timer.cancel()
        return pool


def _give_back(kind: str, pool: WorkerPool) -> None:
    def retire() -> None:
        with _guard:
            if _idle[kind].get(pool) is not timer:
                return
            del _idle[kind][pool]
        pool.shutdown()

    timer = threading.Timer(IDLE_SECONDS, retire)
    timer.daemon = True
    with _guard:
        _idle[kind][pool] = timer
    timer.start()
