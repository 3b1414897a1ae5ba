"""Puts an item to every judge of the pool, recused or not, as fits and audits need."""

import asyncio
import time

from msgspec import Struct, structs

from venire._engine.ballot_fetcher import BallotFetcher
from venire._engine.guarded_judge import NO_ANSWER
from venire._engine.perplexity import Perplexities
from venire._panel.case import Case
from venire._panel.deliberation import Call
from venire._panel.item.item import Item
from venire._panel.tasks.score import Scoring
from venire._schema.api.ballots import Ballot, FailureBallot
from venire._schema.api.evaluation import Usage
from venire._schema.errors import JudgeError, ProblemError

_PASSING = ("timeout", "rate_limited", "unavailable")


class PoolBallots(Struct, frozen=True):
    ballots: list[Ballot]
    usage: Usage
    retry_after_seconds: float
    measured: Perplexities

    def passing_fault(self) -> ProblemError | None:
        """Return the fault where a judge failed in a way that asking later may fix."""
        failures = [b for b in self.ballots if isinstance(b, FailureBallot)]
        errors = {ballot.error for ballot in failures if not ballot.rejected}
        errors |= {fault.kind for fault in self.measured.faults.values() if not fault.rejected}
        if errors.isdisjoint(_PASSING):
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


def as_fitted(item: Item) -> Item:
    """A label's row may have a pass mark, but a fit must see odds as a calibration reads them."""
    if isinstance(item.task, Scoring):
        return structs.replace(item, task=structs.replace(item.task, takes_median=False))
    return item


async def ask_pool(case: Case, fetcher: BallotFetcher, measured: Perplexities) -> PoolBallots:
    tasks = {call: fetcher.fetch(call).answer for call in every_call(case)}
    try:
        await asyncio.wait(tasks.values(), timeout=fetcher.budget.deadline - time.monotonic())
        answers = {call: t.result() if t.done() else NO_ANSWER for call, t in tasks.items()}
    finally:
        fetcher.close()
    hints = [a.retry_after_seconds or 0 for a in answers.values() if isinstance(a, JudgeError)]
    ballots = [fetcher.ballot(call, answer) for call, answer in answers.items()]
    return PoolBallots(ballots, fetcher.budget.usage, max(hints, default=0), measured)
