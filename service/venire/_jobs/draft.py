"""A job while its rows arrive. No worker sees it before it is submitted."""

import secrets
import time
from contextlib import suppress
from typing import Self

from venire._engine.tenants import Tenant
from venire._errors import ProblemError, StoreError
from venire._jobs.job import Outcome
from venire._jobs.keyspace import run_script
from venire._store import Store

_PAGE_ROWS = 200
_PAGE_BYTES = 512 * 1024
_PATIENCE_MS = 3_600_000  # after which the sweep takes an upload whose replica died


class Draft:
    """Leaving its block without a successful `submit` erases what was written."""

    def __init__(self, store: Store, *, kind: str, tenant: Tenant, retention_seconds: int) -> None:
        # Ids sort by age, which is the order of a listing.
        self.id = f"{kind}_{time.time_ns() // 1000:014x}{secrets.token_hex(8)}"
        self._store = store
        self._entry = f"{tenant.key}:{kind}:{self.id}"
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
        terms: bytes,
        has_finish: bool = False,
        upload_digest: str = "",
        idempotency_key: str | None = None,
    ) -> str:
        """Return this job's id, or that of an earlier one with the same `Archive.scoped` key."""
        await self._flush()
        finish = "wanted" if has_finish else "none"
        head = (*self._head, "terms", terms, "finish", finish, "upload_digest", upload_digest)
        standing: bytes | None = await run_script(
            self._store, "submit", self.id, self._written, self._entry, idempotency_key or "", *head
        )
        if standing is None:
            raise _lost()
        self._is_submitted = standing.decode() == self.id
        return standing.decode()

    async def _add(self, status: str, body: bytes, summary: bytes) -> None:
        self._page.append((status, body, summary))
        self._page_bytes += len(body) + len(summary)
        if len(self._page) >= _PAGE_ROWS or self._page_bytes >= _PAGE_BYTES:
            await self._flush()

    async def _flush(self) -> None:
        page, self._page, self._page_bytes = self._page, [], 0
        fields = (field for row in page for field in row)
        if not await run_script(
            self._store, "append", self.id, _PATIENCE_MS, self._written, *fields
        ):
            raise _lost()
        self._written += len(page)


def _lost() -> ProblemError:
    detail = "The start of the upload is gone: it stalled, or Redis lost it. Send it again."
    return ProblemError("request_timeout", detail)
