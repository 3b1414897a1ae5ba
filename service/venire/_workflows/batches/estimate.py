"""A dry run: what an upload would take."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable

from msgspec import structs

from venire._engine.estimate import UsageEstimate
from venire._schema.api.batch import BatchEstimate, BatchResult
from venire._schema.api.evaluation import Usage
from venire._schema.api.request import EvaluationRequest
from venire._schema.errors import ProblemError
from venire._workflows.batches.batch_job import request_in
from venire._workflows.batches.upload import Accepted, Refused

MAX_ERRORS = 20
_ROWS_AT_ONCE = 16  # their cache look-ups share round trips
_BYTES_AT_ONCE = 2**20


async def estimate_batch(
    entries: AsyncIterator[Accepted | Refused],
    price: Callable[[EvaluationRequest], Awaitable[UsageEstimate]],
) -> BatchEstimate:
    async def estimate(entry: Accepted | Refused) -> UsageEstimate | Refused:
        if isinstance(entry, Refused):
            return entry
        try:
            return await price(request_in(entry.request))
        except ProblemError as error:
            return Refused(entry.row, error.problem)

    rows = malformed = 0
    total = UsageEstimate()
    errors: list[BatchResult] = []
    async for page in _pages(entries):
        rows += len(page)
        for each in await asyncio.gather(*map(estimate, page)):
            if not isinstance(each, Refused):
                total += each
            elif (malformed := malformed + 1) <= MAX_ERRORS:
                row = each.row
                errors.append(
                    BatchResult(line=row.line, custom_id=row.custom_id, error=each.problem)
                )
    return shown(total, rows=rows, malformed=malformed, errors=errors)


def shown(
    total: UsageEstimate, *, rows: int, malformed: int, errors: list[BatchResult]
) -> BatchEstimate:
    return BatchEstimate(
        rows=rows,
        malformed=malformed,
        errors=errors,
        cached_calls=total.cached_calls,
        usage=_rounded(total.most),
        least_usage=_rounded(total.least) if total.least.calls < total.most.calls else None,
    )


def _rounded(usage: Usage) -> Usage:
    return structs.replace(usage, cost_usd=usage.cost_usd and round(usage.cost_usd, 9))


async def _pages(
    entries: AsyncIterator[Accepted | Refused],
) -> AsyncIterator[list[Accepted | Refused]]:
    page: list[Accepted | Refused] = []
    size = 0
    async for entry in entries:
        page.append(entry)
        size += len(entry.text) if isinstance(entry, Accepted) else 0
        if len(page) == _ROWS_AT_ONCE or size >= _BYTES_AT_ONCE:
            yield page
            page, size = [], 0
    yield page
