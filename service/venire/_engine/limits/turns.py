"""One tenant's slow work, a piece at a time, so that no tenant can take every thread."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from venire._schema.errors import ProblemError

_T = TypeVar("_T")


class ThreadTurns:
    def __init__(self) -> None:
        self._lock = asyncio.Lock()

    async def run(self, work: Callable[[], _T], *, wait_seconds: float | None) -> _T:
        try:
            async with asyncio.timeout(wait_seconds):
                await self._lock.acquire()
        except TimeoutError:
            detail = "The rules of your other requests took all the time. Send fewer at once."
            raise ProblemError("deadline_exceeded", detail) from None
        # A thread cannot be cancelled, so the turn lasts until it ends, whoever still waits.
        running = asyncio.get_running_loop().run_in_executor(None, work)
        running.add_done_callback(lambda _: self._lock.release())
        return await asyncio.shield(running)
