"""One attempt at one row, from its claim to its record."""

import asyncio

from msgspec import structs

from venire._errors import ProblemError, StoreError
from venire._jobs.job import Kind, Outcome, Setback
from venire._jobs.load import MAX_TAKEOVERS
from venire._jobs.queue import Claim, Queue
from venire._jobs.setbacks import postponement
from venire._jobs.watch import JobWatch

_STORE_RETRY_SECONDS = 0.5


async def attempt(claim: Claim, kind: Kind, *, queue: Queue, watch: JobWatch) -> None:
    outcome = await _outcome(claim, kind, watch)
    wait = postponement(claim.row, outcome.setback)
    while True:
        try:
            if await queue.settle(claim, outcome, wait):
                watch.settled(claim, "postponed" if wait else outcome.status)
            return
        except StoreError:  # the outcome is paid for, so it waits out any outage
            await asyncio.sleep(_STORE_RETRY_SECONDS)


async def _outcome(claim: Claim, kind: Kind, watch: JobWatch) -> Outcome:
    job, row = claim.job, claim.row
    if row.takeovers > MAX_TAKEOVERS:
        detail = f"Replicas vanished {row.takeovers} times while they worked on this row."
        return kind.fail(job, row, ProblemError("internal_error", detail).problem)
    try:
        return await kind.handle(job, row)
    except StoreError as error:
        problem = ProblemError("store_unavailable", f"This needs Redis. {error}.").problem
        setback = Setback(reason=problem.detail, attempts=60, is_outage=True)
        return structs.replace(kind.fail(job, row, problem), setback=setback)
    except Exception as error:  # noqa: BLE001 - a fault on one row must not sink the rest
        watch.crashed(error, claim)
        detail = "A fault in Venire. Its log has a `worker_fault` line with this job's id."
        return kind.fail(job, row, ProblemError("internal_error", detail).problem)
