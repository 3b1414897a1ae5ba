"""A per-minute limit that holds across replicas, and for each replica while Redis is down."""

import time

from venire._schema.errors import StoreError
from venire._store import Store

# A token bucket kept as one number, the time at which it is full again. Redis's clock is the
# only one that all replicas share.
_TAKE = """
local clock = redis.call('TIME')
local now = clock[1] * 1000 + clock[2] / 1000
local full_at = math.max(tonumber(redis.pcall('GET', KEYS[1])) or 0, now)
local wait = full_at - now + ARGV[1] - ARGV[2]
if wait > 0.01 and full_at > now then return math.ceil(wait) end
full_at = full_at + ARGV[1]
redis.call('SET', KEYS[1], string.format('%.3f', full_at), 'PX', math.ceil(full_at - now) + 1)
return 0
"""


class RateLimit:
    def __init__(self, store: Store, *, key: str, per_minute: int) -> None:
        self._store = store
        self._key = f"venire:rate:{key}"
        self._per_minute = per_minute
        self._full_at = 0.0

    async def take(self, amount: float = 1, *, share: float = 1.0) -> float:
        """Take `amount` and return 0, or take nothing and return the seconds to wait.

        A caller may empty the bucket only down to its `share`. A full one admits any amount.
        """
        cost_seconds, depth_seconds = 60 * amount / self._per_minute, 60 * share
        try:
            arguments = (cost_seconds * 1000, depth_seconds * 1000)
            wait: float = await self._store.run("EVAL", _TAKE, 1, self._key, *arguments) / 1000
        except StoreError:
            owed = self._full_at - time.monotonic()
            wait = max(0.0, owed + cost_seconds - depth_seconds) if owed > 0 else 0.0
        if not wait:
            self._full_at = max(self._full_at, time.monotonic()) + cost_seconds
        return wait
