"""Starts whatever a calibration is due for: a check of new labels, a canary round, or a fit.

Every replica polls, and only one at a time handles a calibration. If two ever do, their checks
share an idempotency key, and the drift state takes a check's findings only once.
"""

import asyncio
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import msgspec
from msgspec import structs

from venire._engine.tenants import Tenant, Tenants
from venire._schema.api.calibration import Calibration
from venire._schema.errors import ProblemError, StoreError
from venire._stats.drift.baseline import baseline_of
from venire._stats.drift.state import is_innocent
from venire._telemetry.logs import fault_fields, get_logger
from venire._workflows.calibrations.cache import CalibrationCache
from venire._workflows.calibrations.fit_service import FitService
from venire._workflows.calibrations.keyspace import DUE, Address, run_script
from venire._workflows.calibrations.labels.entries import is_random
from venire._workflows.calibrations.monitoring.check_job import DriftCheckJob
from venire._workflows.calibrations.monitoring.drift_state import (
    DriftCheckSpec,
    DriftState,
    Purpose,
)
from venire._workflows.calibrations.monitoring.drift_store import DriftStore
from venire._workflows.calibrations.planned_fits import target_progress
from venire._workflows.calibrations.records import AutoRefit, VersionNote
from venire._workflows.calibrations.review.queue import ReviewStore
from venire._workflows.calibrations.store import CalibrationStore, Head

_AT_ONCE = 20
_TURN_SECONDS = 10  # after which another replica attends in place of one that has died
_BUSY_SECONDS = 30
_IDLE_SECONDS = 300
_FIT_GOES_FIRST = timedelta(minutes=1)
_LABELS_PER_CHECK = 500
_REFIT_LABELS = 60


