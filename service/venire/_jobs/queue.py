"""The queue as a worker sees it: claim rows, keep them, and settle them or hand them back."""

import secrets
import time
from collections.abc import Mapping, Sequence

from msgspec import Struct

from venire._jobs.head import read_job
from venire._jobs.job import Job, Outcome, Row
from venire._jobs.keyspace import QUEUE, SWEEP, run_script
from venire._jobs.setbacks import Postponement
from venire._store import Store
from venire._store.link import Argument

_SWEPT_AT_ONCE = 100


class Claim(Struct, frozen=True, eq=False):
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
    ) -> Claim | None:
        """One row, by design.

        A round trip takes a few turns of the event loop. So rows start no faster than the loop
        turns: turns stay short, and background work gives way when live requests lengthen them.
        """
        token = secrets.token_hex(8)
        terms = (job.terms, self._lease_ms, most_takeovers)
        if claimed := await run_script(self._store, "claim", job.id, token, *terms):
            return Claim(job, _row(*claimed[1:]), token, demand, is_takeover=bool(claimed[0]))
        return None

    async def renew(self, job_id: str, claims: Sequence[Claim], *, can_take: bool) -> list[Claim]:
        """Return the claims that no longer hold: taken over, or their job deleted."""
        held = (part for claim in claims for part in (str(claim.row.index), claim.token))
        lost = await run_script(self._store, "renew", job_id, self._lease_ms, int(can_take), *held)
        return [claims[place] for place in lost]

    async def settle(self, claim: Claim, outcome: Outcome, wait: Postponement | None) -> bool:
        usage = outcome.usage
        is_outage = int(bool(outcome.setback and outcome.setback.is_outage))
        step: tuple[Argument, ...] = ("conclude", outcome.status, outcome.result, is_outage)
        if wait:
            history = f"{claim.row.takeovers} {claim.row.setbacks + 1} {wait.wear}"
            step = ("postpone", wait.reason, history, is_outage, round(wait.seconds * 1000))
        tokens = (usage.input_tokens, usage.output_tokens)
        spent = (usage.calls, *tokens, usage.cost_usd or 0, int(usage.cost_usd is None))
        held = (claim.row.index, claim.token, outcome.summary)
        return bool(await run_script(self._store, "settle", claim.job.id, *held, *spent, *step))

    async def release(self, claim: Claim) -> None:
        await run_script(self._store, "release", claim.job.id, claim.row.index, claim.token)

    async def sweep(self) -> None:
        span = (0, int(time.time() * 1000), "LIMIT", 0, _SWEPT_AT_ONCE)
        for job_id in await self._store.run_durable("ZRANGEBYSCORE", SWEEP, *span):
            await run_script(self._store, "sweep", job_id.decode())


def _row(index: bytes, input: bytes, summary: bytes, history: bytes) -> Row:
    takeovers, setbacks, wear = history.split()
    return Row(
        index=int(index),
        input=input,
        summary=summary,
        takeovers=int(takeovers),
        setbacks=int(setbacks),
        wear=float(wear),
    )
