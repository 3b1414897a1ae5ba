"""The standard that judges go by: a rubric, the caller's criteria, or both."""

from msgspec import Struct

from venire._contract.request import TaskName
from venire._contract.rubric import Rubric
from venire._errors import ProblemError


class Standard(Struct, frozen=True):
    criteria: str
    levels: tuple[str, ...] = ()  # worst first


def standard_of(task: TaskName, criteria: str | None, rubric: Rubric | None) -> Standard:
    """The criteria are empty where neither is given."""
    own = (criteria or "").strip()
    if rubric is None:
        return Standard(own)
    passes = f"To pass: {rubric.passes}" if rubric.passes and task == "check" else ""
    criteria = "\n".join(filter(None, (rubric.criteria, passes, own and f"Also: {own}")))
    return Standard(criteria, tuple(rubric.levels) if task == "score" else ())


def check_needs(rubric: Rubric, **given: object) -> None:
    for field in rubric.needs:
        if not given[field]:
            detail = f"The rubric `{rubric.name}` needs `{field}`."
            raise ProblemError("invalid_request", detail, field=field)


def spread(levels: tuple[str, ...], scale: tuple[float, float]) -> str:
    """Describe the levels at even steps of the scale on which the judge answers."""
    low, high = scale
    step = (high - low) / (len(levels) - 1)
    return "\n".join(
        f"Score {round(low + index * step, 4):.15g}: {level}" for index, level in enumerate(levels)
    )
