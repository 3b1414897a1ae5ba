"""One module for each kind of task: how it is asked, read and tallied."""

from collections.abc import Callable

from venire._contract.request import EvaluationRequest, TaskName
from venire._errors import ProblemError
from venire._judging.tasks.check import Check
from venire._judging.tasks.classify import Classify, classifying_for
from venire._judging.tasks.compare import Compare
from venire._judging.tasks.score import Scoring, scoring_for
from venire._judging.tasks.task import Task

__all__ = ["Task", "name_of", "task_of"]

_TASKS: dict[TaskName, Callable[[EvaluationRequest], Task]] = {
    "check": lambda _: Check(),
    "compare": lambda _: Compare(),
    "score": scoring_for,
    "classify": classifying_for,
    "rank": lambda _: Compare(),  # its judges only ever see pairs
}
_NAMES: dict[type, TaskName] = {
    Check: "check",
    Compare: "compare",
    Scoring: "score",
    Classify: "classify",
}
_TASK_OF_FIELD = {"scale": "score", "tolerance": "score", "labels": "classify"}


def task_of(request: EvaluationRequest) -> Task:
    for field, task in _TASK_OF_FIELD.items():
        if request.task != task and getattr(request, field) is not None:
            detail = f"`{field}` belongs to the `{task}` task, not to `{request.task}`."
            raise ProblemError("invalid_request", detail, field=field)
    return _TASKS[request.task](request)


def name_of(task: Task) -> TaskName:
    return _NAMES[type(task)]
