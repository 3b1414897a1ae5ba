"""A vendor's 429 heard by one replica is obeyed by all."""

import asyncio
import time
from contextlib import suppress

from venire._schema.errors import StoreError
from venire._store import Store

_MAX_SECONDS = 600.0
_RECHECK_SECONDS = 0.02
_EXTEND = """
if redis.call('PTTL', KEYS[1]) < tonumber(ARGV[1]) then
    redis.call('SET', KEYS[1], 1, 'PX', ARGV[1])
end
"""


class Cooldown:
    def __init__(self, store: Store, *, key: str) -> None:
        self._store = store
        self._key = f"venire:cooldown:{key}"
        self._ends_at = 0.0
        self._checked_at = 0.0
        self._check: asyncio.Task[None] | None = None

    @property
    def known_seconds(self) -> float:
        return max(0.0, self._ends_at - time.monotonic())

    def start(self, seconds: float) -> None:
        seconds = min(seconds, _MAX_SECONDS)
        self._ends_at = max(self._ends_at, time.monotonic() + seconds)
        self._store.send("EVAL", _EXTEND, 1, self._key, max(1, round(seconds * 1000)))

    async def seconds_left(self) -> float:
        """Ask Redis too, but let calls that come close together share one answer."""
        if self._check is None and time.monotonic() - self._checked_at > _RECHECK_SECONDS:
            self._check = asyncio.create_task(self._ask_store())
        if self._check is not None:
            await asyncio.shield(self._check)
        return self.known_seconds

    async def _ask_store(self) -> None:
        try:
            with suppress(StoreError):
                seconds = min(await self._store.run("PTTL", self._key) / 1000, _MAX_SECONDS)
                self._ends_at = max(self._ends_at, time.monotonic() + seconds)
        finally:
            self._checked_at, self._check = time.monotonic(), None
