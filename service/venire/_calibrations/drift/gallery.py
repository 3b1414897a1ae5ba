"""Notes how live hearings go in this replica's memory, and reports to Redis every few seconds."""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime

import structlog

from venire._calibrations.drift.records import Watch
from venire._calibrations.drift.watches import Watches
from venire._calibrations.keyspace import Address
from venire._calibrations.serving import Serving
from venire._calibrations.shelf import Shelf
from venire._contract.evaluation import Evaluation
from venire._drift.traffic import Traffic, count_traffic
from venire._engine.matter import Matter
from venire._engine.standing import Standing
from venire._engine.tenants import Tenant
from venire._errors import ProblemError, StoreError
from venire._telemetry.logs import fault_fields

_REPORT_SECONDS = 2.0


class Gallery:
    def __init__(self, shelf: Shelf, serving: Serving, watches: Watches) -> None:
        self._shelf, self._serving, self._watches = shelf, serving, watches
        self._seen: dict[tuple[str, str, str], tuple[Tenant, Standing, Traffic]] = {}

    def heard(self, matter: Matter, standing: Standing, evaluation: Evaluation) -> None:
        """Cached ballots show nothing new about a judge."""
        tenant, name = matter.tenant, standing.calibration.name
        if not evaluation.usage.calls or standing.is_stale or self._serving.mount(tenant, name):
            return
        key = (tenant.key, standing.reference, standing.digest)
        if key not in self._seen:
            self._seen[key] = (tenant, standing, Traffic())
        self._seen[key][2].add_hearing(matter.case, evaluation)

    async def keep(self) -> None:
        while True:
            await asyncio.sleep(_REPORT_SECONDS)
            seen, self._seen = self._seen, {}
            for each in seen.values():
                try:
                    with suppress(StoreError, ProblemError):  # more traffic will come
                        await self._report(*each)
                except Exception as error:  # noqa: BLE001 - the other calibrations go on
                    structlog.get_logger().error("calibration_fault", **fault_fields(error))

    async def _report(self, tenant: Tenant, standing: Standing, traffic: Traffic) -> None:
        version = standing.calibration
        head = await self._shelf.head(Address(tenant.key, version.name))
        current = await self._serving.learn(head, version.version)

        def count(watch: Watch) -> Watch:
            count_traffic(watch.monitor, version, traffic, now=datetime.now(UTC))
            return watch

        if current and current.digest == standing.digest:
            await self._watches.change(tenant, head, version.version, count)
