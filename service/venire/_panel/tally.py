"""What goes into a tally, and what comes out."""

from collections.abc import Iterable, Sequence
from math import fsum

from msgspec import Struct

from venire._schema.api.ballots import AbstentionBallot, Verdict, VoteBallot
from venire._schema.api.evaluation import Adjustment, AdjustmentKind, Score

DIGITS = 6
GUESS = 0.5  # a vote less sure than this is no evidence


class Opinion(Struct, frozen=True, kw_only=True):
    """One judge's answers, one for each order, and what is known of its interest in them."""

    judge: str
    ballots: tuple[VoteBallot | AbstentionBallot, ...]
    weight: float = 1.0
    bias: float = 0.0  # toward the first candidate, as a share of the scale

    @property
    def votes(self) -> list[VoteBallot]:
        return [ballot for ballot in self.ballots if isinstance(ballot, VoteBallot)]

    @property
    def held_votes(self) -> list[VoteBallot]:
        return [vote for vote in self.votes if not is_guess(vote)]

    @property
    def held_verdicts(self) -> set[Verdict]:
        return {vote.verdict for vote in self.held_votes}


class Tally(Struct, frozen=True, kw_only=True):
    leaning: Verdict | None
    confidence: float
    score: Score | None
    divided: bool


def decided_share(vote: VoteBallot) -> float:
    """What a vote has to share out. The rest could not tell, and goes to no verdict."""
    return 1 - (vote.undecided or 0.0)


def remainder_of(vote: VoteBallot) -> float:
    """What a vote leaves to the other verdicts."""
    return max(decided_share(vote) - vote.confidence, 0.0)


def is_guess(vote: VoteBallot) -> bool:
    return vote.confidence < GUESS * decided_share(vote)


def mean(values: Iterable[float], weights: Sequence[float] | None = None) -> float:
    """An exact sum, so that the order of the judges cannot change the last digit."""
    numbers = list(values)
    if weights is None:
        return fsum(numbers) / len(numbers)
    return fsum(n * w for n, w in zip(numbers, weights, strict=True)) / fsum(weights)


def itemise(raw: float, stages: Iterable[tuple[AdjustmentKind, float]]) -> Score:
    """Build a score from its value after each adjustment, so that the deltas must add up."""
    raw = current = round(raw, DIGITS)
    adjustments = []
    for kind, value in stages:
        if delta := round(round(value, DIGITS) - current, DIGITS):
            adjustments.append(Adjustment(kind, delta))
            current = round(value, DIGITS)
    return Score(raw, current, adjustments)
