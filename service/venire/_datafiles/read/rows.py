"""One record, made into one row of a batch."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from venire._datafiles.read.cells import (
    SETTINGS,
    label_key,
    read_list,
    read_newer_field,
    read_setting,
    read_side,
)
from venire._datafiles.read.columns import (
    AUTHOR_OF_OUTPUT,
    FIELDS,
    IGNORE,
    METADATA,
    OUTPUT_FIELDS,
    Columns,
)
from venire._datafiles.read.file_record import RowError, quoted
from venire._datafiles.read.paths import is_empty, json_in, plain
from venire._panel.tasks import SHAPES, read_label
from venire._panel.tasks.shapes import Numeric, TwoSided
from venire._schema.api.batch import BatchRow
from venire._schema.api.request import TaskName
from venire._schema.errors import ProblemError
from venire._stats.rates.rows import UNRATED_TASKS

Fields = dict[str, Any]

_SIDES = AUTHOR_OF_OUTPUT
_LETTERED = list(_SIDES)[1:]
_TYPES = {field.name: field.type for field in msgspec.structs.fields(BatchRow)}
_FIELD_AT_FAULT = re.compile(r"(.*) - at `\$\.(\w+).*", re.DOTALL)


def fields_of(
    cells: Mapping[str, object],
    columns: Columns,
    *,
    by: Sequence[str],
    picked: Mapping[str, object] | None = None,
) -> Fields:
    """Sort the cells that are not empty by field. The columns `by` are also kept as metadata.

    `picked` has values that were found elsewhere than in one column, by field or `metadata.KEY`.
    """
    fields: Fields = {}
    metadata: Fields = {}
    spellings = {plain(name): name for name in by}
    found = [(name, field, cells[name]) for name, field in columns.meanings(tuple(cells))]
    for target, value in (picked or {}).items():
        key = target.removeprefix(f"{METADATA}.")
        found.append((key, target if key == target else None, value))
    for name, field, value in found:
        # An empty output is an answer too: leaving it out would flatter the rate.
        if is_empty(value) and field not in OUTPUT_FIELDS:
            continue
        if field == METADATA:
            metadata |= _as_object(value)
        elif field is None or (by and plain(name) in spellings):
            metadata[name] = value
        if field not in (None, METADATA, IGNORE):
            # What a label means depends on the task, which is not known yet.
            is_setting = field in SETTINGS and field != "label"
            fields[field] = read_setting(field, value) if is_setting else value
            if field not in FIELDS:
                fields[field] = read_newer_field(value, _TYPES[field])
    if by:
        metadata = {spellings.get(plain(key), key): metadata[key] for key in metadata}
    fields[METADATA] = metadata or None
    return {field: value for field, value in fields.items() if value is not None}


def request_of(
    fields: Fields, defaults: Mapping[str, object], labels_as: Mapping[str, str] | None = None
) -> Fields:
    """Return the batch row, or raise `RowError`. A row's own cells overrule `defaults`."""
    request = {**defaults, **fields}
    candidates = request["candidates"] = _take_candidates(request)
    if isinstance(request.get("input"), int | float):
        request["input"] = msgspec.json.encode(request["input"]).decode()
    outputs = len(candidates) if isinstance(candidates, list) else 1
    inferred = "task" not in request
    label = request.pop("label", None)
    if labels_as and label is not None:
        label = labels_as.get(label_key(label), label)
    if outputs == 2 and label is not None:
        label = read_side(label)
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
    # A calibration may supply a scale or labels, but the two sides are the task's own.
    has_sides = isinstance(SHAPES[row.task], TwoSided)
    if row.label is not None and (row.calibration is None or has_sides):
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
    is_pair = SHAPES[task].mirrors
    if is_pair and outputs != 2:
        raise RowError(f"`{task}` needs two outputs: `output_a` and `output_b`.")
    if task == "rank" and outputs < 3:
        raise RowError("`rank` needs 3 to 8 outputs: `output_a`, `output_b`, `output_c` and so on.")
    if not (is_pair or task == "rank") and outputs > 1:
        raise RowError(f"`{task}` takes one output. Name it with `--column output=NAME`.")


def _as_object(value: object) -> Fields:
    spelled = json_in(value) if isinstance(value, str) else value
    return spelled if isinstance(spelled, dict) else {METADATA: value}


def _take_candidates(request: Fields) -> object:
    """Remove the outputs and authors from `request`, and return them as candidates."""
    outputs = {side: request.pop(side) for side in _SIDES if side in request}
    authors = {side: request.pop(name) for side, name in _SIDES.items() if name in request}
    # Rows of one table may rank different numbers of outputs.
    while (last := next(reversed(outputs), "")) in _LETTERED[2:] and is_empty(outputs[last]):
        del outputs[last]
    if len(outputs) + ("candidates" in request) > 1 and "output" in outputs:
        # A table that mixes tasks has all three columns, and each row fills its own.
        if is_empty(outputs.get("output")):
            outputs.pop("output", None)
        elif all(is_empty(outputs.get(side)) for side in _LETTERED):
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
        raise RowError(
            "The text has a lone surrogate escape, which is not valid Unicode."
        ) from None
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
        hint = _set_aside("label")
        if is_number and isinstance(SHAPES[row.task], Numeric):
            hint = "For another scale, add `--scale`."
        elif is_number and row.task == "check" and task_inferred:
            hint = "If labels are scores, add `--task score`."
        elif is_number and SHAPES[row.task].mirrors:
            # 1 is the first output in some data sets, and the second in others.
            hint = "Say what the numbers mean: `--labels-as 1=a,2=b` or `--labels-as 0=a,1=b`."
        elif row.task == "check":
            hint = (
                "Say what it means, as in `--labels-as good=pass,bad=fail`. "
                f"If it is the gold answer, add `--column reference=label`. {hint}"
            )
        raise RowError(f"The label is {quoted(shown)}. {error} {hint}") from None


def _set_aside(field: str) -> str:
    return f"If the column means something else, add `--column metadata={field}`."
