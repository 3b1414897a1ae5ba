"""The request that one criterion of a checklist would be on its own."""

from typing import Any, get_args

from msgspec import UNSET, structs

from venire._schema.api.request import DEFAULT_SCALE, Criterion, EvaluationRequest, Material


def calibrated_request(criterion: Criterion, request: EvaluationRequest) -> EvaluationRequest:
    """Its calibration supplies the panel, and must agree on the task and the scale."""
    from_calibration: Any = UNSET
    return structs.replace(
        without(request, hidden_from(criterion)),
        checklist=None,
        pass_mark=None,
        criteria=criteria_for(criterion, request) or None,
        rubric=criterion.rubric,
        claims=bool(criterion.claims),
        scale=request.scale or (DEFAULT_SCALE if request.task == "score" else None),
        panel=from_calibration,
        calibration=criterion.calibration or None,
        max_error=criterion.max_error or None,
        max_false_pass=None,
        min_confidence=None if criterion.max_error else request.min_confidence,
    )


def hidden_from(criterion: Criterion) -> frozenset[Material]:
    seen = criterion.sees if isinstance(criterion.sees, list) else get_args(Material)
    return frozenset(get_args(Material)).difference(seen)


def without(request: EvaluationRequest, hidden: frozenset[Material]) -> EvaluationRequest:
    answer_first = request.answer_first and "input" not in hidden
    return structs.replace(request, answer_first=answer_first, **dict.fromkeys(hidden))


def criteria_for(criterion: Criterion, request: EvaluationRequest) -> str:
    return "\n".join(filter(None, (criterion.criteria, request.criteria)))
