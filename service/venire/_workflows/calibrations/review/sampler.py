"""Picks the evaluations that go to review, without holding up their replies."""

import hashlib
import time
from contextlib import suppress
from datetime import UTC, datetime

from venire._engine.background import Background
from venire._engine.prepared_request import PreparedRequest
from venire._engine.tenants import Tenant
from venire._schema.api.calibration import Sampling
from venire._schema.api.evaluation import Evaluation
from venire._schema.errors import StoreError
from venire._workflows.calibrations.cache import CalibrationCache
from venire._workflows.calibrations.keyspace import Address
from venire._workflows.calibrations.labels.entries import label_id_of
from venire._workflows.calibrations.review.items import WaitingItem
from venire._workflows.calibrations.review.queue import ReviewStore

_MOST_IN_FLIGHT = 256  # of each kind, so that a flood of abstentions cannot thin the sample
_REST_SECONDS = 1.0


class ReviewSampler:
    def __init__(self, queue: ReviewStore, cache: CalibrationCache, background: Background) -> None:
        self._queue, self._cache, self._background = queue, cache, background
        self._in_flight: dict[Sampling, int] = {"random": 0, "targeted": 0}
        self._full: set[tuple[Address, Sampling]] = set()
        self._full_until = 0.0

    def on_evaluation(self, prepared: PreparedRequest, evaluation: Evaluation) -> None:
        named = prepared.loaded.calibration if prepared.loaded else prepared.unfitted
        if not (named and prepared.case):  # a cached reply was offered when it was made
            return
        config, name = self._queue.config, named.name
        if not (config.enabled and prepared.request.store) or self._cache.mount(
            prepared.tenant, name
        ):
            return
        address, id = Address(prepared.tenant.key, name), label_id_of(prepared.request)
        drawn = _is_drawn(address, id, rate=config.sample_rate)
        sampling: Sampling = "random" if drawn else "targeted"
        if (drawn or evaluation.abstention) and self._has_room(address, sampling):
            waiting = WaitingItem(
                request=prepared.request, evaluation=evaluation, queued_at=datetime.now(UTC)
            )
            self._in_flight[sampling] += 1
            self._background.start(self._offer(prepared.tenant, address, id, waiting, sampling))

    def _has_room(self, address: Address, sampling: Sampling) -> bool:
        if (now := time.monotonic()) > self._full_until:
            self._full, self._full_until = set(), now + _REST_SECONDS
        return (address, sampling) not in self._full and self._in_flight[sampling] < _MOST_IN_FLIGHT

    async def _offer(
        self, tenant: Tenant, address: Address, id: str, item: WaitingItem, sampling: Sampling
    ) -> None:
        try:
            with suppress(StoreError):
                # Whatever the item's own size, or the sample would lean to short items.
                is_full = await tenant.is_out_of_storage()
                if is_full or not await self._queue.offer(address, id, item, sampling):
                    self._full.add((address, sampling))
        finally:
            self._in_flight[sampling] -= 1


def _is_drawn(address: Address, id: str, *, rate: float) -> bool:
    """By the item alone, so that neither the outcome nor a retry changes its chance."""
    lot = hashlib.sha256(f"{address.entry}:{id}".encode()).digest()
    return int.from_bytes(lot[:8]) < rate * 2**64
