"""A job while its rows arrive. No worker sees it before it is submitted."""

import secrets
import time
from contextlib import suppress
from typing import Self

from venire._engine.tenants import Tenant
from venire._schema.errors import ProblemError, StoreError
from venire._store import Store
from venire._workflows.jobs.job import Outcome
from venire._workflows.jobs.keyspace import run_script

RESULT_BYTES = 512  # set aside for each row that waits, since a paid result is never refused
_ROW_OVERHEAD_BYTES = 128
_PAGE_ROWS = 200
_PAGE_BYTES = 512 * 1024
_PATIENCE_MS = 3_600_000  # after which the sweep takes an upload whose replica died


class Draft:
    """Leaving its block without a successful `submit` erases what was written."""

    def __init__(
        self, store: Store, *, kind: str, tenant: Tenant, retention_seconds: int, within_quota: bool
    ) -> None:
        # Ids sort by age, which is the order of a listing.
        self.id = f"{kind}_{time.time_ns() // 1000:014x}{secrets.token_hex(8)}"
        self._store = store
        self._entry = f"{tenant.key}:{kind}:{self.id}"
        self._upload_entry = f"{tenant.key}:upload:{self.id}"
        self._tenant, self._within_quota = tenant, within_quota
        self._head = ("kind", kind, "tenant", tenant.name, "retention", retention_seconds * 1000)
        self._page: list[tuple[str, bytes, bytes]] = []
        self._page_bytes = 0
        self._written = 0
        self._is_submitted = False

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if not self._is_submitted:
            with suppress(StoreError):
                await run_script(self._store, "delete", self.id)

    async def add(self, input: bytes, *, summary: bytes = b"") -> None:
        await self._add("", input, summary)

    async def add_settled(self, outcome: Outcome) -> None:
        """Add a row that needs no work, and that no retry reopens."""
        await self._add(outcome.status, outcome.result, outcome.summary)

    async def submit(
        self,
        *,
        spec: bytes,
        has_finish: bool = False,
        upload_digest: str = "",
        idempotency_key: str | None = None,
    ) -> str:
        """Return this job's id, or that of an earlier one with the same `JobStore.scoped` key."""
        await self.flush()
        finish = "wanted" if has_finish else "none"
        head = (*self._head, "terms", spec, "finish", finish, "upload_digest", upload_digest)
        loaded: bytes | None = await run_script(
            self._store, "submit", self.id, self._written, self._entry, idempotency_key or "", *head
        )
        if loaded is None:
            raise _lost()
        self._is_submitted = loaded.decode() == self.id
        return loaded.decode()

    async def _add(self, status: str, body: bytes, summary: bytes) -> None:
        self._page.append((status, body, summary))
        self._page_bytes += len(body) + len(summary)
        if len(self._page) >= _PAGE_ROWS or self._page_bytes >= _PAGE_BYTES:
            await self.flush()

    async def flush(self) -> None:
        """Write the rows so far. From then on, erasing the job makes `submit` fail."""
        if self._within_quota and self._page:
            extra_bytes = len(self._page) * (_ROW_OVERHEAD_BYTES + RESULT_BYTES)
            await self._tenant.take_storage(self._page_bytes + extra_bytes)
        page, self._page, self._page_bytes = self._page, [], 0
        fields = (field for row in page for field in row)
        if not await run_script(
            self._store, "append", self.id, _PATIENCE_MS, self._written, self._upload_entry, *fields
        ):
            raise _lost()
        self._written += len(page)


def _lost() -> ProblemError:
    detail = "The start of the upload is gone: it stalled, or Redis lost it. Send it again."
    return ProblemError("request_timeout", detail)
