"""Refuses a request whose fields do not go together."""

from collections.abc import Iterator, Sequence

from msgspec import UNSET

from venire._panel.tasks import Task
from venire._panel.tasks.shapes import Numeric, Shape, TwoSided
from venire._panel.tasks.task import FieldFault
from venire._schema.api.request import Criterion, EvaluationRequest
from venire._schema.errors import ProblemError

_FOR_JUDGES = ("criteria", "rubric", "claims", "sees", "calibration", "max_error")


def check_combination(request: EvaluationRequest, task: Task) -> None:
    for field, detail in _faults(request, task):
        raise ProblemError("invalid_request", detail, field=field)


def _faults(request: EvaluationRequest, task: Task) -> Iterator[FieldFault]:
    yield from task.validate(request)
    if request.checklist is not None:
        yield from _checklist_faults(request, task.shape, request.checklist)
    if request.pass_mark is not None:
        yield from _mark_faults(request, task.shape, request.pass_mark)
    if request.claims:
        yield from _claims_faults(request, "claims")


def _claims_faults(request: EvaluationRequest, field: str) -> Iterator[FieldFault]:
    if request.task != "check":
        yield field, f"`claims` is for `check`, not for `{request.task}`."
    if request.context is None:
        yield "context", "`claims` needs a `context`. Send `[]` where nothing was retrieved."
    for other in ("examples", "answer_first"):
        if getattr(request, other):
            yield other, f"`{other}` is not supported with `claims`."


def _mark_faults(request: EvaluationRequest, shape: Shape, mark: float) -> Iterator[FieldFault]:
    if not (isinstance(shape, Numeric) or request.checklist):
        yield "pass_mark", "`pass_mark` belongs to the `score` task, or to a `checklist`."
    low, high = (shape.low, shape.high) if isinstance(shape, Numeric) else (0, 1)
    if not low <= mark <= high:
        yield "pass_mark", f"`pass_mark` must be from {low:g} to {high:g}."


def _checklist_faults(
    request: EvaluationRequest, shape: Shape, criteria: Sequence[Criterion]
) -> Iterator[FieldFault]:
    if shape.worst is None:
        yield "checklist", f"A `checklist` is for `check` and `score`, not for `{request.task}`."
    for field in ("rubric", "claims"):
        if getattr(request, field):
            yield field, f"With a `checklist`, `{field}` belongs on each criterion that it is for."
    if request.examples:
        yield "examples", "`examples` are not supported with a `checklist`: each has one label."
    for index, criterion in enumerate(criteria):
        for field, detail in _criterion_faults(criterion):
            yield f"checklist[{index}].{field}", detail
        if criterion.claims:
            yield from _claims_faults(request, f"checklist[{index}].claims")
        if any(other.name == criterion.name for other in criteria[:index]):
            yield f"checklist[{index}].name", "Two criteria have this name."
    yield from _weight_faults(request, shape, criteria)


def _weight_faults(
    request: EvaluationRequest, shape: Shape, criteria: Sequence[Criterion]
) -> Iterator[FieldFault]:
    weights = {criterion.weight for criterion in criteria}
    if weights == {0}:
        yield "checklist", "At least one criterion needs a `weight` above 0."
    is_check = isinstance(shape, TwoSided)
    # Where everything must pass anyway, `must_pass` means something only on a rule.
    needs_mark = any(c.must_pass and not (is_check and c.rule) for c in criteria)
    if request.pass_mark is None and (needs_mark or (is_check and len(weights) > 1)):
        mark = "the share of the weight" if is_check else "the score"
        yield "pass_mark", f"This `checklist` needs a `pass_mark`: {mark} that passes."


def _criterion_faults(criterion: Criterion) -> Iterator[FieldFault]:
    if criterion.rule:
        for field in _FOR_JUDGES:
            if getattr(criterion, field) not in (None, UNSET, False):
                yield field, f"No judge is asked about a `rule`, so it takes no `{field}`."
    elif criterion.max_error and not criterion.calibration:
        yield "max_error", "`max_error` needs a `calibration` on the same criterion."
    elif criterion.claims:
        if isinstance(criterion.sees, list) and "context" not in criterion.sees:
            yield "sees", "`claims` are checked against the `context`. Add it to `sees`."
    elif not (criterion.calibration or criterion.rubric or (criterion.criteria or "").strip()):
        yield (
            "criteria",
            "A criterion needs `criteria`, a `rubric`, `claims`, a `calibration` or a `rule`.",
        )
