"""Gathers what many requests ask for, and works on it in a thread, a batch at a time."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

Given = TypeVar("Given")
Result = TypeVar("Result")


class Batcher(Generic[Given, Result]):
    """Nothing waits for a batch to fill: it holds whatever arrived while the last one ran."""

    def __init__(self, work: Callable[[Sequence[Given]], Sequence[Result]], *, size: int) -> None:
        self._work, self._size = work, size
        self._waiting: deque[tuple[Given, asyncio.Future[Result]]] = deque()
        self._running: asyncio.Task[None] | None = None

    async def results(self, given: Sequence[Given]) -> list[Result]:
        """A long list queues a piece at a time, so that other requests get their turns."""
        loop, results = asyncio.get_running_loop(), list[Result]()
        step = max(1, self._size // 4)
        for start in range(0, len(given), step):
            piece = [(each, loop.create_future()) for each in given[start : start + step]]
            self._waiting += piece
            if self._running is None or self._running.done():
                self._running = loop.create_task(self._drain())
            results += await asyncio.gather(*(future for _, future in piece))
        return results

    async def stop(self) -> None:
        for _, future in self._waiting:
            future.cancel()
        if self._running:
            await asyncio.wait([self._running])

    async def _drain(self) -> None:
        while self._waiting:
            taken = [self._waiting.popleft() for _ in range(min(self._size, len(self._waiting)))]
            batch = [(given, future) for given, future in taken if not future.cancelled()]
            try:
                results = await asyncio.to_thread(self._work, [given for given, _ in batch])
            except Exception as error:  # noqa: BLE001 - raised again in each request
                for _, future in batch:
                    if not future.done():
                        future.set_exception(error)
            else:
                for (_, future), result in zip(batch, results, strict=True):
                    if not future.done():
                        future.set_result(result)
