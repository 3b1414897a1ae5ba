"""The one way in to Redis."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import Any

from venire._errors import StoreError
from venire._store import faults
from venire._store.diagnosis import StoreDiagnosis, examine, unreachable
from venire._store.faults import FaultError
from venire._store.health import Health
from venire._store.lane import Lane
from venire._store.link import Argument, pack
from venire._store.location import parse_url
from venire._store.monitor import Monitor
from venire._store.private import PrivateRedis

_OPENING_SECONDS = 1.0
_PRIVATE_OPENING_SECONDS = 3.0


class Store:
    """Sends raw commands, and returns raw RESP2 replies or raises `StoreError`.

    A command is queued when it is issued, not when it is awaited; all that are issued in one turn
    of the event loop share a pipeline. Commands on one key apply in the order issued, within `run`
    and `send`, and within `run_durable`. None is sent twice, so one that failed may have been run.

    Connections are shared: use a script instead of MULTI, and poll instead of BLOCK or SUBSCRIBE.
    The keys of one command must share a hash tag.
    """

    def __init__(self, health: Health, monitor: Monitor | None) -> None:
        self._health = health
        self._monitor = monitor
        self._loop = asyncio.get_running_loop()

    @property
    def available(self) -> bool:
        """Whether Redis is fit for requests. A full or read-only one is, since it serves reads."""
        return self._health.fault is None

    def run(self, *command: Argument) -> asyncio.Future[Any]:
        """For the request path: fails at once while Redis is down or slow."""
        lane = self._monitor.requests if self._monitor and self.available else None
        return self._submit(command, lane)

    def run_durable(self, *command: Argument) -> asyncio.Future[Any]:
        """For background work: waits for a slow Redis, on connections of its own."""
        lane = self._monitor.durable if self._monitor and self._health.answers else None
        return self._submit(command, lane)

    def send(self, *command: Argument) -> None:
        """Like `run`, for what may be lost: dropped on any fault, and when too many are queued."""
        if self._monitor and self.available:
            with contextlib.suppress(TypeError, ValueError):
                self._monitor.requests.submit(pack(*command))

    async def diagnose(self) -> StoreDiagnosis:
        if self._monitor:
            await self._monitor.checked.wait()
        if not (self._monitor and self._health.answers):
            return unreachable(self._health.fault or faults.CLOSED)
        probes = self._monitor.probes
        return await examine(
            probes.link_to(probes.routes.masters[0]),
            topology=self._monitor.discovery.topology,
            known=self._health.fault,
        )

    def _submit(self, command: tuple[Argument, ...], lane: Lane | None) -> asyncio.Future[Any]:
        reply = self._loop.create_future()
        try:
            call = pack(*command, reply=reply)
        except (TypeError, ValueError):
            reply.set_exception(StoreError("An argument is not bytes, a number or valid text"))
            return reply
        if lane is None:
            call.fail(FaultError(self._health.fault or faults.CLOSED))
        else:
            lane.submit(call)
        return reply


@contextlib.asynccontextmanager
async def open_store(
    url: str | None, *, data_dir: Path, on_change: Callable[[bool], None] = lambda _: None
) -> AsyncIterator[Store]:
    """Open the Redis at `url`, or a private one, whether or not it is up.

    `on_change` is given `Store.available` when that is first known, and whenever it changes.
    """
    health = Health(on_change)
    try:
        private = None if url else PrivateRedis(data_dir)
    except FaultError as error:
        health.fail(error.fault)
        yield Store(health, None)
        return

    async with private.running() if private else contextlib.nullcontext():
        monitor = Monitor(private.location if private else parse_url(url or ""), health)
        if private:
            health.wording[faults.UNREACHABLE] = private.stopped
        grace_seconds = _PRIVATE_OPENING_SECONDS if private else 0
        watching = asyncio.create_task(monitor.watch(grace_seconds=grace_seconds))
        try:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(monitor.checked.wait(), grace_seconds + _OPENING_SECONDS)
            yield Store(health, monitor)
        finally:
            watching.cancel()
            health.close()
            await monitor.close()
            await asyncio.wait([watching])
