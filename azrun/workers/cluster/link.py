"""Making one call on one chosen Dask worker."""

import asyncio
import operator
import pkgutil
import uuid
from typing import Any, Self

from azrun.workers.cluster import relay, software
from azrun.workers.worker import Frames

PROBE_SECONDS = 2


class RefusedError(Exception):
    """A worker cannot take part, for the reason given."""


class Link:
    """A call's arrays travel as data beside the task. Dask neither hashes nor copies them."""

    def __init__(self, client: Any, address: str, direct: bool) -> None:
        self._client, self._address = client, address
        self.direct = direct  # or else through the scheduler

    @classmethod
    async def open(cls, client: Any, address: str) -> Self:
        """Only the scheduler need be in reach, as behind a tunnel or a firewall."""
        if client.direct_to_workers is not None:
            return cls(client, address, client.direct_to_workers)
        try:
            async with asyncio.timeout(PROBE_SECONDS):
                identity = await client.rpc(address).identity()
        except OSError:
            return cls(client, address, direct=False)
        return cls(client, address, direct=identity.get("type") == "Worker")

    async def ask(self, name: str, call: Frames) -> Frames:
        from dask.task_spec import Task

        client, here, token = self._client, [self._address], uuid.uuid4().hex
        # By name, so that the scheduler, which unpickles every task, needs no azrun.
        run = Task(None, pkgutil.resolve_name, f"{relay.__name__}:{relay.run.__name__}")
        held = await client.scatter({f"arguments-{token}": call}, workers=here, direct=self.direct)
        futures = list(held.values())
        try:
            task = client.submit(
                operator.call,
                run,
                software.installed(),
                *futures,
                key=f"{name}-{token}",
                workers=here,
            )
            futures.append(task)
            # Dask fetches several results in one go, which must outlive this call's cancelling.
            reply: Frames | str = await asyncio.shield(client.gather(task, direct=self.direct))
        except ImportError as error:
            raise RefusedError(f"this azrun is not installed there ({error})") from error
        finally:
            for future in futures:
                future.release()
        if isinstance(reply, str):
            raise RefusedError(reply)
        return reply
