"""The table in `shapes.toml`: how other tools lay out their rows."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from venire._datafiles.read.paths import column_of, is_empty, plain, value_at
from venire._datafiles.read.steps import STEPS

ERROR = "error"

_CALL = re.compile(r"(\w+)\((.*)\)")


class Source(NamedTuple):
    """Where a field's value comes from."""

    paths: tuple[str, ...]
    step: Callable[..., Any] | None = None

    def value_in(self, cells: Mapping[str, Any]) -> Any:
        values = [value_at(cells, path) for path in self.paths]
        return self.step(*values) if self.step else values[0]


def first_filled(sources: list[Source], cells: Mapping[str, Any]) -> Any:
    """Failing that, return an empty value if there is one: an empty output is an answer too."""
    empty = None
    for source in sources:
        if not is_empty(value := source.value_in(cells)) and value != []:
            return value
        empty = value if empty is None else empty
    return empty


class FileShape(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    has: list[str]
    fields: dict[str, str | list[str]]
    rows: list[str] = []
    leaves_out: list[str] = []
    gives_way: bool = False

    @property
    def marks(self) -> list[Source]:
        return [_source(each) for each in self.has]

    @property
    def columns_needed(self) -> set[str]:
        return {column_of(path) for mark in self.marks for path in mark.paths}

    @property
    def sources(self) -> dict[str, list[Source]]:
        return {
            field: [_source(each) for each in ([given] if isinstance(given, str) else given)]
            for field, given in self.fields.items()
        }


class ShapeTable(Struct, frozen=True, forbid_unknown_fields=True):
    rows: list[str]
    plainly_generated: list[str]
    names: dict[str, list[str]]
    shapes: list[FileShape]


@cache
def known_shapes() -> ShapeTable:
    table = files("venire._datafiles.read").joinpath("shapes.toml").read_bytes()
    return msgspec.toml.decode(table, type=ShapeTable)


@cache
def field_of_plain_name() -> dict[str, str]:
    """In the table's order, which is the order of preference."""
    table = known_shapes()
    generated = {plain(name): "output" for name in table.plainly_generated}
    return {plain(n): field for field, names in table.names.items() for n in names} | generated


def _source(written: str) -> Source:
    if call := _CALL.fullmatch(written):
        return Source(tuple(call[2].split(", ")), STEPS[call[1]])
    return Source((written,))
