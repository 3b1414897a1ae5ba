"""A dry run: what an upload would take."""

import asyncio
from collections.abc import AsyncIterator

from msgspec import structs

from venire._batches.judging import request_in
from venire._batches.upload import Accepted, Refused
from venire._contract.batch import BatchEstimate, BatchResult
from venire._contract.evaluation import Usage
from venire._engine.evaluator import Evaluator
from venire._engine.tenants import Tenant
from venire._errors import ProblemError

_MAX_ERRORS = 20
_ROWS_AT_ONCE = 16  # their cache look-ups share round trips
_BYTES_AT_ONCE = 2**20


async def estimate_batch(
    entries: AsyncIterator[Accepted | Refused], tenant: Tenant, evaluator: Evaluator
) -> BatchEstimate:
    async def estimate(entry: Accepted | Refused) -> tuple[Usage, int] | Refused:
        if isinstance(entry, Refused):
            return entry
        try:
            return await evaluator.estimate(request_in(entry.request), tenant)
        except ProblemError as error:
            return Refused(entry.row, error.problem)

    rows = malformed = cached_calls = 0
    usage = Usage()
    errors: list[BatchResult] = []
    async for page in _pages(entries):
        rows += len(page)
        for each in await asyncio.gather(*map(estimate, page)):
            if not isinstance(each, Refused):
                usage, cached_calls = usage + each[0], cached_calls + each[1]
            elif (malformed := malformed + 1) <= _MAX_ERRORS:
                row = each.row
                errors.append(
                    BatchResult(line=row.line, custom_id=row.custom_id, error=each.problem)
                )
    usage = structs.replace(usage, cost_usd=usage.cost_usd and round(usage.cost_usd, 9))
    return BatchEstimate(
        rows=rows, malformed=malformed, errors=errors, cached_calls=cached_calls, usage=usage
    )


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
