"""Starts, follows and ends a calibration's fit, which is a job on the queue."""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from importlib import import_module

import msgspec
from msgspec import structs

from venire._batches.terms import panel_terms
from venire._calibrations.keyspace import Address, run_script
from venire._calibrations.labels import read_labels
from venire._calibrations.pool import Pool
from venire._calibrations.records import Challenge, FitRecord, FitTerms
from venire._calibrations.shelf import Head, not_found
from venire._contract.labels import CalibrationScope, FitProgress
from venire._contract.problem import Problem
from venire._engine.evaluator import Evaluator
from venire._engine.tenants import Tenant
from venire._errors import ProblemError
from venire._jobs import Archive, Job
from venire._store import Store

FIT = "fit"

_SUBMITTED_WITHIN = timedelta(seconds=15)  # a fit is named a moment before its job can be seen
_LOST = ProblemError(
    "internal_error", "The fit was stopped before its end. Start it again."
).problem


class Fits:
    def __init__(
        self, evaluator: Evaluator, pool: Pool, *, store: Store, retention_seconds: int, owner: str
    ) -> None:
        self.archive = Archive(store, kind=FIT, retention_seconds=retention_seconds)
        self._store, self._pool, self._owner = store, pool, owner
        self._panels = panel_terms(evaluator)

    def terms(
        self,
        name: str,
        scope: CalibrationScope,
        revision: int,
        draw: str,
        challenge: Challenge | None,
    ) -> FitTerms:
        """Return the terms on which this replica would fit."""
        judges = [judge.name for judge in self._pool.panel(scope.panel).pool]
        return FitTerms(
            name=name,
            scope=scope,
            revision=revision,
            panel=self._panels[scope.panel],
            fingerprints={j: self._pool.fingerprint(j, familiar=scope.familiarity) for j in judges},
            owner=self._owner,
            draw=draw,
            challenge=challenge,
        )

    async def start(
        self, tenant: Tenant, head: Head, *, challenge: Challenge | None = None
    ) -> None:
        """A fit under way goes on if it is on the same terms, and else makes way for this one."""
        terms = self.terms(
            head.address.name, head.scope, head.revision, head.draw, challenge
        ).pack()
        running = await self._job(tenant, head.fit_job)
        if running and running.state in ("queued", "running") and running.terms == terms:
            return
        await _require_enough(head.labels)
        async with self.archive.draft(tenant) as draft:
            labels = 0
            async for page in read_labels(self._store, head):
                for _, label in (each for each in page if each[0] <= head.revision):
                    await draft.add(label)
                    labels += 1
            record = FitRecord(progress=FitProgress(labels=labels, started_at=datetime.now(UTC)))
            naming = (head.birth, draft.id, record.pack())
            superseded = await run_script(self._store, "begin_fit", head.address, *naming)
            if superseded is None:
                raise not_found()
            await self.erase(tenant, superseded.decode())
            await draft.submit(terms=terms, has_finish=True)

    async def under_way(self, tenant: Tenant, head: Head) -> FitRecord:
        """Return how far the head's job has come, with an error if it will never end."""
        assert head.fit
        progress = head.fit.progress
        if (job := await self._job(tenant, head.fit_job)) is None:
            is_new = datetime.now(UTC) < progress.started_at + _SUBMITTED_WITHIN
            return FitRecord(progress=progress, error=None if is_new else _LOST)
        error = None
        if job.state in ("done", "cancelled"):
            result = await self.archive.finish_result(job)
            error = msgspec.json.decode(result, type=Problem) if result else _LOST
        judged = job.total - job.pending
        progress = structs.replace(progress, judged=judged, usage=job.usage, waiting=job.waiting)
        return FitRecord(progress=progress, error=error)

    async def end(
        self, tenant: Tenant, address: Address, job_id: str, record: FitRecord | None = None
    ) -> None:
        """End a fit without a version. With no record, it is as if it had never begun."""
        await run_script(self._store, "end_fit", address, job_id, record.pack() if record else "")
        await self.erase(tenant, job_id)

    async def erase(self, tenant: Tenant, job_id: str) -> None:
        """The job holds a copy of every label, which must not outlast the fit."""
        if job := await self._job(tenant, job_id):
            await self.archive.delete(job)

    async def _job(self, tenant: Tenant, job_id: str | None) -> Job | None:
        with suppress(ProblemError):
            return await self.archive.get(tenant, job_id or "")
        return None


async def _require_enough(labels: int) -> None:
    fitting = await asyncio.to_thread(import_module, "venire._calibration.fit")  # loads NumPy
    if labels < fitting.MIN_LABELS:
        detail = f"A fit needs at least {fitting.MIN_LABELS} labels, and there are {labels}."
        raise ProblemError("invalid_request", detail, field="labels")
