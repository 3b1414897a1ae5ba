"""Says how a file was read, before anything is spent on it."""

from collections.abc import Iterator
from typing import Any

import msgspec

from venire._datafiles.read.data_file import DataFile
from venire._datafiles.read.paths import column_of
from venire._panel.item.item import item_of
from venire._panel.item.passages import Passage
from venire._schema.api.files import FileReading
from venire._schema.api.request import EvaluationRequest
from venire._schema.errors import ProblemError

_SHOWN = ("candidates", "input", "reference", "context", "persona", "keep_thinking", "claims")
_LONGEST_PART_CHARACTERS = 2000
_MOST_LISTED = 100


def reading_of(file: DataFile) -> FileReading:
    first = next((row for row in file.rows() if not row.fault), None)
    used = {column_of(path) for paths in file.columns.values() for path in paths}
    return FileReading(
        format=file.format,
        shape=file.shape,
        rows=len(file.lines),
        columns=file.columns,
        metadata=[key for key in file.metadata_keys if column_of(key) not in used][:_MOST_LISTED],
        left_out=file.left_out[:_MOST_LISTED],
        task=first.request.get("task") if first else None,
        first_line=first.line if first else None,
        first_row=dict(_as_judges_see(first.request)) if first else {},
        warnings=file.warnings,
    )


def _as_judges_see(request: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """By the code that makes prompts, so names are masked and envelopes are gone."""
    count = len(request["candidates"])
    shown = {name: request[name] for name in _SHOWN if name in request}
    shown["task"] = "check" if count == 1 else "compare" if count == 2 else "rank"
    try:
        item = item_of(msgspec.convert(shown, EvaluationRequest))
    except (ProblemError, RecursionError):
        return  # the row's result will say why
    sides = ["output"] if count == 1 else [f"output_{letter}" for letter in "abcdefgh"]
    parts = {"input": _text(item.input), "context": "\n\n".join(item.context)}
    parts |= {side: _text(output) for side, output in zip(sides, item.outputs, strict=False)}
    parts |= {"reference": _text(item.reference), "persona": _text(item.persona)}
    for name, text in parts.items():
        if text or name in sides:
            is_cut = len(text) > _LONGEST_PART_CHARACTERS
            yield name, text[:_LONGEST_PART_CHARACTERS] + ("…" if is_cut else "")


def _text(passage: Passage) -> str:
    return "\n".join(f"{turn.role}: {turn.text}" if turn.role else turn.text for turn in passage)
