"""Takes an upload of labels. A malformed row is set aside with its fault, and the rest go on."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator

from msgspec import structs

from venire._batches.lines import numbered_lines
from venire._calibrations.entries import Entry, amending, entry_for, label_id_of
from venire._calibrations.labels import PAGE_BYTES, PAGE_ROWS, add_labels
from venire._calibrations.question import plain_scope
from venire._calibrations.records import Label
from venire._calibrations.shelf import Head
from venire._config.schema import LimitsConfig
from venire._contract.labels import LabelConflict, LabelReceipt, LabelRow, RefusedLabel
from venire._decoding import decode_json
from venire._errors import ProblemError
from venire._judging.panel import Panel
from venire._store import Store

_MOST_LISTED = 1000


class Intake:
    def __init__(
        self, store: Store, head: Head, panel: Panel, *, limits: LimitsConfig, replace: bool
    ) -> None:
        self._store, self._head, self._panel = store, head, panel
        self._limits, self._replace = limits, replace
        self._scope = plain_scope(head.scope)
        self._page: list[Entry] = []
        self._page_bytes = 0
        self._total = head.labels
        self._counts: Counter[str] = Counter()
        self._draws: Counter[str] = Counter()  # by item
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
            replaced=counts["conflicting"] if self._replace else 0,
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
        self._draws[entry.id] += entry.count
        return structs.replace(entry, count=self._draws[entry.id])

    async def _stored(self, label_id: str) -> Label | None:
        record = next((entry.record for entry in self._page[::-1] if entry.id == label_id), None)
        labels = self._head.address.key("labels")
        record = record or await self._store.run_durable("HGET", labels, label_id)
        return Label.unpack(record) if record else None

    async def _flush(self) -> None:
        page, self._page, self._page_bytes = self._page, [], 0
        if not page:
            return
        self._total, before = await add_labels(
            self._store, self._head, page, replace=self._replace, most=self._limits.max_batch_rows
        )
        for entry, stood in zip(page, before, strict=True):
            kind = "duplicates" if stood == entry.claim else "conflicting" if stood else "added"
            self._counts[kind] += 1
            if kind == "conflicting" and len(self._conflicts) < _MOST_LISTED:
                self._conflicts.append(entry.conflict_with(stood))

    def _nothing_to_store(self) -> ProblemError:
        if not self._errors:
            detail = "The upload has no rows. Send one JSON object on each line."
            return ProblemError("invalid_request", detail)
        first = self._errors[0]
        detail = f"No row could be stored. Line {first.line}: {first.error.detail}"
        return ProblemError("invalid_request", detail, field=first.error.field)
