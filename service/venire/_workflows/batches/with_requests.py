"""Joins a batch's results with its rows, whose text only history keeps."""

import time
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import structs

from venire._engine.evaluation_ids import id_of_batch_row
from venire._engine.tenants import Tenant
from venire._schema.api.batch import BatchResult
from venire._schema.api.history import StoredEvaluation
from venire._workflows.batches.stored_rows import unpack_result
from venire._workflows.history.export import given_fields
from venire._workflows.jobs import Job

if TYPE_CHECKING:
    from venire._workflows.history.history import History

_Pages = AsyncIterator[list[bytes]]


async def lines_with_requests(
    pages: _Pages, history: "History", tenant: Tenant, job: Job
) -> AsyncIterator[bytes]:
    async for result, stored in _joined(pages, history, tenant, job):
        request = stored.request if stored else None
        yield msgspec.json.encode(structs.replace(result, request=request)) + b"\n"


async def export_lines(
    pages: _Pages, history: "History | None", tenant: Tenant, job: Job
) -> AsyncIterator[bytes]:
    """Each has a `result`, and a `request` that is empty where the row is not kept."""
    async for result, stored in _joined(pages, history, tenant, job):
        yield msgspec.json.encode({"request": _as_uploaded(stored), "result": result}) + b"\n"


async def _joined(
    pages: _Pages, history: "History | None", tenant: Tenant, job: Job
) -> AsyncIterator[tuple[BatchResult, StoredEvaluation | None]]:
    judged_by = job.finished_at.timestamp() if job.finished_at else time.time()
    async for page in pages:
        results = {
            id_of_batch_row(job.id, job.created_at, result.line): result
            for result in map(unpack_result, page)
        }
        if history is None:
            for result in results.values():
                yield result, None
            continue
        async for id, stored in history.each_of(tenant, list(results), kept_by=judged_by):
            yield results[id], stored


def _as_uploaded(stored: StoredEvaluation | None) -> dict[str, Any]:
    if stored is None or (place := stored.batch) is None:
        return {}
    own = {"group": place.group, "label": place.label, "sampling": place.sampling}
    return given_fields(stored.request) | {name: v for name, v in own.items() if v is not None}
