"""Holds one hearing: asks whom `deliberate` wants, and watches the clock for it."""

import asyncio
import time
from functools import partial
from math import inf

from msgspec import Struct

from venire._contract.ballots import Ballot
from venire._engine.clerk import Clerk, Fetch
from venire._engine.latency import Patience
from venire._engine.line import NO_ANSWER
from venire._errors import JudgeError
from venire._judging.case import Case
from venire._judging.deliberation import Ask, Call, conclude, deliberate
from venire._judging.ruling import NoQuorum, Ruling

_ENDLESS = Patience(inf, inf)


class _Pending(Struct, frozen=True):
    fetch: Fetch
    asked_at: float
    half_time: float
    patience: Patience


class Hearing:
    def __init__(self, case: Case, clerk: Clerk) -> None:
        self._case = case
        self._clerk = clerk
        self._deadline = clerk.tab.deadline
        self._ballots: dict[Call, Ballot] = {}
        self._pending: dict[Call, _Pending] = {}
        self._news = asyncio.Event()
        self._wanted: list[asyncio.Task[object]] = []
        self._stragglers: set[str] = set()
        self._slowest_answer_seconds: float | None = None
        self._watches_closely = False
        self.ran_out_of_time = False
        self.retry_hints: list[float] = []

    async def hold(self) -> Ruling | NoQuorum:
        try:
            return await self._deliberate()
        finally:
            self._dismiss()

    async def _deliberate(self) -> Ruling | NoQuorum:
        while True:
            self._collect()
            now = time.monotonic()
            self._stragglers |= {
                call.judge for call, p in self._pending.items() if self._late_at(p) <= now
            }
            step = deliberate(self._case, self._ballots, stragglers=self._stragglers)
            if not isinstance(step, Ask):
                return self._conclude() if self._pending else step
            if now >= self._deadline:
                self.ran_out_of_time = True
                return self._conclude(unasked=step.calls)
            for call in step.calls:
                if call not in self._pending:
                    self._ask(call, now=now)
            wanted = [self._pending[call] for call in step.calls]
            if all(self._hung_at(pending) <= now for pending in wanted):
                outcome = self._conclude()
                if isinstance(outcome, Ruling):
                    return outcome
            await self._wait_for_news(wanted, now=now)

    def _ask(self, call: Call, *, now: float) -> None:
        fetch = self._clerk.fetch(call)
        fetch.task.add_done_callback(partial(self._on_answer, asked_at=now))
        # Any hosted judge is doubled at half time, while a stand-in can still make it.
        half_time = inf if fetch.line.judge.local else (now + self._deadline) / 2
        # A batch is in no hurry, and its calls queue, so lateness would only double their cost.
        patience = None if self._clerk.tab.background else fetch.line.patience(fetch.errand)
        self._pending[call] = _Pending(fetch, now, half_time, patience or _ENDLESS)

    def _late_at(self, pending: _Pending) -> float:
        return min(pending.half_time, pending.asked_at + self._patience(pending).late)

    def _hung_at(self, pending: _Pending) -> float:
        # Giving a judge up early would let speed choose the seating, which no label certifies.
        if self._case.max_error is not None:
            return inf
        return pending.asked_at + self._patience(pending).hung

    def _patience(self, pending: _Pending) -> Patience:
        return pending.patience.beside(self._slowest_answer_seconds)

    def _on_answer(self, task: asyncio.Task[object], *, asked_at: float) -> None:
        """Deliberate again only where this answer can change the next step."""
        failed = task.cancelled() or task.exception() or isinstance(task.result(), JudgeError)
        if not failed:
            taken = time.monotonic() - asked_at
            self._slowest_answer_seconds = max(taken, self._slowest_answer_seconds or 0)
        if failed or self._watches_closely or all(other.done() for other in self._wanted):
            self._news.set()

    async def _wait_for_news(self, wanted: list[_Pending], *, now: float) -> None:
        self._wanted = [pending.fetch.task for pending in wanted]
        # Before this moment no judge can be late, whatever the others do.
        wake_at = min(min(p.half_time, p.asked_at + p.patience.late) for p in wanted)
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
        for call in [call for call, p in self._pending.items() if p.fetch.task.done()]:
            answer = self._pending.pop(call).fetch.task.result()
            self._ballots[call] = self._clerk.ballot(call, answer)
            if isinstance(answer, JudgeError) and answer.retry_after_seconds:
                self.retry_hints.append(answer.retry_after_seconds)

    def _conclude(self, *, unasked: list[Call] | None = None) -> Ruling | NoQuorum:
        silent = [*self._pending, *(unasked or ())]
        timeouts = {call: self._clerk.ballot(call, NO_ANSWER) for call in silent}
        return conclude(self._case, self._ballots | timeouts)

    def _dismiss(self) -> None:
        self._clerk.tab.closed = True
        for fetch in {p.fetch.task: p.fetch for p in self._pending.values()}.values():
            fetch.line.leave_behind(fetch.errand, fetch.task)
