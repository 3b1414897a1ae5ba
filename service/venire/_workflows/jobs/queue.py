"""The queue as a worker sees it: claim rows, keep them, and settle them or hand them back."""

import secrets
import time
from collections.abc import Mapping, Sequence

from msgspec import Struct

from venire._store import Argument, Store
from venire._workflows.jobs.head import read_job
from venire._workflows.jobs.job import Job, Outcome, Row
from venire._workflows.jobs.keyspace import QUEUE, SWEEP, run_script
from venire._workflows.jobs.retries import Postponement

_SWEPT_AT_ONCE = 100


class LeasedRow(Struct, frozen=True, eq=False):
    """A row on lease to this worker. The token is what entitles it to write the result."""

    job: Job
    row: Row
    token: str
    demand: Mapping[str, float]
    is_takeover: bool


class Queue:
    def __init__(self, store: Store, *, lease_seconds: int) -> None:
        self._store = store
        self._lease_ms = lease_seconds * 1000

    async def unfinished(self) -> list[str]:
        return [each.decode() for each in await self._store.run_durable("ZRANGE", QUEUE, 0, -1)]

    async def job(self, job_id: str) -> Job | None:
        return await read_job(self._store, job_id)

    async def claim(
        self, job: Job, demand: Mapping[str, float], *, most_takeovers: int
    ) -> LeasedRow | None:
        """One row, by design.

        A round trip takes a few turns of the event loop. So rows start no faster than the loop
        turns: turns stay short, and background work gives way when live requests lengthen them.
        """
        token = secrets.token_hex(8)
        spec = (job.spec, self._lease_ms, most_takeovers)
        if claimed := await run_script(self._store, "claim", job.id, token, *spec):
            return LeasedRow(job, _row(*claimed[1:]), token, demand, is_takeover=bool(claimed[0]))
        return None

    async def renew(
        self, job_id: str, claims: Sequence[LeasedRow], *, can_take: bool
    ) -> list[LeasedRow]:
        """Return the claims that no longer hold: taken over, or their job deleted."""
        held = (part for claim in claims for part in (str(claim.row.index), claim.token))
        lost = await run_script(self._store, "renew", job_id, self._lease_ms, int(can_take), *held)
        return [claims[place] for place in lost]

    async def settle(self, claim: LeasedRow, outcome: Outcome, wait: Postponement | None) -> bool:
        usage = outcome.usage
        is_outage = int(bool(outcome.retryable and outcome.retryable.is_outage))
        step: tuple[Argument, ...] = ("conclude", outcome.status, outcome.result, is_outage)
        if wait:
            history = f"{claim.row.takeovers} {claim.row.retries + 1} {wait.attempts_used}"
            step = ("postpone", wait.reason, history, is_outage, round(wait.seconds * 1000))
        tokens = (usage.input_tokens, usage.output_tokens)
        spent = (usage.calls, *tokens, usage.cost_usd or 0, int(usage.cost_usd is None))
        held = (claim.row.index, claim.token, outcome.summary)
        return bool(await run_script(self._store, "settle", claim.job.id, *held, *spent, *step))

    async def release(self, claim: LeasedRow) -> None:
        await run_script(self._store, "release", claim.job.id, claim.row.index, claim.token)

    async def sweep(self) -> None:
        span = (0, int(time.time() * 1000), "LIMIT", 0, _SWEPT_AT_ONCE)
        for job_id in await self._store.run_durable("ZRANGEBYSCORE", SWEEP, *span):
            await run_script(self._store, "sweep", job_id.decode())


def _row(index: bytes, input: bytes, summary: bytes, history: bytes) -> Row:
    takeovers, retries, attempts_used = history.split()
    return Row(
        index=int(index),
        input=input,
        summary=summary,
        takeovers=int(takeovers),
        retries=int(retries),
        attempts_used=float(attempts_used),
    )
