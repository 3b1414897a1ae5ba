"""A fit's dry run: what putting the labels to the whole pool would spend."""

import asyncio
from collections.abc import AsyncIterator, Sequence

import msgspec
from msgspec import structs

from venire._engine.estimate import UsageEstimate
from venire._engine.evaluator import Evaluator
from venire._engine.tenants import Tenant
from venire._panel.calibrated.scope import settled
from venire._schema.api.batch import BatchEstimate, BatchResult
from venire._schema.api.calibration import Scope
from venire._schema.api.labels import LabelRow
from venire._schema.config.tables import LimitsConfig
from venire._schema.decoding import decode_json
from venire._schema.errors import ProblemError
from venire._store import Store
from venire._workflows.batches.estimate import MAX_ERRORS, shown
from venire._workflows.batches.lines import numbered_lines
from venire._workflows.calibrations.labels.entries import entry_for, labelled_request
from venire._workflows.calibrations.labels.store import read_labels
from venire._workflows.calibrations.learnt_labels import is_learnt
from venire._workflows.calibrations.question import plain_scope
from venire._workflows.calibrations.records import Label
from venire._workflows.calibrations.store import Head, not_found

_SCOPE_FIELDS = [name for name in Scope.__struct_fields__ if name in LabelRow.__struct_fields__]


def scope_given_by(row: LabelRow, stored: Scope | None) -> Scope:
    fields = {name: value for name in _SCOPE_FIELDS if (value := getattr(row, name))}
    if stored is None and "task" not in fields:
        detail = "There is no such calibration yet, so the row must name its `task`."
        raise ProblemError("invalid_request", detail, field="task")
    return settled(msgspec.convert(msgspec.to_builtins(stored or {}) | fields, Scope))


class FitEstimate:
    """Prices an upload's labels, and the stored ones, each item once."""

    def __init__(
        self,
        evaluator: Evaluator,
        tenant: Tenant,
        head: Head | None,
        unlabelled: Sequence[Label],
        *,
        familiarity: bool | None,
    ) -> None:
        self._unlabelled = unlabelled  # for a provisional fit
        self._evaluator, self._tenant, self._head = evaluator, tenant, head
        self._scope = plain_scope(head.scope) if head else None
        is_familiar = bool(head and head.scope.familiarity)
        self._familiarity = is_familiar if familiarity is None else familiarity
        self._ids: set[str] = set()
        self._total = UsageEstimate()

    async def of(
        self, chunks: AsyncIterator[bytes], *, store: Store, limits: LimitsConfig
    ) -> BatchEstimate:
        errors: list[BatchResult] = []
        malformed = 0
        async for line, text in numbered_lines(chunks, max_bytes=limits.max_body_bytes):
            try:
                await self._add(await self._read(decode_json(text, LabelRow, limits)))
            except ProblemError as error:
                if (malformed := malformed + 1) <= MAX_ERRORS:
                    errors.append(BatchResult(line=line, custom_id=None, error=error.problem))
            if len(self._ids) + malformed > (most := limits.max_batch_rows):
                detail = f"A calibration holds at most max_batch_rows labels, which is {most:,}."
                raise ProblemError("limit_exceeded", detail, limit="max_batch_rows")
            await asyncio.sleep(0)  # live requests share the loop
        if self._head:
            await self._add_stored(self._head, store)
        elif not (self._ids or malformed):
            raise not_found()
        rows = len(self._ids) + malformed
        return shown(self._total, rows=rows, malformed=malformed, errors=errors)

    async def _add_stored(self, head: Head, store: Store) -> None:
        if self._unlabelled and not self._ids:
            for item in self._unlabelled:
                await self._add(item)
            return
        async for page in read_labels(store, head):
            for _, label in page:
                await self._add(Label.unpack(label))

    async def _read(self, row: LabelRow) -> Label:
        """The first row's scope fields stand in for a `PUT`, since a dry run stores nothing."""
        scope = self._scope
        if scope is None or not self._ids:
            scope = scope_given_by(row, scope)
        panel = self._evaluator.panel_for(structs.replace(row, panel=scope.panel))
        entry = await entry_for(row, scope, panel)
        self._scope = scope
        return entry.label

    async def _add(self, label: Label) -> None:
        assert self._scope
        if label.row["id"] in self._ids:
            return
        request, row = labelled_request(label, self._scope)
        if await is_learnt(row, self._evaluator.panel_for(request)):
            return
        if not self._ids:  # a fit asks about one label anew, to learn which models answer today
            request = structs.replace(request, cache="refresh")
        self._total += await self._evaluator.estimate_pool(
            request,
            self._tenant,
            cache_namespace=self._head.draw if self._head else "",
            familiarity=self._familiarity,
        )
        self._ids.add(label.row["id"])
