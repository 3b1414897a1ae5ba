"""Counts stale and alerting calibrations over all tenants, named in requests or not."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

from venire._engine.loaded_calibration import VersionStanding
from venire._schema.errors import ProblemError, StoreError
from venire._telemetry.logs import fault_fields, get_logger
from venire._telemetry.metrics import Metrics
from venire._workflows.calibrations.cache import CalibrationCache
from venire._workflows.calibrations.keyspace import Address
from venire._workflows.calibrations.staleness import StalenessChecker
from venire._workflows.calibrations.standing import standing_of
from venire._workflows.calibrations.store import CalibrationStore

_EVERY_SECONDS = 3


class _GaugeReading(NamedTuple):
    stamp: bytes
    is_stale: bool
    alerts: bool


class CalibrationGauges:
    def __init__(
        self,
        calibration_store: CalibrationStore,
        pool: StalenessChecker,
        cache: CalibrationCache,
        *,
        metrics: Metrics,
    ) -> None:
        self._calibration_store, self._pool, self._cache, self._metrics = (
            calibration_store,
            pool,
            cache,
            metrics,
        )
        self._retired: frozenset[str] = frozenset()
        self._found: dict[Address, _GaugeReading] = {}

    async def keep(self) -> None:
        while True:
            try:
                with suppress(StoreError):
                    await self._survey()
            except Exception as error:  # noqa: BLE001 - the gauge would freeze
                get_logger().error("calibration_fault", **fault_fields(error))
            mounted = (_reading(b"", each.standing) for each in self._cache.mounted.values())
            found = [*self._found.values(), *mounted]
            self._metrics.calibrations_stale.set(sum(each.is_stale for each in found))
            self._metrics.calibrations_alerting.set(sum(each.alerts for each in found))
            await asyncio.sleep(_EVERY_SECONDS)

    async def _survey(self) -> None:
        retired = self._pool.retired()
        known = self._found if retired == self._retired else {}
        found = {}
        for address, stamp in (await self._calibration_store.all_stamps()).items():
            is_current = address in known and known[address].stamp == stamp
            found[address] = (
                known[address] if is_current else await self._examine(address, stamp, retired)
            )
        self._found, self._retired = found, retired

    async def _examine(
        self, address: Address, stamp: bytes, retired: frozenset[str]
    ) -> _GaugeReading:
        try:
            head = await self._calibration_store.find(address)
            version = (
                await self._calibration_store.version(head, head.active or 0) if head else None
            )
        except ProblemError:  # in a format that this replica cannot serve
            return _GaugeReading(stamp, is_stale=True, alerts=False)
        if not (head and version):
            return _reading(stamp, VersionStanding())
        standing = standing_of(head.evidence, version, self._pool.at_hand(retired))
        return _reading(stamp, standing, has_alarm=version.version in head.alerting)


def _reading(stamp: bytes, standing: VersionStanding, *, has_alarm: bool = False) -> _GaugeReading:
    return _GaugeReading(stamp, bool(standing.stale), has_alarm or bool(standing.withdrawn))
