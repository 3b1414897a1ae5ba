"""A tenant's quota of Redis's memory, across replicas."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from venire._schema.errors import ProblemError
from venire._store import Store

_TALLY_SECONDS = 60
_SHARE_OF_REDIS = 0.5
_BYTES_WITHOUT_MAXMEMORY = 4 * 2**30
_ADD_IF_IT_FITS = """
local used = tonumber(redis.call('GET', KEYS[1]))
if not used or used + ARGV[1] > tonumber(ARGV[2]) then return 0 end
redis.call('INCRBY', KEYS[1], ARGV[1])
return 1
"""


class StorageUse(NamedTuple):
    tenant_bytes: int
    maxmemory: int  # 0 where Redis has none, or does not say


MeasureStorage = Callable[[str], Awaitable[StorageUse]]  # given a tenant's key


class StorageQuota:
    """Writes add to a tally, which is measured afresh when it is old, and before any refusal.

    So nothing has to report a deletion or an expiry, and what earlier releases stored counts too.
    """

    def __init__(
        self, store: Store, *, tenant_key: str, max_bytes: int | None, measure: MeasureStorage
    ) -> None:
        """Without `max_bytes`, the quota is a share of Redis."""
        self._store, self._tenant_key, self._measure = store, tenant_key, measure
        self._key = f"venire:stored:1:{tenant_key}"
        self._configured = max_bytes
        self._max_bytes = max_bytes or 0
        self._measuring = asyncio.Lock()
        self._measured_from = 0.0
        self._measured_bytes = 0

    async def take(self, size: int) -> None:
        """Count bytes that are about to be stored, or refuse them."""
        if await self._add(size):
            return
        await self._refresh()
        if not await self._add(size):
            detail = (
                f"This does not fit the tenant's max_stored_bytes of {self._max_bytes:,}: "
                f"{self._measured_bytes:,} are in use, uploads under way included. "
                "Delete batches, audits, labels or calibrations, or have the quota raised."
            )
            raise ProblemError("limit_exceeded", detail, limit="max_stored_bytes")

    async def is_used_up(self) -> bool:
        """By the tally, so it is cheap to ask often, and may be a minute behind."""
        used = await self._store.run_durable("GET", self._key)
        if used is None or not self._max_bytes:
            await self._refresh()
            used = self._measured_bytes
        return int(used) >= self._max_bytes

    async def _add(self, size: int) -> bool:
        arguments = (self._key, size, self._max_bytes)
        return bool(await self._store.run_durable("EVAL", _ADD_IF_IT_FITS, 1, *arguments))

    async def _refresh(self) -> None:
        asked_at = time.monotonic()
        async with self._measuring:
            if self._measured_from > asked_at:  # those who waited together share one measurement
                return
            started = time.monotonic()
            used, maxmemory = await self._measure(self._tenant_key)
            await self._store.run_durable("SET", self._key, used, "EX", _TALLY_SECONDS)
            usual = int(maxmemory * _SHARE_OF_REDIS) or _BYTES_WITHOUT_MAXMEMORY
            self._max_bytes = self._configured or usual
            self._measured_from, self._measured_bytes = started, used
