"""Fetches credentials in a thread, once for all the calls that wait on them."""

import asyncio
from collections.abc import Callable
from typing import Generic, TypeVar

_T = TypeVar("_T")


class Refresh(Generic[_T]):
    def __init__(self, fetch: Callable[[], _T]) -> None:
        self._fetch = fetch
        self._running: asyncio.Task[_T] | None = None

    async def __call__(self) -> _T:
        if self._running is None or self._running.done():
            self._running = asyncio.create_task(asyncio.to_thread(self._fetch))
            # Every caller may have left by the time it fails, and asyncio would log that.
            self._running.add_done_callback(lambda task: task.cancelled() or task.exception())
        return await asyncio.shield(self._running)  # one caller's deadline is not the others'
