"""Tallies each claim as a `check` is tallied, and makes one verdict of them.

A claim passes if it is supported or needs no support. Doubt between those two could not change
the whole, so it does not count against the claim's confidence.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec import structs

from venire._panel.abstention import abstention_for, gravest
from venire._panel.case import Case
from venire._panel.claims.answer import Claim
from venire._panel.claims.votes import FAIL, PASS, side_of
from venire._panel.tally import DIGITS, GUESS, Opinion, Tally
from venire._schema.api.ballots import AbstentionBallot, VoteBallot
from venire._schema.api.claims import ClaimEvidence, ClaimVerdict, ClaimVote
from venire._schema.api.evaluation import Abstention, ClaimFinding, Evaluation

Weigh = Callable[[Sequence[Opinion]], Tally]

_UNSAID = ClaimVote(verdict=None)
_NO_SENTENCE = Abstention("insufficient_information", None, "The output has no sentence to check.")
_OVERRULED = Abstention(
    "disagreement",
    "unsupported",
    "Most judges find no support, but those whom the calibration trusts pass the whole.",
)


class _Counted(NamedTuple):
    tally: Tally
    finding: ClaimFinding


class ClaimTally:
    def __init__(self, case: Case, opinions: Sequence[Opinion], weigh: Weigh) -> None:
        assert case.item.answer
        self._case, self._opinions, self._weigh = case, opinions, weigh
        self._counted = [self._count(*each) for each in enumerate(case.item.answer.claims)]

    def whole(self) -> tuple[Tally, Abstention | None]:
        """The weakest claim stands for the whole."""
        if not self._counted:
            return Tally(leaning=None, confidence=0.0, score=None, divided=False), _NO_SENTENCE
        tally, weakest = min(self._counted, key=_strength)
        findings = [each.finding for each in self._counted]
        unsure = [each.abstention for each in findings if each.abstention]
        if weakest.verdict == "unsupported" or not (cause := gravest(unsure)):
            return tally, None
        count = f"{len(unsure)} of {len(findings)} claims"
        detail = f"The panel abstained on {count}, which could change the whole. On one: "
        return tally, Abstention(cause.reason, tally.leaning, detail + cause.detail)

    def added_to(self, evaluation: Evaluation) -> Evaluation:
        findings = [each.finding for each in self._counted]
        if evaluation.verdict == PASS:  # only a calibration passes what has an unsupported claim
            findings = [_overruled(f) if f.verdict == "unsupported" else f for f in findings]
        needing = [each.verdict for each in findings if each.verdict != "no_claim"]
        share = round(needing.count("supported") / len(needing), DIGITS) if needing else None
        return structs.replace(evaluation, claims=findings, supported_share=share)

    def _count(self, index: int, claim: Claim) -> _Counted:
        votes = [(o.ballots[0].claims or {index: _UNSAID})[index] for o in self._opinions]
        opinions = [
            structs.replace(opinion, ballots=(_ballot(opinion.judge, vote),))
            for opinion, vote in zip(self._opinions, votes, strict=True)
        ]
        tally = self._weigh(opinions)
        leaning = self._named(tally, votes)
        abstention = abstention_for(self._case, tally, opinions)
        agreeing = [vote for vote in votes if vote.verdict == leaning]
        finding = ClaimFinding(
            text=claim.text,
            start=claim.start,
            end=claim.end,
            verdict=None if abstention else leaning,
            confidence=tally.confidence,
            abstention=abstention and structs.replace(abstention, leaning=leaning),
            evidence=_evidence_of(votes if abstention else agreeing),
        )
        return _Counted(tally, finding)

    def _named(self, tally: Tally, votes: Sequence[ClaimVote]) -> ClaimVerdict | None:
        if tally.leaning != PASS:
            return "unsupported" if tally.leaning == FAIL else None

        def mass(verdict: ClaimVerdict) -> float:
            return sum(
                opinion.weight * vote.confidence
                for opinion, vote in zip(self._opinions, votes, strict=True)
                if vote.verdict == verdict and vote.confidence >= GUESS
            )

        return "supported" if mass("supported") >= mass("no_claim") else "no_claim"


def _strength(counted: _Counted) -> tuple[int, bool, float]:
    tally, finding = counted
    if tally.leaning == FAIL:
        return 0, finding.verdict is None, -tally.confidence
    return 1 + (tally.leaning == PASS), finding.verdict is not None, tally.confidence


def _ballot(judge: str, vote: ClaimVote) -> VoteBallot | AbstentionBallot:
    said = vote.justification
    if (side := side_of(vote)) is None:
        return AbstentionBallot(judge=judge, model="", justification=said)
    return VoteBallot(
        judge=judge, model="", verdict=side, confidence=vote.confidence, justification=said
    )


def _evidence_of(votes: Sequence[ClaimVote]) -> list[ClaimEvidence]:
    """In the context's order, less what lies within another piece."""
    kept: list[ClaimEvidence] = []
    found = {piece for vote in votes for piece in vote.evidence}
    for piece in sorted(found, key=lambda e: (e.passage, e.start, -e.end, e.found_by == "overlap")):
        if not kept or kept[-1].passage != piece.passage or kept[-1].end < piece.end:
            kept.append(piece)
    return kept


def _overruled(finding: ClaimFinding) -> ClaimFinding:
    return structs.replace(finding, verdict=None, abstention=_OVERRULED)
