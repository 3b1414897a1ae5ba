"""Measures how familiar each candidate is to a judge: its log-perplexity, cached and paid for."""

import asyncio
import hashlib
import time
from collections.abc import Iterable, Mapping

import msgspec
from msgspec import Struct

from venire._engine.cache.cache import Cache
from venire._engine.guarded_judge import NO_ANSWER
from venire._engine.limits.admission import Admission
from venire._engine.limits.breaker import Breaker, evidence_of
from venire._engine.pricing import usage_of
from venire._engine.request_budget import RequestBudget
from venire._judges.base import estimated_tokens
from venire._panel.item.item import Item
from venire._panel.item.passages import Passage
from venire._schema.api.evaluation import Usage
from venire._schema.api.request import CacheMode
from venire._schema.completion import PerplexityMeter, Prompt, Tokens
from venire._schema.config.tables import Price
from venire._schema.errors import JudgeError
from venire._telemetry.judge_telemetry import JudgeTelemetry

_HUNG_SECONDS = 2.0


class Perplexities(Struct, frozen=True):
    """A judge with a fault, or with no reader, has no values: none is ever made up."""

    values: dict[str, list[float]] = {}
    faults: dict[str, JudgeError] = {}


class PerplexityClient:
    """A model that gives perplexities, under the rate limits that it has as a judge."""

    def __init__(
        self,
        meter: PerplexityMeter,
        *,
        fingerprint: str,
        price: Price | None,
        admission: Admission,
        telemetry: JudgeTelemetry,
    ) -> None:
        self.fingerprint = fingerprint
        self.price = price
        self._meter = meter
        self._admission = admission
        self._telemetry = telemetry
        self._breaker = Breaker()  # its own: a server may hang on these alone

    async def read(self, prompt: Prompt, budget: RequestBudget, *, seconds: float) -> float | None:
        self._refuse_if_open(budget)
        sent_at = None
        try:
            async with asyncio.timeout(seconds):
                await self._admission.enter(budget, _estimate(prompt))
                try:
                    self._refuse_if_open(budget)  # it may have opened while this call queued
                    sent_at = time.monotonic()
                    value = await self._send(prompt, budget)
                finally:
                    self._admission.leave(budget)
        except TimeoutError:
            # One caller's haste, or a long queue, is no fault of the server's.
            if sent_at and time.monotonic() - sent_at >= _HUNG_SECONDS:
                self._breaker.record_fault(NO_ANSWER, tenant=budget.tenant, now=time.monotonic())
            raise JudgeError(NO_ANSWER.kind, NO_ANSWER.detail, retry="later") from None
        except JudgeError as error:
            if sent_at and evidence_of(error) == "down":
                self._breaker.record_fault(error, tenant=budget.tenant, now=time.monotonic())
            elif sent_at and evidence_of(error) == "up":
                self._breaker.record_answer()
            raise
        self._breaker.record_answer()
        return value

    def _refuse_if_open(self, budget: RequestBudget) -> None:
        if not self._breaker.is_open_for(budget.tenant):
            return
        now = time.monotonic()
        if not self._breaker.admits(budget, now=now) and (fault := self._breaker.last_fault):
            detail = f"not called, since its last calls failed: {fault.detail}"
            wait = self._breaker.seconds_to_probe(now=now)
            raise JudgeError(fault.kind, detail, retry_after_seconds=wait)

    async def _send(self, prompt: Prompt, budget: RequestBudget) -> float | None:
        budget.charge(self._telemetry.judge, Usage(calls=1))
        with self._telemetry.call() as call:
            try:
                found = await self._meter(prefix=prompt.system, text=prompt.user)
            except JudgeError as error:
                if error.tokens:
                    call.usage = self._charge(prompt, budget, error.tokens)
                if error.kind == "rate_limited" and error.retry_after_seconds:
                    self._admission.cooldown.start(error.retry_after_seconds)
                raise
            except asyncio.CancelledError:
                self._charge(prompt, budget, None)
                raise
            call.usage = self._charge(prompt, budget, found.tokens if found else None)
        return found.mean_log if found else None

    def _charge(self, prompt: Prompt, budget: RequestBudget, tokens: Tokens | None) -> Usage:
        usage = usage_of(tokens, self.price)
        budget.charge(self._telemetry.judge, usage)
        counted = usage_of(tokens or _estimate(prompt), self.price)
        budget.on_spend(self._telemetry.judge, Usage(calls=1) + counted)
        return usage


class PerplexityScorer:
    def __init__(self, readers: Mapping[str, PerplexityClient], cache: Cache[float]) -> None:
        """`readers` has, for each judge, its own model or its stand-in."""
        self.readers = readers
        self._cache = cache

    async def measure(
        self,
        item: Item,
        judges: Iterable[str],
        *,
        tenant: str,
        mode: CacheMode,
        budget: RequestBudget,
    ) -> Perplexities:
        # Half of the time is kept for the judges themselves.
        seconds = (budget.deadline - time.monotonic()) / 2

        async def read(reader: PerplexityClient, prompt: Prompt) -> float | JudgeError | None:
            key = _key(tenant, reader, prompt)
            if mode == "use" and (known := await self._cache.get(key)) is not None:
                return known
            try:
                value = await reader.read(prompt, budget, seconds=seconds)
            except JudgeError as error:
                return error
            if value is not None and mode != "off":
                self._cache.put(key, value)
            return value

        wanted = self._wanted(item, judges)
        distinct = list({each for its in wanted.values() for each in its})
        answers = dict(
            zip(distinct, await asyncio.gather(*(read(*e) for e in distinct)), strict=True)
        )
        measured = Perplexities({}, {})
        for judge, its in wanted.items():
            found = [answers[each] for each in its]
            if faults := [each for each in found if isinstance(each, JudgeError)]:
                measured.faults[judge] = faults[0]
            elif None not in found:
                measured.values[judge] = [each for each in found if isinstance(each, float)]
        return measured

    async def estimate(
        self, item: Item, judges: Iterable[str], *, tenant: str, mode: CacheMode
    ) -> tuple[Usage, int]:
        usage, cached = Usage(), 0
        for reader, prompt in {e for its in self._wanted(item, judges).values() for e in its}:
            if mode == "use" and await self._cache.get(_key(tenant, reader, prompt)) is not None:
                cached += 1
            else:
                tokens = Tokens(input=_estimate(prompt).input)
                usage += Usage(calls=1) + usage_of(tokens, reader.price)
        return usage, cached

    def _wanted(
        self, item: Item, judges: Iterable[str]
    ) -> dict[str, list[tuple[PerplexityClient, Prompt]]]:
        prefix = f"{_text(item.input)}\n\n" if item.input else ""
        prompts = [Prompt(system=prefix, user=_text(output)) for output in item.outputs]
        if not all(prompt.user for prompt in prompts):
            return {}
        able = (judge for judge in judges if judge in self.readers)
        return {judge: [(self.readers[judge], prompt) for prompt in prompts] for judge in able}


def _estimate(prompt: Prompt) -> Tokens:
    return estimated_tokens(len(prompt.system) + len(prompt.user.encode()))


def _text(passage: Passage) -> str:
    return "\n".join(turn.text for turn in passage)


def _key(tenant: str, reader: PerplexityClient, prompt: Prompt) -> str:
    parts = ("perplexity", tenant, reader.fingerprint, prompt.system, prompt.user)
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:40]
