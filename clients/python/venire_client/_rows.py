"""Writes dicts, flat rows and data frames as the lines of an upload."""

import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import Any, Protocol

from venire_client._options import Row
from venire_client._values import as_builtin, is_array, is_missing
from venire_client._wire import json_body

_LETTERED = {f"output_{letter}": f"author_{letter}" for letter in "abcdefgh"}
_AUTHOR_OF_OUTPUT = {"output": "author"} | _LETTERED
_ROW_FIELDS = frozenset(Row.__annotations__)
_LABEL_FIELDS = _ROW_FIELDS | {"count", "source", "reviewer", "note"}
_WHOLE_NUMBERS = ("custom_id", "group", "count")


class Frame(Protocol):
    """A table of pandas or Polars."""

    @property
    def columns(self) -> Any: ...


Rows = Iterable[Mapping[str, Any]] | Frame | bytes


def lines_body(rows: Rows, *, are_labels: bool = False) -> bytes:
    if isinstance(rows, bytes):
        return rows
    lines, kept = [], set[str]()
    for number, given in enumerate(_records(rows), 1):
        if not isinstance(given, Mapping):
            raise TypeError(f"Row {number} is a {type(given).__name__}, not a dict.")
        try:
            row = _without_empty_cells(given)
            if _AUTHOR_OF_OUTPUT.keys() & given.keys() and "candidates" not in row:
                row["candidates"] = _take_candidates(row, given.keys())
                kept |= _move_to_metadata(row, _LABEL_FIELDS if are_labels else _ROW_FIELDS)
                if not are_labels and "calibration" not in row:  # which has a task of its own
                    row.setdefault("task", _likely_task(row))
            lines.append(json_body(row) + b"\n")
        except (TypeError, ValueError) as error:
            error.add_note(f"This is in row {number}.")
            raise
    if kept:
        names = ", ".join(sorted(kept))
        warnings.warn(
            f"No judge sees these columns, which go to `metadata`: {names}.", stacklevel=2
        )
    return b"".join(lines)


def _records(rows: Any) -> Iterable[Any]:
    if hasattr(rows, "itertuples"):
        return _named(rows.columns, rows.itertuples(index=False, name=None))
    if hasattr(rows, "iter_rows"):
        return _named(rows.columns, rows.iter_rows())
    if isinstance(rows, str | Mapping) or not isinstance(rows, Iterable):
        raise TypeError(
            "`rows` takes dicts, a data frame, a `DataFile`, or the bytes of a JSON Lines file."
        )
    return rows


def _named(columns: Iterable[Any], rows: Iterable[tuple[Any, ...]]) -> Iterable[dict[str, Any]]:
    names = list(map(str, columns))
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"Two columns are named {twice[0]!r}. Rename one.")
    if not {"output", "output_a", "candidates"}.intersection(names):
        raise ValueError(
            "No column is named `output`, or `output_a` and `output_b`. "
            f"The columns are {', '.join(names)}. Rename what is to be judged."
        )
    return (dict(zip(names, row, strict=True)) for row in rows)


def _without_empty_cells(given: Mapping[str, Any]) -> dict[str, Any]:
    row = {str(name): _cell(value) for name, value in given.items() if not is_missing(value)}
    for name in _WHOLE_NUMBERS:  # one empty cell turns a column of integers into floats
        if isinstance(row.get(name), float) and row[name].is_integer():
            row[name] = int(row[name])
    if isinstance(row.get("candidates"), list):
        row["candidates"] = [_cell(_without_lost_output(each)) for each in given["candidates"]]
    return row


def _without_lost_output(candidate: Any) -> Any:
    """None is an output to judge. NaN is the lack of one, for which the service refuses the row."""
    if not isinstance(candidate, Mapping):
        return candidate
    return {
        key: value for key, value in candidate.items() if value is None or not is_missing(value)
    }


def _cell(value: Any) -> Any:
    if is_missing(value):
        return None
    if isinstance(value, Mapping):
        return {key: _cell(each) for key, each in value.items()}
    if isinstance(value, list | tuple) or is_array(value):
        return [_cell(each) for each in value]
    return as_builtin(value) if hasattr(value, "dtype") else value


def _take_candidates(row: dict[str, Any], columns: Collection[str]) -> list[dict[str, Any]]:
    """An empty cell keeps its place, so that its row is refused and no output shifts."""
    filled = [place for place, side in enumerate(_LETTERED, 1) if side in row]
    if filled and "output" in row:
        raise ValueError("A row takes `output`, or `output_a` and `output_b`, but not both.")
    sides = (
        list(_LETTERED)[: max([2, *filled])] if filled or "output" not in columns else ["output"]
    )
    names = [{"output": side, "author": _AUTHOR_OF_OUTPUT[side]} for side in sides]
    candidates = [{key: row.pop(n) for key, n in each.items() if n in row} for each in names]
    if any(candidates) and (stray := sorted(row.keys() & _AUTHOR_OF_OUTPUT.values())):
        raise ValueError(f"`{stray[0]}` belongs to no output of this row.")
    return candidates


def _move_to_metadata(row: dict[str, Any], fields: Collection[str]) -> set[str]:
    if "id" in row and "custom_id" not in row:
        row |= _without_empty_cells({"custom_id": row.pop("id")})
    if others := {name: row.pop(name) for name in list(row) if name not in fields}:
        row["metadata"] = others | row.get("metadata", {})
    return set(others)


def _likely_task(row: Mapping[str, Any]) -> str:
    if (outputs := len(row["candidates"])) > 1:
        return "compare" if outputs == 2 else "rank"
    if "labels" in row:
        return "classify"
    return "score" if "scale" in row or ("pass_mark" in row and "checklist" not in row) else "check"
