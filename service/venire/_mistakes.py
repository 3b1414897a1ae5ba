"""Puts msgspec's validation errors into words, for requests and config files alike."""

import re
from difflib import get_close_matches
from functools import cache
from typing import Any

import msgspec
from msgspec import Struct, inspect

_PLACED = re.compile(r"(?P<fault>.*?)(?: - at `(?:key` in `)?\$\.?(?P<path>[^`]*)`)?", re.DOTALL)
_FIELD_FAULT = re.compile(
    r"Object (?P<kind>contains unknown|missing required) field `(?P<name>.*)`", re.DOTALL
)
_STEP = re.compile(r"\w+|\[[^\]]*\]")
_MAX_NAME_CHARACTERS = 64


class Mistake(Struct, frozen=True):
    """Only `field` can hold the sender's own text, as the name of an unknown field."""

    field: str
    fault: str
    mend: str


def mistake_in(root: Any, error: msgspec.ValidationError) -> Mistake:
    placed = _PLACED.fullmatch(str(error))
    assert placed  # the pattern takes any text
    fault, path = placed["fault"], placed["path"] or ""
    expected = _type_at(root, path)
    if named := _FIELD_FAULT.fullmatch(fault):
        name = named["name"][:_MAX_NAME_CHARACTERS]
        field = f"{path}.{name}" if path else name
        if named["kind"] == "missing required":
            return Mistake(field, "is missing", "Add it.")
        known = [each.encode_name for each in getattr(expected, "fields", ())]
        return Mistake(field, "is not known", suggestion(name, known))
    if fault.startswith(("Invalid enum value", "Invalid value")):
        choices = ", ".join(map(str, getattr(expected, "values", ())))
        return Mistake(path, "has a value that is not on offer", f"Use one of: {choices}.")
    return Mistake(path, "is not valid", f"{fault}.")


def suggestion(given: str, known: list[str]) -> str:
    if guesses := get_close_matches(given.lower(), known, n=1):
        return f"Did you mean `{guesses[0]}`?"
    return f"Use one of: {', '.join(known)}."


def _type_at(root: Any, path: str) -> inspect.Type | None:
    found: inspect.Type | None = _type_info(root)
    for step in _STEP.findall(path):
        found = _bare(found)
        if isinstance(found, inspect.StructType):
            found = next((each.type for each in found.fields if each.encode_name == step), None)
        else:
            found = getattr(found, "item_type", None) or getattr(found, "value_type", None)
    return _bare(found)


def _bare(found: inspect.Type | None) -> inspect.Type | None:
    """Look through descriptions, and through `| None`."""
    if isinstance(found, inspect.Metadata):
        return _bare(found.type)
    if isinstance(found, inspect.UnionType):
        return _bare(found.types[0])
    return found


_type_info = cache(inspect.type_info)
