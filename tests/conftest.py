import os
import signal
import sys
import traceback
import warnings

import pytest

# The test processes share the cores, and threads that wait for one another would waste them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture
def in_a_child():
    """Calls a function in a forked process, which may cap itself. Gives the exit code."""
    if sys.platform != "linux":
        pytest.skip("forks a process that has torch loaded")

    def call(function):
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            child = os.fork()
        if child:
            return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        try:
            signal.alarm(120)
            if "torch" in sys.modules:
                sys.modules["torch"].set_num_threads(1)  # its threads did not survive the fork
            os._exit(function() or 0)
        except BaseException:
            os.write(2, traceback.format_exc().encode(errors="replace"))
        finally:
            os._exit(99)

    return call
