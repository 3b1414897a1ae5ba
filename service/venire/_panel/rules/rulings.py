"""Decides each rule of a checklist."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec

from venire._panel.item.raw_output import RawOutput
from venire._panel.rules.budget import WorkBudget
from venire._panel.rules.faults import BadRuleError, TooMuchWorkError
from venire._panel.rules.json_identity import identity_of
from venire._panel.rules.patterns import is_found
from venire._panel.rules.values import with_rule_values
from venire._schema.api.request import EvaluationRequest, Rule, RuleKind
from venire._schema.config.tables import LimitsConfig
from venire._schema.decoding import decode_json
from venire._schema.errors import ProblemError

_JSON_LIMITS = LimitsConfig()


class Ruling(NamedTuple):
    holds: bool
    detail: str  # what was found, and so true whether or not the rule is negated


def rulings_on(request: EvaluationRequest) -> dict[str, Ruling]:
    """By criterion. Raise `ProblemError` for a rule that cannot be decided: that is no fail."""
    checklist = with_rule_values(request).checklist or ()
    rules = [(index, each.name, each.rule) for index, each in enumerate(checklist) if each.rule]
    if not rules:
        return {}
    output = RawOutput(request.candidates[0].output, keep_thinking=request.keep_thinking)
    budget, rulings = WorkBudget(), {}
    for index, name, rule in rules:
        field = f"checklist[{index}].rule.{'schema' if rule.schema else 'value'}"
        try:
            budget.check()
            holds, detail = _DECIDERS[rule.kind](rule, output, budget)
        except BadRuleError as error:
            detail = f"The rule of `checklist[{index}]` cannot be used. {error}"
            raise ProblemError("invalid_request", detail, field=field) from None
        except TooMuchWorkError as error:
            detail = f"The rule of `checklist[{index}]` could not be decided. {error}"
            raise ProblemError("limit_exceeded", detail, field=field) from None
        rulings[name] = Ruling(holds != rule.negate, detail)
    return rulings


def may_be_slow(request: EvaluationRequest) -> bool:
    """Whether even a small request may take long to decide."""
    rules = (criterion.rule for criterion in request.checklist or () if criterion.rule)
    return any(rule.kind == "regex" or rule.schema for rule in rules)


def _equals(rule: Rule, output: RawOutput, budget: WorkBudget) -> Ruling:
    holds = output.answer.strip() == str(rule.value).strip()
    if output.is_data and not holds:
        with suppress(msgspec.DecodeError):
            holds = identity_of(_json_in(output.answer)) == identity_of(_json_in(str(rule.value)))
    return _said(holds, "equals", "does not equal", "the expected text")


def _contains(rule: Rule, output: RawOutput, budget: WorkBudget) -> Ruling:
    holds = any(str(rule.value) in text for text in output.texts)
    return _said(holds, "contains", "does not contain", "the text")


def _regex(rule: Rule, output: RawOutput, budget: WorkBudget) -> Ruling:
    for text in output.texts:
        budget.check()
        if holds := is_found(str(rule.value), text):
            break
    return _said(holds, "matches", "does not match", "the pattern")


def _json(rule: Rule, output: RawOutput, budget: WorkBudget) -> Ruling:
    if rule.schema:
        from venire._panel.rules import schemas  # slow to import, and few requests need it

        schemas.check_schema(rule.schema, budget)
    try:
        value = _json_in(output.answer)
    except msgspec.DecodeError:
        fence = ": it has a code fence round it" * output.answer.lstrip().startswith("```")
        return Ruling(False, f"The output is not JSON{fence}.")
    if not rule.schema:
        return Ruling(True, "The output is JSON.")
    if mismatch := schemas.first_mismatch(rule.schema, value, budget):
        return Ruling(False, f"The output does not fit the schema. {mismatch}")
    return Ruling(True, "The output fits the schema.")


def _tool_called(rule: Rule, output: RawOutput, budget: WorkBudget) -> Ruling:
    if not output.tools_called:
        return Ruling(False, "The output calls no tool.")
    return _said(rule.value in output.tools_called, "calls", "does not call", "the tool")


def _given(rule: Rule, output: RawOutput, budget: WorkBudget) -> Ruling:
    return Ruling(rule.value is True, f"It was given as {str(rule.value).lower()}.")


def _said(holds: bool, does: str, does_not: str, what: str) -> Ruling:
    return Ruling(holds, f"The output {does if holds else does_not} {what}.")


def _json_in(text: str) -> Any:
    """Within the limits of a request, since tiny values swell twentyfold in memory."""
    try:
        msgspec.json.decode(text, type=msgspec.Raw)
        return decode_json(text.encode(), object, _JSON_LIMITS)
    except (ProblemError, RecursionError):
        raise TooMuchWorkError("The JSON is too large or too deep to be read.") from None


_DECIDERS: dict[RuleKind, Callable[[Rule, RawOutput, WorkBudget], Ruling]] = {
    "equals": _equals,
    "contains": _contains,
    "regex": _regex,
    "json": _json,
    "tool_called": _tool_called,
    "given": _given,
}
