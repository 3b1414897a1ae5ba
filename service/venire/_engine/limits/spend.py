"""A tenant's daily spend cap, across replicas."""

import secrets
import time
from contextlib import suppress
from math import isfinite

from venire._schema.errors import ProblemError, StoreError
from venire._store import Store

_DAY_SECONDS = 86_400


class SpendCap:
    """Each replica writes its own running total, so a write is safe to repeat or to lose.

    The key has no expiry, since Redis may evict any that has one. Past days are swept here.
    """

    def __init__(self, store: Store, *, key: str, daily_usd: float) -> None:
        self._store = store
        self._key = f"venire:spend:1:{key}"
        self._daily_usd = daily_usd
        self._replica = secrets.token_hex(6)
        self._day = 0
        self._own_usd = self._others_usd = 0.0

    def add(self, usd: float) -> None:
        self._turn_day()
        self._own_usd += usd
        self._store.send("HSET", self._key, self._field, self._own_usd)

    async def enforce(self) -> None:
        with suppress(StoreError):  # the last figures that were seen still hold
            self._take_in(await self._store.run("HGETALL", self._key))
        self._turn_day()
        if self._own_usd + self._others_usd >= self._daily_usd:
            raise ProblemError(
                "spend_cap_reached",
                f"The daily_spend_usd of {self._daily_usd:g} is spent. It renews at 00:00 UTC.",
                limit="daily_spend_usd",
                retry_after_seconds=_DAY_SECONDS - time.time() % _DAY_SECONDS,
            )

    @property
    def _field(self) -> str:
        return f"{self._day}:{self._replica}"

    def _turn_day(self) -> None:
        if (today := int(time.time() // _DAY_SECONDS)) != self._day:
            self._day, self._own_usd, self._others_usd = today, 0.0, 0.0

    def _take_in(self, pairs: list[bytes]) -> None:
        self._turn_day()
        totals: dict[bytes, float] = {}
        for field, value in zip(pairs[::2], pairs[1::2], strict=True):
            with suppress(ValueError):
                day, usd = int(field.partition(b":")[0]), float(value)
                if day == self._day and isfinite(usd):
                    totals[field] = usd
                elif day < self._day - 1:
                    self._store.send("HDEL", self._key, field)
        if totals.pop(self._field.encode(), 0.0) < self._own_usd:
            self.add(0)  # spent while Redis was away
        self._others_usd = max(self._others_usd, sum(totals.values()))
