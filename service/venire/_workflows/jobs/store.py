"""The jobs of one kind, as their tenants see them: start, find, read, cancel, retry, delete."""

import asyncio
import hashlib
import re
import time
from collections.abc import AsyncIterator, Iterable
from itertools import groupby

from venire._engine.tenants import Tenant
from venire._schema.errors import ProblemError
from venire._store import Store
from venire._workflows.jobs.draft import Draft
from venire._workflows.jobs.head import read_job
from venire._workflows.jobs.job import FINISH, Job
from venire._workflows.jobs.keyspace import IDEMPOTENCY, LISTING, SWEEP, run_script

_PAGE_ROWS = 250
_PAGE_BYTES = 512 * 1024
_LANDING_SECONDS = 2.0
_POLL_SECONDS = 0.05


async def erase_every_job(store: Store) -> None:
    """Of every kind and tenant, half-uploaded ones too."""
    for job_id in await store.run_durable("ZRANGE", SWEEP, 0, -1):
        await run_script(store, "delete", job_id.decode())


class JobStore:
    def __init__(self, store: Store, *, kind: str, retention_seconds: int) -> None:
        self._store = store
        self._kind = kind
        self._retention_seconds = retention_seconds
        self._id_form = re.compile(rf"{kind}_[0-9a-f]{{30}}")

    def draft(self, tenant: Tenant, *, within_quota: bool = False) -> Draft:
        """Uploads are held `within_quota`. Fits and drift checks must go on at any size."""
        return Draft(
            self._store,
            kind=self._kind,
            tenant=tenant,
            retention_seconds=self._retention_seconds,
            within_quota=within_quota,
        )

    async def enqueue(self, tenant: Tenant, *, spec: bytes, input: bytes, summary: bytes) -> None:
        """Add one row, durably, to the job that gathers this minute's rows with this spec.

        A job for each row would have every worker look at every one of them, again and again.
        """
        await tenant.take_storage(len(input) + len(summary))
        digest = hashlib.sha256(tenant.key.encode() + spec).hexdigest()
        job_id = f"{self._kind}_{int(time.time() // 60):014x}{digest[:16]}"
        head = ("kind", self._kind, "tenant", tenant.name, "terms", spec, "finish", "none")
        terms = ("retention", self._retention_seconds * 1000, "upload_digest", "")
        entry = f"{tenant.key}:{self._kind}:{job_id}"
        await run_script(self._store, "enqueue", job_id, entry, input, summary, *head, *terms)
        await self._store.sync()

    def scoped(self, tenant: Tenant, idempotency_key: bytes) -> str:
        return f"{tenant.key}:{self._kind}:{hashlib.sha256(idempotency_key).hexdigest()}"

    async def id_for(self, scoped_key: str) -> str | None:
        job_id: bytes | None = await self._store.run_durable("HGET", IDEMPOTENCY, scoped_key)
        return job_id.decode() if job_id else None

    async def get(self, tenant: Tenant, job_id: str, *, field: str | None = None) -> Job:
        job = await read_job(self._store, job_id) if self._id_form.fullmatch(job_id) else None
        if job is None or job.tenant != tenant.name:
            raise self._not_found(field)
        return job

    async def page(
        self, tenant: Tenant, *, after: str | None, limit: int
    ) -> tuple[list[Job], str | None]:
        """Return jobs, newest first, and the `after` of the next page."""
        if after is not None and not self._id_form.fullmatch(after):
            detail = "`after` must be the `next` of an earlier page."
            raise ProblemError("invalid_request", detail, field="after")
        prefix = f"{tenant.key}:{self._kind}:"
        span = (f"({prefix}{after or '~'}", f"({prefix}")
        entries = await self._store.run_durable(
            "ZREVRANGEBYLEX", LISTING, *span, "LIMIT", 0, limit + 1
        )
        ids = [entry.decode().removeprefix(prefix) for entry in entries[:limit]]
        jobs = await asyncio.gather(*(read_job(self._store, job_id) for job_id in ids))
        return [job for job in jobs if job], ids[-1] if len(entries) > limit else None

    async def results(self, job: Job) -> AsyncIterator[list[bytes]]:
        """Yield pages of the results that there are so far, in the order of the rows."""
        async for page in self._pages(job, "results", first=0, last=job.total - 1):
            yield [result for result, is_settled in page if is_settled]

    async def results_at(self, job: Job, indexes: Iterable[int]) -> AsyncIterator[dict[int, bytes]]:
        """Yield pages of these rows' results, by index. Rows that have none are left out."""
        for _, near in groupby(sorted(indexes), lambda index: index // _PAGE_ROWS):
            wanted = set(near)
            first = min(wanted)
            async for page in self._pages(job, "results", first=first, last=max(wanted)):
                yield {
                    index: result
                    for index, (result, is_settled) in enumerate(page, first)
                    if is_settled and index in wanted
                }
                first += len(page)

    def summaries(self, job: Job) -> AsyncIterator[list[tuple[bytes, int]]]:
        """Yield pages of every row's summary, each with whether the row has a result."""
        return self._pages(job, "summaries", first=0, last=job.total - 1)

    async def finish_result(self, job: Job) -> bytes | None:
        [(result, is_settled)] = await anext(self._pages(job, "results", first=FINISH, last=FINISH))
        return result if is_settled else None

    async def cancel(self, job: Job) -> None:
        """Wait a little for the rows in flight, so that as a rule its cost is final on return."""
        await run_script(self._store, "cancel", job.id)
        await self._await_landing(job.id)

    async def discard(self, job_id: str) -> None:
        """Cancel it and erase its rows. It can be seen until those in flight have landed."""
        await run_script(self._store, "discard", job_id)
        await self._await_landing(job_id)

    async def retry(self, job: Job, *, spec: bytes | None = None) -> None:
        """Reopen the failed rows and resume a cancelled job, with a new spec if one is given."""
        after: bytes | None = b"-1"
        while after is not None:
            after = await run_script(self._store, "retry", job.id, after, spec or "")

    async def delete(self, job: Job) -> None:
        await self.erase(job.id)

    async def erase(self, job_id: str) -> None:
        """Whether or not it has been submitted. The caller vouches for whose it is."""
        await run_script(self._store, "delete", job_id)

    async def _await_landing(self, job_id: str) -> None:
        give_up_at = time.monotonic() + _LANDING_SECONDS
        while time.monotonic() < give_up_at:
            job = await read_job(self._store, job_id)
            if job is None or job.finished_at or job.state != "cancelled":
                return
            await asyncio.sleep(_POLL_SECONDS)

    async def _pages(
        self, job: Job, part: str, *, first: int, last: int
    ) -> AsyncIterator[list[tuple[bytes, int]]]:
        while first <= last:
            end = min(first + _PAGE_ROWS - 1, last)
            page = await run_script(self._store, "read", job.id, part, first, end, _PAGE_BYTES)
            if page is None:
                raise self._not_found()
            yield page
            first += len(page)

    def _not_found(self, field: str | None = None) -> ProblemError:
        detail = f"There is no such {self._kind}. It may have been deleted, or have expired."
        return ProblemError("not_found", detail, field=field)
