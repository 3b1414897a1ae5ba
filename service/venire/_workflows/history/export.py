"""Stored evaluations as the rows of a file that `venire judge` and `POST /v1/batches` read."""

from typing import Any

import msgspec
from msgspec import UNSET, structs

from venire._panel.tasks.score import is_group
from venire._schema.api.history import StoredEvaluation
from venire._schema.api.request import UNWATCHED, EvaluationRequest

_DEFAULTS = structs.asdict(EvaluationRequest(task="check", candidates=[])) | {"task": UNSET}
_ITEM_FIELDS = (
    *("input", "candidates", "reference", "context", "persona", "tools"),
    *("keep_thinking", "metadata", "group"),
)


def given_fields(request: EvaluationRequest) -> dict[str, Any]:
    """Less `monitor` and its like: to judge it again is no live traffic."""
    fields = structs.asdict(request).items()
    return {
        name: value
        for name, value in fields
        if name not in UNWATCHED and value is not UNSET and value != _DEFAULTS[name]
    }


def named_row(id: str, request: EvaluationRequest) -> dict[str, Any]:
    return {"custom_id": id} | given_fields(request)


def exported_lines(page: list[StoredEvaluation], *, is_evenly_sampled: bool) -> bytes:
    """A report takes the `random` labels for a sample of the whole file."""
    rows = [row for each in page for row in _rows(each)]
    if not is_evenly_sampled:
        rows = [row | {"sampling": "targeted"} if "label" in row else row for row in rows]
    return msgspec.json.Encoder().encode_lines(rows)


def item_lines(page: list[StoredEvaluation]) -> bytes:
    """Only what was judged, so that a calibration can ask its own question of it."""
    rows = (row for each in page for row in _rows(each))
    items = [{field: row[field] for field in _ITEM_FIELDS if field in row} for row in rows]
    return msgspec.json.Encoder().encode_lines(items)


def _rows(stored: StoredEvaluation) -> list[dict[str, Any]]:
    row = named_row(stored.id, stored.request)
    if is_group(stored.request):  # a row has one verdict
        return [
            row | {"custom_id": f"{stored.id}/{n}", "candidates": [each], "group": stored.id}
            for n, each in enumerate(stored.request.candidates)
        ]
    if stored.batch and stored.batch.group:
        row["group"] = stored.batch.group
    if stored.label:
        row |= {"label": stored.label.label, "sampling": stored.label.sampling}
    return [row]
