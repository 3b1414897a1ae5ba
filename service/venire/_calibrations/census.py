"""Counts stale calibrations over all tenants, whether or not a request has named them."""

import asyncio
from contextlib import suppress

import structlog
from prometheus_client import Gauge

from venire._calibrations.keyspace import Address
from venire._calibrations.pool import Pool
from venire._calibrations.serving import Serving
from venire._calibrations.shelf import Shelf
from venire._errors import ProblemError, StoreError
from venire._telemetry.logs import fault_fields

_EVERY_SECONDS = 10


class Census:
    def __init__(self, shelf: Shelf, pool: Pool, serving: Serving, *, stale: Gauge) -> None:
        self._shelf, self._pool, self._serving, self._stale = shelf, pool, serving, stale
        self._retired: frozenset[str] = frozenset()
        self._found: dict[Address, tuple[bytes, bool]] = {}

    async def keep(self) -> None:
        while True:
            try:
                with suppress(StoreError):
                    await self._survey()
            except Exception as error:  # noqa: BLE001 - the gauge would freeze
                structlog.get_logger().error("calibration_fault", **fault_fields(error))
            mounted = sum(bool(each.withdrawal) for each in self._serving.mounted.values())
            self._stale.set(mounted + sum(is_stale for _, is_stale in self._found.values()))
            await asyncio.sleep(_EVERY_SECONDS)

    async def _survey(self) -> None:
        retired = self._pool.retired()
        known = self._found if retired == self._retired else {}
        found = {}
        for address, stamp in (await self._shelf.all_stamps()).items():
            is_current = address in known and known[address][0] == stamp
            found[address] = (
                known[address] if is_current else (stamp, await self._is_stale(address, retired))
            )
        self._found, self._retired = found, retired

    async def _is_stale(self, address: Address, retired: frozenset[str]) -> bool:
        try:
            head = await self._shelf.find(address)
            version = await self._shelf.version(head, head.active or 0) if head else None
        except ProblemError:  # in a format that this replica cannot serve
            return True
        return bool(version and self._pool.staleness(version, retired))
