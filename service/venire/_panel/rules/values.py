"""Checks each rule's fields, and fills in a value that the rule takes from its request."""

from collections.abc import Iterator
from typing import TypeVar

from msgspec import structs

from venire._panel.item.passages import json_turn
from venire._panel.item.raw_output import RawOutput
from venire._panel.tasks.check import Check
from venire._panel.tasks.task import FieldFault, label_text
from venire._schema.api.request import EvaluationRequest, Rule, RuleKind
from venire._schema.errors import ProblemError

_Request = TypeVar("_Request", bound=EvaluationRequest)


def with_rule_values(request: _Request) -> _Request:
    """This must come before the request's cache key, which leaves `metadata` out."""
    if not any(criterion.rule for criterion in request.checklist or ()):
        return request
    checklist = [
        structs.replace(each, rule=_completed(each.rule, request, f"checklist[{index}].rule"))
        if each.rule
        else each
        for index, each in enumerate(request.checklist or ())
    ]
    return structs.replace(request, checklist=checklist)


def _completed(rule: Rule, request: EvaluationRequest, place: str) -> Rule:
    value = _value_at(rule.value_from, request, rule.kind) if rule.value_from else rule.value
    for field, detail in _faults(rule, value):
        raise ProblemError("invalid_request", f"In `{place}`: {detail}", field=f"{place}.{field}")
    return structs.replace(rule, value=value, value_from=None)


def _faults(rule: Rule, value: str | bool | None) -> Iterator[FieldFault]:
    field = "value_from" if rule.value_from else "value"
    if rule.kind == "json":
        if rule.value is not None or rule.value_from:
            yield field, f"A `json` rule takes a `schema`, and no `{field}`."
    elif rule.schema is not None:
        yield "schema", "Only a `json` rule takes a `schema`."
    elif rule.value_from and rule.value is not None:
        yield field, "A rule takes `value` or `value_from`, not both."
    elif rule.value_from and value is None:
        yield field, "This request has nothing at the place that `value_from` names."
    elif rule.kind == "given":
        if not isinstance(value, bool):
            yield field, "A `given` rule needs a value of true or false."
    elif not isinstance(value, str) or not (value or rule.kind == "equals"):
        yield field, f"The rule `{rule.kind}` needs some text as its value."


def _value_at(source: str, request: EvaluationRequest, kind: RuleKind) -> str | bool | None:
    """A table's cells may all be text, or numbers where text was meant."""
    is_reference = source == "reference"
    found = request.reference if is_reference else request.metadata.get(source.partition(".")[2])
    if found is None:
        return None
    if kind == "given":
        side = Check.side_named(label_text(found))
        return side == "pass" if side else ""
    if isinstance(found, float) and found.is_integer():  # a data frame's column with gaps
        found = int(found)
    if is_reference and not isinstance(found, str):
        return RawOutput(found, keep_thinking=False).answer
    return json_turn(found).text
