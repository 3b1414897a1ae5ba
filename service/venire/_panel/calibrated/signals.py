"""The numbers that a calibration weighs. Fitting and serving both read them here.

For `compare`, swapping the candidates negates every signal but `tie`, so verdicts mirror.
"""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

from venire._panel.calibrated.measures import contrast
from venire._panel.case import Case
from venire._panel.families import bare_name
from venire._panel.seating import Seat
from venire._panel.tally import GUESS
from venire._panel.tasks.shapes import Categorical, Numeric
from venire._schema.api.ballots import Ballot, VoteBallot

_SUREST = 0.99  # a stated 100 must not be infinite evidence


class Signals(NamedTuple):
    """What one judge brings to one item. The fields match those of `JudgeWeights`."""

    vote: float = 0.0  # from -1 to 1, averaged over the orders; a score as a share of its scale
    conviction: float = 0.0  # the vote times its stated log-odds; for a score, those alone
    presence: float = 0.0  # 1 if it voted; `compare` weighs it at nothing
    own: float = 0.0
    family: float = 0.0
    familiarity: float = 0.0
    tie: float = 0.0


def conviction_of(confidence: float) -> float:
    """Return log-odds, shifted so that a guess is -1 and a typical 88% is 0."""
    sure = min(confidence, _SUREST)
    return log(sure / (1 - sure)) / 2 - 1


CONVICTIONS = (conviction_of(GUESS), conviction_of(1.0))


def signals_of(case: Case, seat: Seat, ballots: Sequence[Ballot]) -> Signals:
    """Read one judge's ballots, one for each order. `familiarity` is left to the caller."""
    held = [b for b in ballots if isinstance(b, VoteBallot) and b.confidence >= GUESS]
    if not held:
        return Signals()
    own, family = kinship(case, seat)
    if isinstance(shape := case.item.task.shape, Numeric):
        share = shape.share(held[0].verdict)
        return Signals(share, conviction_of(held[0].confidence), 1.0, own, family)
    if isinstance(shape, Categorical):  # the label that it named is not a number, and is kept apart
        return Signals(1.0, conviction_of(held[0].confidence), 1.0)
    vote = conviction = ties = 0.0
    for ballot in held:
        sign = shape.sign(ballot.verdict)
        vote += sign
        conviction += sign * conviction_of(ballot.confidence)
        ties += not sign
    orders = len(ballots)
    return Signals(vote / orders, conviction / orders, 1.0, own, family, 0.0, ties / orders)


def kinship(case: Case, seat: Seat) -> tuple[float, float]:
    """Return how far the first candidate is the judge's own, and the rest of its family's."""
    if not seat.sides:
        return 0.0, 0.0
    judge = seat.judge
    own = [
        bare_name(author) == bare_name(judge.model) or author.lower() == judge.name.lower()
        for author in case.authors
    ]
    family = [index in seat.sides and not is_own for index, is_own in enumerate(own)]
    return contrast(own), contrast(family)


def familiarity_of(case: Case, judge: str) -> float | None:
    log_perplexities = case.familiarity.get(judge)
    return None if log_perplexities is None else -contrast(log_perplexities)
