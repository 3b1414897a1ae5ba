"""Judges supplied items in the background, as a kind of job whose rows are their ids.

The whole pool is asked, as by a fit, which then finds its ballots in the cache.
"""

import secrets
from contextlib import suppress

from msgspec import structs

from venire._engine.evaluator import Evaluator
from venire._engine.prepared_request import build_case
from venire._engine.tenants import Tenant, Tenants
from venire._schema.api.problem import Problem
from venire._schema.api.request import EvaluationRequest
from venire._schema.api.review import Judging
from venire._schema.errors import ProblemError
from venire._workflows.batches.batch_job import request_in
from venire._workflows.batches.retries import retryable_failure
from venire._workflows.batches.spec import PanelSpec, panel_specs
from venire._workflows.calibrations.keyspace import Address
from venire._workflows.calibrations.labels.entries import item_row, labelled_request
from venire._workflows.calibrations.labels.store import find_label
from venire._workflows.calibrations.question import plain_scope, question_digest
from venire._workflows.calibrations.records import StoredRecord
from venire._workflows.calibrations.review.disputes import evaluation_on
from venire._workflows.calibrations.review.queue import Found, ReviewStore
from venire._workflows.calibrations.store import CalibrationStore, Head
from venire._workflows.jobs import FAILED, Job, JobStore, Outcome, Row

REVIEW = "review"

_NEEDLESS = Outcome(status="skipped", result=b"")


class ReviewSpec(StoredRecord, frozen=True, kw_only=True):
    """What the cost was accepted for."""

    name: str
    birth: str
    question: str
    panel_name: str
    panel: PanelSpec | None


class ReviewJob:
    def __init__(
        self,
        evaluator: Evaluator,
        tenants: Tenants,
        *,
        calibration_store: CalibrationStore,
        queue: ReviewStore,
        retention_seconds: int,
    ) -> None:
        self._evaluator, self._tenants, self._queue = evaluator, tenants, queue
        self._calibration_store, self._store = calibration_store, calibration_store.store
        self._jobs = JobStore(self._store, kind=REVIEW, retention_seconds=retention_seconds)
        self._panels = panel_specs(evaluator)

    async def start(self, tenant: Tenant, head: Head, *, has_news: bool) -> None:
        """One job takes all that is unjudged. It goes on if nothing is new to it."""
        spec, job = self._spec(head).pack(), await self._job(tenant, head)
        if job and job.state in ("queued", "running") and job.spec == spec and not has_news:
            return
        if not (ids := await self._queue.unjudged(head.address)):
            return
        async with self._jobs.draft(tenant) as draft:
            for id in ids:
                await draft.add(id)
            await draft.flush()
            await self.erase(await self._queue.name_job(head, draft.id))
            with suppress(ProblemError):  # it was erased in turn, in this moment
                await draft.submit(spec=spec)

    async def progress(self, tenant: Tenant, head: Head) -> Judging | None:
        if (job := await self._job(tenant, head)) is None:
            return None
        failed = job.statuses.get(FAILED, 0)
        judged = job.total - job.pending - failed
        return Judging(
            items=job.total, judged=judged, failed=failed, usage=job.usage, waiting=job.waiting
        )

    async def erase(self, job_id: str) -> None:
        if job_id:
            await self._jobs.erase(job_id)

    def demand(self, job: Job) -> dict[str, float] | None:
        try:
            spec = ReviewSpec.unpack(job.spec)
        except ProblemError:
            return None
        if spec.panel is None or self._panels.get(spec.panel_name) != spec.panel:
            return None
        return {judge.name: 1.0 for judge in self._evaluator.panels[spec.panel_name].pool}

    async def handle(self, job: Job, row: Row) -> Outcome:
        spec, tenant = ReviewSpec.unpack(job.spec), self._tenants.named(job.tenant)
        head = await self._calibration_store.find(Address(tenant.key, spec.name))
        if head is None or self._spec(head) != spec:
            return _NEEDLESS
        try:
            return await self._judge(tenant, head, row.input.decode())
        except ProblemError as error:
            failure = await self.fail(job, row, error.problem)
            return structs.replace(failure, retryable=retryable_failure(error))

    async def fail(self, job: Job, row: Row, problem: Problem) -> Outcome:
        return Outcome(status=FAILED, result=b"")

    async def _judge(self, tenant: Tenant, head: Head, id: str) -> Outcome:
        if (request := await self._request(head, id)) is None:
            return _NEEDLESS
        poll = await self._evaluator.ask_pool(
            request, tenant, cache_namespace=head.draw, familiarity=head.scope.familiarity
        )
        case = await build_case(request, self._evaluator.panel_for(request))
        if evaluation := evaluation_on(case, poll.ballots):
            own = {"id": f"ev_{secrets.token_hex(12)}", "usage": poll.usage}
            await self._queue.note_judged(head.address, id, structs.replace(evaluation, **own))
        fault = poll.passing_fault()
        return Outcome(
            status="judged" if evaluation else FAILED,
            result=b"",
            usage=poll.usage,
            retryable=retryable_failure(fault) if fault else None,
        )

    async def _request(self, head: Head, id: str) -> EvaluationRequest | None:
        """A person may be ahead of the panel. Their label's ballots are needed all the more."""
        scope, found = plain_scope(head.scope), await self._queue.find(head.address, id)
        if isinstance(found, Found):
            return request_in(item_row(found.waiting.as_row(id), scope))
        label = await find_label(self._store, head.address, id)
        return labelled_request(label, scope)[0] if label else None

    def _spec(self, head: Head) -> ReviewSpec:
        return ReviewSpec(
            name=head.address.name,
            birth=head.birth,
            question=question_digest(head.scope),
            panel_name=head.scope.panel,
            panel=self._panels.get(head.scope.panel),
        )

    async def _job(self, tenant: Tenant, head: Head) -> Job | None:
        with suppress(ProblemError):
            return await self._jobs.get(tenant, head.review_job or "")
        return None
