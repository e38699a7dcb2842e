"""Work that may have to compile first, while the engine goes on answering."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from queue import SimpleQueue

from variants.kernel.cache import is_compiling

_GLANCE = 0.01  # seconds


class Background:
    """Makes calls in order. Unlike an executor's thread, its own does not delay the exit."""

    def __init__(self) -> None:
        self._calls: SimpleQueue[tuple[Callable[[], object], Future[object]]] = SimpleQueue()
        self._lock, self._waiting = threading.Lock(), 0

    def submit(self, call: Callable[[], object]) -> Future[object]:
        future: Future[object] = Future()
        with self._lock:
            self._calls.put((call, future))
            self._waiting += 1
            if self._waiting == 1:
                threading.Thread(target=self._work, daemon=True).start()
        return future

    def _work(self) -> None:
        is_idle = False
        while not is_idle:
            call, future = self._calls.get()
            try:
                future.set_result(call())
            except Exception as error:
                future.set_exception(error)
            with self._lock:
                self._waiting -= 1
                is_idle = not self._waiting


def is_done(future: Future[object], is_late: Callable[[], bool] = lambda: True) -> bool:
    """Waits for it, and raises its error. Gives up if it `is_late` while anything compiles."""
    while not wait([future], _GLANCE).done:
        if is_compiling() and is_late():
            return False
    future.result()
    return True
