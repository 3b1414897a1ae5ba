"""Holds the rows of `evaluate_many` through a vendor's pause or brief outage.

A paused judge turns rows away at once, so without this two bad seconds would fail all the rest.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping

from msgspec import structs

from venire._engine.guarded_judge import GuardedJudge
from venire._schema.api.ballots import FailureBallot
from venire._schema.api.evaluation import Evaluation, Usage
from venire._schema.errors import NOT_CALLED, ProblemError

_PATIENCE_SECONDS = 90.0  # longer than the minute that vendors' rate limits count in


class Patience:
    """Serves one run. It waits only for judges that have answered, so dead ones fail fast."""

    def __init__(self, judges: Mapping[str, GuardedJudge]) -> None:
        self._judges = judges
        self._give_up_at = time.monotonic() + _PATIENCE_SECONDS
        self._under_way: set[asyncio.Event] = set()  # each is set when its attempt ends

    async def evaluate(self, attempt: Callable[[], Awaitable[Evaluation]]) -> Evaluation:
        spent = Usage()
        while True:
            try:
                evaluation = await self._run(attempt)
            except ProblemError as error:
                if error.usage:
                    error.usage = spent = spent + error.usage
                resumes_at = time.monotonic() + error.retry_after_seconds
                if resumes_at > self._give_up_at or not await self._is_worth_waiting(error):
                    raise
                await asyncio.sleep(resumes_at - time.monotonic())
            else:
                if evaluation.usage.calls:
                    self._give_up_at = time.monotonic() + _PATIENCE_SECONDS
                return structs.replace(evaluation, usage=spent + evaluation.usage)

    async def _run(self, attempt: Callable[[], Awaitable[Evaluation]]) -> Evaluation:
        self._under_way.add(ended := asyncio.Event())
        try:
            return await attempt()
        finally:
            self._under_way.remove(ended)
            ended.set()

    async def _is_worth_waiting(self, error: ProblemError) -> bool:
        pauses = _pauses_behind(error)
        if not self._any_has_answered(pauses) and any(p.error == "rate_limited" for p in pauses):
            # A rate limit is met sooner than a run's first answers come.
            for ended in list(self._under_way):
                await ended.wait()
        return self._any_has_answered(pauses)

    def _any_has_answered(self, pauses: list[FailureBallot]) -> bool:
        return any(self._judges[ballot.judge].has_answered for ballot in pauses)


def _pauses_behind(error: ProblemError) -> list[FailureBallot]:
    """A call that was made and failed may have failed for this row's sake, unless it was a 429."""
    return [
        ballot
        for ballot in error.ballots or ()
        if error.retryable
        and isinstance(ballot, FailureBallot)
        and ballot.error in ("rate_limited", "unavailable", "timeout")
        and (ballot.error == "rate_limited" or ballot.detail.startswith(NOT_CALLED))
    ]
