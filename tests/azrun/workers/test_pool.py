import os
import signal
import subprocess
import sys
import time
from functools import partial

import numpy as np
import pytest

from azrun.workers.pool import WorkerDiedError, WorkerPool


def test_arrays_come_back_whole_and_writable():
    large = np.arange(1_000_000, dtype=np.float32).reshape(1000, 1000)
    sent = {"large": large, "turned": large.T, "strided": large[::3, ::2], "empty": large[:0]}
    with WorkerPool(1) as pool:
        received = pool.submit(dict, sent).result()
    for name, array in sent.items():
        np.testing.assert_array_equal(received[name], array)
        assert received[name].flags.writeable


def test_a_worker_has_one_thread_and_may_print():
    with WorkerPool(1) as pool:
        assert pool.submit(print, "noise", flush=True).result() is None
        assert pool.submit(os.getenv, "OMP_NUM_THREADS").result() == "1"


def test_an_error_comes_back_with_the_workers_traceback():
    with WorkerPool(1) as pool:
        error = pool.submit(int, "seven").exception()
        assert isinstance(error, ValueError)
        assert "Traceback" in error.__notes__[0]
        assert pool.submit(int, "7").result() == 7


def test_a_dead_worker_is_replaced_and_its_task_is_done():
    with WorkerPool(1) as pool:
        first = pool.submit(os.getpid).result()
        os.kill(first, signal.SIGKILL)
        assert pool.submit(os.getpid).result() != first


def test_a_task_that_kills_every_worker_fails_alone():
    with WorkerPool(2) as pool:
        deadly, harmless = pool.submit(os._exit, 9), pool.submit(pow, 2, 5)
        with pytest.raises(WorkerDiedError, match="exit code 9"):
            deadly.result()
        assert harmless.result() == 32


def test_shutting_down_ends_a_busy_worker():
    with WorkerPool(1) as pool:
        worker = pool.submit(os.getpid).result()
        pool.submit(partial(time.sleep, 600))
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a worker first ends its task")
def test_workers_die_with_a_parent_that_is_killed():
    script = (
        "import os, time; from azrun.workers.pool import WorkerPool; pool = WorkerPool(1);"
        "print(pool.submit(os.getpid).result(), flush=True);"
        "pool.submit(time.sleep, 100).result()"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        parent.kill()
        # The worker shares this standard error, which closes only when both are gone.
        assert parent.communicate(timeout=60)[1] == b""
