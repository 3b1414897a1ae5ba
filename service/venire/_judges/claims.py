"""What every kind of judge does with claims: one ballot on the whole, which holds its votes."""

import asyncio
from collections.abc import Awaitable, Iterable, Sequence
from typing import TypeVar, cast

from venire._judges.base import Reading
from venire._panel.claims.answer import Claim
from venire._panel.claims.sources import Sources, TextSpan
from venire._panel.claims.votes import FAIL, PASS
from venire._schema.api.ballots import BallotSource
from venire._schema.api.claims import ClaimVote

_T = TypeVar("_T")
_LONGEST_CLAIM_CHARACTERS = 200  # in a justification
NEED_UNKNOWN = ClaimVote(
    verdict=None,
    justification="It found no support, and cannot tell whether such a sentence needs any.",
)


async def all_of(calls: Iterable[Awaitable[_T]]) -> list[_T]:
    """Let every call end before one's failure is raised, so that none is paid for and lost."""
    answers = await asyncio.gather(*calls, return_exceptions=True)
    for answer in answers:
        if isinstance(answer, BaseException):
            raise answer
    return cast("list[_T]", answers)


def unquoted_vote(reading: Reading, claim: Claim, sources: Sources, window: TextSpan) -> ClaimVote:
    """Make a vote of a `pass` or a `fail`, from a judge that neither quotes nor says `no_claim`."""
    said, confidence = reading.justification, reading.confidence
    if reading.verdict is None:
        return ClaimVote(verdict=None, justification=said)
    if reading.verdict == PASS:
        if not (evidence := sources.nearest(claim.text, window)):
            return ClaimVote(verdict=None, justification="The context holds no evidence.")
        return ClaimVote(
            verdict="supported", confidence=confidence, justification=said, evidence=evidence
        )
    if not claim.is_statement:
        return NEED_UNKNOWN
    return ClaimVote(verdict="unsupported", confidence=confidence, justification=said)


def whole_reading(
    claims: Sequence[Claim],
    votes: Sequence[ClaimVote],
    *,
    source: BallotSource,
    served_model: str | None = None,
    windows: int = 1,
) -> Reading:
    """The judge's own verdict on the whole, which is what a calibration weighs."""
    pairs = list(zip(claims, votes, strict=True))
    verdict, confidence, said = None, 0.0, "The output has no sentence to check."
    if failed := [pair for pair in pairs if pair[1].verdict == "unsupported"]:
        claim, vote = max(failed, key=lambda pair: pair[1].confidence)
        verdict, confidence = FAIL, vote.confidence
        said = f"No support for {len(failed)} of {len(pairs)} claims. {_about(claim, vote)}"
    elif unsure := [pair for pair in pairs if pair[1].verdict is None]:
        said = f"Cannot tell on {len(unsure)} of {len(pairs)} claims. {_about(*unsure[0])}"
    elif votes:
        verdict, confidence = PASS, min(vote.confidence for vote in votes)
        said = "Every claim that needs support has it."
    return Reading(
        verdict=verdict,
        confidence=confidence,
        source=source,
        justification=said + f" The context was read in {windows} windows." * (windows > 1),
        served_model=served_model,
        claims=tuple(votes),
    )


def _about(claim: Claim, vote: ClaimVote) -> str:
    text = " ".join(claim.shown.split())
    if len(text) > _LONGEST_CLAIM_CHARACTERS:
        text = text[:_LONGEST_CLAIM_CHARACTERS] + "…"
    return f"On “{text}”: {vote.justification or 'no reason given.'}"
