"""The batch as a kind of job: each row is one evaluation."""

from typing import TYPE_CHECKING, TypeVar

import msgspec
from msgspec import structs

from venire._engine.evaluation_ids import id_of_batch_row
from venire._engine.evaluator import Evaluator
from venire._engine.tenants import Tenant, Tenants
from venire._panel.tasks.score import refuse_group
from venire._schema.api.batch import BatchRow
from venire._schema.api.evaluation import Evaluation
from venire._schema.api.history import BatchPlace
from venire._schema.api.problem import Problem
from venire._schema.api.request import Criterion, EvaluationRequest
from venire._schema.decoding import invalid
from venire._schema.errors import ProblemError
from venire._stats.rates.rows import ReportRow
from venire._workflows.batches import stored_rows as records
from venire._workflows.batches.retries import retryable_failure
from venire._workflows.batches.spec import BatchSpec, demand_of, panel_specs, readable_spec
from venire._workflows.history.telemetry import VerdictCounter
from venire._workflows.jobs import Job, Outcome, Row, is_last_attempt

if TYPE_CHECKING:
    from venire._workflows.history.history import History

_Calibrated = TypeVar("_Calibrated", EvaluationRequest, Criterion)


class BatchJob:
    def __init__(
        self,
        evaluator: Evaluator,
        tenants: Tenants,
        history: "History | None",
        verdicts: VerdictCounter,
    ) -> None:
        self._history, self._verdicts = history, verdicts
        self._evaluator = evaluator
        self._tenants = tenants
        self._panels = panel_specs(evaluator)

    def demand(self, job: Job) -> dict[str, float] | None:
        spec = BatchSpec.unpack(job.spec)
        if spec is None or spec.changed_in(self._panels):
            return None
        return demand_of(self._evaluator, spec.panels)

    async def handle(self, job: Job, row: Row) -> Outcome:
        summary = records.unpack_summary(row.summary)
        tenant = self._tenants.named(job.tenant)
        id, request = id_of_batch_row(job.id, job.created_at, summary.line), None
        try:
            request = request_in(uploaded := _decoded(row.input))
            place = _place_of(uploaded, summary, job)
            request = await self._pinned(request, job, tenant)
            if request.calibration:  # history needs the scope that it supplies
                request = (await self._evaluator.prepare(request, tenant)).request
            evaluation = await self._evaluator.evaluate(request, tenant, background=True, id=id)
        except ProblemError as error:
            retryable = retryable_failure(error)
            if request and is_last_attempt(row, retryable):
                error.evaluation_id = id if self._history and request.store else None
                self._keep(id, tenant, request, error.problem, place)
                self._verdicts.count_failure(request)
            return records.failed(summary, error.problem, retryable)
        self._keep(id, tenant, request, evaluation, place)
        return records.judged(summary, evaluation)

    async def fail(self, job: Job, row: Row, problem: Problem) -> Outcome:
        return records.failed(records.unpack_summary(row.summary), problem)

    def _keep(
        self,
        id: str,
        tenant: Tenant,
        request: EvaluationRequest,
        outcome: Evaluation | Problem,
        place: BatchPlace,
    ) -> None:
        if self._history:
            self._history.keep(id, tenant, request, outcome, place)

    async def _pinned(
        self, request: EvaluationRequest, job: Job, tenant: Tenant
    ) -> EvaluationRequest:
        async def pinned(subject: _Calibrated) -> _Calibrated:
            if not subject.calibration:
                return subject
            pin, lookup = (
                readable_spec(job).calibrations[subject.calibration],
                self._evaluator.calibrations,
            )
            if (await lookup.loaded(tenant, pin.reference, certifying=False)).digest != pin.digest:
                detail = (
                    "The version that this batch was accepted with has been deleted or replaced."
                )
                raise ProblemError("unknown_calibration", detail, field="calibration")
            return structs.replace(subject, calibration=pin.reference)

        checklist = request.checklist and [await pinned(each) for each in request.checklist]
        return await pinned(structs.replace(request, checklist=checklist))


def request_in(row: BatchRow) -> EvaluationRequest:
    """Leave the label behind, and the names: equal requests then share one cached reply."""
    refuse_group(row)
    fields = EvaluationRequest.__struct_fields__
    return EvaluationRequest(**{field: getattr(row, field) for field in fields})


def _place_of(uploaded: BatchRow, row: ReportRow, job: Job) -> BatchPlace:
    return BatchPlace(
        id=job.id,
        line=row.line,
        custom_id=row.custom_id,
        group=row.group,
        label=uploaded.label,
        sampling=None if uploaded.sampling == "random" else uploaded.sampling,
    )


def _decoded(text: bytes) -> BatchRow:
    try:
        return msgspec.json.decode(text, type=BatchRow)
    except msgspec.ValidationError as error:  # accepted by a later version, with a new field
        raise invalid(BatchRow, error) from None
