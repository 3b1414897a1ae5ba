"""The part of a scope that gives labels their meaning, and the part that only shapes a fit."""

import hashlib
from typing import Any

import msgspec

from venire._contract.calibration import Scope
from venire._contract.labels import CalibrationScope

# These may change under stored labels. Any other field of a scope is part of the question.
FIT_FIELDS = frozenset({"panel", "tolerance", "cascade", "method", "seating", "familiarity"})


def question_of(scope: Scope) -> dict[str, Any]:
    fields: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(scope))
    return {name: value for name, value in fields.items() if value and name not in FIT_FIELDS}


def question_digest(scope: Scope) -> str:
    return hashlib.sha256(msgspec.json.encode(question_of(scope), order="sorted")).hexdigest()[:32]


def plain_scope(scope: CalibrationScope) -> Scope:
    return Scope(**{name: getattr(scope, name) for name in Scope.__struct_fields__})


def full_scope(scope: Scope, *, familiarity: bool) -> CalibrationScope:
    return CalibrationScope(**msgspec.structs.asdict(scope), familiarity=familiarity)
