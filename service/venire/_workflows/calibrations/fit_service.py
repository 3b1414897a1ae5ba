"""Starts, follows and ends a calibration's fit, which is a job on the queue."""

import asyncio
import hashlib
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from importlib import import_module
from typing import Any

import msgspec
from msgspec import structs

from venire._engine.evaluator import Evaluator
from venire._engine.tenants import Tenant
from venire._schema.api.calibration import NEWEST_LOCAL_LAYOUT, LocalLayout
from venire._schema.api.labels import CalibrationScope, FitProgress
from venire._schema.api.problem import Problem
from venire._schema.errors import ProblemError, StoreError
from venire._store import Store
from venire._workflows.batches.spec import panel_specs
from venire._workflows.calibrations.fit_estimate import FitEstimate
from venire._workflows.calibrations.keyspace import Address, run_script
from venire._workflows.calibrations.labels.store import read_labels
from venire._workflows.calibrations.planned_fits import Notes, next_look
from venire._workflows.calibrations.records import AutoRefit, FitRecord, FitSpec, Label
from venire._workflows.calibrations.review.queue import ReviewStore
from venire._workflows.calibrations.staleness import StalenessChecker
from venire._workflows.calibrations.store import CalibrationStore, Head, not_found
from venire._workflows.jobs import Job, JobStore

FIT = "fit"

_SUBMITTED_WITHIN = timedelta(seconds=15)  # a fit is named a moment before its job can be seen
_PROVISIONAL_ITEMS = 300  # more would not move its weights
_LABELS_BEFORE_ANOTHER_TRY = 10
_LOST = ProblemError(
    "internal_error", "The fit was stopped before its end. Start it again."
).problem


