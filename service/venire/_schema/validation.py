"""Turns msgspec's validation errors into plain messages, for requests and config files."""

import re
from difflib import get_close_matches
from functools import cache
from typing import Any

import msgspec
from msgspec import Struct, inspect

_FAULT_AND_PATH = re.compile(
    r"(?P<fault>.*?)(?: - at `(?:key` in `)?\$\.?(?P<path>[^`]*)`)?", re.DOTALL
)
_FIELD_FAULT = re.compile(
    r"Object (?P<kind>contains unknown|missing required) field `(?P<name>.*)`", re.DOTALL
)
_STEP = re.compile(r"\w+|\[[^\]]*\]")
_MAX_NAME_CHARACTERS = 64


class ValidationIssue(Struct, frozen=True):
    """Only `field` can hold the sender's own text, as the name of an unknown field."""

    field: str
    fault: str
    hint: str


def issue_in(root: Any, error: msgspec.ValidationError) -> ValidationIssue:
    parsed = _FAULT_AND_PATH.fullmatch(str(error))
    assert parsed  # the pattern takes any text
    fault, path = parsed["fault"], parsed["path"] or ""
    expected = _type_at(root, path)
    if named := _FIELD_FAULT.fullmatch(fault):
        name = named["name"][:_MAX_NAME_CHARACTERS]
        field = f"{path}.{name}" if path else name
        if named["kind"] == "missing required":
            return ValidationIssue(field, "is missing", "Add it.")
        known = [each.encode_name for each in getattr(expected, "fields", ())]
        return ValidationIssue(field, "is not known", suggestion(name, known))
    if fault.startswith(("Invalid enum value", "Invalid value")):
        choices = ", ".join(map(str, getattr(expected, "values", ())))
        return ValidationIssue(path, "has a value that is not allowed", f"Use one of: {choices}.")
    return ValidationIssue(path, "is not valid", f"{fault}.")


def suggestion(given: str, known: list[str]) -> str:
    if guesses := get_close_matches(given.lower(), known, n=1):
        return f"Did you mean `{guesses[0]}`?"
    return f"Use one of: {', '.join(known)}."


def _type_at(root: Any, path: str) -> inspect.Type | None:
    found: inspect.Type | None = _type_info(root)
    for step in _STEP.findall(path):
        found = _unwrapped(found)
        if isinstance(found, inspect.StructType):
            found = next((each.type for each in found.fields if each.encode_name == step), None)
        else:
            found = getattr(found, "item_type", None) or getattr(found, "value_type", None)
    return _unwrapped(found)


def _unwrapped(found: inspect.Type | None) -> inspect.Type | None:
    """Strip `Annotated` metadata and `| None`."""
    if isinstance(found, inspect.Metadata):
        return _unwrapped(found.type)
    if isinstance(found, inspect.UnionType):
        return _unwrapped(found.types[0])
    return found


_type_info = cache(inspect.type_info)
