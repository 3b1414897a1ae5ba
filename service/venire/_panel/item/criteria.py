"""The standard that judges go by: a rubric, the caller's criteria, or both."""

from msgspec import Struct

from venire._panel.tasks import SHAPES
from venire._panel.tasks.shapes import Numeric, TwoSided
from venire._schema.api.request import TaskName
from venire._schema.api.rubric import Rubric
from venire._schema.errors import ProblemError


class Standard(Struct, frozen=True):
    criteria: str
    levels: tuple[str, ...] = ()  # worst first


def standard_of(task: TaskName, criteria: str | None, rubric: Rubric | None) -> Standard:
    """The criteria are empty where neither is given."""
    own = (criteria or "").strip()
    if rubric is None:
        return Standard(own)
    shape = SHAPES[task]
    can_pass = isinstance(shape, TwoSided) and not shape.mirrors
    passes = f"To pass: {rubric.passes}" if rubric.passes and can_pass else ""
    criteria = "\n".join(filter(None, (rubric.criteria, passes, own and f"Also: {own}")))
    return Standard(criteria, tuple(rubric.levels) if isinstance(shape, Numeric) else ())


def check_needs(rubric: Rubric, **given: object) -> None:
    for field in rubric.needs:
        if not given[field]:
            detail = f"The rubric `{rubric.name}` needs `{field}`."
            raise ProblemError("invalid_request", detail, field=field)


def check_is_for_claims(rubric: Rubric | None) -> None:
    """Under any other rubric, a `pass` would answer a question that no judge was asked."""
    if rubric and set(rubric.needs) - {"input"} != {"context"}:
        detail = (
            f"`claims` asks only what the context supports, and the rubric `{rubric.name}` is not "
            "about `context` alone. Put the two on a `checklist`."
        )
        raise ProblemError("invalid_request", detail, field="rubric")


def spread(levels: tuple[str, ...], scale: tuple[float, float]) -> str:
    """Describe the levels at even steps of the scale on which the judge answers."""
    low, high = scale
    step = (high - low) / (len(levels) - 1)
    return "\n".join(
        f"Score {round(low + index * step, 4):.15g}: {level}" for index, level in enumerate(levels)
    )
