"""Each version's drift state in Redis. Any replica may change it; no change is lost or doubled."""

import asyncio
import random
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from itertools import count

from msgspec import structs

from venire._engine.tenants import Tenant
from venire._schema.api.drift import Alarm, RecordedWithdrawal, Refit
from venire._schema.config.monitoring import DriftConfig
from venire._schema.errors import StoreError
from venire._stats.drift.baseline import baseline_of
from venire._stats.drift.error_tests import ERROR_KINDS, ErrorTest
from venire._stats.drift.state import is_innocent
from venire._telemetry.logs import get_logger
from venire._telemetry.metrics import Metrics
from venire._workflows.calibrations.evidence import PlacedWithdrawal, fields_of, withdrawal_id
from venire._workflows.calibrations.keyspace import run_script
from venire._workflows.calibrations.monitoring.drift_state import DriftState
from venire._workflows.calibrations.records import DriftRecord, VersionNote
from venire._workflows.calibrations.store import CalibrationStore, Head

_MOST_CLASHES = 20
_FIRST_LABELS = 20


class DriftStore:
    def __init__(
        self, calibration_store: CalibrationStore, *, config: DriftConfig, metrics: Metrics
    ) -> None:
        self.config, self._calibration_store = config, calibration_store
        self._store, self._metrics = calibration_store.store, metrics

    async def read(self, head: Head, version: int) -> DriftState:
        return (await self._read(head, version))[0]

    async def behind_corrections(
        self, head: Head, notes: Mapping[int, VersionNote]
    ) -> dict[int, DriftState]:
        """Return the standing versions that a correction has yet to test, the watched one first."""
        older = [n for n in head.unwithdrawn if notes[n].revision < head.corrected]
        older.sort(key=lambda number: (number == head.watched, number), reverse=True)
        states = {number: await self.read(head, number) for number in older}
        return {n: state for n, state in states.items() if state.corrected < head.corrected}

    async def change(
        self,
        tenant: Tenant,
        head: Head,
        version: int,
        edit: Callable[[DriftState], DriftState | None],
    ) -> None:
        """`edit` gets the latest state after each conflict, and returns None to change nothing."""
        for clashes in count():
            state, turn = await self._read(head, version)
            before = list(state.monitor.alarms)
            if (state_now := edit(state)) is None:
                return
            raised = [alarm for alarm in state_now.monitor.alarms if alarm not in before]
            # Ballots cached before an alarm may be those of a judge that is no longer the same.
            redraws = any(
                a.kind != "corrections" and not (is_innocent(a) and state.has_redrawn)
                for a in raised
            )
            state_now = structs.replace(state_now, has_redrawn=state.has_redrawn or redraws)
            alarms = state_now.monitor.alarms
            news = b"" if alarms == before else DriftRecord(alert=bool(alarms)).pack()
            withdrawals = [
                await self._withdrawal(alarm, head, version, state_now)
                for alarm in raised
                if alarm.withdraws
            ]
            effects = (int(redraws), *fields_of(withdrawals))
            given = (head.birth, version, turn, state_now.pack(), news, *effects)
            stored = await run_script(self._store, "write_watch", head.address, *given)
            if stored != 0:
                for alarm in raised if stored else ():
                    self._report(alarm, tenant, head, version)
                return
            if clashes >= _MOST_CLASHES:
                raise StoreError("Too many replicas are changing one calibration")
            await asyncio.sleep(random.uniform(0, 0.01 * (clashes + 1)))

    async def note_refit(self, tenant: Tenant, head: Head, version: int, detail: str) -> None:
        def note(state: DriftState) -> DriftState:
            state.monitor.refit = Refit(at=datetime.now(UTC), detail=detail)
            return state

        await self.change(tenant, head, version, note)

    async def note_belied_fit(
        self, tenant: Tenant, head: Head, test: ErrorTest, finding: str, *, rise_after: int
    ) -> None:
        """The labels that belie a new fit belie an older one too, if it rests on what they test."""
        if not (version := head.watched) or version not in head.unwithdrawn:
            return
        watched = await self._calibration_store.version(head, version)
        withdraws = test.judge in (None, watched and baseline_of(watched).first_judge)

        def withdraw(state: DriftState) -> DriftState:
            now = datetime.now(UTC)
            state.monitor.alarm(test.kind, test.judge, finding, now=now, withdraws=withdraws)
            return state.with_rise(test, after=rise_after)

        await self.change(tenant, head, version, withdraw)

    async def note_first_judge(self, tenant: Tenant, head: Head, version: int, judge: str) -> None:
        """Its alarm withdraws the guarantee, though it was raised while another was asked first."""

        def withdraw(state: DriftState) -> DriftState | None:
            monitor = state.monitor
            if monitor.withdrawal or not monitor.has_alarm("judge_error", judge):
                return None
            detail = f"The judge `{judge}` errs more than in the fit, and is now asked first."
            monitor.alarm("judge_error", judge, detail, now=datetime.now(UTC), withdraws=True)
            return state

        await self.change(tenant, head, version, withdraw)

    async def _withdrawal(
        self, alarm: Alarm, head: Head, version: int, state: DriftState
    ) -> PlacedWithdrawal:
        notes = await self._calibration_store.notes(head.address)
        fitted_at = rise_after = notes[version].revision if version in notes else 0
        first_labels, answered_by = [], []
        if alarm.kind in ERROR_KINDS:
            rise_after = state.rise_of(alarm.kind, alarm.judge) or fitted_at
            arrivals = self._calibration_store.arrivals
            first_labels = [*await arrivals(head.address, after=rise_after, most=_FIRST_LABELS)]
        elif alarm.kind == "corrections":
            # Later fits saw some or all of the corrections, and are checked for the rest.
            rise_after = min(state.corrected, head.corrected)
            later = (n for n, it in notes.items() if it.source == "fit" and it.revision > fitted_at)
            answered_by = sorted(
                {head.digests[n] for n in later if n in head.digests} - {head.digests[version]}
            )
        withdrawal = RecordedWithdrawal(
            id=withdrawal_id(alarm),
            alarm=alarm,
            version=version,
            first_labels=first_labels,
            answered_by=answered_by,
        )
        return PlacedWithdrawal(withdrawal=withdrawal, fitted_at=fitted_at, rise_after=rise_after)

    async def _read(self, head: Head, version: int) -> tuple[DriftState, bytes]:
        key = head.address.key("watches")
        stored, turn = await self._store.run_durable("HMGET", key, version, f"turn:{version}")
        return DriftState.unpack(stored) if stored else DriftState(), turn or b""

    def _report(self, alarm: Alarm, tenant: Tenant, head: Head, version: int) -> None:
        self._metrics.drift_alerted(alarm.kind)
        get_logger().warning(
            "drift_alert",
            kind=alarm.kind,
            judge=alarm.judge,
            withdraws=alarm.withdraws,
            tenant=tenant.name,
            calibration=head.address.name,
            version=version,
        )
