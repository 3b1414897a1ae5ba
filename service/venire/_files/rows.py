"""One record, made into one row of a batch."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec

from venire._contract.batch import BatchRow
from venire._contract.request import TaskName
from venire._errors import ProblemError
from venire._files.cells import SETTINGS, read_list, read_setting
from venire._files.columns import AUTHOR_OF_OUTPUT, IGNORE, METADATA, OUTPUT_FIELDS, Columns, plain
from venire._files.records import RowError, quoted
from venire._reports.rows import UNRATED_TASKS, read_label

Fields = dict[str, Any]

_SIDES = AUTHOR_OF_OUTPUT
_LETTERED = list(_SIDES)[1:]
_FIELD_AT_FAULT = re.compile(r"(.*) - at `\$\.(\w+).*", re.DOTALL)


def fields_of(cells: Mapping[str, object], columns: Columns, *, by: str | None) -> Fields:
    """Sort the cells that are not empty by field. The column `by` is also kept as metadata."""
    fields: Fields = {}
    metadata: Fields = {}
    for name, field in columns.meanings(tuple(cells)):
        value = cells[name]
        # An empty output is an answer too: leaving it out would flatter the rate.
        if _is_empty(value) and field not in OUTPUT_FIELDS:
            continue
        if field == METADATA:
            metadata |= _as_object(value)
        elif field is None or (by and plain(name) == plain(by)):
            metadata[name] = value
        if field not in (None, METADATA, IGNORE):
            # What a label means depends on the task, which is not known yet.
            is_setting = field in SETTINGS and field != "label"
            fields[field] = read_setting(field, value) if is_setting else value
    if by:
        metadata = {by if plain(key) == plain(by) else key: metadata[key] for key in metadata}
    fields[METADATA] = metadata or None
    return {field: value for field, value in fields.items() if value is not None}


def request_of(fields: Fields, defaults: Mapping[str, object]) -> Fields:
    """Return the batch row, or raise `RowError`. A row's own cells overrule `defaults`."""
    request = {**defaults, **fields}
    candidates = request["candidates"] = _take_candidates(request)
    if isinstance(request.get("input"), int | float):
        request["input"] = msgspec.json.encode(request["input"]).decode()
    outputs = len(candidates) if isinstance(candidates, list) else 1
    inferred = "task" not in request
    label = request.pop("label", None)
    if inferred and "calibration" in request:
        # The calibration supplies the task, so only the service can read the label.
        _checked(request)
        return request if read_setting("label", label) is None else request | {"label": label}
    request.setdefault("task", _likely_task(request, outputs))
    if request["task"] not in UNRATED_TASKS:  # as a class, "1", "N" and "NA" are only text
        label = read_setting("label", label)
    if label is not None:
        request["label"] = label
    row = _checked(request)
    _check_outputs(row.task, outputs)
    if row.label is not None and (row.calibration is None or row.task in ("check", "compare")):
        request["label"] = _label(row, task_inferred=inferred)
    return request


def _likely_task(request: Fields, outputs: int) -> TaskName:
    if outputs > 1:
        return "compare" if outputs == 2 else "rank"
    if "labels" in request:
        return "classify"
    has_mark = "pass_mark" in request and "checklist" not in request
    return "score" if "scale" in request or has_mark else "check"


def _check_outputs(task: TaskName, outputs: int) -> None:
    if task == "compare" and outputs != 2:
        raise RowError("`compare` needs two outputs: `output_a` and `output_b`.")
    if task == "rank" and outputs < 3:
        raise RowError("`rank` needs 3 to 8 outputs: `output_a`, `output_b`, `output_c` and so on.")
    if task not in ("compare", "rank") and outputs > 1:
        raise RowError(f"`{task}` takes one output. Name it with `--column output=NAME`.")


def _is_empty(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _as_object(value: object) -> Fields:
    if isinstance(value, str):
        with suppress(msgspec.DecodeError, RecursionError, UnicodeError):
            return msgspec.json.decode(value, type=dict[str, Any])
    return value if isinstance(value, dict) else {METADATA: value}


def _take_candidates(request: Fields) -> object:
    """Remove the outputs and authors from `request`, and return them as candidates."""
    outputs = {side: request.pop(side) for side in _SIDES if side in request}
    authors = {side: request.pop(name) for side, name in _SIDES.items() if name in request}
    # Rows of one table may rank different numbers of outputs.
    while (last := next(reversed(outputs), "")) in _LETTERED[2:] and _is_empty(outputs[last]):
        del outputs[last]
    if len(outputs) + ("candidates" in request) > 1 and "output" in outputs:
        # A table that mixes tasks has all three columns, and each row fills its own.
        if _is_empty(outputs.get("output")):
            outputs.pop("output", None)
        elif all(_is_empty(outputs.get(side)) for side in _LETTERED):
            outputs = {"output": outputs["output"]}
    if "candidates" in request and not outputs and not authors:
        given = request["candidates"]
        return read_list(given) if isinstance(given, str) else given
    if "candidates" in request or list(outputs) not in (
        ["output"],
        _LETTERED[: max(2, len(outputs))],
    ):
        if not outputs and "candidates" not in request:
            raise RowError("The row has no output.")
        raise RowError(
            "A row needs just one of: `output`; `output_a` and `output_b`; `candidates`."
        )
    if stray := sorted(authors.keys() - outputs.keys()):
        wanted = " and ".join(f"`{_SIDES[side]}`" for side in outputs)
        raise RowError(f"`{_SIDES[stray[0]]}` belongs to no output of this row. Use {wanted}.")
    return [
        {"output": output} | ({"author": authors[side]} if side in authors else {})
        for side, output in outputs.items()
    ]


def _checked(request: Fields) -> BatchRow:
    try:
        return msgspec.json.decode(msgspec.json.encode(request), type=BatchRow)
    except UnicodeError:
        raise RowError("The text holds half of a character: a lone surrogate escape.") from None
    except RecursionError:
        raise RowError("The JSON is nested too deeply.") from None
    except msgspec.ValidationError as error:
        found = _FIELD_AT_FAULT.fullmatch(str(error))
        if not found:
            raise RowError(f"{error}.") from None
        cause, field = found.groups()
        raise RowError(f"`{field}`: {cause[:200]}. {_set_aside(field)}") from None


def _label(row: BatchRow, *, task_inferred: bool) -> object:
    try:
        return read_label(row.label, row)
    except ProblemError as error:
        is_number = isinstance(row.label, int | float)
        shown = f"{row.label:g}" if isinstance(row.label, float) else row.label
        mend = _set_aside("label")
        if is_number and row.task == "score":
            mend = "For another scale, add `--scale`."
        elif is_number and row.task == "check" and task_inferred:
            mend = "If labels are scores, add `--task score`."
        raise RowError(f"The label is {quoted(shown)}. {error} {mend}") from None


def _set_aside(field: str) -> str:
    return f"If the column means something else, add `--column metadata={field}`."
