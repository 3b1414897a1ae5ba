"""The interface through which all other packages use Redis."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import Any

from venire._schema.errors import StoreError
from venire._store import faults
from venire._store.commands import Argument, encode
from venire._store.diagnosis import StoreDiagnosis, examine, unreachable
from venire._store.faults import FaultError
from venire._store.health import StoreHealth
from venire._store.location import parse_url
from venire._store.monitor import StoreMonitor
from venire._store.pipelined_client import PipelinedClient
from venire._store.private import PrivateRedis

_OPENING_SECONDS = 1.0
_PRIVATE_OPENING_SECONDS = 3.0


class Store:
    """Sends raw commands, and returns raw RESP2 replies or raises `StoreError`.

    A command is queued when it is issued, not when it is awaited; all that are issued in one turn
    of the event loop share a pipeline. Commands on one key apply in the order issued, within `run`
    and `send`, and within `run_durable`. None is sent twice, so one that failed may have been run.

    Connections are shared: use a script instead of MULTI, and poll instead of BLOCK or SUBSCRIBE.
    The keys of one command must share a hash tag: on a cluster, the whole pipeline fails otherwise.
    """

    def __init__(
        self, health: StoreHealth, monitor: StoreMonitor | None, private: PrivateRedis | None = None
    ) -> None:
        self._private = private
        self._health = health
        self._monitor = monitor
        self._loop = asyncio.get_running_loop()

    @property
    def available(self) -> bool:
        """Whether Redis can serve requests. A full or read-only one can, since reads work."""
        return self._health.fault is None

    def run(self, *command: Argument) -> asyncio.Future[Any]:
        """For the request path: fails at once while Redis is down or slow."""
        client = self._monitor.requests if self._monitor and self.available else None
        return self._submit(command, client)

    def run_durable(self, *command: Argument) -> asyncio.Future[Any]:
        """For background work: waits for a slow Redis, on connections of its own."""
        client = self._monitor.durable if self._monitor and self._health.answers else None
        return self._submit(command, client)

    def send(self, *command: Argument) -> None:
        """Like `run`, for what may be lost: dropped on any fault, and when too many are queued."""
        if self._monitor and self.available:
            with contextlib.suppress(TypeError, ValueError):
                self._monitor.requests.submit(encode(command, None))

    async def sync(self) -> None:
        """Return once the private Redis's acknowledged writes are on disk.

        Redis serves on meanwhile. Any other Redis is as durable as its operator has made it.
        """
        if self._private:
            await self.run_durable("PING")  # Redis writes its file at the end of each turn
            try:
                await asyncio.to_thread(self._private.files.sync)
            except OSError as error:
                raise StoreError("The private Redis's files could not be synced") from error

    async def diagnose(self) -> StoreDiagnosis:
        if self._monitor:
            await self._monitor.checked.wait()
        if not (self._monitor and self._health.answers):
            return unreachable(self._health.fault or faults.CLOSED)
        return await examine(
            self._monitor.probes,
            topology=self._monitor.discovery.topology,
            known=self._health.fault,
        )

    def _submit(
        self, command: tuple[Argument, ...], client: PipelinedClient | None
    ) -> asyncio.Future[Any]:
        reply = self._loop.create_future()
        try:
            queued = encode(command, reply)
        except (TypeError, ValueError):
            reply.set_exception(StoreError("An argument is not bytes, a number or valid text"))
            return reply
        if client is None:
            queued.fail(FaultError(self._health.fault or faults.CLOSED))
        else:
            client.submit(queued)
        return reply


@contextlib.asynccontextmanager
async def open_store(
    url: str | None, *, data_dir: Path | None, on_change: Callable[[bool], None] = lambda _: None
) -> AsyncIterator[Store]:
    """Open the Redis at `url`, or a private one in `data_dir`, or none. It need not be up.

    `on_change` is given `Store.available` when that is first known, and whenever it changes.
    """
    health = StoreHealth(on_change)
    if not (url or data_dir):
        health.fault = faults.NOT_ASKED_FOR  # no outage, so nothing is logged
        yield Store(health, None)
        return
    try:
        private = PrivateRedis(data_dir) if data_dir and not url else None
    except FaultError as error:
        health.fail(error.fault)
        yield Store(health, None)
        return

    async with private.running() if private else contextlib.nullcontext():
        monitor = StoreMonitor(private.location if private else parse_url(url or ""), health)
        if private:
            health.fault_overrides[faults.UNREACHABLE] = private.stopped
        grace_seconds = _PRIVATE_OPENING_SECONDS if private else 0
        watching = asyncio.create_task(monitor.watch(grace_seconds=grace_seconds))
        try:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(monitor.checked.wait(), grace_seconds + _OPENING_SECONDS)
            yield Store(health, monitor, private)
        finally:
            watching.cancel()
            health.close()
            await monitor.close()
            await asyncio.wait([watching])
