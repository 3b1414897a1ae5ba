"""From an uploaded row to a label as it is stored, and back to a request."""

import hashlib
from collections.abc import Container
from datetime import UTC, datetime
from typing import Any, get_args

import msgspec
from msgspec import Struct, structs

from venire._batches.judging import request_in
from venire._calibrations.question import FIT_FIELDS
from venire._calibrations.records import Label, unknown_format
from venire._contract.calibration import Scope
from venire._contract.labels import ClaimedField, LabelConflict, LabelRow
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
_CLAIMED: tuple[ClaimedField, ...] = get_args(ClaimedField)


class Entry(Struct, frozen=True, kw_only=True):
    line: int
    id: str
    claim: bytes  # equal for duplicates, in whichever order their candidates come
    record: bytes
    count: int  # the random draws of the item that it stands for, which are stored apart
    mirror: Task | None  # where the row's order of candidates is not the claim's

    def conflict_with(self, stored_claim: bytes) -> LabelConflict:
        claims = map(msgspec.json.decode, (stored_claim, self.claim))
        was, now = (_mirrored(claim, self.mirror) for claim in claims)
        field = next(name for name in _CLAIMED if was[name] != now[name])
        return LabelConflict(
            line=self.line, id=self.id, field=field, stored=was[field], sent=now[field]
        )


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
    fields = structs.asdict(structs.replace(row, label=label, group=group, id=label_id, count=1))
    told = fields | {
        "author": [candidate.author or None for candidate in row.candidates],
        "examples": _digest(_canonical(row.examples)) if row.examples else None,
    }
    kept = {
        name: value
        for name, value in fields.items()
        if name == "sampling" or (value != getattr(_BLANK, name) and name not in FIT_FIELDS)
    }
    return Entry(
        line=line,
        id=label_id,
        claim=msgspec.json.encode(_mirrored({name: told[name] for name in _CLAIMED}, mirror)),
        record=Label(row={"id": label_id} | kept, added_at=datetime.now(UTC)).pack(),
        count=row.count if row.sampling == "random" else 0,
        mirror=mirror,
    )


def is_random(claim: bytes) -> bool:
    return bool(msgspec.json.decode(claim)["sampling"] == "random")


def amending(stored: Label, row: LabelRow, *, given: Container[str]) -> LabelRow:
    """A correction keeps what it leaves unsaid: else a `targeted` label would come to certify."""
    kept = {f: stored.row[f] for f in ("sampling", "group") if f in stored.row and f not in given}
    was = stored.row["candidates"]
    if _canonical(was[0]["output"]) != _canonical(row.candidates[0].output):
        was = was[::-1]
    candidates = [
        structs.replace(now, author=now.author or before.get("author"))
        for now, before in zip(row.candidates, was, strict=True)
    ]
    return structs.replace(row, candidates=candidates, **kept)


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
    return f"lb_{_digest(content)}"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def _canonical(value: object) -> bytes:
    return msgspec.json.encode(value, order="sorted")


def _mirrored(claim: dict[str, Any], mirror: Task | None) -> dict[str, Any]:
    if mirror is None:
        return claim
    label = mirror.in_callers_order(claim["label"], "ba")
    return claim | {"label": label, "author": claim["author"][::-1]}
