"""Everything that a tenant can do with batches."""

import hashlib
from collections.abc import AsyncIterator, Mapping
from functools import partial
from typing import TYPE_CHECKING

from venire._engine.evaluator import Evaluator
from venire._engine.tenants import Tenant
from venire._schema.api.batch import Batch, BatchEstimate, BatchList, ResultsQuery
from venire._schema.api.history import Selection
from venire._schema.api.report import Counts, Difference, Report
from venire._schema.config.tables import ConfigFile
from venire._schema.errors import ProblemError
from venire._store import Store
from venire._workflows.batches import stored_rows as records
from venire._workflows.batches.estimate import estimate_batch
from venire._workflows.batches.malformed import MalformedRows
from venire._workflows.batches.reporting import Reporting
from venire._workflows.batches.selection import selected_results
from venire._workflows.batches.spec import BatchSpec, panel_specs, readable_spec
from venire._workflows.batches.upload import Accepted, Refused, read_upload
from venire._workflows.batches.with_requests import export_lines, lines_with_requests
from venire._workflows.history.export import item_lines
from venire._workflows.history.location import required
from venire._workflows.jobs import FAILED, Job, JobStore

if TYPE_CHECKING:
    from venire._workflows.history.history import History

BATCH = "batch"


class Batches:
    def __init__(
        self, evaluator: Evaluator, history: "History | None", *, store: Store, config: ConfigFile
    ) -> None:
        self._history = history
        self._evaluator = evaluator
        self._limits = config.limits
        self._panels = panel_specs(evaluator)
        self._jobs = JobStore(store, kind=BATCH, retention_seconds=config.jobs.retention_seconds)
        self._reporting = Reporting(self._jobs)

    async def create(
        self,
        tenant: Tenant,
        chunks: AsyncIterator[bytes],
        *,
        faults: Mapping[int, str],
        name: str | None,
        idempotency_key: bytes | None,
    ) -> Batch:
        upload = _Digested(chunks)
        key = self._jobs.scoped(tenant, idempotency_key) if idempotency_key else None
        if key and (batch_id := await self._jobs.id_for(key)):
            await upload.skip()
        else:
            batch_id = await self._store_upload(tenant, upload, key, faults=faults, name=name)
        job = await self._jobs.get(tenant, batch_id)
        if job.upload_digest != upload.digest:
            detail = f"This `Idempotency-Key` made {job.id}, from another body. Use a new key."
            raise ProblemError("idempotency_key_reused", detail, field="Idempotency-Key")
        return _as_batch(job)

    async def estimate(
        self, tenant: Tenant, chunks: AsyncIterator[bytes], *, faults: Mapping[int, str]
    ) -> BatchEstimate:
        price = partial(self._evaluator.estimate, tenant=tenant)
        return await estimate_batch(self._entries(tenant, chunks, faults), price)

    async def get(self, tenant: Tenant, batch_id: str) -> Batch:
        return _as_batch(await self._jobs.get(tenant, batch_id))

    async def page(self, tenant: Tenant, *, after: str | None, limit: int) -> BatchList:
        jobs, next_after = await self._jobs.page(tenant, after=after, limit=limit)
        return BatchList([_as_batch(job) for job in jobs if BatchSpec.unpack(job.spec)], next_after)

    async def results(
        self, tenant: Tenant, batch_id: str, query: ResultsQuery
    ) -> AsyncIterator[bytes]:
        """Raise before the stream starts where there is no such batch."""
        job = await self._jobs.get(tenant, batch_id)
        readable_spec(job)
        wants_all = query == ResultsQuery()
        pages = self._jobs.results(job) if wants_all else selected_results(self._jobs, job, query)
        if query.include:
            history = required(self._history)
            await history.require_up()
            return lines_with_requests(pages, history, tenant, job)
        return (b"".join(map(records.result_line, page)) async for page in pages if page)

    async def judged_rows(self, tenant: Tenant, batch_id: str) -> AsyncIterator[bytes]:
        """Yield lines with a `request` and its `result`."""
        job = await self._jobs.get(tenant, batch_id)
        readable_spec(job)
        async for lines in export_lines(self._jobs.results(job), self._history, tenant, job):
            yield lines

    async def items(self, tenant: Tenant, batch_id: str) -> AsyncIterator[bytes]:
        """Return JSON Lines of what its rows were about, to be labelled."""
        history, job = (
            required(self._history),
            await self._jobs.get(tenant, batch_id, field="batch"),
        )
        if job.pending:
            detail = "Let the batch finish first: the rows that it has reached are no fair sample."
            raise ProblemError("invalid_request", detail, field="batch")
        pages = await history.selected(tenant, Selection(batch=batch_id))
        return (item_lines(page) async for page in pages)

    async def report(
        self, tenant: Tenant, batch_id: str, *, by: str | None, confidence: float
    ) -> Report:
        job = await self._jobs.get(tenant, batch_id)
        return await self._reporting.report(job, by=by, confidence=confidence)

    async def difference(
        self, tenant: Tenant, batch_id: str, *, baseline_id: str, confidence: float
    ) -> Difference:
        job = await self._jobs.get(tenant, batch_id)
        baseline = await self._jobs.get(tenant, baseline_id, field="baseline")
        return await self._reporting.difference(job, baseline, confidence=confidence)

    async def cancel(self, tenant: Tenant, batch_id: str) -> Batch:
        await self._jobs.cancel(await self._jobs.get(tenant, batch_id))
        return await self.get(tenant, batch_id)

    async def retry(self, tenant: Tenant, batch_id: str, *, allow_new_judges: bool) -> Batch:
        job = await self._jobs.get(tenant, batch_id)
        spec, new_spec = readable_spec(job), None
        has_work = job.pending or job.statuses.get(FAILED)
        if has_work and spec.changed_in(self._panels):
            new_spec = self._renewed(spec, job, is_allowed=allow_new_judges).pack()
        await self._jobs.retry(job, spec=new_spec)
        return await self.get(tenant, batch_id)

    async def delete(self, tenant: Tenant, batch_id: str) -> None:
        """History comes first, so that a deletion which fails there can be sent again."""
        try:
            job = await self._jobs.get(tenant, batch_id)
        except ProblemError:
            # Its rows may have outlived it.
            if self._history and await self._history.erase_batch(tenant, batch_id, is_known=False):
                return
            raise
        if self._history:
            await self._history.erase_batch(tenant, batch_id, is_known=True)
        await self._jobs.delete(job)

    def _entries(
        self, tenant: Tenant, chunks: AsyncIterator[bytes], faults: Mapping[int, str]
    ) -> AsyncIterator[Accepted | Refused]:
        return read_upload(
            chunks, tenant, evaluator=self._evaluator, limits=self._limits, faults=faults
        )

    async def _store_upload(
        self,
        tenant: Tenant,
        upload: "_Digested",
        key: str | None,
        *,
        faults: Mapping[int, str],
        name: str | None,
    ) -> str:
        panels, pins = {}, {}
        malformed = MalformedRows(max_rows=self._limits.max_malformed_rows)
        async with self._jobs.draft(tenant, within_quota=True) as draft:
            async for entry in self._entries(tenant, upload.chunks(), faults):
                if isinstance(entry, Refused):
                    malformed.add(entry.problem, line=entry.row.line, uploaded_bytes=upload.size)
                    await draft.add_settled(records.failed(entry.row, entry.problem))
                else:
                    panels.update({name: self._panels[name] for name in entry.panels})
                    pins.update(entry.pins)
                    await draft.add(entry.text, summary=records.pack_summary(entry.row))
            if not panels:
                raise malformed.no_good_row()
            spec = BatchSpec(panels=panels, calibrations=pins, name=name).pack()
            return await draft.submit(spec=spec, upload_digest=upload.digest, idempotency_key=key)

    def _renewed(self, spec: BatchSpec, job: Job, *, is_allowed: bool) -> BatchSpec:
        if missing := spec.panels.keys() - self._panels.keys():
            detail = f"This batch needs panels that are gone: {', '.join(sorted(missing))}."
            raise ProblemError("judges_changed", detail)
        if not is_allowed:
            raise ProblemError(
                "judges_changed",
                "These panels have changed since the batch was accepted: "
                f"{', '.join(spec.changed_in(self._panels))}. Upload it again, or pass "
                "`allow_new_judges=true` to have only its remaining rows judged by the new ones.",
            )
        # A pending row may be with the old judges at this moment.
        may_be_in_flight = job.state != "queued" and job.pending > 0
        return BatchSpec(
            panels={name: self._panels[name] for name in spec.panels},
            calibrations=spec.calibrations,
            name=spec.name,
            mixed_judges=spec.mixed_judges or may_be_in_flight or _has_verdicts(job),
        )


