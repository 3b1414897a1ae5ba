"""Keeps the clients pointed at the masters, and probes Redis so that no request has to."""

import asyncio
import contextlib
import time

from venire._store import faults
from venire._store.discovery import Discovery
from venire._store.faults import FaultError, StoreFault
from venire._store.health import StoreHealth
from venire._store.location import Location
from venire._store.pipelined_client import PipelinedClient

_REQUEST_TIMEOUT_SECONDS = 0.25
_DURABLE_TIMEOUT_SECONDS = 5.0
_PROBE_TIMEOUT_SECONDS = 2.0
_HEARTBEAT_SECONDS = 1.0
_RETRY_SECONDS = 0.2
_SHORTEST_PAUSE_SECONDS = 0.02
_MOST_PINGS = 12
_FLUSH_SECONDS = 0.5


class StoreMonitor:
    def __init__(self, location: Location, health: StoreHealth) -> None:
        self.discovery = Discovery(location)
        self.requests = PipelinedClient(
            location.login,
            timeout_seconds=_REQUEST_TIMEOUT_SECONDS,
            on_fault=self._note_request_fault,
            on_refusal=self._note_refusal,
        )
        self.durable = PipelinedClient(
            location.login,
            timeout_seconds=_DURABLE_TIMEOUT_SECONDS,
            on_refusal=self._note_refusal,
        )
        self.probes = PipelinedClient(location.login, timeout_seconds=_PROBE_TIMEOUT_SECONDS)
        self.checked = asyncio.Event()
        self._clients = (self.requests, self.durable, self.probes)
        self._knows_masters = False
        self._health = health
        self._request_failed = asyncio.Event()
        self._refusals: set[str] = set()

    async def watch(self, *, grace_seconds: float) -> None:
        """A server that is only starting gets `grace_seconds` before it counts as down."""
        grace_ends_at = time.monotonic() + grace_seconds
        while True:
            self._request_failed.clear()
            fault = await self._find_fault()
            if fault and self._health.fault == faults.STARTING and time.monotonic() < grace_ends_at:
                await asyncio.sleep(_SHORTEST_PAUSE_SECONDS)
                continue
            if fault:
                self._health.fail(fault)
            elif not self._request_failed.is_set():  # since the probe began
                self._health.recover()
            self.checked.set()
            await self._pause()

    async def close(self) -> None:
        await asyncio.gather(
            self.requests.close(flush_seconds=_FLUSH_SECONDS),
            self.durable.close(flush_seconds=_FLUSH_SECONDS),
            self.probes.close(),
            self.discovery.close(),
        )

    async def _pause(self) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(
                _RETRY_SECONDS if self._health.fault else _HEARTBEAT_SECONDS
            ):
                await self._request_failed.wait()
        await asyncio.sleep(_SHORTEST_PAUSE_SECONDS)

    async def _find_fault(self) -> StoreFault | None:
        refusals, self._refusals = self._refusals, set()
        if "READONLY" in refusals:
            # A managed Redis fails over by pointing its name at the new master.
            self.discovery.rotate()
            for client in self._clients:
                client.reconnect()
        try:
            if self._health.fault or self.discovery.topology != "standalone" or "MOVED" in refusals:
                await self._follow_masters()
            if self._health.fault is None:
                # A failure here is reported through `_note_request_fault`, as a request's is.
                with contextlib.suppress(FaultError):
                    await _ping(self.requests)
                if self._health.fault is None:
                    return None
            await _ping(self.probes)
        except FaultError as error:
            self.discovery.rotate()
            return error.fault
        return None if await _is_quick(self.requests) else faults.SLOW

    async def _follow_masters(self) -> None:
        try:
            masters = await self.discovery.find_masters()
        except FaultError:
            if not self._knows_masters:
                raise
            return  # the last known masters may be up although every sentinel is down
        self._knows_masters = True
        for client in self._clients:
            client.point_at(masters)

    def _note_request_fault(self, fault: StoreFault) -> None:
        if self._health.fault is None:
            self._health.fail(fault)
            self._request_failed.set()

    def _note_refusal(self, code: str) -> None:
        if code in faults.WRITE_REFUSALS:
            self._health.note_refused_write(code)
        if code in ("MOVED", "READONLY"):
            self._refusals.add(code)


async def _ping(client: PipelinedClient) -> None:
    try:
        await client.ask("PING")
    except FaultError as error:
        if error.code not in ("MISCONF", "NOPERM"):  # these refuse PING, yet serve reads
            raise


async def _is_quick(client: PipelinedClient) -> bool:
    with contextlib.suppress(FaultError):
        for _ in range(_MOST_PINGS):
            await _ping(client)
            if client.latency.quick or client.latency.slow:
                return client.latency.quick
    return False
