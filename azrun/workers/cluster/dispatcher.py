"""Following a cluster's workers as they come and go, and feeding each of their threads.

All of it runs in one event loop. The driver chooses each task's worker itself, so that none goes
to a worker that was refused or is still compiling.
"""

import asyncio
import itertools
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from azrun.events import Listener, Notice
from azrun.workers import worker
from azrun.workers.cluster import relay
from azrun.workers.cluster.link import Link, RefusedError
from azrun.workers.pool import WorkerDiedError
from azrun.workers.scheduler import ExecutorError, name_of

POLL_SECONDS = 0.5
SILENCE_SECONDS = 60  # of the scheduler, after which it counts as lost
STRIKES = 3  # failures in a row, after which a worker that is still there is left out
# Workers that may leave under one task. A machine that goes down takes several with it.
MOST_LOSSES = 10


@dataclass(eq=False)
class Call:
    function: Callable[[], Any]
    future: Future[Any] = field(default_factory=Future)
    losses: int = 0
    number: int = field(default_factory=itertools.count().__next__)

    def __lt__(self, other: "Call") -> bool:
        """A call that lost its worker keeps its place in line."""
        return self.number < other.number


class Dispatcher:
    """Other threads may read the numbers, and nothing else."""

    def __init__(self, client: Any, listener: Listener) -> None:
        self.calls: asyncio.PriorityQueue[Call] = asyncio.PriorityQueue()
        self.ready = 0  # threads that take tasks
        self.offered: int | None = None  # threads of the workers that were not refused
        self.traffic: dict[str, Counter[str]] = defaultdict(Counter)  # by the task's name
        self._client, self._listener = client, listener
        self._attended: dict[str, asyncio.Task[None]] = {}
        self._refusals: dict[str, str] = {}
        self._processors: set[str] = set()
        self._warnings: set[str] = set()

    async def run(self) -> None:
        """Until it is cancelled. Raises OSError when the scheduler is lost."""
        try:
            while True:
                if self._client.status != "running":
                    raise ConnectionError
                async with asyncio.timeout(SILENCE_SECONDS):
                    self._follow(await self._client.scheduler.ncores_running())
                await asyncio.sleep(POLL_SECONDS)
        finally:
            for task in self._attended.values():
                task.cancel()

    def _follow(self, threads: dict[str, int]) -> None:
        for address in self._attended.keys() - threads.keys():
            self._attended.pop(address).cancel()
            self._refusals.pop(address, None)
        for address in threads.keys() - self._attended.keys():
            self._attended[address] = asyncio.create_task(self._attend(address, threads[address]))
        self.offered = sum(n for address, n in threads.items() if address not in self._refusals)

        if self._refusals and not self.offered and not self._processors:
            address, reason = next(iter(self._refusals.items()))
            raise ExecutorError(
                f"Every worker of the cluster was refused. {address}: {reason}. Install the same "
                "versions on all machines, and run the command again."
            )
        for address, reason in self._refusals.items() if self._processors else ():
            self._warn(f"A worker on {urlsplit(address).hostname} is refused: {reason}.")

    async def _attend(self, address: str, threads: int) -> None:
        try:
            link = await Link.open(self._client, address)
            async with asyncio.TaskGroup() as group:
                for _ in range(threads):
                    group.create_task(self._feed(link))
        except* Exception as errors:
            self._refusals[address] = _describe(errors.exceptions[0])

    async def _feed(self, link: Link) -> None:
        """A worker that has died fails at once. The pause lets the scheduler say that it has."""
        strikes, prepared = 0, False
        while True:
            try:
                if not prepared:
                    await self._prepare(link)
                    prepared = True
                self.ready += 1
                try:
                    while True:
                        await self._serve(link, await self.calls.get())
                        strikes = 0
                finally:
                    self.ready -= 1
            except RefusedError:
                raise
            except Exception:
                if (strikes := strikes + 1) == STRIKES:
                    raise
            await asyncio.sleep(2 * POLL_SECONDS)

    async def _prepare(self, link: Link) -> None:
        processor, error, _ = worker.unpack(await link.ask("prepare", worker.pack(relay.prepare)))
        if error is not None:
            raise RefusedError(f"it cannot run azrun ({_describe(error)})")
        self._processors.add(processor)
        if len(self._processors) > 1:
            self._warn(
                f"The workers' processors differ ({', '.join(sorted(self._processors))}). They may "
                "round differently, so the same seed may not give the same tables again."
            )

    async def _serve(self, link: Link, call: Call) -> None:
        name = name_of(call.function)
        try:
            sent = worker.pack(call.function)
        except Exception as unpicklable:
            return call.future.set_exception(unpicklable)
        try:
            received = await link.ask(name, sent)
            result, error, seconds = worker.unpack(received)
        except BaseException as failure:
            call.losses += not isinstance(failure, RefusedError)
            self._retry(call)
            raise
        self.traffic[name].update(
            tasks=1,
            bytes_sent=sum(frame.nbytes for frame in sent),
            bytes_received=sum(frame.nbytes for frame in received),
            cpu_milliseconds=round(1000 * seconds),
        )
        if error is None:
            call.future.set_result(result)
        else:
            call.future.set_exception(error)

    def _retry(self, call: Call) -> None:
        if call.losses < MOST_LOSSES:
            self.calls.put_nowait(call)
            return
        call.future.set_exception(
            WorkerDiedError(
                f"{MOST_LOSSES} workers in a row left the cluster during the same task. Look in "
                "their logs for a limit on memory or time."
            )
        )

    def _warn(self, text: str) -> None:
        if text not in self._warnings:
            self._warnings.add(text)
            self._listener(Notice(text, warning=True))


def _describe(error: BaseException) -> str:
    text = " ".join(str(error).split())
    return text if isinstance(error, RefusedError) else f"{type(error).__name__}: {text}"
