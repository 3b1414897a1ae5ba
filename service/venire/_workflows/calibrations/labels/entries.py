"""From an uploaded row to a label as it is stored, and back to a request."""

import hashlib
from collections.abc import Container
from datetime import UTC, datetime
from typing import Any, get_args

import msgspec
from msgspec import Struct, structs

from venire._engine.prepared_request import build_case
from venire._panel.calibrated.scope import within_scope
from venire._panel.panel import Panel
from venire._panel.tasks import Task, read_label
from venire._panel.tasks.compare import Compare
from venire._schema.api.ballots import Verdict
from venire._schema.api.calibration import Scope
from venire._schema.api.labels import ClaimedField, LabelConflict, LabelRevision, LabelRow
from venire._schema.api.request import UNWATCHED, EvaluationRequest
from venire._schema.errors import ProblemError
from venire._workflows.batches.batch_job import request_in
from venire._workflows.calibrations.question import FIT_FIELDS
from venire._workflows.calibrations.records import Label, unknown_format

# How one request was to be served, which says nothing of the item.
SERVING = (
    "calibration",
    "max_error",
    "max_false_pass",
    "min_confidence",
    "conflicts",
    "seat_key",
    "timeout_seconds",
    "cache",
    *UNWATCHED,
)
_BLANK = LabelRow(candidates=[])
_MATERIALS = ("input", "reference", "context", "persona")
_CLAIMED: tuple[ClaimedField, ...] = get_args(ClaimedField)
# Left out of a claim, as they are of those stored before these fields existed.
_IMPLIED: dict[str, Any] = {"source": "human", "claims": False}
_MOST_REPLACED = 100


class Entry(Struct, frozen=True, kw_only=True):
    line: int
    id: str
    claim: bytes  # equal for duplicates, in whichever order their candidates come
    label: Label
    count: int  # how often the random sample held the item, which is stored apart
    mirror: Task | None  # the task, where the row's order of candidates is not the claim's

    def takes_place_of(self, stored_claim: bytes, *, replace: bool) -> bool:
        """A person's label always replaces a model's, and a model's never a person's."""
        source = self.label.row.get("source", "human")
        if source != _decoded(stored_claim)["source"]:
            return bool(source == "human")
        return replace and stored_claim != self.claim

    def annotates(self, stored: Label) -> bool:
        """Whether it gives another reviewer or note."""
        row = self.label.row
        return any(row[f] != stored.row.get(f) for f in ("reviewer", "note") if f in row)

    def after(self, stored: Label | None) -> Label:
        """Return the label to store, with the history of the one whose place it takes."""
        if stored is None:
            return self.label
        history, blind = _said_in(stored, order_of=self.label)
        row = self.label.row if blind is None else self.label.row | {"blind_label": blind}
        return structs.replace(self.label, row=row, replaced=_kept(history))

    def conflict_with(self, stored_claim: bytes) -> LabelConflict:
        was, now = (_mirrored(_decoded(each), self.mirror) for each in (stored_claim, self.claim))
        field = next(name for name in _CLAIMED if was[name] != now[name])
        return LabelConflict(
            line=self.line, id=self.id, field=field, stored=was[field], sent=now[field]
        )


async def entry_for(row: LabelRow, scope: Scope, panel: Panel, *, line: int = 1) -> Entry:
    """Raise `ProblemError` where the row could not be judged, or its label not be fitted."""
    if row.label is None:
        raise ProblemError("invalid_request", "The row has no `label`.", field="label")
    row = item_row(row, scope)
    if row.source == "model":
        # Judges share a model's mistakes, so agreeing with it proves nothing.
        row = structs.replace(row, sampling="targeted")
    request = request_in(row)
    label = read_label(row.label, request)
    if row.blind_label is not None:
        row = structs.replace(row, blind_label=read_label(row.blind_label, request))
    task = (await build_case(request, panel)).item.task
    outputs = [_canonical(candidate.output) for candidate in row.candidates]
    mirror = None if outputs == sorted(outputs) else task
    label_id = label_id_of(row)
    group = None if row.group is None else str(row.group)
    fields = structs.asdict(structs.replace(row, label=label, group=group, id=label_id, count=1))
    told = fields | {
        "author": [candidate.author or None for candidate in row.candidates],
        "examples": _digest(_canonical(row.examples)) if row.examples else None,
    }
    claim: dict[str, Any] = {
        name: told[name] for name in _CLAIMED if (name, told[name]) not in _IMPLIED.items()
    }
    return Entry(
        line=line,
        id=label_id,
        claim=msgspec.json.encode(_mirrored(claim, mirror)),
        label=record_for(fields),
        count=row.count if row.sampling == "random" else 0,
        mirror=mirror,
    )


def item_row(row: LabelRow, scope: Scope) -> LabelRow:
    """With the scope filled in, and without how a request was to be served."""
    return _filled(structs.replace(row, **{n: getattr(_BLANK, n) for n in SERVING}), scope)


