"""The part of a scope that gives labels their meaning, and the part that only shapes a fit."""

import hashlib
from typing import Any

import msgspec

from venire._schema.api.calibration import Scope
from venire._schema.api.labels import CalibrationScope

# These may change under stored labels. Any other field of a scope is part of the question.
FIT_FIELDS = frozenset(
    {
        "panel",
        "tolerance",
        "cascade",
        "method",
        "seating",
        "early_stop",
        "ties",
        "target_error",
        "familiarity",
    }
)


def question_of(scope: Scope) -> dict[str, Any]:
    fields: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(scope))
    return {name: value for name, value in fields.items() if value and name not in FIT_FIELDS}


def question_digest(scope: Scope) -> str:
    return hashlib.sha256(msgspec.json.encode(question_of(scope), order="sorted")).hexdigest()[:32]


def scope_digest(scope: Scope) -> str:
    """A field at its default is left out, so that a new one changes no digest."""
    blank = Scope(task=scope.task)
    fields = {f: getattr(scope, f) for f in Scope.__struct_fields__}
    given = {f: value for f, value in fields.items() if f == "task" or value != getattr(blank, f)}
    return hashlib.sha256(msgspec.json.encode(given, order="sorted")).hexdigest()[:32]


def plain_scope(scope: CalibrationScope) -> Scope:
    return Scope(**{name: getattr(scope, name) for name in Scope.__struct_fields__})


def full_scope(scope: Scope, *, familiarity: bool) -> CalibrationScope:
    return CalibrationScope(**msgspec.structs.asdict(scope), familiarity=familiarity)
