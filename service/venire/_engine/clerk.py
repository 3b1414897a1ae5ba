"""Fetches one request's ballots, from the cache or from the judge."""

import asyncio
from collections.abc import Hashable, Iterable, Mapping
from typing import NotRequired, TypedDict

from msgspec import UNSET, Struct, structs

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
from venire._judging.item import Item, Pair
from venire._judging.questions import Question, first_question_for, hindrance, question_for
from venire._judging.reading import Reading
from venire._judging.samples import merged
from venire._judging.tasks.score import Scoring

Answer = tuple[Completion, Reading] | JudgeError
Answering = set[tuple[str, str | None]]  # each judge, with a served model that it was heard from


class Fetch(Struct, frozen=True):
    line: Line
    errand: Errand
    task: asyncio.Task[Answer]


class _Heading(TypedDict):
    judge: str
    model: str
    order: Order | None
    pair: NotRequired[Pair]
    criterion: NotRequired[str]


class Clerk:
    """The cache holds completions, not readings, so that new terms or a better reader apply.

    With `answering`, only those models' cached ballots count, and each call adds its own to them.
    """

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
        answering: Answering | None = None,
    ) -> None:
        self.tab = tab
        self._item = item
        self._tenant = tenant
        self._mode = mode
        self._lines = lines
        self._cache = cache
        self._background = background
        self._answering = answering
        self._questions: dict[Hashable, tuple[Question, str]] = {}
        self._fetches: dict[Hashable, Fetch] = {}

    def ignore_pass_mark(self) -> None:
        """Read odds as they are read under a calibration. Call this before any `fetch`."""
        if isinstance(task := self._item.task, Scoring):
            task = structs.replace(task, takes_median=False)
            self._item = structs.replace(self._item, task=task)

    def fetch(self, call: Call) -> Fetch:
        """Start on a ballot. Equal candidates make both orders one prompt, and so one call."""
        line, item = self._lines[call.judge], self._item.part(call.part)
        if cause := hindrance(item, line.judge):
            errand = Errand(task=item.task, prompt=Prompt(system="", user=""), tab=self.tab)
            return Fetch(line, errand, self._background.start(_declined(cause)))
        errand, digest = self._plan(call)
        if (call.judge, digest) not in self._fetches:
            if item.answers_first:
                work = self._answer_in_turn(call, errand)
            else:
                work = self._samples(line, errand, digest)
            self._fetches[call.judge, digest] = Fetch(line, errand, self._background.start(work))
        return self._fetches[call.judge, digest]

    async def estimate(self, calls: Iterable[Call]) -> tuple[Usage, int]:
        """Return what these calls would spend, and how many of them the cache would save."""
        prompts: dict[tuple[Line, str], Prompt] = {}
        for call in calls:
            line, item = self._lines[call.judge], self._item.part(call.part)
            if hindrance(item, line.judge):
                continue
            own_answer = ""
            if item.answers_first:
                first, key = self._plan_first(call)
                prompts[line, key] = first.prompt
                if self._mode == "use" and (known := await self._cache.get(key)):
                    own_answer = read_answer(known, first).justification or ""
            errand, digest = self._plan(call, own_answer)
            prompts |= {(line, key): errand.prompt for key in self._keys(line, digest)}
        usage, cached = Usage(), 0
        for (line, key), prompt in prompts.items():
            if self._mode == "use" and await self._cache.get(key):
                cached += 1
            else:
                usage += Usage(calls=1) + usage_of(estimate_tokens(prompt), line.price)
        return usage, cached

    def ballot(self, call: Call, answer: Answer) -> Ballot:
        model = self._lines[call.judge].judge.model
        heading = _Heading(judge=call.judge, model=model, order=call.order)
        if isinstance(call.part, tuple):
            heading["pair"] = call.part
        elif call.part is not None:
            heading["criterion"] = call.part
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
            undecided=reading.undecided or UNSET,
            justification=justification,
        )

    def _plan(self, call: Call, own_answer: str = "") -> tuple[Errand, str]:
        """Return what a call asks, and the digest of its prompt."""
        judge, item = self._lines[call.judge].judge, self._item.part(call.part)
        form = (judge.manner, item.rotations.get(judge.name), call.order, call.part, own_answer)
        if form not in self._questions:
            question = question_for(item, judge, call.order, own_answer=own_answer)
            self._questions[form] = question, prompt_digest(question.prompt)
        question, digest = self._questions[form]
        return self._errand(item, question), digest

    def _plan_first(self, call: Call) -> tuple[Errand, str]:
        """Return what asks a judge for its own answer, and that call's cache key."""
        item = self._item.part(call.part)
        question = first_question_for(item)
        key, *_ = self._keys(self._lines[call.judge], prompt_digest(question.prompt))
        return self._errand(item, question), key

    def _errand(self, item: Item, question: Question) -> Errand:
        return Errand(
            task=item.task,
            prompt=question.prompt,
            read=question.read,
            tab=self.tab,
            has_two_calls=item.answers_first,
        )

    def _keys(self, line: Line, digest: str) -> list[str]:
        """Return a cache key for each of the judge's samples."""
        digests = [digest, *(f"{digest}:{number}" for number in range(1, line.judge.samples))]
        return [ballot_key(self._tenant, line.model_fingerprint, each) for each in digests]

    async def _answer_in_turn(self, call: Call, errand: Errand) -> Answer:
        """Get the judge's own answer, once for all orders and parts, and then its verdict."""
        line, (first, key) = self._lines[call.judge], self._plan_first(call)
        if (call.judge, key) not in self._fetches:
            task = self._background.start(self._answer(line, first, key))
            self._fetches[call.judge, key] = Fetch(line, first, task)
        shared = self._fetches[call.judge, key]
        try:
            own = await asyncio.shield(shared.task)
        except asyncio.CancelledError:
            line.leave_behind(shared.errand, shared.task)
            raise
        if isinstance(own, JudgeError):
            return own
        second, digest = self._plan(call, own[1].justification or "")
        errand.prompt, errand.read = second.prompt, second.read
        return await self._samples(line, errand, digest)

    async def _samples(self, line: Line, errand: Errand, digest: str) -> Answer:
        """A judge counts only with every sample in: the missing one might have dissented."""
        key, *others = self._keys(line, digest)
        if not others:
            return await self._answer(line, errand, key)
        repeats = (self._answer(line, structs.replace(errand), other) for other in others)
        readings = []
        for answer in await asyncio.gather(self._answer(line, errand, key), *repeats):
            if isinstance(answer, JudgeError):
                return answer
            completion, reading = answer
            readings.append(reading)
        return completion, merged(readings, errand.task)

    async def _answer(self, line: Line, errand: Errand, key: str) -> Answer:
        try:
            completion = await self._cache.get(key) if self._mode == "use" else None
            if completion and self._is_current(line, completion):
                try:
                    return completion, read_answer(completion, errand)
                except JudgeError:
                    self._cache.discard(key)
            completion, reading = await line.ask(errand)
        except JudgeError as error:
            return error
        if self._answering is not None:
            self._answering.add((line.judge.name, completion.served_model))
        if self._mode != "off":
            self._cache.put(key, completion)
        return completion, reading

    def _is_current(self, line: Line, cached: Completion) -> bool:
        return self._answering is None or (line.judge.name, cached.served_model) in self._answering


async def _declined(cause: str) -> Answer:
    return JudgeError("refused", f"not called, since it {cause}")