class DriftScheduler:
    def __init__(
        self,
        tenants: Tenants,
        *,
        calibration_store: CalibrationStore,
        cache: CalibrationCache,
        drift_store: DriftStore,
        checks: DriftCheckJob,
        fits: FitService,
        review: ReviewStore,
    ) -> None:
        self._tenants, self._calibration_store, self._cache = tenants, calibration_store, cache
        self._drift_store, self._checks, self._fits, self._review = (
            drift_store,
            checks,
            fits,
            review,
        )
        self._store, self._config = calibration_store.store, drift_store.config

    async def look(self) -> None:
        due = await self._store.run_durable("ZRANGEBYSCORE", DUE, 0, _in(0), "LIMIT", 0, _AT_ONCE)
        await asyncio.gather(*(self._take_turn(Address.of_entry(each)) for each in due))

    async def _take_turn(self, address: Address) -> None:
        turn, seconds = _in(_TURN_SECONDS), float(_BUSY_SECONDS)
        with suppress(StoreError):
            if not await run_script(self._store, "take_turn", address, _in(0), turn):
                return
            try:
                if head := await self._calibration_store.find(address):
                    seconds = await self._attend(head)
            except (ProblemError, StoreError):  # deleted meanwhile, or for another replica to read
                seconds = _TURN_SECONDS
            except Exception as error:  # noqa: BLE001 - one calibration must not stop the others
                get_logger().error("calibration_fault", **fault_fields(error))
            await run_script(self._store, "end_turn", address, turn, _in(seconds))

    async def _attend(self, head: Head) -> float:
        """Return the seconds until the next poll. A new label or a check can bring it forward."""
        await self._review.expire(head.address)
        tenant = self._tenants.named(head.tenant)
        notes = await self._calibration_store.notes(head.address)
        if await self._fits.take_look(tenant, head, notes):
            return _TURN_SECONDS
        if (watched := head.watched) is None or (note := notes[watched]).provisional:
            return _IDLE_SECONDS
        state = await self._drift_store.read(head, watched)
        if watched not in head.unwithdrawn and not state.monitor.withdrawal:
            return _IDLE_SECONDS  # withdrawn elsewhere: only a fit can use what the judges say
        await self._check_first_judge(tenant, head, watched, state)
        after = max(state.counted, note.revision)
        last, arrived = await self._arrivals(head, after)
        canary_in = self._canary_in(state) if head.labels else _IDLE_SECONDS
        unchecked = await self._drift_store.behind_corrections(head, notes)
        is_counted = last == after and not unchecked
        target = target_progress(head, notes)
        wants_refit = self._wants_refit(head, state) and not (target and target.next_look)
        if is_counted and canary_in > 0 and not wants_refit:
            return min(canary_in, _IDLE_SECONDS)

        if (
            head.fit_job
            and head.fit
            and datetime.now(UTC) < head.fit.progress.started_at + _FIT_GOES_FIRST
        ):
            return 1  # it is paying for the same ballots
        loaded = await self._cache.learn(head, watched)
        if loaded is None or loaded.is_stale:
            return _TURN_SECONDS  # another replica may have its judges
        version = loaded.calibration
        if last > after:
            await self._begin(tenant, head, version, "labels", (state.counted, last), arrived)
        elif wants_refit:
            await self._refit(tenant, head, note)
        await self._check_corrections(tenant, head, notes, unchecked)
        if canary_in <= 0:
            span = (state.canary_rounds, state.canary_rounds + 1)
            chosen = await self._canary_set(tenant, head, version.version, state)
            await self._begin(tenant, head, version, "canary", span, chosen)
        return min(canary_in, _BUSY_SECONDS) if canary_in > 0 else _BUSY_SECONDS

    async def _check_first_judge(
        self, tenant: Tenant, head: Head, version: int, state: DriftState
    ) -> None:
        """Retiring a judge moves the next one up, and no label need come after that."""
        if not any(alarm.kind == "judge_error" for alarm in state.monitor.alarms):
            return
        loaded = await self._cache.learn(head, version)
        if loaded is None or loaded.is_stale:
            return
        if first := baseline_of(loaded.calibration, loaded.standing.gone).first_judge:
            await self._drift_store.note_first_judge(tenant, head, version, first)

    async def _check_corrections(
        self,
        tenant: Tenant,
        head: Head,
        notes: Mapping[int, VersionNote],
        unchecked: Mapping[int, DriftState],
    ) -> None:
        """One version at a time, so that the next finds the ballots cached."""
        for number, state in unchecked.items():
            if (loaded := await self._cache.learn(head, number)) and not loaded.is_stale:
                page = (max(state.corrected, notes[number].revision), _LABELS_PER_CHECK)
                end, found = await run_script(self._store, "read_corrections", head.address, *page)
                span, ids = (state.corrected, end), [each.decode() for each in found]
                since = notes[number].labels_read_at or notes[number].created_at
                await self._begin(
                    tenant, head, loaded.calibration, "corrections", span, ids, since=since
                )
                return

    async def _arrivals(self, head: Head, after: int) -> tuple[int, list[str]]:
        """Return where the next page of labels ends, and the ids of its random ones."""
        page = await run_script(
            self._store, "read_arrivals", head.address, after, _LABELS_PER_CHECK
        )
        ids = [id.decode() for _, id, claim in page if is_random(claim)]
        return page[-1][0] if page else after, ids

    async def _begin(
        self,
        tenant: Tenant,
        head: Head,
        version: Calibration,
        purpose: Purpose,
        span: tuple[int, int],
        label_ids: Sequence[str],
        *,
        since: datetime | None = None,
    ) -> None:
        jobs, panel = self._checks.jobs, self._checks.panels[version.scope.panel]
        identity = (head.birth, version.version, purpose, span[0], panel.digest)
        key = jobs.scoped(tenant, msgspec.json.encode(identity))
        if earlier := await jobs.id_for(key):
            job = await jobs.get(tenant, earlier)
            if job.state in ("queued", "running"):
                return
            await jobs.delete(job)  # it ended without being counted
        spec = DriftCheckSpec(
            name=head.address.name,
            birth=head.birth,
            version=version.version,
            purpose=purpose,
            start=span[0],
            end=span[1],
            draw=head.draw,
            panel_name=version.scope.panel,
            panel=panel,
            since=since,
        )
        async with jobs.draft(tenant) as draft:
            for label_id in label_ids:
                await draft.add(label_id.encode())
            await draft.submit(spec=spec.pack(), has_finish=True, idempotency_key=key)

    def _canary_in(self, state: DriftState) -> float:
        if self._config.canary_seconds is None or state.monitor.withdrawal:
            return _IDLE_SECONDS
        if state.canary_at is None:
            return 0
        return self._config.canary_seconds - (datetime.now(UTC) - state.canary_at).total_seconds()

    async def _canary_set(
        self, tenant: Tenant, head: Head, version: int, state: DriftState
    ) -> list[str]:
        wanted = (str(self._config.canary_labels), *state.canary_set)
        found = await run_script(self._store, "choose_canaries", head.address, *wanted)
        if (chosen := [each.decode() for each in found]) != state.canary_set:
            await self._drift_store.change(
                tenant, head, version, lambda now: structs.replace(now, canary_set=chosen)
            )
        return chosen

    def _wants_refit(self, head: Head, state: DriftState) -> bool:
        has_cause = not all(map(is_innocent, state.monitor.alarms))
        has_labels = state.monitor.labels >= state.refit_after + _REFIT_LABELS
        is_free = head.watched == head.active and not head.fit_job
        return self._config.refit and has_cause and has_labels and is_free

    async def _refit(self, tenant: Tenant, head: Head, note: VersionNote) -> None:
        assert head.active
        challenge = AutoRefit(version=head.active, since=note.created_at)
        await self._drift_store.change(
            tenant, head, head.active, lambda w: structs.replace(w, refit_after=w.monitor.labels)
        )
        await self._fits.start(tenant, head, challenge=challenge)


def _in(seconds: float) -> int:
    return round((time.time() + seconds) * 1000)
