"""Fetches one request's ballots, from the cache or from the judge."""

import asyncio
from collections.abc import Hashable, Iterable, Mapping
from typing import NotRequired, TypedDict

from msgspec import UNSET, Struct

from venire._engine.background import Background
from venire._engine.cache.cache import Cache
from venire._engine.cache.keys import ballot_key
from venire._engine.guarded_judge import NO_ANSWER, GuardedJudge, JudgeCall
from venire._engine.limits.latency import LatencyThresholds
from venire._engine.pricing import usage_of
from venire._engine.request_budget import RequestBudget
from venire._judges.base import CallContext, OutgoingCall, Reading
from venire._panel.deliberation import Call
from venire._panel.item.item import Item, Pair
from venire._schema.api.ballots import AbstentionBallot, Ballot, FailureBallot, Order, VoteBallot
from venire._schema.api.evaluation import Usage
from venire._schema.api.request import CacheMode
from venire._schema.completion import Completion
from venire._schema.errors import JudgeError

JudgeAnswer = Reading | JudgeError
ServedModels = set[tuple[str, str | None]]  # each judge, with a model that has answered for it

_INSTRUCTIONS_SIZE = 2000  # about as many characters as a judge reads beside any item
_SIZE_IN_FLIGHT = 8_000_000  # characters of one request that are with one judge at a time
# Its text stands in for a judge's own answer, which lengthens the prompt that follows.
_UNKNOWN = Reading(verdict=None, confidence=0.0, source="stated", justification="unknown " * 100)


class PendingBallot(Struct, frozen=True):
    answer: asyncio.Task[JudgeAnswer]
    hedges: bool
    thresholds: LatencyThresholds | None


class _Heading(TypedDict):
    judge: str
    model: str
    order: Order | None
    pair: NotRequired[Pair]
    criterion: NotRequired[str]
    candidate: NotRequired[int]


