"""What a vote on a claim means for the whole."""

from collections.abc import Sequence

from venire._panel.tasks.check import Check
from venire._schema.api.claims import ClaimVote

PASS, FAIL = Check.shape.sides


def side_of(vote: ClaimVote) -> str | None:
    return vote.verdict and (FAIL if vote.verdict == "unsupported" else PASS)


def across_windows(votes: Sequence[ClaimVote]) -> ClaimVote:
    """One window can support a claim that none contradicts. Other verdicts must hold in all."""
    if supported := [vote for vote in votes if vote.verdict == "supported"]:
        best = max(supported, key=lambda vote: vote.confidence)
        # Windows overlap, and the one with only a part of the support may quote that part.
        against = (p for vote in votes if vote.verdict == "unsupported" for p in vote.evidence)
        if quoted := [piece for piece in against if piece not in best.evidence]:
            said = "One part of the context supports it, and another contradicts it."
            return ClaimVote(verdict=None, justification=said, evidence=best.evidence + quoted)
        return best
    if unsure := [vote for vote in votes if vote.verdict is None]:
        return unsure[0]
    if len({vote.verdict for vote in votes}) > 1:
        said = "It found no support, and did not settle whether the sentence needs any."
        return ClaimVote(verdict=None, justification=said)
    # The window that contradicts the claim says more than those that are silent on it.
    telling = max(votes, key=lambda vote: len(vote.evidence))
    return ClaimVote(
        verdict=telling.verdict,
        confidence=min(vote.confidence for vote in votes),
        justification=telling.justification,
        evidence=telling.evidence,
    )
