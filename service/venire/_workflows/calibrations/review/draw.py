"""Reads unlabelled items, and draws from them at random.

Nothing is stored before the last row: the start of a sorted file is no random sample.
"""

import asyncio
import heapq
from collections import Counter, defaultdict
from collections.abc import AsyncIterator
from datetime import UTC, datetime

from msgspec import structs

from venire._engine.evaluator import Evaluator
from venire._engine.prepared_request import build_case
from venire._schema.api.calibration import Scope
from venire._schema.api.labels import LabelRow, RefusedLabel
from venire._schema.api.request import EvaluationRequest
from venire._schema.config.tables import LimitsConfig
from venire._schema.decoding import decode_json, too_large
from venire._schema.errors import ProblemError
from venire._workflows.batches.batch_job import request_in
from venire._workflows.batches.estimate import MAX_ERRORS
from venire._workflows.batches.lines import numbered_lines
from venire._workflows.calibrations.fit_estimate import scope_given_by
from venire._workflows.calibrations.keyspace import Address
from venire._workflows.calibrations.labels.entries import item_row, label_id_of
from venire._workflows.calibrations.review.items import WaitingItem, lot_of
from venire._workflows.calibrations.review.queue import Supplied


class ItemDraw:
    """Keeps the `size` items with the lowest lots, which are also the first to be labelled."""

    def __init__(
        self,
        address: Address,
        scope: Scope | None,
        evaluator: Evaluator,
        *,
        size: int,
        limits: LimitsConfig,
        from_history: bool = False,
    ) -> None:
        """With `from_history`, each row's `custom_id` names the evaluation that it was."""
        self.scope = scope  # a dry run of a calibration that is not made yet takes its first row's
        self.rows = self.malformed = self.labelled = 0
        self.errors: list[RefusedLabel] = []
        self.origins: defaultdict[str, list[str]] = defaultdict(list)
        self._from_history = from_history
        self._address, self._evaluator, self._size, self._limits = address, evaluator, size, limits
        self._kept: dict[str, Supplied] = {}
        self._highest_first: list[tuple[int, str]] = []
        self._occurrences: Counter[str] = Counter()

    @property
    def left_out(self) -> int:
        return sum(count for id, count in self._occurrences.items() if id not in self._kept)

    async def of(self, chunks: AsyncIterator[bytes]) -> list[Supplied]:
        most = self._limits.max_batch_rows
        async for line, text in numbered_lines(chunks, max_bytes=self._limits.max_body_bytes):
            if self.rows == most:
                detail = f"The limit max_batch_rows is {most:,}, and this has more."
                raise ProblemError("limit_exceeded", detail, limit="max_batch_rows")
            self.rows += 1
            try:
                await self._add(text)
            except ProblemError as error:
                self.malformed += 1
                if len(self.errors) < MAX_ERRORS:
                    self.errors.append(RefusedLabel(line=line, error=error.problem))
            await asyncio.sleep(0)  # live requests share the loop
        if not self._kept:
            raise self._nothing_to_queue()
        return [self._counted(self._kept[id]) for _, id in sorted(self._highest_first)[::-1]]

    async def _add(self, text: bytes) -> None:
        if len(text) > self._limits.max_body_bytes:
            raise too_large("max_body_bytes", self._limits.max_body_bytes)
        row = decode_json(text, LabelRow, self._limits)
        scope = self.scope or scope_given_by(row, None)
        request = request_in(item_row(row, scope))
        await build_case(request, self._evaluator.panel_for(request))
        self.scope, id = scope, label_id_of(request)
        self.labelled += row.label is not None
        self._occurrences[id] += 1
        if self._from_history and not self._is_swapped(id, request):
            self.origins[id].append(str(row.custom_id))
        if self._occurrences[id] > 1:
            return
        group = None if row.group is None else str(row.group)
        item = WaitingItem(request=request, group=group, queued_at=datetime.now(UTC))
        self._kept[id] = Supplied(id, item.pack(), row.sampling)
        heapq.heappush(self._highest_first, (-lot_of(self._address, id, purpose="order"), id))
        if len(self._kept) > self._size:
            del self._kept[heapq.heappop(self._highest_first)[1]]

    def _is_swapped(self, id: str, request: EvaluationRequest) -> bool:
        """A pair in the other order is the same item, but the same answer would read wrongly."""
        if id not in self._kept:
            return False
        first = WaitingItem.unpack(self._kept[id].record).request
        return bool(first.candidates[0].output != request.candidates[0].output)

    def _counted(self, kept: Supplied) -> Supplied:
        count, origins = self._occurrences[kept.id], tuple(self.origins.get(kept.id, ()))
        if count == 1 and not origins:
            return kept
        item = structs.replace(WaitingItem.unpack(kept.record), count=count, origins=origins)
        return kept._replace(record=item.pack())

    def _nothing_to_queue(self) -> ProblemError:
        if not self.errors:
            return ProblemError("invalid_request", "There are no items to queue.")
        first = self.errors[0]
        detail = f"No row could be queued. Line {first.line}: {first.error.detail}"
        return ProblemError("invalid_request", detail, field=first.error.field)
