"""Counts stale and alerting calibrations over all tenants, named in requests or not."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

import structlog

from venire._calibrations.keyspace import Address
from venire._calibrations.pool import Pool
from venire._calibrations.serving import Serving
from venire._calibrations.shelf import Shelf
from venire._errors import ProblemError, StoreError
from venire._telemetry.logs import fault_fields
from venire._telemetry.metrics import Metrics

_EVERY_SECONDS = 3


class _Finding(NamedTuple):
    stamp: bytes
    is_stale: bool
    alerts: bool


class Census:
    def __init__(self, shelf: Shelf, pool: Pool, serving: Serving, *, metrics: Metrics) -> None:
        self._shelf, self._pool, self._serving, self._metrics = shelf, pool, serving, metrics
        self._retired: frozenset[str] = frozenset()
        self._found: dict[Address, _Finding] = {}

    async def keep(self) -> None:
        while True:
            try:
                with suppress(StoreError):
                    await self._survey()
            except Exception as error:  # noqa: BLE001 - the gauge would freeze
                structlog.get_logger().error("calibration_fault", **fault_fields(error))
            mounted = sum(bool(each.withdrawal) for each in self._serving.mounted.values())
            found = self._found.values()
            self._metrics.calibrations_stale.set(mounted + sum(each.is_stale for each in found))
            self._metrics.calibrations_alerting.set(sum(each.alerts for each in found))
            await asyncio.sleep(_EVERY_SECONDS)

    async def _survey(self) -> None:
        retired = self._pool.retired()
        known = self._found if retired == self._retired else {}
        found = {}
        for address, stamp in (await self._shelf.all_stamps()).items():
            is_current = address in known and known[address].stamp == stamp
            found[address] = (
                known[address] if is_current else await self._examine(address, stamp, retired)
            )
        self._found, self._retired = found, retired

    async def _examine(self, address: Address, stamp: bytes, retired: frozenset[str]) -> _Finding:
        try:
            head = await self._shelf.find(address)
            version = await self._shelf.version(head, head.active or 0) if head else None
        except ProblemError:  # in a format that this replica cannot serve
            return _Finding(stamp, is_stale=True, alerts=False)
        drift = head.drift.get(head.active or 0) if head else None
        is_stale = bool(version and self._pool.staleness(version, retired))
        has_fallen = head is not None and head.active in head.fallen
        return _Finding(stamp, is_stale, alerts=has_fallen or bool(drift and drift.alert))
