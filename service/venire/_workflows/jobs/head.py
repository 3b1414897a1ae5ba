"""Reads a job from its head, the hash that holds its state and counts."""

from datetime import UTC, datetime
from typing import cast

from venire._schema.api.evaluation import Usage
from venire._store import Store
from venire._workflows.jobs.job import Job, JobState
from venire._workflows.jobs.keyspace import run_script

_UNATTENDED_MS = 15_000
_UNATTENDED = (
    "No worker is taking these rows. One must be running and ready, with the judges that they "
    "were accepted for, and Redis must have room."
)
_LANDING = "It is cancelled, but some calls are still with the judges. They will add to its cost."


async def read_job(store: Store, job_id: str) -> Job | None:
    pairs, unseen_ms, in_flight = await run_script(store, "describe", job_id)
    raw = dict(zip(pairs[::2], pairs[1::2], strict=True))
    if (spec := raw.pop(b"terms", None)) is None:
        return None
    head = {field.decode(): value.decode() for field, value in raw.items()}
    finished_ms = int(head["finished_at"]) if "finished_at" in head else None
    waiting = _UNATTENDED if unseen_ms > _UNATTENDED_MS else head.get("waiting")
    if finished_ms and in_flight:
        finished_ms, waiting = None, _LANDING
    return Job(
        id=job_id,
        kind=head["kind"],
        tenant=head["tenant"],
        spec=spec,
        upload_digest=head["upload_digest"],
        state=cast(JobState, head["state"]),
        total=int(head.get("total", 0)),
        statuses={
            field.removeprefix("status:"): int(count)
            for field, count in head.items()
            if field.startswith("status:")
        },
        usage=_usage(head),
        waiting=waiting,
        created_at=_moment(int(head["created_at"])),
        finished_at=_moment(finished_ms) if finished_ms else None,
        expires_at=_moment(finished_ms + int(head["retention"])) if finished_ms else None,
    )


def _usage(head: dict[str, str]) -> Usage:
    calls, input_tokens, output_tokens, cost_usd, unpriced = (
        float(head.get(field, 0))
        for field in ("calls", "input_tokens", "output_tokens", "cost_usd", "unpriced")
    )
    cost = None if unpriced else round(cost_usd, 12)
    return Usage(int(calls), int(input_tokens), int(output_tokens), cost)


def _moment(milliseconds: int) -> datetime:
    return datetime.fromtimestamp(milliseconds / 1000, UTC)
