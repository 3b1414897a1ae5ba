"""Counts live evaluations in this replica's memory, and writes to Redis every few seconds."""

import asyncio
import time
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count

from venire._engine.background import Background
from venire._engine.loaded_calibration import LoadedCalibration
from venire._engine.prepared_request import PreparedRequest
from venire._engine.tenants import Tenant
from venire._panel.case import bounds_of
from venire._schema.api.evaluation import Evaluation
from venire._schema.errors import ProblemError, StoreError
from venire._stats.drift.traffic import Traffic, count_traffic
from venire._telemetry.logs import fault_fields, get_logger
from venire._workflows.calibrations.cache import CalibrationCache
from venire._workflows.calibrations.keyspace import Address
from venire._workflows.calibrations.monitoring.drift_state import DriftState
from venire._workflows.calibrations.monitoring.drift_store import DriftStore
from venire._workflows.calibrations.store import CalibrationStore, key_of

_REPORT_SECONDS = 2.0
_REPORTS_PER_BOUND = 30  # a bound in use is noted again this often
_MOST_BOUNDS = 1000


class TrafficRecorder:
    def __init__(
        self,
        calibration_store: CalibrationStore,
        cache: CalibrationCache,
        drift_store: DriftStore,
        background: Background,
    ) -> None:
        self._calibration_store, self._cache, self._drift_store = (
            calibration_store,
            cache,
            drift_store,
        )
        self._background = background
        self._bounds: set[tuple[Address, str, str]] = set()  # those noted lately
        self._seen: dict[tuple[str, str, str], tuple[Tenant, LoadedCalibration, Traffic]] = {}

    def on_evaluation(self, prepared: PreparedRequest, evaluation: Evaluation) -> None:
        if not (loaded := prepared.loaded):
            return
        tenant, name = prepared.tenant, loaded.calibration.name
        if self._cache.mount(tenant, name):
            return
        if bounds := bounds_of(prepared.request):
            self._note_bound(Address(tenant.key, name), loaded.digest, key_of(bounds))
        # Cached ballots show nothing new about a judge.
        if loaded.is_stale or not (prepared.case and evaluation.usage.calls):
            return
        key = (tenant.key, loaded.reference, loaded.digest)
        if key not in self._seen:
            self._seen[key] = (tenant, loaded, Traffic())
        self._seen[key][2].add_evaluation(prepared.case, evaluation)

    def _note_bound(self, address: Address, digest: str, key: str) -> None:
        async def note() -> None:
            with suppress(StoreError):
                await self._calibration_store.note_bound(address, key, at=time.time())

        bound = (address, digest, key)
        if bound not in self._bounds and len(self._bounds) < _MOST_BOUNDS:
            self._bounds.add(bound)
            self._background.start(note())

    async def keep(self) -> None:
        for report in count(1):
            await asyncio.sleep(_REPORT_SECONDS)
            if report % _REPORTS_PER_BOUND == 0:
                self._bounds.clear()
            seen, self._seen = self._seen, {}
            for each in seen.values():
                try:
                    with suppress(StoreError, ProblemError):  # more traffic will come
                        await self._report(*each)
                except Exception as error:  # noqa: BLE001 - the other calibrations go on
                    get_logger().error("calibration_fault", **fault_fields(error))

    async def _report(self, tenant: Tenant, loaded: LoadedCalibration, traffic: Traffic) -> None:
        version = loaded.calibration
        head = await self._calibration_store.head(Address(tenant.key, version.name))
        current = await self._cache.learn(head, version.version)

        def add(state: DriftState) -> DriftState:
            count_traffic(state.monitor, version, traffic, now=datetime.now(UTC))
            return state

        if current and current.digest == loaded.digest:
            await self._drift_store.change(tenant, head, version.version, add)