class _Digested:
    """An upload, hashed as it is read."""

    def __init__(self, chunks: AsyncIterator[bytes]) -> None:
        self._chunks = chunks
        self._hash = hashlib.sha256()
        self.size = 0  # so far

    @property
    def digest(self) -> str:
        return self._hash.hexdigest()

    async def chunks(self) -> AsyncIterator[bytes]:
        async for chunk in self._chunks:
            self._hash.update(chunk)
            self.size += len(chunk)
            yield chunk

    async def skip(self) -> None:
        async for _ in self.chunks():
            pass


def _has_verdicts(job: Job) -> bool:
    return any(rows for status, rows in job.statuses.items() if status != FAILED)


def _as_batch(job: Job) -> Batch:
    spec = readable_spec(job)
    decided, abstained, failed = (job.statuses.get(s, 0) for s in ("decided", "abstained", FAILED))
    return Batch(
        id=job.id,
        state=job.state,
        counts=Counts(job.total, decided, abstained, failed, job.pending),
        usage=job.usage,
        waiting=job.waiting,
        panels={name: panel.models for name, panel in spec.panels.items()},
        mixed_judges=spec.mixed_judges,
        created_at=job.created_at,
        finished_at=job.finished_at,
        expires_at=job.expires_at,
        name=spec.name,
    )
