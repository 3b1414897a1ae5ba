"""Takes an upload of labels. A malformed row is set aside with its fault, and the rest go on."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator

from msgspec import structs

from venire._engine.tenants import Tenant
from venire._panel.panel import Panel
from venire._schema.api.labels import LabelConflict, LabelReceipt, LabelRow, RefusedLabel
from venire._schema.config.tables import LimitsConfig
from venire._schema.decoding import decode_json
from venire._schema.errors import ProblemError
from venire._store import Store
from venire._workflows.batches.lines import numbered_lines
from venire._workflows.calibrations.labels.entries import Entry, amending, entry_for, label_id_of
from venire._workflows.calibrations.labels.store import (
    PAGE_BYTES,
    PAGE_ROWS,
    add_labels,
    find_label,
    stored_size,
)
from venire._workflows.calibrations.question import plain_scope
from venire._workflows.calibrations.records import Label
from venire._workflows.calibrations.store import Head

_MOST_LISTED = 1000


class LabelUpload:
    def __init__(
        self,
        store: Store,
        head: Head,
        panel: Panel,
        *,
        tenant: Tenant,
        limits: LimitsConfig,
        replace: bool,
    ) -> None:
        self._store, self._head, self._panel = store, head, panel
        self._tenant, self._limits, self._replace = tenant, limits, replace
        self._scope = plain_scope(head.scope)
        self._page: list[Entry] = []
        self._page_bytes = 0
        self._total = head.labels
        self._counts: Counter[str] = Counter()
        self._occurrences: Counter[str] = Counter()  # by item
        self._conflicts: list[LabelConflict] = []
        self._errors: list[RefusedLabel] = []

    async def take(self, chunks: AsyncIterator[bytes]) -> LabelReceipt:
        """Return once Redis has every row. An upload that is cut short may be sent again."""
        async for line, text in numbered_lines(chunks, max_bytes=self._limits.max_body_bytes):
            try:
                self._page.append(await self._entry(text, line))
                self._page_bytes += len(text)
            except ProblemError as error:
                self._counts["malformed"] += 1
                if len(self._errors) < _MOST_LISTED:
                    self._errors.append(RefusedLabel(line=line, error=error.problem))
            if len(self._page) >= PAGE_ROWS or self._page_bytes >= PAGE_BYTES:
                await self._flush()
            await asyncio.sleep(0)  # live requests share the loop
        await self._flush()
        counts = self._counts
        if counts.total() == counts["malformed"]:
            raise self._nothing_to_store()
        return LabelReceipt(
            labels=self._total,
            added=counts["added"],
            duplicates=counts["duplicates"],
            conflicting=counts["conflicting"],
            malformed=counts["malformed"],
            replaced=counts["replaced"],
            conflicts=self._conflicts,
            errors=self._errors,
            warnings=[],
        )

    async def _entry(self, text: bytes, line: int) -> Entry:
        if len(text) > (most := self._limits.max_body_bytes):
            detail = f"The row is over the limit max_body_bytes, which is {most:,}."
            raise ProblemError("body_too_large", detail, limit="max_body_bytes")
        row = decode_json(text, LabelRow, self._limits)
        if self._replace and row.candidates and (stored := await self._stored(label_id_of(row))):
            row = amending(stored, row, given=decode_json(text, dict, self._limits))
        entry = await entry_for(row, self._scope, self._panel, line=line)
        self._occurrences[entry.id] += entry.count
        return structs.replace(entry, count=self._occurrences[entry.id])

    async def _stored(self, label_id: str) -> Label | None:
        label = next((entry.label for entry in self._page[::-1] if entry.id == label_id), None)
        return label or await find_label(self._store, self._head.address, label_id)

    async def _flush(self) -> None:
        page, self._page, self._page_bytes = self._page, [], 0
        if not page:
            return
        await self._take_storage(page)
        self._total, before = await add_labels(
            self._store, self._head, page, replace=self._replace, most=self._limits.max_batch_rows
        )
        for entry, (stood, is_replaced) in zip(page, before, strict=True):
            kind = "duplicates" if stood == entry.claim else "conflicting" if stood else "added"
            self._counts[kind] += 1
            self._counts["replaced"] += is_replaced
            if kind == "conflicting" and len(self._conflicts) < _MOST_LISTED:
                self._conflicts.append(entry.conflict_with(stood))

    async def _take_storage(self, page: list[Entry]) -> None:
        size = sum(stored_size(entry.label) for entry in page)
        try:
            await self._tenant.take_storage(size)
        except ProblemError as error:
            detail = f"{error.detail} No row from line {page[0].line} on was stored."
            raise ProblemError(error.code, detail, limit=error.limit) from None

    def _nothing_to_store(self) -> ProblemError:
        if not self._errors:
            detail = "The upload has no rows. Send one JSON object on each line."
            return ProblemError("invalid_request", detail)
        first = self._errors[0]
        detail = f"No row could be stored. Line {first.line}: {first.error.detail}"
        return ProblemError("invalid_request", detail, field=first.error.field)
