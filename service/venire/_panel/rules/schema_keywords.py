"""The JSON Schema keywords whose stock versions backtrack, take quadratic time or round wrongly."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from jsonschema import ValidationError

from venire._panel.rules.faults import TooMuchWorkError
from venire._panel.rules.json_identity import identity_of
from venire._panel.rules.patterns import is_found

Errors = Iterator[ValidationError]

_MAX_UNEVALUATED = 5000


def pattern(validator: Any, expression: str, value: Any, schema: Any) -> Errors:
    if isinstance(value, str) and not is_found(expression, value):
        yield ValidationError(f"{value!r} does not match {expression!r}")


def pattern_properties(validator: Any, patterns: dict[str, Any], value: Any, schema: Any) -> Errors:
    for name in value if isinstance(value, dict) else ():
        for expression, subschema in patterns.items():
            if _matches(validator, expression, name):
                yield from validator.descend(value[name], subschema, path=name)


def additional_properties(validator: Any, subschema: Any, value: Any, schema: Any) -> Errors:
    named, patterns = schema.get("properties", ()), schema.get("patternProperties", ())
    for name in value if isinstance(value, dict) else ():
        if name in named or any(_matches(validator, expression, name) for expression in patterns):
            continue
        if subschema is False:
            yield ValidationError(f"the property {name!r} is not allowed")
        else:
            yield from validator.descend(value[name], subschema, path=name)


def unique_items(validator: Any, is_wanted: bool, value: Any, schema: Any) -> Errors:
    if is_wanted and isinstance(value, list) and len(set(map(identity_of, value))) < len(value):
        yield ValidationError("an item is repeated")


def multiple_of(validator: Any, step: float, value: Any, schema: Any) -> Errors:
    """In decimals: as floats, 19.99 is no multiple of 0.01."""
    if validator.is_type(value, "number") and Fraction(str(value)) % Fraction(str(step)):
        yield ValidationError(f"{value} is not a multiple of {step}")


def only_on_few(stock: Callable[..., Errors]) -> Callable[..., Errors]:
    """For the `unevaluated…` keywords, which look each member up in a list."""

    def keyword(validator: Any, subschema: Any, value: Any, schema: Any) -> Errors:
        if isinstance(value, list | dict) and len(value) > _MAX_UNEVALUATED:
            most = f"{_MAX_UNEVALUATED:,} members"
            raise TooMuchWorkError(f"An `unevaluated…` keyword takes a value of up to {most}.")
        return stock(validator, subschema, value, schema)

    return keyword


def _matches(validator: Any, expression: str, name: str) -> bool:
    validator.check_limits()
    return is_found(expression, name)


KEYWORDS = {
    "pattern": pattern,
    "patternProperties": pattern_properties,
    "additionalProperties": additional_properties,
    "uniqueItems": unique_items,
    "multipleOf": multiple_of,
}
