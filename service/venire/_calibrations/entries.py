"""From an uploaded row to a label as it is stored, and back to a request."""

import hashlib
from datetime import UTC, datetime
from typing import Any, Literal

import msgspec
from msgspec import Struct, structs

from venire._batches.judging import request_in
from venire._calibrations.question import FIT_FIELDS
from venire._calibrations.records import Label, unknown_format
from venire._contract.calibration import Scope
from venire._contract.labels import LabelConflict, LabelRow
from venire._contract.request import EvaluationRequest
from venire._engine.opening import opened
from venire._errors import ProblemError
from venire._judging.calibrated.scope import within_scope
from venire._judging.panel import Panel
from venire._judging.tasks import Task
from venire._reports.rows import read_label

# How one request was to be served, which says nothing of the item.
_SERVING = (
    "calibration",
    "max_error",
    "min_confidence",
    "conflicts",
    "seat_key",
    "timeout_seconds",
    "cache",
)
_BLANK = LabelRow(candidates=[])
_MATERIALS = ("input", "reference", "context", "persona")
_CLAIMED: tuple[Literal["label", "sampling", "group"], ...] = ("label", "sampling", "group")


class Entry(Struct, frozen=True, kw_only=True):
    line: int
    id: str
    claim: bytes  # equal for duplicates, in whichever order their candidates come
    record: bytes
    mirror: Task | None  # where the row's order of candidates is not the claim's

    def conflict_with(self, stored_claim: bytes) -> LabelConflict:
        stored, sent = (msgspec.json.decode(claim) for claim in (stored_claim, self.claim))
        for claim in (stored, sent):
            claim[0] = _mirrored(claim[0], self.mirror)
        field, was, now = next(c for c in zip(_CLAIMED, stored, sent, strict=True) if c[1] != c[2])
        return LabelConflict(line=self.line, id=self.id, field=field, stored=was, sent=now)


async def entry_for(row: LabelRow, scope: Scope, panel: Panel, *, line: int = 1) -> Entry:
    """Raise `ProblemError` where the row could not be judged, or its label not be fitted."""
    if row.label is None:
        raise ProblemError("invalid_request", "The row has no `label`.", field="label")
    row = _filled(structs.replace(row, **{name: getattr(_BLANK, name) for name in _SERVING}), scope)
    request = request_in(row)
    label = read_label(row.label, request)
    task = (await opened(request, panel)).item.task
    outputs = [_canonical(candidate.output) for candidate in row.candidates]
    mirror = None if outputs == sorted(outputs) else task
    label_id = label_id_of(row)
    group = None if row.group is None else str(row.group)
    fields = structs.asdict(structs.replace(row, label=label, group=group, id=label_id))
    kept = {
        name: value
        for name, value in fields.items()
        if name == "sampling" or (value != getattr(_BLANK, name) and name not in FIT_FIELDS)
    }
    return Entry(
        line=line,
        id=label_id,
        claim=msgspec.json.encode((_mirrored(label, mirror), row.sampling, group)),
        record=Label(row={"id": label_id} | kept, added_at=datetime.now(UTC)).pack(),
        mirror=mirror,
    )


def labelled_request(label: Label, scope: Scope) -> tuple[EvaluationRequest, LabelRow]:
    """Return the request that puts a stored label's item to the judges, and the whole row."""
    try:
        row = _filled(msgspec.convert(label.row, LabelRow), scope)
    except msgspec.ValidationError:
        raise unknown_format() from None
    return request_in(row), row


def _filled(row: LabelRow, scope: Scope) -> LabelRow:
    filled = within_scope(row, scope)
    assert isinstance(filled, LabelRow)
    return filled


def label_id_of(row: EvaluationRequest) -> str:
    """From the row as it was sent: `Item.digest` moves with a rubric's wording, and our own."""
    materials = [None if (given := getattr(row, name)) == "" else given for name in _MATERIALS]
    outputs = sorted(_canonical(candidate.output) for candidate in row.candidates)
    content = b"\n".join([_canonical(materials), *outputs])
    return f"lb_{hashlib.sha256(content).hexdigest()[:32]}"


def _canonical(value: object) -> bytes:
    return msgspec.json.encode(value, order="sorted")


def _mirrored(label: Any, mirror: Task | None) -> Any:
    return mirror.in_callers_order(label, "ba") if mirror else label
