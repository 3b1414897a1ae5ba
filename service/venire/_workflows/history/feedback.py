"""The right answers to stored requests, which may feed a calibration: by id, or in a sample."""

from collections.abc import AsyncIterator, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import UNSET, structs

from venire._engine.evaluation_ids import moment_at
from venire._engine.tenants import Tenant
from venire._panel.calibrated.scope import within_scope
from venire._panel.tasks import read_label
from venire._panel.tasks.score import is_group
from venire._schema.api.calibration import Scope
from venire._schema.api.history import (
    EvaluationLabel,
    LabelAnswer,
    Sample,
    SampleRequest,
    StoredEvaluation,
)
from venire._schema.api.labels import LabelReceipt
from venire._schema.api.request import EvaluationRequest
from venire._schema.errors import ProblemError
from venire._workflows.calibrations import Calibrations, Supplies
from venire._workflows.calibrations.question import plain_scope
from venire._workflows.history.export import named_row

if TYPE_CHECKING:
    from venire._workflows.history.history import History


class Feedback:
    def __init__(self, history: "History", calibrations: Calibrations, supplies: Supplies) -> None:
        self._history, self._calibrations, self._supplies = history, calibrations, supplies

    async def label(self, tenant: Tenant, id: str, answer: LabelAnswer) -> StoredEvaluation:
        """Return once every store has it. It replaces an earlier label, and is safe to repeat."""
        stored, name = await self._history.written(tenant, id), answer.calibration
        if not stored.request.task or is_group(stored.request):
            detail = "A `score` of several candidates takes no label, nor does an unknown task."
            raise ProblemError("invalid_request", detail, field="label")
        label = _label_of(stored, answer)
        if stored.label and stored.label.label == label.label:
            label = structs.replace(label, calibration=stored.label.calibration)
        item = _in_scope(stored.request, name, await self._scope(tenant, name)) if name else None
        label = await self._history.put_label(tenant, id, label)
        if name and item:
            await self._calibrate(tenant, name, id, item, label)
            label = structs.replace(label, calibration=name)
            label = await self._history.put_label(tenant, id, label)
        return structs.replace(stored, label=label)

    async def copy_label(self, tenant: Tenant, ids: Sequence[str], answer: LabelAnswer) -> None:
        """Store an answer that its calibration has already, on those that are still kept."""
        async for id, stored in self._history.each_of(tenant, ids):
            if stored:
                label = structs.replace(_label_of(stored, answer), calibration=answer.calibration)
                await self._history.put_label(tenant, id, label)

    async def sample(self, tenant: Tenant, asked: SampleRequest) -> Sample:
        drawn = await self._history.draw(tenant, asked)
        if not drawn.ids:
            detail = "This monitor has no judged request in that period that is not drawn already."
            raise ProblemError("invalid_request", detail, field="monitor")
        name = asked.calibration
        queued = await self._queue(tenant, name, drawn.ids) if name else []
        drawn = drawn._replace(ids=_in_order_of(queued, drawn.ids))
        await self._history.keep_sample(tenant, asked.monitor, drawn)
        return Sample(
            ids=drawn.ids,
            population=drawn.population,
            until=moment_at(drawn.period.until),
            queued=sum(map(len, queued)),
        )

    async def _queue(self, tenant: Tenant, name: str, ids: Sequence[str]) -> list[list[str]]:
        """Those that asked another question are left out, unless all did."""
        scope = await self._scope(tenant, name)

        async def lines() -> AsyncIterator[bytes]:
            refusals = []
            async for id, stored in self._history.each_of(tenant, ids):
                try:
                    if stored:
                        row = named_row(id, _in_scope(stored.request, name, scope))
                        yield msgspec.json.encode(row) + b"\n"
                except ProblemError as refusal:
                    refusals.append(refusal)
            if len(refusals) == len(ids):
                raise refusals[0]

        return await self._supplies.add_sample(tenant, name, lines())

    async def _scope(self, tenant: Tenant, name: str) -> Scope:
        try:
            head = await self._calibrations.head(tenant, name)
        except ProblemError as error:
            if error.code != "not_found":
                raise
            raise ProblemError("unknown_calibration", error.detail, field="calibration") from None
        return plain_scope(head.scope)

    async def _calibrate(
        self, tenant: Tenant, name: str, id: str, item: EvaluationRequest, label: EvaluationLabel
    ) -> None:
        """It replaces only what this evaluation sent: a complaint must not undo a certificate."""
        said = {field: getattr(label, field) for field in ("label", "sampling", "note", "reviewer")}
        row = named_row(id, item) | {field: v for field, v in said.items() if v is not None}
        receipt = await self._upload(tenant, name, row, replace=False)
        conflict = next((c for c in receipt.conflicts if c.field == "label"), None)
        if conflict is None or receipt.replaced:  # a model's label gives way at once
            return
        before = await self._calibrations.label(tenant, name, conflict.id)
        if before.row.custom_id != id:
            raise ProblemError(
                "already_answered",
                f"History has the label, but the calibration has another for this item, as "
                f"{conflict.id}. To change that one, post it there with `replace=true`.",
            )
        # History shows the verdict beside the label, so this second answer is not blind.
        kept = {"sampling": before.row.sampling, "blind_label": conflict.stored}
        await self._upload(tenant, name, row | kept, replace=True)

    async def _upload(
        self, tenant: Tenant, name: str, row: dict[str, Any], *, replace: bool
    ) -> LabelReceipt:
        async def one_line() -> AsyncIterator[bytes]:
            yield msgspec.json.encode(row)

        return await self._calibrations.add_labels(tenant, name, one_line(), replace=replace)


def _label_of(stored: StoredEvaluation, answer: LabelAnswer) -> EvaluationLabel:
    return EvaluationLabel(
        label=read_label(answer.label, stored.request),
        sampling="targeted",
        note=answer.note,
        reviewer=answer.reviewer,
        labelled_at=datetime.now(UTC),
    )


def _in_scope(request: EvaluationRequest, name: str, scope: Scope) -> EvaluationRequest:
    """Refuse a request that asked another question than the calibration does."""
    # The right answer is the same before any panel, and under a calibration's new wording.
    unsaid: dict[str, Any] = {"panel": UNSET, "tolerance": None, "calibration": name}
    if (request.calibration or "").partition("@")[0] == name:
        unsaid["criteria"] = None
    return within_scope(structs.replace(request, **unsaid), scope)


def _in_order_of(queued: list[list[str]], ids: list[str]) -> list[str]:
    """Give a sample the order of the queue, so that its labels count as they arrive.

    Repeats of an item keep their places: side by side, they would sway a short start of the sample.
    """
    singles = [each[0] for each in queued if len(each) == 1]
    moved, in_turn = set(singles), iter(singles)
    return [next(in_turn) if id in moved else id for id in ids]
