"""Picks the hearings that go to review, without holding up their replies."""

import hashlib
import time
from contextlib import suppress
from datetime import UTC, datetime

from venire._calibrations.entries import label_id_of
from venire._calibrations.keyspace import Address
from venire._calibrations.review.queue import ReviewStore
from venire._calibrations.review.records import Waiting
from venire._calibrations.serving import Serving
from venire._contract.calibration import Sampling
from venire._contract.evaluation import Evaluation
from venire._engine.background import Background
from venire._engine.matter import Matter
from venire._engine.standing import Standing
from venire._errors import StoreError

_MOST_IN_FLIGHT = 256  # of each kind, so that a flood of abstentions cannot thin the sample
_REST_SECONDS = 1.0


class Sampler:
    def __init__(self, queue: ReviewStore, serving: Serving, background: Background) -> None:
        self._queue, self._serving, self._background = queue, serving, background
        self._in_flight: dict[Sampling, int] = {"random": 0, "targeted": 0}
        self._full: set[tuple[Address, Sampling]] = set()
        self._full_until = 0.0

    def heard(self, matter: Matter, standing: Standing, evaluation: Evaluation) -> None:
        config, name = self._queue.config, standing.calibration.name
        if not config.enabled or self._serving.mount(matter.tenant, name):
            return
        address, id = Address(matter.tenant.key, name), label_id_of(matter.request)
        drawn = _is_drawn(address, id, rate=config.sample_rate)
        sampling: Sampling = "random" if drawn else "targeted"
        if (drawn or evaluation.abstention) and self._has_room(address, sampling):
            waiting = Waiting(
                request=matter.request, evaluation=evaluation, queued_at=datetime.now(UTC)
            )
            self._in_flight[sampling] += 1
            self._background.start(self._offer(address, id, waiting, sampling))

    def _has_room(self, address: Address, sampling: Sampling) -> bool:
        if (now := time.monotonic()) > self._full_until:
            self._full, self._full_until = set(), now + _REST_SECONDS
        return (address, sampling) not in self._full and self._in_flight[sampling] < _MOST_IN_FLIGHT

    async def _offer(self, address: Address, id: str, item: Waiting, sampling: Sampling) -> None:
        try:
            with suppress(StoreError):
                if not await self._queue.offer(address, id, item, sampling):
                    self._full.add((address, sampling))
        finally:
            self._in_flight[sampling] -= 1


def _is_drawn(address: Address, id: str, *, rate: float) -> bool:
    """By the item alone, so that neither the outcome nor a retry changes its chance."""
    lot = hashlib.sha256(f"{address.entry}:{id}".encode()).digest()
    return int.from_bytes(lot[:8]) < rate * 2**64
