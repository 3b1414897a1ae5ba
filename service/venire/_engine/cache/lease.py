"""Lets one replica at a time work on a request, so that a stampede costs one set of calls."""

import asyncio
import secrets
import time

from venire._schema.errors import StoreError
from venire._store import Store

_TERM_MS = 3000  # a dead leader is replaced within this
_RENEW_SECONDS = 1.0
_FIRST_POLL_SECONDS = 0.02
_MAX_POLL_SECONDS = 0.2
_IF_OURS = "if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call({}) end"
_RENEW = _IF_OURS.format(f"'PEXPIRE', KEYS[1], {_TERM_MS}")
_RELEASE = _IF_OURS.format("'DEL', KEYS[1]")


class Lease:
    def __init__(self, store: Store, key: str) -> None:
        self._store = store
        self._key = f"venire:lease:{key}"
        self._token = secrets.token_hex(8)
        self._renewal: asyncio.TimerHandle | None = None

    async def wait_for_turn(self, *, until: float) -> bool:
        """Return whether another replica went first. Without Redis, or out of time, just go."""
        pause, waited = _FIRST_POLL_SECONDS, False
        try:
            while not await self._store.run("SET", self._key, self._token, "NX", "PX", _TERM_MS):
                if not waited:
                    # A stray key with a far expiry, or none, would otherwise hold this request up.
                    self._store.send("PEXPIRE", self._key, _TERM_MS, "LT")
                waited = True
                if time.monotonic() + pause >= until:
                    return True
                await asyncio.sleep(pause)
                pause = min(1.5 * pause, _MAX_POLL_SECONDS)
        except StoreError:
            return waited
        self._renew_soon()
        return waited

    def release(self) -> None:
        if self._renewal:
            self._renewal.cancel()
            self._store.send("EVAL", _RELEASE, 1, self._key, self._token)

    def _renew_soon(self) -> None:
        self._renewal = asyncio.get_running_loop().call_later(_RENEW_SECONDS, self._renew)

    def _renew(self) -> None:
        self._store.send("EVAL", _RENEW, 1, self._key, self._token)
        self._renew_soon()
