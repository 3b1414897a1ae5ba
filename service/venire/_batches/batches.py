"""Everything that a tenant can do with batches."""

import hashlib
from collections.abc import AsyncIterator

from venire._batches import records
from venire._batches.estimate import estimate_batch
from venire._batches.reporting import Reporting
from venire._batches.terms import Terms, panel_terms, readable_terms
from venire._batches.upload import Accepted, Refused, read_upload
from venire._config.schema import ConfigFile
from venire._contract.batch import Batch, BatchEstimate, BatchList
from venire._contract.report import Counts, Difference, Report
from venire._engine.evaluator import Evaluator
from venire._engine.tenants import Tenant
from venire._errors import ProblemError
from venire._jobs import FAILED, Archive, Job
from venire._store import Store

BATCH = "batch"


class Batches:
    def __init__(self, evaluator: Evaluator, *, store: Store, config: ConfigFile) -> None:
        self._evaluator = evaluator
        self._limits = config.limits
        self._panels = panel_terms(evaluator)
        self._archive = Archive(store, kind=BATCH, retention_seconds=config.jobs.retention_seconds)
        self._reporting = Reporting(self._archive)

    async def create(
        self, tenant: Tenant, chunks: AsyncIterator[bytes], *, idempotency_key: bytes | None
    ) -> Batch:
        upload = _Digested(chunks)
        key = self._archive.scoped(tenant, idempotency_key) if idempotency_key else None
        if key and (batch_id := await self._archive.id_for(key)):
            await upload.skip()
        else:
            batch_id = await self._store_upload(tenant, upload, key)
        job = await self._archive.get(tenant, batch_id)
        if job.upload_digest != upload.digest:
            detail = f"This `Idempotency-Key` made {job.id}, from another body. Use a new key."
            raise ProblemError("idempotency_key_reused", detail, field="Idempotency-Key")
        return _as_batch(job)

    async def estimate(self, tenant: Tenant, chunks: AsyncIterator[bytes]) -> BatchEstimate:
        return await estimate_batch(self._entries(tenant, chunks), tenant, self._evaluator)

    async def get(self, tenant: Tenant, batch_id: str) -> Batch:
        return _as_batch(await self._archive.get(tenant, batch_id))

    async def page(self, tenant: Tenant, *, after: str | None, limit: int) -> BatchList:
        jobs, next_after = await self._archive.page(tenant, after=after, limit=limit)
        return BatchList([_as_batch(job) for job in jobs if Terms.unpack(job.terms)], next_after)

    async def results(self, tenant: Tenant, batch_id: str) -> AsyncIterator[bytes]:
        """Raise before the stream starts where there is no such batch."""
        job = await self._archive.get(tenant, batch_id)
        readable_terms(job)
        pages = self._archive.results(job)
        return (b"".join(map(records.result_line, page)) async for page in pages if page)

    async def report(
        self, tenant: Tenant, batch_id: str, *, by: str | None, confidence: float
    ) -> Report:
        job = await self._archive.get(tenant, batch_id)
        return await self._reporting.report(job, by=by, confidence=confidence)

    async def difference(
        self, tenant: Tenant, batch_id: str, *, baseline_id: str, confidence: float
    ) -> Difference:
        job = await self._archive.get(tenant, batch_id)
        baseline = await self._archive.get(tenant, baseline_id, field="baseline")
        return await self._reporting.difference(job, baseline, confidence=confidence)

    async def cancel(self, tenant: Tenant, batch_id: str) -> Batch:
        await self._archive.cancel(await self._archive.get(tenant, batch_id))
        return await self.get(tenant, batch_id)

    async def retry(self, tenant: Tenant, batch_id: str, *, allow_new_judges: bool) -> Batch:
        job = await self._archive.get(tenant, batch_id)
        terms, new_terms = readable_terms(job), None
        has_work = job.pending or job.statuses.get(FAILED)
        if has_work and terms.changed_in(self._panels):
            new_terms = self._renewed(terms, job, is_allowed=allow_new_judges).pack()
        await self._archive.retry(job, terms=new_terms)
        return await self.get(tenant, batch_id)

    async def delete(self, tenant: Tenant, batch_id: str) -> None:
        await self._archive.delete(await self._archive.get(tenant, batch_id))

    def _entries(
        self, tenant: Tenant, chunks: AsyncIterator[bytes]
    ) -> AsyncIterator[Accepted | Refused]:
        return read_upload(chunks, tenant, evaluator=self._evaluator, limits=self._limits)

    async def _store_upload(self, tenant: Tenant, upload: "_Digested", key: str | None) -> str:
        panels, pins = {}, {}
        async with self._archive.draft(tenant) as draft:
            async for entry in self._entries(tenant, upload.chunks()):
                if isinstance(entry, Refused):
                    await draft.add_settled(records.failed(entry.row, entry.problem))
                else:
                    panels[entry.request.panel] = self._panels[entry.request.panel]
                    pins.update(entry.pins)
                    await draft.add(entry.text, summary=records.pack_summary(entry.row))
            terms = Terms(panels=panels, calibrations=pins).pack()
            return await draft.submit(terms=terms, upload_digest=upload.digest, idempotency_key=key)

    def _renewed(self, terms: Terms, job: Job, *, is_allowed: bool) -> Terms:
        if missing := terms.panels.keys() - self._panels.keys():
            detail = f"This batch needs panels that are gone: {', '.join(sorted(missing))}."
            raise ProblemError("judges_changed", detail)
        if not is_allowed:
            raise ProblemError(
                "judges_changed",
                "These panels have changed since the batch was accepted: "
                f"{', '.join(terms.changed_in(self._panels))}. Upload it again, or pass "
                "`allow_new_judges=true` to have only its remaining rows judged by the new ones.",
            )
        # A pending row may be with the old judges at this moment.
        may_be_in_flight = job.state != "queued" and job.pending > 0
        return Terms(
            panels={name: self._panels[name] for name in terms.panels},
            calibrations=terms.calibrations,
            mixed_judges=terms.mixed_judges or may_be_in_flight or _has_verdicts(job),
        )


class _Digested:
    """An upload, hashed as it is read."""

    def __init__(self, chunks: AsyncIterator[bytes]) -> None:
        self._chunks = chunks
        self._hash = hashlib.sha256()

    @property
    def digest(self) -> str:
        return self._hash.hexdigest()

    async def chunks(self) -> AsyncIterator[bytes]:
        async for chunk in self._chunks:
            self._hash.update(chunk)
            yield chunk

    async def skip(self) -> None:
        async for _ in self.chunks():
            pass


def _has_verdicts(job: Job) -> bool:
    return any(rows for status, rows in job.statuses.items() if status != FAILED)


def _as_batch(job: Job) -> Batch:
    terms = readable_terms(job)
    decided, abstained, failed = (job.statuses.get(s, 0) for s in ("decided", "abstained", FAILED))
    return Batch(
        id=job.id,
        state=job.state,
        counts=Counts(job.total, decided, abstained, failed, job.pending),
        usage=job.usage,
        waiting=job.waiting,
        panels={name: panel.models for name, panel in terms.panels.items()},
        mixed_judges=terms.mixed_judges,
        created_at=job.created_at,
        finished_at=job.finished_at,
        expires_at=job.expires_at,
    )
