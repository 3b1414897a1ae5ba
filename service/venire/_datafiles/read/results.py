"""Reads the files that `venire judge --output` wrote: as rows to label, or as a baseline.

A table's cell holds text as it is. `cell_forms` names the row's cells that do not, with one of:
`json`, `quoted` (a `'` keeps it from running as a formula), or `blank` (text, though empty).
Text that is too long for one cell goes on in the columns `NAME (2)`, `NAME (3)` and so on.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from venire._datafiles.read.columns import AUTHOR_OF_OUTPUT, METADATA
from venire._datafiles.read.containers import contents_of, errors_naming, name_of, opened
from venire._datafiles.read.file_record import FileError, RowError, quoted
from venire._datafiles.read.options import ReadOptions
from venire._datafiles.read.paths import is_empty
from venire._schema.api.batch import BatchResult

FORMS, RESULT, MORE_OUTPUTS = "cell_forms", "result", "more_outputs"
OUTCOME = ("line", "custom_id", "status", "verdict", "confidence", "score", "reason", "detail")
EVIDENCE = ("ballots", "passed", "findings")
# Spreadsheets look past leading space, and some take the full-width signs too.
FORMULA = re.compile(r"[\t\r\n]|[\s\x00-\x1f\ufeff]*[=+\-@\uff1d\uff0b\uff0d\uff20]")

_NOT_REQUEST = frozenset({*OUTCOME, *EVIDENCE, RESULT, "evaluation", "error"} - {"custom_id"})
_CONTINUED = re.compile(r"(.+) \((\d+)\)")


class SavedRow(NamedTuple):
    request: dict[str, Any]  # empty in a JSON Lines file of version 0.1.0, and for a malformed row
    result: BatchResult


def is_results(names: Collection[str]) -> bool:
    if FORMS in names or {"line", "status", "verdict", "ballots", MORE_OUTPUTS} <= set(names):
        return True
    keys = set(names) - {"label", "request", "evaluation", "error"}
    has_outcome = "evaluation" in names or (keys == {"line", "custom_id"} and "error" in names)
    return {"line", "custom_id"} <= keys and has_outcome and "output" not in names


def read_results(path: Path) -> list[SavedRow] | None:
    """Return each row's request and whole result, or None where the file is not one of results."""
    saved = []
    with (
        errors_naming(name_of(path)),
        opened(path) as raw,
        contents_of(raw, path.name, ReadOptions(), lambda _: None) as contents,
    ):
        try:
            first = next(contents.records, None)
        except FileError:
            return None  # it may only need the options with which a data file is read
        if first is None or not is_results(first.cells):
            return None
        if "status" in first.cells and FORMS not in first.cells:
            return None  # a table of version 0.1.0 has the rows, but not their whole results
        for record in (first, *contents.records):
            try:
                if record.fault:
                    raise RowError(record.fault)
                saved.append(SavedRow(request_in(record.cells), _result_in(record.cells)))
            except RowError as error:
                raise FileError(str(error), line=record.line) from None
    return saved


def request_in(cells: Mapping[str, Any]) -> dict[str, Any]:
    """Return the row that was judged, with any column that a person has filled in or added."""
    values = {n: v for n, v in _decoded(cells, skip=_NOT_REQUEST).items() if v is not None}
    request = values.pop("request", {})
    if not isinstance(request, dict):
        raise RowError("`request` must be a JSON object.")
    prefix = f"{METADATA}."
    keys = [name for name in values if name.startswith(prefix)]
    if metadata := {key.removeprefix(prefix): values.pop(key) for key in keys}:
        values[METADATA] = metadata
    candidates = []
    for side, author in AUTHOR_OF_OUTPUT.items():
        if side in values:
            by = {"author": values.pop(author)} if author in values else {}
            candidates.append({"output": values.pop(side)} | by)
    if candidates:
        more = values.pop(MORE_OUTPUTS, [])
        values["candidates"] = candidates + (more if isinstance(more, list) else _json(more))
    return request | values


def _result_in(cells: Mapping[str, Any]) -> BatchResult:
    if "status" in cells and RESULT not in cells:
        raise RowError(f"The column `{RESULT}` is missing. Write the file again with `--output`.")
    if RESULT in cells:
        whole = _json("".join(_pieces(cells, RESULT)))
    else:  # a line's `request` is the file's row, which is more than the API's
        whole = {name: value for name, value in cells.items() if name != "request"}
    try:
        return msgspec.convert(whole, BatchResult)
    except msgspec.ValidationError as error:
        raise RowError(f"This is not a result that Venire wrote: {error}.") from None


def _decoded(cells: Mapping[str, Any], *, skip: Collection[str]) -> dict[str, Any]:
    forms = {} if is_empty(cells.get(FORMS)) else _json(cells[FORMS])
    if not isinstance(forms, dict):
        raise RowError(f"`{FORMS}` was changed. Put it back as it was written.")
    values = {}
    for name, value in cells.items():
        continued = _CONTINUED.fullmatch(name)
        if name == FORMS or name in skip or (continued and continued[1] in cells):
            continue
        if isinstance(value, str):
            value = "".join(_pieces(cells, name))
        form = forms.get(name)
        if form == "blank":
            values[name] = value or ""
        elif not is_empty(value):
            values[name] = _as_written(value, form)
    return values


def _as_written(value: Any, form: object) -> Any:
    if not isinstance(value, str):
        return value
    if form == "json":  # a spreadsheet writes `true` in capitals
        return _json(value.lower() if value in ("TRUE", "FALSE") else value)
    return value[1:] if form == "quoted" and value[0] == "'" and FORMULA.match(value, 1) else value


def _pieces(cells: Mapping[str, Any], name: str) -> Iterator[str]:
    number, piece = 1, cells[name]
    while piece:
        yield str(piece)
        piece = cells.get(f"{name} ({(number := number + 1)})")


def _json(text: object) -> Any:
    try:
        return msgspec.json.decode(str(text))
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise RowError(f"{quoted(text)} was written as JSON, and has been changed.") from None
