"""Measures how familiar each candidate is to a judge: its log-perplexity, cached and paid for."""

import asyncio
import hashlib
import time
from collections.abc import Iterable, Mapping

import msgspec
from msgspec import Struct

from venire._config.schema import Price
from venire._contract.evaluation import Usage
from venire._contract.request import CacheMode
from venire._engine.admission import Admission
from venire._engine.cache import Cache
from venire._engine.errand import Errand, Tab
from venire._engine.line import NO_ANSWER
from venire._engine.pricing import estimate_tokens, usage_of
from venire._errors import JudgeError
from venire._exchange import PerplexityMeter, Prompt, Tokens
from venire._judging.item import Item
from venire._judging.passages import Passage
from venire._telemetry.judge_watch import JudgeWatch


class Measured(Struct, frozen=True):
    """A judge with a fault, or with no reader, has no values: none is ever made up."""

    values: dict[str, list[float]] = {}
    faults: dict[str, JudgeError] = {}


class Reader:
    """A model that gives perplexities, under the rate limits that it has as a judge."""

    def __init__(
        self,
        meter: PerplexityMeter,
        *,
        fingerprint: str,
        price: Price | None,
        admission: Admission,
        watch: JudgeWatch,
    ) -> None:
        self.fingerprint = fingerprint
        self.price = price
        self._meter = meter
        self._admission = admission
        self._watch = watch

    async def read(self, errand: Errand) -> float | None:
        await self._admission.enter(errand)
        errand.tab.usage += Usage(calls=1)
        try:
            with self._watch.call() as call:
                try:
                    found = await self._meter(prefix=errand.prompt.system, text=errand.prompt.user)
                except JudgeError as error:
                    if error.tokens:
                        call.usage = self._charge(errand, error.tokens)
                    if error.kind == "rate_limited" and error.retry_after_seconds:
                        self._admission.cooldown.start(error.retry_after_seconds)
                    raise
                except asyncio.CancelledError:
                    self._charge(errand, None)
                    raise
                call.usage = self._charge(errand, found.tokens if found else None)
        finally:
            self._admission.leave(errand)
        return found.mean_log if found else None

    def _charge(self, errand: Errand, tokens: Tokens | None) -> Usage:
        usage = usage_of(tokens, self.price)
        errand.tab.usage += usage
        counted = usage_of(tokens or estimate_tokens(errand.prompt), self.price)
        errand.tab.on_spend(self._watch.judge, Usage(calls=1) + counted)
        return usage


class Familiarities:
    def __init__(self, readers: Mapping[str, Reader], cache: Cache[float]) -> None:
        """`readers` has, for each judge, its own model or its stand-in."""
        self.readers = readers
        self._cache = cache

    async def measure(
        self, item: Item, judges: Iterable[str], *, tenant: str, mode: CacheMode, tab: Tab
    ) -> Measured:
        # Half of the time is kept for the judges themselves.
        seconds = (tab.deadline - time.monotonic()) / 2

        async def read(reader: Reader, prompt: Prompt) -> float | JudgeError | None:
            key = _key(tenant, reader, prompt)
            if mode == "use" and (known := await self._cache.get(key)) is not None:
                return known
            try:
                async with asyncio.timeout(seconds):
                    value = await reader.read(Errand(task=item.task, prompt=prompt, tab=tab))
            except TimeoutError:
                return NO_ANSWER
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
        measured = Measured({}, {})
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
                tokens = Tokens(input=estimate_tokens(prompt).input)
                usage += Usage(calls=1) + usage_of(tokens, reader.price)
        return usage, cached

    def _wanted(self, item: Item, judges: Iterable[str]) -> dict[str, list[tuple[Reader, Prompt]]]:
        prefix = f"{_text(item.input)}\n\n" if item.input else ""
        prompts = [Prompt(system=prefix, user=_text(output)) for output in item.outputs]
        if not all(prompt.user for prompt in prompts):
            return {}
        able = (judge for judge in judges if judge in self.readers)
        return {judge: [(self.readers[judge], prompt) for prompt in prompts] for judge in able}


def _text(passage: Passage) -> str:
    return "\n".join(turn.text for turn in passage)


def _key(tenant: str, reader: Reader, prompt: Prompt) -> str:
    parts = ("perplexity", tenant, reader.fingerprint, prompt.system, prompt.user)
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:40]
