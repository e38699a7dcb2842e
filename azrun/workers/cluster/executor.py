"""An executor whose workers are those of a Dask cluster."""

import asyncio
import logging
import re
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager, suppress
from functools import partial
from importlib import util
from queue import SimpleQueue
from typing import Any

from azrun.errors import StudyError
from azrun.events import Event, Listener, Notice
from azrun.workers.cluster import software
from azrun.workers.cluster.dispatcher import Call, Dispatcher
from azrun.workers.scheduler import Arguments, ExecutorError, Result
from variants.text import counted

ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[0-9a-fA-F:.]+\]):(?P<port>[0-9]{1,5})")
CONNECT_SECONDS = 5
CLOSE_SECONDS = 5
GATHER_SECONDS = 5  # that the first worker to be ready waits for the others
PATIENCE_SECONDS = 10  # before workers that are slow to start are mentioned
NEWS_SECONDS = 10  # between two notices of the number of workers
LOGGERS = ("batched", "client", "comm", "comm.core", "comm.tcp", "core", "utils_comm", "worker")


class Cluster(Executor):
    """Connects when it is made. The listener hears from it only in the caller's thread."""

    def __init__(self, address: str, listener: Listener) -> None:
        _check(address)
        software.installed()
        self._address, self._listener = address, listener
        self._events: SimpleQueue[Event] = SimpleQueue()
        self._told, self._told_at = 0, time.monotonic()
        self._guard = threading.Lock()
        self._waiting: set[Future[Any]] = set()
        self._error: ExecutorError | None = None
        self._settled = threading.Event()  # connected, or given up
        self._stop = asyncio.Event()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()
        try:
            while not self._settled.wait(0.1):  # Windows delivers Ctrl-C only between waits.
                pass
            self._catch_up()
        except BaseException:
            self.shutdown()
            raise

    def submit(
        self,
        fn: Callable[Arguments, Result],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Future[Result]:
        call = Call(partial(fn, *args, **kwargs))
        with self._guard:
            if self._error:
                raise self._error
            self._waiting.add(call.future)
            call.future.add_done_callback(self._waiting.discard)
            self._loop.call_soon_threadsafe(self._dispatcher.calls.put_nowait, call)
        return call.future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Cancel every task at once. The cluster itself goes on."""
        with suppress(RuntimeError):  # the loop has ended already
            self._loop.call_soon_threadsafe(self._stop.set)
        if wait:
            self._thread.join(CLOSE_SECONDS)

    def wait_for_workers(self) -> None:
        started, first_ready, said = time.monotonic(), None, set()
        while True:
            self._catch_up()
            ready, offered, now = self._dispatcher.ready, self._dispatcher.offered, time.monotonic()
            text = None
            if ready:
                first_ready = first_ready or now
                if ready == offered or now - first_ready > GATHER_SECONDS:
                    self._told, self._told_at = ready, now
                    return
            elif offered == 0:
                text = f"The cluster at {self._address} has no workers yet. Waiting for one."
                started = now
            elif now - started > PATIENCE_SECONDS:
                text = "Waiting for the workers. A machine's first study compiles for a minute."
            if text and text not in said:
                said.add(text)
                self._listener(Notice(text))
            time.sleep(0.05)

    def workers(self) -> int:
        """How many threads take tasks just now. Raises ExecutorError if the cluster is lost."""
        self._catch_up()
        ready = self._dispatcher.ready
        if ready != self._told and time.monotonic() - self._told_at > NEWS_SECONDS:
            self._told, self._told_at = ready, time.monotonic()
            text = f"Now on {counted(ready, 'worker')}."
            self._listener(Notice(text if ready else "No worker is left. Waiting for one."))
        return ready

    def traffic(self) -> dict[str, dict[str, int]]:
        """For each kind of task: their number, bytes and CPU time. Read it after `shutdown`."""
        return {name: dict(counts) for name, counts in self._dispatcher.traffic.items()}

    def _catch_up(self) -> None:
        while not self._events.empty():
            self._listener(self._events.get())
        if self._error:
            raise self._error

    def _run(self) -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: self._loop) as runner, _dask_is_quiet():
                self._loop.set_exception_handler(lambda *_: None)  # of transfers that we gave up
                runner.run(self._live())
        except Exception as error:
            self._fail(error)

    async def _live(self) -> None:
        from distributed import Client

        client: Any = Client(
            self._address, asynchronous=True, set_as_default=False, timeout=CONNECT_SECONDS
        )
        work = asyncio.create_task(self._work(client))
        work.add_done_callback(lambda _: self._stop.set())
        await self._stop.wait()
        work.cancel()
        self._fail(ExecutorError("The cluster's tasks have been cancelled."))
        await client.close(timeout=CLOSE_SECONDS)

    async def _work(self, client: Any) -> None:
        try:
            async with asyncio.timeout(2 * CONNECT_SECONDS):
                await client
            self._dispatcher = Dispatcher(client, self._events.put)
            self._settled.set()
            await self._dispatcher.run()
        except Exception as error:
            self._fail(error)

    def _fail(self, error: Exception) -> None:
        """Only the first failure counts."""
        with self._guard:
            if self._error:
                return
            self._error = self._explain(error)
        self._settled.set()
        for future in list(self._waiting):
            future.set_exception(self._error)

    def _explain(self, error: Exception) -> ExecutorError:
        if isinstance(error, ExecutorError):
            return error
        cause = "" if isinstance(error, OSError) else f" ({type(error).__name__}: {error})"
        if self._settled.is_set():
            explained = ExecutorError(
                f"The scheduler at {self._address} was lost{cause}. What is finished is saved: run "
                "the command again to go on, on a cluster or without --scheduler."
            )
        elif self._address.startswith("tls://") and isinstance(error, TypeError):
            explained = ExecutorError(
                f"{self._address} needs certificates. In Dask's configuration, set ca-file, "
                "client.cert and client.key under distributed.comm.tls."
            )
        else:
            explained = ExecutorError(
                f"No Dask scheduler answers at {self._address}{cause}. Check that one is running, "
                'and give the address that it prints after "Scheduler at".'
            )
        explained.__cause__ = error
        return explained


def _check(address: str) -> None:
    if not (match := ADDRESS.fullmatch(address)) or not 0 < int(match["port"]) < 1 << 16:
        raise StudyError(
            f'"{address}" is not a scheduler\'s address. Write it as tcp://HOST:PORT, such as '
            "tcp://127.0.0.1:8786, or as tls://HOST:PORT."
        )
    if util.find_spec("distributed") is None:
        raise StudyError(
            "--scheduler needs Dask, which is not installed. In azrun's folder, run: "
            'pip install ".[cluster]"'
        )


@contextmanager
def _dask_is_quiet() -> Iterator[None]:
    """Dask logs every lost connection, some with a traceback. What matters becomes a notice."""
    us = threading.get_ident()

    def is_of_others(record: logging.LogRecord) -> bool:
        return record.thread != us

    loggers = [logging.getLogger(f"distributed.{name}") for name in LOGGERS]
    for logger in loggers:
        logger.addFilter(is_of_others)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeFilter(is_of_others)
