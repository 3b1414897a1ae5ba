"""Fetches one request's ballots, from the cache or from the judge."""

import asyncio
from collections.abc import Iterable, Mapping
from typing import TypedDict

from msgspec import Struct

from venire._contract.ballots import AbstentionBallot, Ballot, FailureBallot, Order, VoteBallot
from venire._contract.evaluation import Usage
from venire._contract.request import CacheMode
from venire._engine.background import Background
from venire._engine.cache import Cache
from venire._engine.errand import Errand, Tab
from venire._engine.keys import ballot_key, prompt_digest
from venire._engine.line import Line, read_answer
from venire._engine.pricing import estimate_tokens, usage_of
from venire._errors import JudgeError
from venire._exchange import Completion, Prompt
from venire._judging.deliberation import Call
from venire._judging.item import Item
from venire._judging.prompts import brief_prompt_for, prompt_for
from venire._judging.reading import Reading

Answer = tuple[Completion, Reading] | JudgeError


class Fetch(Struct, frozen=True):
    line: Line
    errand: Errand
    task: asyncio.Task[Answer]


class _Heading(TypedDict):
    judge: str
    model: str
    order: Order | None


class Clerk:
    """The cache holds completions, not readings, so that new terms or a better reader apply."""

    def __init__(
        self,
        item: Item,
        *,
        tenant: str,
        mode: CacheMode,
        tab: Tab,
        lines: Mapping[str, Line],
        cache: Cache[Completion],
        background: Background,
    ) -> None:
        self.tab = tab
        self._item = item
        self._tenant = tenant
        self._mode = mode
        self._lines = lines
        self._cache = cache
        self._background = background
        self._prompts: dict[tuple[bool, Order | None], tuple[Prompt, str]] = {}
        self._fetches: dict[tuple[str, str], Fetch] = {}

    def fetch(self, call: Call) -> Fetch:
        """Start on a ballot. Equal candidates make both orders one prompt, and so one call."""
        line, errand, key = self._plan(call)
        if (call.judge, key) not in self._fetches:
            task = self._background.start(self._answer(line, errand, key))
            self._fetches[call.judge, key] = Fetch(line, errand, task)
        return self._fetches[call.judge, key]

    async def estimate(self, calls: Iterable[Call]) -> tuple[Usage, int]:
        """Return what these calls would spend, and how many of them the cache would save."""
        plans = {(line, key): errand for line, errand, key in map(self._plan, calls)}
        usage, cached = Usage(), 0
        for (line, key), errand in plans.items():
            if self._mode == "use" and await self._cache.get(key):
                cached += 1
            else:
                usage += Usage(calls=1) + usage_of(estimate_tokens(errand.prompt), line.price)
        return usage, cached

    def _plan(self, call: Call) -> tuple[Line, Errand, str]:
        """Return whom a call goes to, what it asks, and its cache key."""
        line = self._lines[call.judge]
        form = (line.judge.local, call.order)
        if form not in self._prompts:
            prompt = (brief_prompt_for if line.judge.local else prompt_for)(self._item, call.order)
            self._prompts[form] = prompt, prompt_digest(prompt)
        prompt, digest = self._prompts[form]
        errand = Errand(task=self._item.task, prompt=prompt, tab=self.tab)
        return line, errand, ballot_key(self._tenant, line.fingerprint, digest)

    def ballot(self, call: Call, answer: Answer) -> Ballot:
        model = self._lines[call.judge].judge.model
        heading = _Heading(judge=call.judge, model=model, order=call.order)
        if isinstance(answer, JudgeError):
            return FailureBallot(**heading, error=answer.kind, detail=answer.detail)
        completion, reading = answer
        served, justification = completion.served_model, reading.justification
        if reading.verdict is None:
            return AbstentionBallot(**heading, served_model=served, justification=justification)
        return VoteBallot(
            **heading,
            served_model=served,
            verdict=self._item.task.in_callers_order(reading.verdict, call.order),
            confidence=reading.confidence,
            confidence_source=reading.source,
            justification=justification,
        )

    async def _answer(self, line: Line, errand: Errand, key: str) -> Answer:
        try:
            if self._mode == "use" and (completion := await self._cache.get(key)):
                try:
                    return completion, read_answer(completion, errand)
                except JudgeError:
                    self._cache.discard(key)
            completion, reading = await line.ask(errand)
        except JudgeError as error:
            return error
        if self._mode != "off":
            self._cache.put(key, completion)
        return completion, reading
