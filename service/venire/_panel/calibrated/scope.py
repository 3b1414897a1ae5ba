"""Whether a request lies within a calibration's scope."""

from functools import lru_cache
from typing import Any

import msgspec
from msgspec import structs

from venire._panel.tasks import SHAPES, task_of
from venire._panel.tasks.shapes import Numeric, TwoSided, labels_of
from venire._schema.api.calibration import Scope
from venire._schema.api.request import Candidate, EvaluationRequest, TaskName
from venire._schema.errors import ProblemError

USUAL_TARGET = 0.1


def best_defaults(task: TaskName) -> dict[str, Any]:
    """Return the scope fields for a new calibration whose owner has not chosen them."""
    shape, fields = SHAPES.get(task), dict[str, Any](target_error=USUAL_TARGET)
    if isinstance(shape, TwoSided):
        fields["early_stop"] = True
        if shape.mirrors:  # people call many pairs a tie, and no panel can foresee which
            fields["ties"] = "either"
    return fields


def stops_early(scope: Scope) -> bool:
    """Any further vote would move a score, so only a choice of two sides can stop early."""
    is_wanted = scope.early_stop or scope.seating == "escalating"
    return is_wanted and isinstance(SHAPES[scope.task], TwoSided)


@lru_cache(maxsize=256)
def settled(scope: Scope) -> Scope:
    """Spell out the defaults, so that equal scopes compare equal. Refuse an unusable one."""
    if scope.task == "rank":
        detail = "`rank` cannot be calibrated. Calibrate `compare`, and send the pairs instead."
        raise ProblemError("invalid_request", detail, field="task")
    shape = task_of(sample_request(scope, candidates=1)).shape
    if scope.seating == "escalating" and not isinstance(shape, TwoSided):
        detail = "Only `check` and `compare` can stop early, as `escalating` does. Use `rotating`."
        raise ProblemError("invalid_request", detail, field="seating")
    if scope.ties == "either" and not shape.mirrors:
        raise ProblemError("invalid_request", "Only `compare` has ties.", field="ties")
    scope = structs.replace(scope, criteria=(scope.criteria or "").strip() or None)
    if isinstance(shape, Numeric):
        return structs.replace(scope, scale=(shape.low, shape.high), tolerance=shape.tolerance)
    return structs.replace(scope, labels=labels_of(shape) or None)


def within_scope(request: EvaluationRequest, scope: Scope) -> EvaluationRequest:
    """Fill in the scope fields that the request omits. Refuse it where any other differs."""
    scope = settled(scope)
    if request.checklist:
        detail = "A `checklist` is not calibrated as a whole. Put `calibration` on each criterion."
        raise ProblemError("invalid_request", detail, field="checklist")
    given = {
        "task": request.task or None,
        "panel": request.panel or None,
        "criteria": (request.criteria or "").strip() or None,
        "rubric": request.rubric,
        "labels": request.labels and tuple(sorted(request.labels)),
        "scale": request.scale and tuple(request.scale),
        "tolerance": request.tolerance,
    }
    fitted = {field: getattr(scope, field) for field in given}
    for field, value in given.items():
        if value is not None and value != fitted[field]:
            detail = (
                f"`{field}` is outside the calibration's scope, which has "
                f"{_shown(field, fitted[field])}. Leave it out, or name another calibration."
            )
            raise ProblemError("invalid_request", detail, field=field)
    return structs.replace(request, **fitted)


def sample_request(scope: Scope, *, candidates: int) -> EvaluationRequest:
    return EvaluationRequest(
        task=scope.task,
        criteria=scope.criteria,
        rubric=scope.rubric,
        labels=scope.labels,
        scale=scope.scale,
        tolerance=scope.tolerance,
        candidates=[Candidate(f"output {number}") for number in range(candidates)],
    )


def _shown(field: str, value: object) -> str:
    if value is None:
        return "none"
    # These are the caller's text, which stays out of errors.
    return (
        f"other {field}" if field in ("criteria", "labels") else msgspec.json.encode(value).decode()
    )