def record_for(fields: dict[str, Any]) -> Label:
    """`fields` are a `LabelRow`'s."""
    kept = {
        name: value
        for name, value in fields.items()
        if name == "sampling" or (value != getattr(_BLANK, name) and name not in FIT_FIELDS)
    }
    return Label(row=_as_json({"id": fields["id"]} | kept), added_at=datetime.now(UTC))


def precedence(label: Label) -> tuple[bool, float]:
    """Of two copies of a label, a person's stands, and then the later."""
    return label.row.get("source", "human") == "human", label.added_at.timestamp()


def with_history_of(label: Label, other: Label) -> Label:
    """Add what an earlier copy of the label said. Its blind answer came first, and so certifies."""
    (history, blind), known = _said_in(other, order_of=label), label.history
    missing = [each for each in history if each not in known]
    history = sorted([*label.replaced, *missing], key=lambda each: each.added_at.timestamp())
    row = label.row if blind is None else label.row | {"blind_label": blind}
    return structs.replace(label, row=row, replaced=_kept(history))


def _said_in(label: Label, *, order_of: Label) -> tuple[list[LabelRevision], Verdict | None]:
    """Return its history and a person's blind answer, for another copy's order of candidates."""
    history = label.history
    blind = None if label.row.get("source") == "model" else label.row.get("blind_label")
    if _first_output(label.row) == _first_output(order_of.row):
        return history, blind
    swap = Compare().in_callers_order  # only a pair has two orders
    history = [structs.replace(each, label=swap(each.label, "ba")) for each in history]
    return history, blind and swap(blind, "ba")


def _kept(history: list[LabelRevision]) -> list[LabelRevision]:
    """The first is kept for good: it alone was given before any correction."""
    return history[:1] + history[1:][1 - _MOST_REPLACED :]


def is_random(claim: bytes) -> bool:
    return bool(msgspec.json.decode(claim)["sampling"] == "random")


def amending(stored: Label, row: LabelRow, *, given: Container[str]) -> LabelRow:
    """A correction keeps the fields that it omits, or a `targeted` label would become random."""
    # A model's label is `targeted` for its source alone.
    inherited = ("group",) if stored.row.get("source") == "model" else ("sampling", "group")
    kept = {f: stored.row[f] for f in inherited if f in stored.row and f not in given}
    was = stored.row["candidates"]
    if _first_output(stored.row) != _canonical(row.candidates[0].output):
        was = was[::-1]
    candidates = [
        structs.replace(now, author=now.author or before.get("author"))
        for now, before in zip(row.candidates, was, strict=True)
    ]
    return structs.replace(row, candidates=candidates, **kept)


def labelled_request(label: Label, scope: Scope) -> tuple[EvaluationRequest, LabelRow]:
    """Return the request that puts a stored label's item to the judges, and the whole row."""
    try:
        # The criteria may have been reworded since.
        row = _filled(msgspec.convert(label.row | {"criteria": None}, LabelRow), scope)
    except msgspec.ValidationError:
        raise unknown_format() from None
    return request_in(row), row


def certifying_label(row: LabelRow) -> Any:
    """Whatever tests the panel counts this one: a correction was made in sight of its verdict."""
    return row.label if row.blind_label is None else row.blind_label


def exported_row(label: Label, scope: Scope) -> dict[str, Any]:
    """With today's wording of the criteria, so that it can be posted again."""
    if scope.criteria:
        return label.row | {"criteria": scope.criteria}
    return {name: value for name, value in label.row.items() if name != "criteria"}


def _filled(row: LabelRow, scope: Scope) -> LabelRow:
    filled = within_scope(row, scope)
    assert isinstance(filled, LabelRow)
    return filled


def label_id_of(row: EvaluationRequest) -> str:
    """From the row as it was sent: `Item.digest` moves with a rubric's wording, and our own."""
    materials = [None if (given := getattr(row, name)) == "" else given for name in _MATERIALS]
    if row.tools:  # only then, so that other labels keep their ids
        materials.append(row.tools)
    outputs = sorted(_canonical(candidate.output) for candidate in row.candidates)
    content = b"\n".join([_canonical(materials), *outputs])
    return f"lb_{_digest(content)}"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def _canonical(value: object) -> bytes:
    return msgspec.json.encode(value, order="sorted")


def _as_json(row: dict[str, Any]) -> dict[str, Any]:
    return msgspec.json.decode(msgspec.json.encode(row), type=dict[str, Any])


def _first_output(row: dict[str, Any]) -> bytes:
    return _canonical(row["candidates"][0]["output"])


def _decoded(claim: bytes) -> dict[str, Any]:
    return _IMPLIED | msgspec.json.decode(claim, type=dict[str, Any])


def _mirrored(claim: dict[str, Any], mirror: Task | None) -> dict[str, Any]:
    if mirror is None:
        return claim
    label = mirror.in_callers_order(claim["label"], "ba")
    return claim | {"label": label, "author": claim["author"][::-1]}
