"""Runs the panel on one case: asks whom `deliberate` wants, and watches the clock for it."""

import asyncio
import time
from functools import partial
from math import inf

from msgspec import Struct

from venire._engine.ballot_fetcher import BallotFetcher, JudgeAnswer
from venire._engine.guarded_judge import NO_ANSWER
from venire._engine.limits.latency import LatencyThresholds
from venire._panel.case import Case
from venire._panel.deliberation import Ask, Call, conclude, deliberate
from venire._panel.no_quorum import problem_for
from venire._panel.result import NoQuorum, PanelResult
from venire._schema.api.ballots import Ballot
from venire._schema.api.evaluation import Usage
from venire._schema.errors import JudgeError, ProblemError

_ENDLESS = LatencyThresholds(inf, inf)
_ROUNDS_IN_HAND = 2.5  # this one and a last one, with a margin


class FailedRun(Struct, frozen=True):
    fault: NoQuorum
    usage: Usage
    past_deadline: bool
    retry_after_seconds: float

    def as_problem(self) -> ProblemError:
        return problem_for(
            self.fault,
            usage=self.usage,
            past_deadline=self.past_deadline,
            retry_after_seconds=self.retry_after_seconds,
        )


class _Pending(Struct, frozen=True):
    answer: asyncio.Task[JudgeAnswer]
    asked_at: float
    half_time: float
    thresholds: LatencyThresholds


class PanelRun:
    def __init__(self, case: Case, fetcher: BallotFetcher) -> None:
        self._case = case
        self._fetcher = fetcher
        self._deadline = fetcher.budget.deadline
        self._ballots: dict[Call, Ballot] = {}
        self._pending: dict[Call, _Pending] = {}
        self._news = asyncio.Event()
        self._wanted: list[asyncio.Task[object]] = []
        self._stragglers: set[str] = set()
        self._slowest_answer_seconds: float | None = None
        self._watches_closely = False
        self._past_deadline = False
        self._retry_hints: list[float] = []

    async def run(self) -> PanelResult | FailedRun:
        try:
            outcome = await self._deliberate()
        finally:
            self._fetcher.close()
        if isinstance(outcome, PanelResult):
            return outcome
        wait = min(self._retry_hints, default=1.0)
        return FailedRun(outcome, self._fetcher.budget.usage, self._past_deadline, wait)

    async def _deliberate(self) -> PanelResult | NoQuorum:
        while True:
            self._collect()
            now = time.monotonic()
            self._stragglers |= {
                call.judge for call, p in self._pending.items() if self._late_at(p) <= now
            }
            step = deliberate(
                self._case,
                self._ballots,
                stragglers=self._stragglers,
                last_round=self._is_last_round(now),
            )
            if not isinstance(step, Ask):
                return self._conclude() if self._pending else step
            if now >= self._deadline:
                self._past_deadline = True
                return self._conclude(unasked=step.calls)
            for call in step.calls:
                if call not in self._pending:
                    self._ask(call, now=now)
            wanted = [self._pending[call] for call in step.calls]
            if all(self._hung_at(pending) <= now for pending in wanted):
                outcome = self._conclude()
                if isinstance(outcome, PanelResult):
                    return outcome
            await self._wait_for_news(wanted, now=now)

    def _ask(self, call: Call, *, now: float) -> None:
        ballot = self._fetcher.fetch(call)
        ballot.answer.add_done_callback(partial(self._on_answer, asked_at=now))
        # A stand-in is asked at half time at the latest, while it can still answer.
        half_time = (now + self._deadline) / 2 if ballot.hedges else inf
        # A batch is in no hurry, and its calls queue, so lateness would only double their cost.
        thresholds = None if self._fetcher.budget.background else ballot.thresholds
        self._pending[call] = _Pending(ballot.answer, now, half_time, thresholds or _ENDLESS)

    def _is_last_round(self, now: float) -> bool:
        if not (self._case.applied or self._case.parts):
            return False
        names = {judge.name for judge in self._case.panel.pool} - self._case.removed
        usual = (self._fetcher.judges[name].p95_seconds or 0 for name in names)
        seconds = max(self._slowest_answer_seconds or 0, *usual, 0)
        return now + _ROUNDS_IN_HAND * seconds > self._deadline

    def _late_at(self, pending: _Pending) -> float:
        return min(pending.half_time, pending.asked_at + self._thresholds(pending).late)

    def _hung_at(self, pending: _Pending) -> float:
        # Giving a judge up early would let speed choose the seating, which no label certifies.
        if self._case.bounds:
            return inf
        return pending.asked_at + self._thresholds(pending).hung

    def _thresholds(self, pending: _Pending) -> LatencyThresholds:
        return pending.thresholds.beside(self._slowest_answer_seconds)

    def _on_answer(self, task: asyncio.Task[object], *, asked_at: float) -> None:
        """Deliberate again only where this answer can change the next step."""
        failed = task.cancelled() or task.exception() or isinstance(task.result(), JudgeError)
        if not failed:
            taken = time.monotonic() - asked_at
            self._slowest_answer_seconds = max(taken, self._slowest_answer_seconds or 0)
        if failed or self._watches_closely or all(other.done() for other in self._wanted):
            self._news.set()

    async def _wait_for_news(self, wanted: list[_Pending], *, now: float) -> None:
        self._wanted = [pending.answer for pending in wanted]
        # Before this moment no judge can be late, whatever the others do.
        wake_at = min(min(p.half_time, p.asked_at + p.thresholds.late) for p in wanted)
        self._watches_closely = wake_at <= now or bool(self._stragglers)
        if self._watches_closely:
            moments = (at for p in wanted for at in (self._late_at(p), self._hung_at(p)))
            wake_at = min((at for at in moments if at > now), default=inf)
        wait = min(wake_at, self._deadline) - now
        alarm = asyncio.get_running_loop().call_later(max(wait, 0.001), self._news.set)
        try:
            await self._news.wait()
        finally:
            alarm.cancel()
            self._news.clear()

    def _collect(self) -> None:
        for call in [call for call, p in self._pending.items() if p.answer.done()]:
            answer = self._pending.pop(call).answer.result()
            self._ballots[call] = self._fetcher.ballot(call, answer)
            if isinstance(answer, JudgeError) and answer.retry_after_seconds:
                self._retry_hints.append(answer.retry_after_seconds)

    def _conclude(self, *, unasked: list[Call] | None = None) -> PanelResult | NoQuorum:
        silent = [*self._pending, *(unasked or ())]
        timeouts = {call: self._fetcher.ballot(call, NO_ANSWER) for call in silent}
        return conclude(self._case, self._ballots | timeouts)