class FitService:
    def __init__(
        self,
        evaluator: Evaluator,
        pool: StalenessChecker,
        *,
        store: Store,
        calibration_store: CalibrationStore,
        review: ReviewStore,
        retention_seconds: int,
        owner: str,
    ) -> None:
        self.jobs = JobStore(store, kind=FIT, retention_seconds=retention_seconds)
        self._evaluator = evaluator
        self._store, self._pool, self._owner = store, pool, owner
        self._calibration_store, self._review = calibration_store, review
        self._panels = panel_specs(evaluator)

    def as_here(self, spec: FitSpec) -> FitSpec:
        """Return the spec with which this replica would make the same fit."""
        return structs.replace(spec, **self._local_terms(spec.scope))

    def _local_terms(self, scope: CalibrationScope) -> dict[str, Any]:
        judges = [judge.name for judge in self._pool.panel(scope.panel).pool]
        prints = {j: self._pool.fingerprint(j, familiar=scope.familiarity) for j in judges}
        return {"panel": self._panels[scope.panel], "fingerprints": prints, "owner": self._owner}

    async def start(
        self,
        tenant: Tenant,
        head: Head,
        *,
        challenge: AutoRefit | None = None,
        activates: bool = True,
        only_look: bool = False,
    ) -> None:
        """A running fit continues if its spec is the same. Otherwise this one replaces it."""
        notes = await self._calibration_store.notes(head.address)
        spec = FitSpec(
            name=head.address.name,
            scope=head.scope,
            revision=head.revision,
            draw=head.draw,
            challenge=challenge,
            activates=activates,
            provisional=bool(await self._unlabelled(head, notes)),
            local_layout=await self._local_layout(head, challenge),
            **self._local_terms(head.scope),
        )
        if not challenge:
            spec = structs.replace(spec, look=next_look(head, notes, spec.judges))
        if only_look and spec.look is None:  # another replica has just taken it
            return
        running = await self._job(tenant, head.fit_job)
        if running and running.state in ("queued", "running") and running.spec == spec.pack():
            return
        await _require_enough(head.labels, spec)
        is_lost = head.fit_job and (await self.under_way(tenant, head)).error
        await self._submit(tenant, head, spec, lost_job=head.fit_job if is_lost else None)

    async def _local_layout(self, head: Head, challenge: AutoRefit | None) -> LocalLayout:
        """An automatic refit is compared with the active version, so both need the same ballots."""
        if challenge and (active := await self._calibration_store.version(head, challenge.version)):
            return active.local_layout
        judges = (self._evaluator.judges[j.name] for j in self._pool.panel(head.scope.panel).pool)
        return NEWEST_LOCAL_LAYOUT if any(j.setup.config.provider == "local" for j in judges) else 1

    async def take_look(self, tenant: Tenant, head: Head, notes: Notes) -> bool:
        """Start the planned fit, if one is due. Return whether one was started."""
        if next_look(head, notes) is None:
            return False
        last = await self.latest(tenant, head) if head.fit_job else head.fit
        if last and head.fit_job and not last.error:
            return False
        is_lost = head.fit_job and await self._job(tenant, head.fit_job) is None
        has_ended_badly = last and (last.error or last.cancelled_job) and not is_lost
        if last and has_ended_badly:
            # No look was spent, but on the same labels it would end the same way.
            grown = head.labels - last.progress.labels
            if grown < _LABELS_BEFORE_ANOTHER_TRY:
                return False
        await self.start(tenant, head, only_look=True)
        return True

    async def estimate(
        self, tenant: Tenant, head: Head | None, *, familiarity: bool | None
    ) -> FitEstimate:
        notes = await self._calibration_store.notes(head.address) if head else {}
        items = await self._unlabelled(head, notes) if head else []
        return FitEstimate(self._evaluator, tenant, head, items, familiarity=familiarity)

    async def start_over(self, tenant: Tenant, head: Head) -> None:
        """After a label's deletion, since a fit under way holds a copy of it."""
        if head.fit_job is None:
            return None
        job = await self._job(tenant, head.fit_job)
        failure = await self.under_way(tenant, head)
        if job and not failure.error:
            try:
                spec = structs.replace(FitSpec.unpack(job.spec), revision=head.revision)
                await _require_enough(head.labels, spec)
                return await self._submit(tenant, head, spec)
            except ProblemError as error:
                failure = structs.replace(failure, error=error.problem)
            except StoreError:  # a full Redis takes no new copy, but the old one must still go
                await self.erase(job.id)
        failure = structs.replace(failure, error=failure.error or _LOST)
        return await self.end(tenant, head.address, head.fit_job, failure)

    async def cancel(self, head: Head) -> None:
        """It gives no version, but is shown as under way until its calls have landed."""
        if head.fit_job and head.fit:
            record = FitRecord(progress=head.fit.progress, cancelled_job=head.fit_job)
            await run_script(self._store, "end_fit", head.address, head.fit_job, record.pack())
            await self.jobs.discard(head.fit_job)

    async def latest(self, tenant: Tenant, head: Head) -> FitRecord | None:
        if head.fit_job:
            return await self.under_way(tenant, head)
        if not (head.fit and head.fit.cancelled_job):
            return head.fit
        job = await self._job(tenant, head.fit.cancelled_job)
        if job is None or job.finished_at:
            return None
        return structs.replace(head.fit, progress=_advanced(head.fit.progress, job))

    async def _submit(
        self, tenant: Tenant, head: Head, spec: FitSpec, *, lost_job: str | None = None
    ) -> None:
        """The job is named first, so that of many posted at once only one is ever submitted."""
        while True:
            async with self.jobs.draft(tenant) as draft:
                labels = 0
                async for row in self._rows(head, spec):
                    await draft.add(row)
                    labels += 1
                await draft.flush()
                progress = FitProgress(labels=labels, started_at=datetime.now(UTC))
                naming = (head.birth, draft.id, FitRecord(progress=progress).pack())
                terms = (hashlib.sha256(spec.pack()).digest(), lost_job or "", spec.revision)
                match await run_script(self._store, "begin_fit", head.address, *naming, *terms):
                    case None:
                        raise not_found()
                    case [b"erased", revision]:
                        spec = structs.replace(spec, revision=int(revision))
                        continue
                    case [b"begun", superseded]:
                        await self.erase(superseded.decode())
                        with suppress(ProblemError):  # it was erased in turn, in this moment
                            await draft.submit(spec=spec.pack(), has_finish=True)
                return

    async def _rows(self, head: Head, spec: FitSpec) -> AsyncIterator[bytes]:
        if spec.provisional:
            for item in await self._review.first_items(head, _PROVISIONAL_ITEMS):
                yield item.pack()
            return
        async for page in read_labels(self._store, head):
            for _, label in (each for each in page if each[0] <= spec.revision):
                yield label

    async def _unlabelled(self, head: Head, notes: Notes) -> list[Label]:
        """Return the items for a provisional fit, where that is the only fit that can be made."""
        has_better = any(not note.provisional for note in notes.values())
        least_labels, least_items = await _minimums()
        if has_better or head.labels >= least_labels:
            return []
        items = await self._review.first_items(head, _PROVISIONAL_ITEMS)
        return items if len(items) >= least_items else []

    async def under_way(self, tenant: Tenant, head: Head) -> FitRecord:
        """Return how far the head's job has come, with an error if it will never end."""
        assert head.fit
        progress = head.fit.progress
        if (job := await self._job(tenant, head.fit_job)) is None:
            is_new = datetime.now(UTC) < progress.started_at + _SUBMITTED_WITHIN
            return FitRecord(progress=progress, error=None if is_new else _LOST)
        error = None
        if job.state in ("done", "cancelled"):
            result = await self.jobs.finish_result(job)
            error = msgspec.json.decode(result, type=Problem) if result else _LOST
        return FitRecord(progress=_advanced(progress, job), error=error)

    async def end(
        self, tenant: Tenant, address: Address, job_id: str, record: FitRecord | None = None
    ) -> None:
        """End a fit without a version. With no record, it is as if it had never begun."""
        await run_script(self._store, "end_fit", address, job_id, record.pack() if record else "")
        await self.erase(job_id)

    async def erase(self, job_id: str) -> None:
        """The job holds a copy of every label, which must not outlast the fit."""
        if job_id:
            await self.jobs.erase(job_id)

    async def _job(self, tenant: Tenant, job_id: str | None) -> Job | None:
        with suppress(ProblemError):
            return await self.jobs.get(tenant, job_id or "")
        return None


def _advanced(progress: FitProgress, job: Job) -> FitProgress:
    judged = job.total - job.pending
    return structs.replace(progress, judged=judged, usage=job.usage, waiting=job.waiting)


async def _minimums() -> tuple[int, int]:
    """Return the fewest labels for a fit, and the fewest items for a provisional one."""
    names = ("venire._stats.fitting.fit", "venire._stats.fitting.provisional")
    fit, provisional = await asyncio.to_thread(list, map(import_module, names))  # loads NumPy
    return fit.MIN_LABELS, provisional.MIN_ITEMS


async def _require_enough(labels: int, spec: FitSpec) -> None:
    least_labels, least_items = await _minimums()
    if labels < least_labels and not spec.provisional:
        detail = (
            f"A fit needs at least {least_labels} labels, and there are {labels}. A first, "
            f"provisional one needs {least_items} items in the review queue instead."
        )
        raise ProblemError("invalid_request", detail, field="labels")
