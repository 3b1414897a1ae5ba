"""Refuses a request whose fields do not go together."""

from collections.abc import Iterator, Sequence

from venire._contract.request import Criterion, EvaluationRequest
from venire._errors import ProblemError
from venire._judging.tasks import Task
from venire._judging.tasks.score import Scoring

_MIN_RANKED = 3
Fault = tuple[str, str]  # the field, and what is wrong with it


def check_combination(request: EvaluationRequest, task: Task) -> None:
    for field, detail in _faults(request, task):
        raise ProblemError("invalid_request", detail, field=field)


def _faults(request: EvaluationRequest, task: Task) -> Iterator[Fault]:
    given = len(request.candidates)
    if request.task == "rank":
        if given < _MIN_RANKED:
            yield "candidates", f"`rank` takes 3 to 8 of `candidates`, not {given}. Try `compare`."
    elif given != task.candidates:
        wanted = task.candidates
        yield "candidates", f"`{request.task}` takes exactly {wanted} of `candidates`, not {given}."
    if request.answer_first:
        if request.task == "classify":
            yield "answer_first", "`answer_first` is not supported for `classify`."
        if not (request.input.strip() if isinstance(request.input, str) else request.input):
            yield "input", "`answer_first` needs an `input` to answer."
    if request.checklist is not None:
        yield from _checklist_faults(request, request.checklist)
    if request.pass_mark is not None:
        yield from _mark_faults(request, task, request.pass_mark)


def _mark_faults(request: EvaluationRequest, task: Task, mark: float) -> Iterator[Fault]:
    if not (isinstance(task, Scoring) or request.checklist):
        yield "pass_mark", "`pass_mark` belongs to the `score` task, or to a `checklist`."
    low, high = (task.low, task.high) if isinstance(task, Scoring) else (0, 1)
    if not low <= mark <= high:
        yield "pass_mark", f"`pass_mark` must be from {low:g} to {high:g}."


def _checklist_faults(request: EvaluationRequest, criteria: Sequence[Criterion]) -> Iterator[Fault]:
    if request.task not in ("check", "score"):
        yield "checklist", f"A `checklist` is for `check` and `score`, not for `{request.task}`."
    if request.rubric:
        yield "rubric", "With a `checklist`, `rubric` belongs on each criterion that it is for."
    if request.examples:
        yield "examples", "`examples` are not supported with a `checklist`: each has one label."
    for index, criterion in enumerate(criteria):
        if not (criterion.rubric or (criterion.criteria or "").strip()):
            yield f"checklist[{index}].criteria", "A criterion needs `criteria` or a `rubric`."
        if any(other.name == criterion.name for other in criteria[:index]):
            yield f"checklist[{index}].name", "Two criteria have this name."
    weights = {criterion.weight for criterion in criteria}
    if weights == {0}:
        yield "checklist", "At least one criterion needs a `weight` above 0."
    is_weighted_check = request.task == "check" and len(weights) > 1
    if request.pass_mark is None and (is_weighted_check or any(c.must_pass for c in criteria)):
        mark = "the share of the weight" if request.task == "check" else "the score"
        yield "pass_mark", f"This `checklist` needs a `pass_mark`: {mark} that passes."
