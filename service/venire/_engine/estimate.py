"""What judging an item would spend, found without a call."""

from msgspec import Struct

from venire._engine.ballot_fetcher import DryRun
from venire._panel.case import Case
from venire._panel.deliberation import Ask, Call, deliberate, possible_calls
from venire._schema.api.ballots import Ballot
from venire._schema.api.evaluation import Usage


class UsageEstimate(Struct, frozen=True, kw_only=True):
    least: Usage = Usage()
    most: Usage = Usage()
    cached_calls: int = 0

    @classmethod
    def exactly(cls, usage: Usage, cached_calls: int) -> "UsageEstimate":
        return cls(least=usage, most=usage, cached_calls=cached_calls)

    def __add__(self, other: "UsageEstimate") -> "UsageEstimate":
        return UsageEstimate(
            least=self.least + other.least,
            most=self.most + other.most,
            cached_calls=self.cached_calls + other.cached_calls,
        )


async def estimate_rounds(case: Case, dry_run: DryRun, *, follows_cache: bool) -> UsageEstimate:
    """Follow the rounds that the cache answers. Beyond them, any call that is left may be made."""
    ballots: dict[Call, Ballot] = {}
    while isinstance(step := deliberate(case, ballots), Ask):
        known = await dry_run.ask(step.calls)
        if len(known) < len(step.calls) or not follows_cache:
            least = dry_run.usage
            await dry_run.ask(c for c in possible_calls(case, ballots) if c not in step.calls)
            return UsageEstimate(least=least, most=dry_run.usage, cached_calls=dry_run.cached_calls)
        ballots |= known
    return UsageEstimate.exactly(dry_run.usage, dry_run.cached_calls)
