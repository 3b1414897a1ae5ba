"""A job, its rows, and what a kind of job must supply."""

from collections.abc import Mapping
from datetime import datetime
from typing import Literal, Protocol

from msgspec import Struct

from venire._schema.api.evaluation import Usage
from venire._schema.api.problem import Problem

JobState = Literal["queued", "running", "done", "cancelled"]

FAILED = "failed"  # the one status that the queue knows: such rows can be retried
FINISH = -1  # the finishing step is queued, leased and taken over as the row of this index


class Job(Struct, frozen=True, kw_only=True):
    id: str
    kind: str
    tenant: str
    spec: bytes  # the job's parameters, as its handler packed them, with a format version
    upload_digest: str
    state: JobState
    total: int
    statuses: Mapping[str, int]
    usage: Usage
    waiting: str | None
    created_at: datetime
    finished_at: datetime | None  # None while a cancelled job's rows are still with the judges
    expires_at: datetime | None

    @property
    def pending(self) -> int:
        return self.total - sum(self.statuses.values())


class Row(Struct, frozen=True, kw_only=True):
    """One attempt at one row."""

    index: int
    input: bytes
    summary: bytes  # as the upload or the last attempt left it
    takeovers: int = 0  # how often a replica has vanished while it held this row
    retries: int = 0
    attempts_used: float = 0.0  # the share of its attempts that retryable failures have used up

    @property
    def is_finish(self) -> bool:
        """Whether this is the step that follows the last row, in a job that asked for one."""
        return self.index == FINISH


class RetryableFailure(Struct, frozen=True, kw_only=True):
    """Why a failed row is worth another attempt."""

    reason: str  # shown to callers
    attempts: int | None  # how many like this one a row is given; None: this one does not count
    is_outage: bool  # whether other rows would fare no better
    retry_after_seconds: float = 0


class Outcome(Struct, frozen=True, kw_only=True):
    """With `retryable`, `status` and `result` are final only once the attempts are used up."""

    status: str
    result: bytes
    summary: bytes = b""  # a small record that can be read for all rows at once
    usage: Usage = Usage()
    retryable: RetryableFailure | None = None


class JobHandler(Protocol):
    def demand(self, job: Job) -> Mapping[str, float] | None:
        """Return how many of each judge's slots a row takes, on average.

        None where this replica cannot meet the job's spec, and must leave it to others.
        """

    async def handle(self, job: Job, row: Row) -> Outcome:
        """Work on a row, or on the finishing step.

        Only one outcome is ever recorded, but a takeover runs this again: any other effect must be
        safe to repeat. After a `StoreError` the row is tried again.
        """

    async def fail(self, job: Job, row: Row, problem: Problem) -> Outcome:
        """Return the outcome of a row on which `handle` raised, or which replicas keep dying on."""
