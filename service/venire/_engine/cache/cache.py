"""Caches ballots and replies: in this process first, then in Redis. Any doubt is a miss."""

import hashlib
import time
from types import GenericAlias
from typing import Generic, Literal, TypeVar

import msgspec

from venire._engine.cache.memory import Memory
from venire._schema.errors import StoreError
from venire._store import Store
from venire._telemetry.metrics import Metrics

_T = TypeVar("_T")
_FORMAT = 1
_SEAL_BYTES = 8
# How long another replica's `refresh` can go unseen here.
_TRUST_MEMORY_SECONDS = 5.0


class Cache(Generic[_T]):
    def __init__(
        self,
        name: Literal["ballot", "reply"],
        kind: type[_T],
        *,
        store: Store,
        ttl_seconds: int,
        memory_bytes: int,
        metrics: Metrics,
    ) -> None:
        self._prefix = f"venire:{name}:{_FORMAT}:"
        # An entry carries its own expiry, which its copies in memory keep while Redis is down.
        self._decoder = msgspec.msgpack.Decoder(GenericAlias(tuple, (float, kind)))
        self._store = store
        self._ttl_seconds = ttl_seconds
        self._memory = Memory(max_bytes=memory_bytes)
        self._lookups = metrics.cache_lookups(name)

    def recall(self, key: str) -> _T | None:
        """Look in this process alone, which needs no await."""
        age = _TRUST_MEMORY_SECONDS if self._store.available else self._ttl_seconds
        payload = self._memory.get(key, stored_after=time.monotonic() - age)
        if payload is None or (value := self._unless_expired(payload)) is None:
            return None
        self._lookups.memory.inc()
        return value

    async def get(self, key: str) -> _T | None:
        if (value := self.recall(key)) is not None:
            return value
        try:
            sealed: bytes = await self._store.run("GET", self._prefix + key) or b""
            payload = sealed[_SEAL_BYTES:]
            if payload and sealed[:_SEAL_BYTES] == _seal(key, payload):
                value = self._unless_expired(payload)
        except (StoreError, msgspec.DecodeError):
            pass
        if value is None:
            self._lookups.miss.inc()
            return None
        self._lookups.redis.inc()
        self._memory.put(key, payload, now=time.monotonic())
        return value

    def put(self, key: str, value: _T, *, at_most_seconds: int | None = None) -> None:
        ttl = min(self._ttl_seconds, at_most_seconds or self._ttl_seconds)
        payload = msgspec.msgpack.encode((time.time() + ttl, value))
        self._memory.put(key, payload, now=time.monotonic())
        self._store.send("SET", self._prefix + key, _seal(key, payload) + payload, "EX", ttl)

    def discard(self, key: str) -> None:
        self._memory.discard(key)
        self._store.send("UNLINK", self._prefix + key)

    def _unless_expired(self, payload: bytes) -> _T | None:
        entry: tuple[float, _T] = self._decoder.decode(payload)
        expires_at, value = entry
        return value if time.time() < expires_at else None


def _seal(key: str, payload: bytes) -> bytes:
    """Tie a value to its key: a damaged or misplaced entry could otherwise decode as a verdict."""
    return hashlib.sha256(key.encode() + payload).digest()[:_SEAL_BYTES]
