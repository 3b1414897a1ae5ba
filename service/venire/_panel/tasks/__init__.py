"""One module for each task: how it is asked, read and tallied, and the shape of its verdict."""

from venire._panel.tasks.check import Check
from venire._panel.tasks.classify import Classify
from venire._panel.tasks.compare import Compare
from venire._panel.tasks.rank import Rank
from venire._panel.tasks.score import Scoring
from venire._panel.tasks.shapes import Categorical, Shape
from venire._panel.tasks.task import Task
from venire._schema.api.ballots import Verdict
from venire._schema.api.request import EvaluationRequest, TaskName
from venire._schema.errors import ProblemError

__all__ = ["SHAPES", "Task", "read_label", "task_of"]

_TASKS: dict[TaskName, type[Task]] = {
    "check": Check,
    "score": Scoring,
    "compare": Compare,
    "classify": Classify,
    "rank": Rank,
}
_TASK_OF_FIELD = {field: name for name, task in _TASKS.items() for field in task.fields}

# For stored rows and scopes, which hold a task's name. A scale or labels here are the defaults.
SHAPES: dict[TaskName, Shape] = {name: task().shape for name, task in _TASKS.items()}
SHAPES["rank"] = Categorical()  # of the whole ranking: each order is a category


def task_of(request: EvaluationRequest) -> Task:
    task = _TASKS[request.task]
    for field, owner in _TASK_OF_FIELD.items():
        if field not in task.fields and getattr(request, field) is not None:
            detail = f"`{field}` belongs to the `{owner}` task, not to `{request.task}`."
            raise ProblemError("invalid_request", detail, field=field)
    return task.of(request)


def read_label(value: object, request: EvaluationRequest) -> Verdict:
    """Return a person's label in the form of the request's verdict, or raise `ProblemError`."""
    return _TASKS[request.task].read_label(value, request)
