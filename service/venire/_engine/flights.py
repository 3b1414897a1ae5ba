"""Lets identical requests in flight share one hearing, on this replica and across replicas."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from msgspec import structs

from venire._contract.evaluation import Evaluation, Usage
from venire._engine.background import Background
from venire._engine.cache import Cache
from venire._engine.lease import Lease
from venire._engine.matter import Failed, Matter
from venire._store import Store


class Flights:
    def __init__(
        self,
        hear: Callable[[Matter], Awaitable[Evaluation | Failed]],
        *,
        store: Store,
        replies: Cache[Evaluation],
        background: Background,
    ) -> None:
        self._hear = hear
        self._store = store
        self._replies = replies
        self._background = background
        self._flights: dict[tuple[str, float, bool], asyncio.Task[Evaluation | Failed]] = {}

    async def resolve(self, matter: Matter) -> Evaluation | Failed:
        if matter.request.cache != "use":
            return await self._hear(matter)
        # With one timeout, a twin that started earlier also ends earlier.
        twins = (matter.key, matter.timeout_seconds, matter.background)
        while flight := self._flights.get(twins):
            outcome = await asyncio.shield(flight)
            has_time = matter.deadline - time.monotonic() > 0.1 * matter.timeout_seconds
            if not (isinstance(outcome, Failed) and outcome.past_deadline and has_time):
                return structs.replace(outcome, usage=Usage())
        self._flights[twins] = flight = self._background.start(self._lead(matter, twins))
        return await asyncio.shield(flight)

    async def _lead(self, matter: Matter, twins: tuple[str, float, bool]) -> Evaluation | Failed:
        # A batch neither hedges nor hurries, so a live request must not wait behind one.
        lease = Lease(self._store, f"{matter.key}:batch" if matter.background else matter.key)
        try:
            # The last moments are kept for deciding on whatever ballots the leader has cached.
            until = matter.deadline - min(0.2 * matter.timeout_seconds, 1.0)
            if await lease.wait_for_turn(until=until):
                return await self._replies.get(matter.key) or await self._hear(matter)
            return self._replies.recall(matter.key) or await self._hear(matter)
        finally:
            lease.release()
            del self._flights[twins]
