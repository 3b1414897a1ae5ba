"""Finds a value in a row by a column's name, or by a dotted path such as `choices.0.text`."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import msgspec

from venire._schema.decoding import with_whole_characters

_INDEX = re.compile(r"-?\d{1,9}")
_BRACKETED = re.compile(r"\[(-?\d+)\]")


@lru_cache(maxsize=1024)
def plain(name: str) -> str:
    """Make `Output A`, `outputA` and `output_a` one name."""
    return re.sub(r"[\s_\-\ufeff\u200b]+", "", name).casefold()


def column_of(path: str) -> str:
    """The plain name of the column in which a path starts."""
    return plain(_parts(path)[0])


def is_empty(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def json_in(text: str) -> Any:
    """Return the value that a cell spells in JSON, or else the text."""
    try:
        return msgspec.json.decode(with_whole_characters(text.encode()))
    except (msgspec.DecodeError, RecursionError):
        return text


def value_at(cells: Mapping[str, Any], path: str) -> Any:
    """Return None where there is nothing. A path may lead into a cell that holds JSON as text."""
    return _within(cells, _parts(path))


@lru_cache(maxsize=1024)
def _parts(path: str) -> tuple[str, ...]:
    return tuple(_BRACKETED.sub(r".\1", path).split("."))


def _within(value: Any, parts: tuple[str, ...]) -> Any:
    if not parts:
        return value
    if isinstance(value, str):
        value = json_in(value)
    if isinstance(value, list) and _INDEX.fullmatch(parts[0]):
        index = int(parts[0])
        return _within(value[index], parts[1:]) if -len(value) <= index < len(value) else None
    if not isinstance(value, Mapping):
        return None
    for length in range(len(parts), 0, -1):  # a flattened table has dots in its names
        name = ".".join(parts[:length])
        key = name if name in value else next((k for k in value if plain(k) == plain(name)), None)
        if key is not None:
            return _within(value[key], parts[length:])
    prefix = ".".join(parts) + "."
    flattened = {k.removeprefix(prefix): v for k, v in value.items() if k.startswith(prefix)}
    return None if all(map(is_empty, flattened.values())) else flattened
