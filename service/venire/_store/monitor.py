"""Keeps the lanes pointed at the masters, and probes in the background so that no request does."""

import asyncio
import contextlib
import time

from venire._store import faults
from venire._store.discovery import Discovery
from venire._store.faults import Fault, FaultError
from venire._store.health import Health
from venire._store.lane import Lane
from venire._store.link import Link
from venire._store.location import Location

_REQUEST_PATIENCE_SECONDS = 0.25
_DURABLE_PATIENCE_SECONDS = 5.0
_PROBE_PATIENCE_SECONDS = 2.0
_HEARTBEAT_SECONDS = 1.0
_RETRY_SECONDS = 0.2
_SHORTEST_PAUSE_SECONDS = 0.02
_MOST_PINGS = 12
_FLUSH_SECONDS = 0.5


class Monitor:
    def __init__(self, location: Location, health: Health) -> None:
        self.discovery = Discovery(location)
        self.requests = Lane(
            location.login,
            patience_seconds=_REQUEST_PATIENCE_SECONDS,
            on_fault=self._note_request_fault,
            on_refusal=self._note_refusal,
        )
        self.durable = Lane(
            location.login,
            patience_seconds=_DURABLE_PATIENCE_SECONDS,
            on_refusal=self._note_refusal,
        )
        self.probes = Lane(location.login, patience_seconds=_PROBE_PATIENCE_SECONDS)
        self.checked = asyncio.Event()
        self._lanes = (self.requests, self.durable, self.probes)
        self._health = health
        self._alarm = asyncio.Event()
        self._refusals: set[str] = set()

    async def watch(self, *, grace_seconds: float) -> None:
        """A server that is only starting gets `grace_seconds` before it counts as down."""
        grace_ends_at = time.monotonic() + grace_seconds
        while True:
            self._alarm.clear()
            fault = await self._find_fault()
            if fault and self._health.fault == faults.STARTING and time.monotonic() < grace_ends_at:
                await asyncio.sleep(_SHORTEST_PAUSE_SECONDS)
                continue
            if fault:
                self._health.fail(fault)
            elif not self._alarm.is_set():  # else a request has met a fault since the probe began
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
                await self._alarm.wait()
        await asyncio.sleep(_SHORTEST_PAUSE_SECONDS)

    async def _find_fault(self) -> Fault | None:
        refusals, self._refusals = self._refusals, set()
        if "READONLY" in refusals:
            # A managed Redis fails over by pointing its name at the new master.
            self.discovery.doubt()
            for lane in self._lanes:
                lane.close_idle_links()
        try:
            if self._health.fault or self.discovery.topology != "standalone" or "MOVED" in refusals:
                await self._follow_masters()
            if self._health.fault is None:
                await self._keep_request_links_open()
                if self._health.fault is None:
                    return None
            await asyncio.gather(*map(_ping, _links(self.probes)))
        except FaultError as error:
            self.discovery.doubt()
            return error.fault
        quick = await asyncio.gather(*map(_is_quick, _links(self.requests)))
        return None if all(quick) else faults.SLOW

    async def _follow_masters(self) -> None:
        try:
            routes = await self.discovery.find_masters()
        except FaultError:
            if not self.requests.routes.masters:
                raise
            return  # the last known masters may be well although no sentinel is
        for lane in self._lanes:
            lane.follow(routes)

    async def _keep_request_links_open(self) -> None:
        """A link that fails here reports it, as it would for a request."""
        await asyncio.gather(*map(_ping, _links(self.requests)), return_exceptions=True)

    def _note_request_fault(self, fault: Fault) -> None:
        if self._health.fault is None:
            self._health.fail(fault)
            self._alarm.set()

    def _note_refusal(self, code: str) -> None:
        if code in faults.WRITE_REFUSALS:
            self._health.note_refused_write(code)
        if code in ("MOVED", "READONLY"):
            self._refusals.add(code)


def _links(lane: Lane) -> list[Link]:
    return [lane.link_to(master) for master in lane.routes.masters]


async def _ping(link: Link) -> None:
    try:
        await link.ask("PING")
    except FaultError as error:
        if error.code not in ("MISCONF", "NOPERM"):  # these refuse PING, yet serve reads
            raise


async def _is_quick(link: Link) -> bool:
    with contextlib.suppress(FaultError):
        for _ in range(_MOST_PINGS):
            await _ping(link)
            if link.pace.quick or link.pace.slow:
                return link.pace.quick
    return False
