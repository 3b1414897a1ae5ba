"""Holds one hearing: asks whom `deliberate` wants, and watches the clock for it."""

import asyncio
import time
from math import inf

from msgspec import Struct

from venire._contract.ballots import Ballot
from venire._engine.clerk import Clerk, Fetch
from venire._errors import JudgeError
from venire._judging.case import Case
from venire._judging.deliberation import Ask, Call, conclude, deliberate
from venire._judging.ruling import NoQuorum, Ruling

_NO_ANSWER = JudgeError("timeout", "no answer in time")


class _Pending(Struct, frozen=True):
    fetch: Fetch
    late_at: float
    hung_at: float


class Hearing:
    def __init__(self, case: Case, clerk: Clerk) -> None:
        self._case = case
        self._clerk = clerk
        self._deadline = clerk.tab.deadline
        self._ballots: dict[Call, Ballot] = {}
        self._pending: dict[Call, _Pending] = {}
        self._news = asyncio.Event()
        self._has_stragglers = False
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
            late = {call.judge for call, p in self._pending.items() if p.late_at <= now}
            self._has_stragglers = bool(late)
            step = deliberate(self._case, self._ballots, stragglers=late)
            if not isinstance(step, Ask):
                return self._conclude() if self._pending else step
            if now >= self._deadline:
                self.ran_out_of_time = True
                return self._conclude(unasked=step.calls)
            for call in step.calls:
                if call not in self._pending:
                    self._ask(call, now=now)
            if all(self._pending[call].hung_at <= now for call in step.calls):
                outcome = self._conclude()
                if isinstance(outcome, Ruling):
                    return outcome
            await self._wait_for_news(now=now)

    def _ask(self, call: Call, *, now: float) -> None:
        fetch = self._clerk.fetch(call)
        fetch.task.add_done_callback(self._on_answer)
        # Even an unknown judge is doubled at half time, while a stand-in can still make it.
        late_at = inf if fetch.line.judge.local else (now + self._deadline) / 2
        hung_at = inf
        # A batch is in no hurry, and its calls queue, so lateness would only double their cost.
        if not self._clerk.tab.background and (patience := fetch.line.patience(fetch.errand)):
            late_at, hung_at = min(late_at, now + patience.late), now + patience.hung
        self._pending[call] = _Pending(fetch, late_at, hung_at)

    def _on_answer(self, task: asyncio.Task[object]) -> None:
        """Deliberate again only where this answer can change the next step."""
        failed = task.cancelled() or task.exception() or isinstance(task.result(), JudgeError)
        tasks = (pending.fetch.task for pending in self._pending.values())
        if failed or self._has_stragglers or all(other.done() for other in tasks):
            self._news.set()

    async def _wait_for_news(self, *, now: float) -> None:
        moments = [at for p in self._pending.values() for at in (p.late_at, p.hung_at) if at > now]
        wait = min([self._deadline, *moments]) - now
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
        timeouts = {call: self._clerk.ballot(call, _NO_ANSWER) for call in silent}
        return conclude(self._case, self._ballots | timeouts)

    def _dismiss(self) -> None:
        """A call that is with the vendor is paid for, so it may land in the cache until the end."""
        self._clerk.tab.closed = True
        seconds_left = self._deadline - time.monotonic()
        for fetch in {p.fetch.task: p.fetch for p in self._pending.values()}.values():
            fetch.line.note_left_behind(fetch.errand)
            if fetch.errand.sent_at is None or seconds_left <= 0:
                fetch.task.cancel()
            else:
                _cancel_after(fetch.task, seconds_left)


def _cancel_after(task: asyncio.Task[object], seconds: float) -> None:
    alarm = asyncio.get_running_loop().call_later(seconds, task.cancel)
    task.add_done_callback(lambda _: alarm.cancel())
