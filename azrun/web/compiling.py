"""The first compile, in another process, so that the page can be served meanwhile."""

import asyncio
import threading
from collections.abc import Callable
from typing import Self

from starlette.requests import Request

from azrun.events import Listener, Notice, ignore
from azrun.workers.pool import WorkerPool
from azrun.workers.warmup import compile_kernels, is_compiled


class Compiling:
    """`then` is called once the kernels are compiled: at once, if they are already."""

    def __init__(self, listener: Listener, then: Callable[[], None]) -> None:
        self._listener, self._then = listener, then
        self._pool: WorkerPool | None = None

    def __enter__(self) -> Self:
        if is_compiled():
            self._then()
            return self
        self._listener(
            Notice("Compiling the rules and the search. This takes a minute or two, once.")
        )
        self._pool = WorkerPool(1)
        threading.Thread(target=self._compile, args=[self._pool], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        pool, self._pool = self._pool, None
        if pool:
            pool.shutdown()

    @property
    def is_running(self) -> bool:
        return self._pool is not None

    async def finished(self, request: Request) -> None:
        while self.is_running:
            await asyncio.sleep(0.2)

    def _compile(self, pool: WorkerPool) -> None:
        """If it fails, each kernel is compiled when a request first needs it."""
        failure = pool.submit(compile_kernels, ignore).exception()
        if not self.is_running:
            return
        try:
            if failure:
                self._listener(Notice(f"Compiling failed: {failure}", warning=True))
            else:
                self._then()
        finally:
            self.__exit__()