class BallotFetcher:
    """With `served_models`, only those models' cached replies count, and each call adds its own."""

    def __init__(
        self,
        item: Item,
        *,
        namespace: str,
        mode: CacheMode,
        budget: RequestBudget,
        judges: Mapping[str, GuardedJudge],
        cache: Cache[Completion],
        background: Background,
        served_models: ServedModels | None = None,
    ) -> None:
        self.budget = budget
        self.memo: dict[Hashable, object] = {}
        self._item = item
        self._namespace = namespace
        self._mode = mode
        self.judges = judges
        self._cache = cache
        self._background = background
        self._served_models = served_models
        self._started: dict[tuple[GuardedJudge, str], asyncio.Task[JudgeAnswer]] = {}
        self._unfinished: dict[tuple[GuardedJudge, str], JudgeCall] = {}  # each holds its prompt
        self._turns: dict[str, asyncio.Semaphore] = {}
        calls = len(item.parts) * len(item.task.orders)
        if calls and (at_once := _SIZE_IN_FLIGHT // (item.size + 1)) < calls:
            self._turns = {name: asyncio.Semaphore(max(1, at_once)) for name in judges}

    def fetch(self, call: Call) -> PendingBallot:
        judge, item = self.judges[call.judge], self._item.part(call.part)
        context = _LiveContext(self, judge, item.size + _INSTRUCTIONS_SIZE)
        if turn := self._turns.get(call.judge):
            answer = self._background.start(self._ask_in_turn(call, context, turn))
            return PendingBallot(answer, judge.setup.hedges, None)
        answer = self._background.start(self.ask(call, context))
        # Two calls in turn, or many answers in one, take longer than the judge's latency tells.
        is_slower = item.answers_first or item.group or item.answer
        thresholds = None if is_slower else judge.thresholds(context.item_size)
        return PendingBallot(answer, judge.setup.hedges, thresholds)

    def close(self) -> None:
        """Start no more calls, and abandon those that have not ended."""
        self.budget.closed = True
        for key, call in self._unfinished.items():
            if not (task := self._started[key]).done():
                key[0].abandon(call, task)

    async def estimate(self, calls: Iterable[Call]) -> tuple[Usage, int]:
        """Return what these calls would spend, and how many of them the cache would save."""
        dry_run = DryRun(self)
        await dry_run.ask(calls)
        return dry_run.usage, dry_run.cached_calls

    def ballot(self, call: Call, answer: JudgeAnswer) -> Ballot:
        model = self.judges[call.judge].setup.info.model
        heading = _Heading(judge=call.judge, model=model, order=call.order)
        if isinstance(call.part, tuple):
            heading["pair"] = call.part
        elif isinstance(call.part, int):
            heading["candidate"] = call.part
        elif call.part is not None:
            heading["criterion"] = call.part
        if isinstance(answer, JudgeError):
            return FailureBallot(
                **heading,
                error=answer.kind,
                detail=answer.detail,
                rejected=answer.rejected or UNSET,
            )
        served, justification = answer.served_model, answer.justification
        claims = list(answer.claims) or UNSET
        if answer.verdict is None:
            return AbstentionBallot(
                **heading, served_model=served, justification=justification, claims=claims
            )
        return VoteBallot(
            **heading,
            served_model=served,
            verdict=self._item.task.in_callers_order(answer.verdict, call.order),
            confidence=answer.confidence,
            confidence_source=answer.source,
            undecided=answer.undecided or UNSET,
            justification=justification,
            claims=claims,
        )

    async def answer(self, judge: GuardedJudge, outgoing: OutgoingCall, size: int) -> JudgeAnswer:
        """Make each distinct call once. Equal candidates, say, make both orders one call."""
        if self.budget.closed:
            return NO_ANSWER
        if (key := (judge, outgoing.digest)) not in self._started:
            call = self._unfinished[key] = JudgeCall(outgoing, self.budget, size)
            self._started[key] = self._background.start(self._cached_or_new(judge, call))
        answer = await self._started[key]
        self._unfinished.pop(key, None)
        return answer

    async def cached(self, judge: GuardedJudge, outgoing: OutgoingCall) -> Reading | None:
        if self._mode != "use":
            return None
        key, known = self._key(judge, outgoing), self._served_models
        completion = await self._cache.get(key)
        if not completion or not (known is None or (judge.name, completion.served_model) in known):
            return None
        try:
            return outgoing.reading_of(completion)
        except JudgeError:
            self._cache.discard(key)
            return None

    async def ask(self, call: Call, context: CallContext) -> JudgeAnswer:
        judge, item = self.judges[call.judge], self._item.part(call.part)
        if cause := judge.setup.info.cannot_take(item):
            return JudgeError("refused", f"not called, since it {cause}")
        try:
            return await judge.backend.ask(item, call.order, context)
        except JudgeError as error:
            return error

    async def _ask_in_turn(
        self, call: Call, context: CallContext, turn: asyncio.Semaphore
    ) -> JudgeAnswer:
        """Every part's prompt repeats the item, so those of a large one are not all written."""
        async with turn:
            answer = NO_ANSWER if self.budget.closed else await self.ask(call, context)
        if isinstance(answer, JudgeError):  # the frames that it went through hold the prompt
            answer.__traceback__ = answer.__cause__ = answer.__context__ = None
        return answer

    async def _cached_or_new(self, judge: GuardedJudge, call: JudgeCall) -> JudgeAnswer:
        if reading := await self.cached(judge, call.outgoing):
            return reading
        try:
            completion, reading = await judge.call(call)
        except JudgeError as error:
            return error
        if self._served_models is not None:
            self._served_models.add((judge.name, completion.served_model))
        if self._mode != "off":
            self._cache.put(self._key(judge, call.outgoing), completion)
        return reading

    def _key(self, judge: GuardedJudge, outgoing: OutgoingCall) -> str:
        return ballot_key(self._namespace, judge.backend.fingerprint, outgoing.digest)


class _LiveContext:
    def __init__(self, fetcher: BallotFetcher, judge: GuardedJudge, item_size: int) -> None:
        self.memo, self.item_size = fetcher.memo, item_size
        self._fetcher, self._judge = fetcher, judge

    async def call(self, call: OutgoingCall) -> Reading:
        answer = await self._fetcher.answer(self._judge, call, self.item_size)
        if isinstance(answer, JudgeError):
            raise answer
        return answer


class DryRun:
    """Asks the judges with nothing sent, and adds up what each distinct call would cost."""

    def __init__(self, fetcher: BallotFetcher) -> None:
        self._fetcher = fetcher
        self._costs: dict[tuple[str, str], Usage | None] = {}  # None where it is cached

    @property
    def usage(self) -> Usage:
        return sum(filter(None, self._costs.values()), Usage())

    @property
    def cached_calls(self) -> int:
        return sum(cost is None for cost in self._costs.values())

    async def ask(self, calls: Iterable[Call]) -> dict[Call, Ballot]:
        """Return the ballots that are known without a call."""
        known = {}
        for call in calls:
            context = _DryContext(self._fetcher, self._fetcher.judges[call.judge])
            answer = await self._fetcher.ask(call, context)
            self._costs |= {(call.judge, digest): cost for digest, cost in context.costs.items()}
            if not any(context.costs.values()):
                known[call] = self._fetcher.ballot(call, answer)
        return known


class _DryContext:
    """Sends nothing, and notes what each distinct call would cost: None where it is cached."""

    def __init__(self, fetcher: BallotFetcher, judge: GuardedJudge) -> None:
        self.memo = fetcher.memo
        self.costs: dict[str, Usage | None] = {}
        self._fetcher, self._judge = fetcher, judge

    async def call(self, call: OutgoingCall) -> Reading:
        reading = await self._fetcher.cached(self._judge, call)
        cost = Usage(calls=1) + usage_of(call.tokens, self._judge.setup.price)
        self.costs[call.digest] = None if reading else cost
        return reading or _UNKNOWN
