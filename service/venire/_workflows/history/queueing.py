"""`Prefer: respond-async`: a request waits in the job queue, and its result goes to history."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct, structs

from venire._engine.evaluation_ids import moment_of, new_evaluation_id
from venire._engine.evaluator import Evaluator
from venire._engine.tenants import Tenant, Tenants
from venire._schema.api.evaluation import Evaluation
from venire._schema.api.history import QueuedEvaluation
from venire._schema.api.problem import Problem
from venire._schema.api.request import EvaluationRequest
from venire._schema.decoding import invalid
from venire._schema.errors import ProblemError, StoreError
from venire._store import Store
from venire._workflows.batches.retries import retryable_failure
from venire._workflows.batches.spec import demand_of
from venire._workflows.history.telemetry import VerdictCounter
from venire._workflows.jobs import Job, JobStore, Outcome, RetryableFailure, Row, is_last_attempt

if TYPE_CHECKING:
    from venire._workflows.history.history import History

EVALUATION = "evaluation"
_FORMAT = 1
_RETENTION_SECONDS = 60  # of a job whose rows are all in history
_SHOWING_SECONDS = 0.5


class _Spec(Struct, frozen=True):
    """A row's input is its request, and its summary is its id."""

    format: int
    panel: str


class QueuedEvaluations:
    """Accepts such requests, and is their kind of job."""

    def __init__(
        self,
        evaluator: Evaluator,
        tenants: Tenants,
        history: "History",
        verdicts: VerdictCounter,
        *,
        store: Store,
    ) -> None:
        self._evaluator, self._tenants, self._history = evaluator, tenants, history
        self._verdicts = verdicts
        self._jobs = JobStore(store, kind=EVALUATION, retention_seconds=_RETENTION_SECONDS)

    async def accept(self, request: EvaluationRequest, tenant: Tenant) -> QueuedEvaluation:
        """Refuse what could not be judged. Return once Redis has it."""
        prepared = await self._evaluator.prepare(request, tenant)
        await prepared.build_case()
        await tenant.check_spend()
        id, spec = new_evaluation_id(), msgspec.msgpack.encode(_Spec(_FORMAT, prepared.panel.name))
        text = msgspec.json.encode(prepared.request)
        await self._jobs.enqueue(tenant, spec=spec, input=text, summary=id.encode())
        self._history.keep(id, tenant, prepared.request, None, is_new=True)
        # So that every replica can show it. It is safe already, whatever the database does.
        with suppress(ProblemError, TimeoutError):
            await asyncio.wait_for(self._history.flush(), _SHOWING_SECONDS)
        return QueuedEvaluation(id=id, created_at=moment_of(id))

    def demand(self, job: Job) -> dict[str, float] | None:
        spec = msgspec.msgpack.decode(job.spec, type=_Spec)
        if spec.format != _FORMAT:
            return None
        # Where its panel is gone, that error is its result.
        return demand_of(self._evaluator, self._evaluator.panels.keys() & {spec.panel})

    async def handle(self, job: Job, row: Row) -> Outcome:
        return await self._conclude(job, row, None)

    async def fail(self, job: Job, row: Row, problem: Problem) -> Outcome:
        return await self._conclude(job, row, problem)

    async def _conclude(self, job: Job, row: Row, problem: Problem | None) -> Outcome:
        """Whatever goes wrong, a row leaves the queue only once the database has its result."""
        id, tenant, retryable = row.summary.decode(), self._tenants.named(job.tenant), None
        try:
            if not await self._history.is_settled(id):
                request = _request(row)
                result = problem or await self._judge(id, request, tenant, row)
                if isinstance(result, Problem):
                    result = structs.replace(result, evaluation_id=id)
                    self._verdicts.count_failure(request)
                await self._history.keep_durably(id, tenant, request, result)
        except ProblemError as error:
            # Where a later version accepted what this one cannot read, its replicas will.
            unread = RetryableFailure(reason=error.detail, attempts=None, is_outage=False)
            retryable = retryable_failure(error) or unread
        except StoreError as error:
            retryable = RetryableFailure(reason=str(error), attempts=None, is_outage=True)
        # The summary takes the row's place, and the next attempt needs the id.
        return Outcome(status="done", result=b"", summary=row.summary, retryable=retryable)

    async def _judge(
        self, id: str, request: EvaluationRequest, tenant: Tenant, row: Row
    ) -> Evaluation | Problem:
        """Raise where it is to be tried again."""
        try:
            return await self._evaluator.evaluate(request, tenant, background=True, id=id)
        except ProblemError as error:
            if not is_last_attempt(row, retryable_failure(error)):
                raise
            return error.problem


def _request(row: Row) -> EvaluationRequest:
    try:
        return msgspec.json.decode(row.input, type=EvaluationRequest)
    except msgspec.ValidationError as error:
        raise invalid(EvaluationRequest, error) from None
