"""Lets identical requests in flight share one panel run, on this replica and across replicas."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from msgspec import structs

from venire._engine.background import Background
from venire._engine.cache.lease import Lease
from venire._engine.panel_run import FailedRun
from venire._engine.prepared_request import PreparedRequest
from venire._schema.api.evaluation import Evaluation, Usage
from venire._store import Store

_Outcome = Evaluation | FailedRun
_Work = Callable[[bool], Awaitable[_Outcome]]  # it is told whether another replica went first


class SingleFlight:
    def __init__(self, store: Store, background: Background) -> None:
        self._store = store
        self._background = background
        self._flights: dict[tuple[str, float, bool], asyncio.Task[_Outcome]] = {}

    async def run(self, key: str, prepared: PreparedRequest, work: _Work) -> _Outcome:
        # With one timeout, a twin that started earlier also ends earlier.
        twins = (key, prepared.timeout_seconds, prepared.background)
        while flight := self._flights.get(twins):
            outcome = await asyncio.shield(flight)
            has_time = prepared.deadline - time.monotonic() > 0.1 * prepared.timeout_seconds
            if not (isinstance(outcome, FailedRun) and outcome.past_deadline and has_time):
                return structs.replace(outcome, usage=Usage())

        async def lead() -> _Outcome:
            # A batch neither hedges nor hurries, so a live request must not wait behind one.
            lease = Lease(self._store, f"{key}:batch" if prepared.background else key)
            try:
                # The last moments are kept for deciding on the ballots that the leader has cached.
                until = prepared.deadline - min(0.2 * prepared.timeout_seconds, 1.0)
                return await work(await lease.wait_for_turn(until=until))
            finally:
                lease.release()
                del self._flights[twins]

        self._flights[twins] = flight = self._background.start(lead())
        return await asyncio.shield(flight)
