"""The batch as a kind of job: each row is one evaluation."""

import msgspec
from msgspec import structs

from venire._batches import records
from venire._batches.setbacks import setback_for
from venire._batches.terms import Terms, demand_of, panel_terms, readable_terms
from venire._contract.batch import BatchRow
from venire._contract.problem import Problem
from venire._contract.request import EvaluationRequest
from venire._decoding import invalid
from venire._engine.evaluator import Evaluator
from venire._engine.tenants import Tenant, Tenants
from venire._errors import ProblemError
from venire._jobs import Job, Outcome, Row


class BatchJudging:
    def __init__(self, evaluator: Evaluator, tenants: Tenants) -> None:
        self._evaluator = evaluator
        self._tenants = tenants
        self._panels = panel_terms(evaluator)

    def demand(self, job: Job) -> dict[str, float] | None:
        terms = Terms.unpack(job.terms)
        if terms is None or terms.changed_in(self._panels):
            return None
        return demand_of(self._evaluator, terms.panels)

    async def handle(self, job: Job, row: Row) -> Outcome:
        summary = records.unpack_summary(row.summary)
        tenant = self._tenants.named(job.tenant)
        try:
            request = await self._pinned(request_in(_decoded(row.input)), job, tenant)
            evaluation = await self._evaluator.evaluate(request, tenant, background=True)
        except ProblemError as error:
            return records.failed(summary, error.problem, setback_for(error))
        return records.judged(summary, evaluation)

    def fail(self, job: Job, row: Row, problem: Problem) -> Outcome:
        return records.failed(records.unpack_summary(row.summary), problem)

    async def _pinned(
        self, request: EvaluationRequest, job: Job, tenant: Tenant
    ) -> EvaluationRequest:
        if request.calibration is None:
            return request
        pin = readable_terms(job).calibrations[request.calibration]
        standing = await self._evaluator.standings.standing(tenant, pin.reference, certifying=False)
        if standing.digest != pin.digest:
            detail = "The version that this batch was accepted with has been deleted or replaced."
            raise ProblemError("unknown_calibration", detail, field="calibration")
        return structs.replace(request, calibration=pin.reference)


def request_in(row: BatchRow) -> EvaluationRequest:
    """Leave the label behind, and the names: equal requests then share one cached reply."""
    fields = EvaluationRequest.__struct_fields__
    return EvaluationRequest(**{field: getattr(row, field) for field in fields})


def _decoded(text: bytes) -> BatchRow:
    try:
        return msgspec.json.decode(text, type=BatchRow)
    except msgspec.ValidationError as error:  # accepted by a later version, with a new field
        raise invalid(BatchRow, error) from None
