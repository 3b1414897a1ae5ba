"""One attempt at one row, from its claim to its record."""

import asyncio

from msgspec import structs

from venire._schema.errors import ProblemError, StoreError
from venire._workflows.jobs.job import JobHandler, Outcome, RetryableFailure
from venire._workflows.jobs.load import MAX_TAKEOVERS
from venire._workflows.jobs.queue import LeasedRow, Queue
from venire._workflows.jobs.retries import postponement
from venire._workflows.jobs.telemetry import JobTelemetry

_STORE_RETRY_SECONDS = 0.5


async def attempt(
    claim: LeasedRow, kind: JobHandler, *, queue: Queue, telemetry: JobTelemetry
) -> None:
    outcome = await _outcome(claim, kind, telemetry)
    wait = postponement(claim.row, outcome.retryable)
    while True:
        try:
            if await queue.settle(claim, outcome, wait):
                telemetry.settled(claim, "postponed" if wait else outcome.status)
            return
        except StoreError:  # the outcome is paid for, so it waits out any outage
            await asyncio.sleep(_STORE_RETRY_SECONDS)


async def _outcome(claim: LeasedRow, kind: JobHandler, telemetry: JobTelemetry) -> Outcome:
    job, row = claim.job, claim.row
    if row.takeovers > MAX_TAKEOVERS:
        detail = f"A replica stopped responding {row.takeovers} times while working on this row."
        return await kind.fail(job, row, ProblemError("internal_error", detail).problem)
    try:
        return await kind.handle(job, row)
    except StoreError as error:
        problem = ProblemError("store_unavailable", f"This needs Redis. {error}.").problem
        retryable = RetryableFailure(reason=problem.detail, attempts=60, is_outage=True)
        return structs.replace(await kind.fail(job, row, problem), retryable=retryable)
    except Exception as error:  # noqa: BLE001 - a fault on one row must not sink the rest
        telemetry.crashed(error, claim)
        detail = "A fault in Venire. Its log has a `worker_fault` line with this job's id."
        return await kind.fail(job, row, ProblemError("internal_error", detail).problem)
