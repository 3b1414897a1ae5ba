"""Each version's watch in Redis. Any replica may change one, and no change is lost or doubled."""

import asyncio
import random
from collections.abc import Callable
from datetime import UTC, datetime
from itertools import count

import structlog
from msgspec import structs

from venire._calibrations.drift.records import Watch
from venire._calibrations.keyspace import run_script
from venire._calibrations.records import DriftRecord
from venire._calibrations.shelf import Head
from venire._config.oversight import DriftConfig
from venire._contract.calibration import Calibration
from venire._contract.drift import Alarm, Drift, Refit
from venire._drift.baseline import baseline_of
from venire._drift.state import Monitor, is_innocent
from venire._drift.summary import drift_of
from venire._engine.tenants import Tenant
from venire._errors import StoreError
from venire._store import Store
from venire._telemetry.metrics import Metrics

_MOST_CLASHES = 20


class Watches:
    def __init__(self, store: Store, *, config: DriftConfig, metrics: Metrics) -> None:
        self.config = config
        self._store, self._metrics = store, metrics

    async def read(self, head: Head, version: int) -> Watch:
        return (await self._read(head, version))[0]

    async def drift(self, head: Head, version: Calibration | None) -> Drift:
        floor = self.config.min_kendall_tau
        if version is None:
            return Drift(min_kendall_tau=floor)
        monitor = (await self.read(head, version.version)).monitor
        if not monitor.withdrawal and (alarmed := head.fallen.get(version.version)):
            cause = (await self.read(head, alarmed)).monitor.withdrawal
            assert cause
            detail = f"Under version {alarmed}: {cause.detail}"
            monitor.alarms.insert(0, structs.replace(cause, detail=detail))
        return drift_of(monitor, baseline_of(version), min_kendall_tau=floor)

    async def change(
        self, tenant: Tenant, head: Head, version: int, edit: Callable[[Watch], Watch | None]
    ) -> None:
        """`edit` is given the watch afresh after each clash, and returns None to leave it be."""
        for clashes in count():
            watch, turn = await self._read(head, version)
            before = list(watch.monitor.alarms)
            if (watch_now := edit(watch)) is None:
                return
            raised = [alarm for alarm in watch_now.monitor.alarms if alarm not in before]
            # Ballots cached before an alarm may be those of a judge that is no longer the same.
            redraws = any(not (is_innocent(a) and watch.has_redrawn) for a in raised)
            watch_now = structs.replace(watch_now, has_redrawn=watch.has_redrawn or redraws)
            monitor = watch_now.monitor
            news = b"" if monitor.alarms == before else _record_of(monitor).pack()
            effects = (int(redraws), int(monitor.withdrawal is not None))
            given = (head.birth, version, turn, watch_now.pack(), news, *effects)
            stored = await run_script(self._store, "write_watch", head.address, *given)
            if stored != 0:
                for alarm in raised if stored else ():
                    self._report(alarm, tenant, head, version)
                return
            if clashes >= _MOST_CLASHES:
                raise StoreError("Too many replicas are changing one calibration")
            await asyncio.sleep(random.uniform(0, 0.01 * (clashes + 1)))

    async def note_refit(self, tenant: Tenant, head: Head, version: int, detail: str) -> None:
        def note(watch: Watch) -> Watch:
            watch.monitor.refit = Refit(at=datetime.now(UTC), detail=detail)
            return watch

        await self.change(tenant, head, version, note)

    async def _read(self, head: Head, version: int) -> tuple[Watch, bytes]:
        key = head.address.key("watches")
        stored, turn = await self._store.run_durable("HMGET", key, version, f"turn:{version}")
        return Watch.unpack(stored) if stored else Watch(), turn or b""

    def _report(self, alarm: Alarm, tenant: Tenant, head: Head, version: int) -> None:
        self._metrics.drift_alerted(alarm.kind)
        structlog.get_logger().warning(
            "drift_alert",
            kind=alarm.kind,
            judge=alarm.judge,
            withdraws=alarm.withdraws,
            tenant=tenant.name,
            calibration=head.address.name,
            version=version,
        )


def _record_of(monitor: Monitor) -> DriftRecord:
    cause = monitor.withdrawal
    return DriftRecord(alert=bool(monitor.alarms), withdrawn=cause.detail if cause else None)
