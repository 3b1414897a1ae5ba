"""From an uploaded row to a label as it is stored, and back to a request."""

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
from venire._judging.item import Item
from venire._judging.panel import Panel
from venire._reports.rows import read_label

# How one request was to be served, which says nothing of the item.
_SERVING = frozenset(
    {"calibration", "max_error", "min_confidence", "conflicts", "seat_key", "timeout_seconds"}
    | {"cache"}
)
_DEFAULTS = {field.name: field.default for field in structs.fields(LabelRow)}
_CLAIMED: tuple[Literal["label", "sampling", "group"], ...] = ("label", "sampling", "group")


class Entry(Struct, frozen=True, kw_only=True):
    line: int
    id: str
    claim: bytes  # equal for duplicates, in whichever order their candidates come
    record: bytes
    item: Item

    def conflict_with(self, stored_claim: bytes) -> LabelConflict:
        stored, sent = (msgspec.json.decode(claim) for claim in (stored_claim, self.claim))
        for claim in (stored, sent):
            claim[0] = _reordered(claim[0], self.item, to_canonical=False)
        field, was, now = next(c for c in zip(_CLAIMED, stored, sent, strict=True) if c[1] != c[2])
        return LabelConflict(line=self.line, id=self.id, field=field, stored=was, sent=now)


async def entry_for(row: LabelRow, scope: Scope, panel: Panel, *, line: int = 1) -> Entry:
    """Raise `ProblemError` where the row could not be judged, or its label not be fitted."""
    if row.label is None:
        raise ProblemError("invalid_request", "The row has no `label`.", field="label")
    row = _filled(structs.replace(row, **{name: _DEFAULTS[name] for name in _SERVING}), scope)
    request = request_in(row)
    label = read_label(row.label, request)
    item = (await opened(request, panel)).item
    label_id = f"lb_{item.digest.hex()[:32]}"
    group = None if row.group is None else str(row.group)
    fields = structs.asdict(structs.replace(row, label=label, group=group, id=label_id))
    kept = {
        name: value
        for name, value in fields.items()
        if value is not None and name not in _SERVING | FIT_FIELDS
    }
    if not row.metadata:
        del kept["metadata"]
    claim = (_reordered(label, item, to_canonical=True), row.sampling, group)
    record = Label(row={"id": label_id} | kept, added_at=datetime.now(UTC)).pack()
    return Entry(line=line, id=label_id, claim=msgspec.json.encode(claim), record=record, item=item)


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


def _reordered(label: Any, item: Item, *, to_canonical: bool) -> Any:
    """Translate a label between the row's order of candidates and their sorted order."""
    places = list(range(len(item.outputs)))
    order = sorted(places, key=item.outputs.__getitem__)
    if isinstance(label, list | tuple):
        return [order.index(index) if to_canonical else order[index] for index in label]
    return label if order == places else item.task.in_callers_order(label, "ba")
