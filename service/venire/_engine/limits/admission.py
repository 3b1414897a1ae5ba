"""When a call may go out to a judge: its cool-down, its rate limits and its concurrency."""

import asyncio
import hashlib
import time

from venire._engine.limits.cooldown import Cooldown
from venire._engine.limits.rate_limit import RateLimit
from venire._engine.request_budget import RequestBudget
from venire._schema.completion import Tokens
from venire._schema.config.tables import JudgeConfig
from venire._schema.errors import JudgeError
from venire._store import Store

# Past this, a stand-in or an honest 503 serves a caller better than waiting.
MAX_WAIT_SECONDS = 5.0
_BACKGROUND_SHARE = 0.75  # the rest is kept for live requests


class Admission:
    def __init__(
        self, config: JudgeConfig, *, name: str, fingerprint: str, concurrency: int, store: Store
    ) -> None:
        key = hashlib.sha256(f"{name}\0{fingerprint}".encode()).hexdigest()[:32]

        def limit(unit: str, per_minute: int | None) -> RateLimit | None:
            if per_minute is None:
                return None
            return RateLimit(store, key=f"{unit}:{key}", per_minute=per_minute)

        self.cooldown = Cooldown(store, key=key)
        self.background_slots = max(1, int(concurrency * _BACKGROUND_SHARE))
        self._requests = limit("requests", config.requests_per_minute)
        self._tokens = limit("tokens", config.tokens_per_minute)
        self._slots = asyncio.Semaphore(concurrency)
        self._background = asyncio.Semaphore(self.background_slots)

    async def enter(self, budget: RequestBudget, tokens: Tokens) -> None:
        """Wait for a turn, which `leave` must end, or raise `JudgeError`."""
        if budget.background:
            await self._background.acquire()
        try:
            await self._slots.acquire()
            try:
                # With a slot in hand, so that a call which queued still sees a new cool-down.
                await self._keep_pace(budget, tokens)
            except BaseException:
                self._slots.release()
                raise
        except BaseException:
            if budget.background:
                self._background.release()
            raise

    def leave(self, budget: RequestBudget) -> None:
        self._slots.release()
        if budget.background:
            self._background.release()

    async def _keep_pace(self, budget: RequestBudget, tokens: Tokens) -> None:
        give_up_at = min(budget.deadline, time.monotonic() + MAX_WAIT_SECONDS)
        share = _BACKGROUND_SHARE if budget.background else 1.0
        while wait := await self.cooldown.seconds_left():
            await _sleep(wait, give_up_at, cause="the vendor asked for a pause")
        while self._requests and (wait := await self._requests.take(share=share)):
            await _sleep(wait, give_up_at, cause="the judge's requests_per_minute is used up")
        if self._tokens:
            while wait := await self._tokens.take(tokens.input + tokens.output, share=share):
                await _sleep(wait, give_up_at, cause="the judge's tokens_per_minute is used up")


async def _sleep(seconds: float, give_up_at: float, *, cause: str) -> None:
    if time.monotonic() + seconds > give_up_at:
        raise JudgeError("rate_limited", f"not called: {cause}", retry_after_seconds=seconds)
    await asyncio.sleep(seconds)
