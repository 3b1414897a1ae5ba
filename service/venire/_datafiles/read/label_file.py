"""A file's rows as labels."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import msgspec

from venire._datafiles.read.data_file import DataFile, FileRow
from venire._datafiles.read.exported import is_exported_label
from venire._datafiles.read.file_record import FileError
from venire._datafiles.read.paths import plain

# People have columns of these names, so only `--column` or an export makes them a label's fields.
_LABEL_FIELDS = ("source", "reviewer", "note", "count", "blind_label")


def split_columns(options: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """Return the `--column` options for the reader, and the column of each of a label's fields."""
    for_reader, of_field = [], {}
    for option in options:
        field, _, name = option.partition("=")
        if plain(field) in _LABEL_FIELDS:
            of_field[plain(field)] = name
        for_reader.append(f"metadata={name}" if plain(field) in _LABEL_FIELDS else option)
    return for_reader, of_field


class LabelFile:
    def __init__(self, data: DataFile, *, columns: Mapping[str, str], source: str | None) -> None:
        self.data, self.name = data, data.name
        self._columns = columns
        self._defaults = {"source": source} if source else {}

    def rows(self) -> Iterator[FileRow]:
        """Only those with a label."""
        for row in self.data.rows():
            if row.request.get("label") is not None and not row.fault:
                yield FileRow(row.line, self.as_label(row.request))

    def as_label(self, request: dict[str, Any]) -> dict[str, Any]:
        return self._defaults | self._with_label_fields(request)

    def require_labels(self) -> None:
        if next(self.rows(), None) is None:
            error = FileError(
                f"{self.name} has no labels. Add a `label` column, or name one: "
                "`--column label=NAME`."
            )
            error.columns = [*chain(*self.data.columns.values()), *self.data.metadata_keys]
            raise error

    def json_lines(self) -> Iterator[bytes]:
        return (msgspec.json.encode(row.request) + b"\n" for row in self.rows())

    def doubt(self) -> str | None:
        """A model's labels that pass for a person's would certify what is not so."""
        for row in self.rows():
            for name, cell in row.request.get("metadata", {}).items():
                is_said = plain(name) == "source" and plain(str(cell)) == "model"
                if is_said and "source" not in row.request:
                    return (
                        f"The column `{name}` is only kept as metadata, so every label counts as "
                        f"a person's. If it says who gave them, add `--column source={name}`."
                    )
        return None

    def _with_label_fields(self, request: dict[str, Any]) -> dict[str, Any]:
        own = {field: field for field in _LABEL_FIELDS} if is_exported_label(request) else {}
        metadata = dict(request.get("metadata", {}))
        name_of = {plain(name): name for name in metadata}
        fields = {
            field: _as_field(field, metadata.pop(name_of[plain(column)]))
            for field, column in (own | dict(self._columns)).items()
            if name_of.get(plain(column)) in metadata
        }
        return request | fields | {"metadata": metadata} if fields else request


def _as_field(field: str, cell: object) -> object:
    text = str(cell)
    if field == "blind_label":
        return cell
    if field == "count":
        return int(text) if text.strip().isdecimal() else cell
    return plain(text) if field == "source" else text
