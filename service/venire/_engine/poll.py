"""Puts an item to every judge of the pool, recused or not, as fits and audits need."""

import asyncio
import time

from msgspec import Struct

from venire._contract.ballots import Ballot, FailureBallot
from venire._contract.evaluation import Usage
from venire._engine.clerk import Clerk
from venire._engine.familiarity import Measured
from venire._engine.line import NO_ANSWER
from venire._errors import JudgeError, ProblemError
from venire._judging.case import Case
from venire._judging.deliberation import Call

_PASSING = ("timeout", "rate_limited", "unavailable")


class Poll(Struct, frozen=True):
    ballots: list[Ballot]
    usage: Usage
    retry_after_seconds: float
    measured: Measured

    def passing_fault(self) -> ProblemError | None:
        """Return the fault where a judge failed in a way that asking later may mend."""
        errors = {ballot.error for ballot in self.ballots if isinstance(ballot, FailureBallot)}
        if errors.union(fault.kind for fault in self.measured.faults.values()).isdisjoint(_PASSING):
            return None
        return ProblemError(
            "no_quorum",
            "Not every judge answered.",
            retry_after_seconds=self.retry_after_seconds,
            ballots=self.ballots,
            usage=self.usage,
        )


def every_call(case: Case) -> list[Call]:
    return [Call(judge.name, order) for judge in case.panel.pool for order in case.item.task.orders]


async def take_poll(case: Case, clerk: Clerk, measured: Measured) -> Poll:
    clerk.ignore_pass_mark()  # a label's row may have one, but a fit must see what it will be given
    fetches = {call: clerk.fetch(call) for call in every_call(case)}
    by_task = {fetch.task: fetch for fetch in fetches.values()}
    try:
        await asyncio.wait(by_task, timeout=clerk.tab.deadline - time.monotonic())
        answers = {c: f.task.result() if f.task.done() else NO_ANSWER for c, f in fetches.items()}
    finally:
        clerk.tab.closed = True
        for task, fetch in by_task.items():
            if not task.done():
                fetch.line.leave_behind(fetch.errand, task)
    hints = [a.retry_after_seconds or 0 for a in answers.values() if isinstance(a, JudgeError)]
    ballots = [clerk.ballot(call, answer) for call, answer in answers.items()]
    return Poll(ballots, clerk.tab.usage, max(hints, default=0), measured)
