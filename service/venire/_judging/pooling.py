"""Pools votes between two sides (pass and fail, or a and b) as probability mass."""

from collections.abc import Sequence
from typing import NamedTuple

from venire._contract.ballots import AbstentionBallot, VoteBallot
from venire._contract.evaluation import Score
from venire._judging.tally import DIGITS, GUESS, Opinion, Tally, itemise, mean


class _Mass(NamedTuple):
    """What is missing from 1 belongs to judges who could not tell."""

    first: float
    second: float
    tie: float

    @property
    def score(self) -> float:
        # The margin is rounded, not the score, so that swapped sides round alike.
        return 0.5 + round((self.first - self.second) / 2, DIGITS)


def pool(opinions: Sequence[Opinion], *, sides: tuple[str, str]) -> Tally:
    """Average each judge's orders, then the judges. Confidence is the winner's mass."""
    masses = [_average([_mass(ballot, sides) for ballot in o.ballots]) for o in opinions]
    pooled = _average(
        [_unbiased(mass, opinion.bias) for mass, opinion in zip(masses, opinions, strict=True)],
        weights=[opinion.weight for opinion in opinions],
    )
    shares = dict(zip((*sides, "tie"), (round(share, DIGITS) for share in pooled), strict=True))
    confidence = max(shares.values())
    leaders = [outcome for outcome, share in shares.items() if share == confidence]
    return Tally(
        leaning=leaders[0] if len(leaders) == 1 else None,
        confidence=confidence,
        score=_score(opinions, sides, unweighted=_average(masses), pooled=pooled),
        divided=len({verdict for o in opinions for verdict in o.held_verdicts}) > 1,
    )


def _score(
    opinions: Sequence[Opinion], sides: tuple[str, str], *, unweighted: _Mass, pooled: _Mass
) -> Score | None:
    votes = [vote for opinion in opinions for vote in opinion.votes]
    if not votes:
        return None
    naive = [vote for vote in votes if vote.order != "ba"] or votes
    both_orders = [_average([_mass(v, sides) for v in o.votes]) for o in opinions if o.votes]
    return itemise(
        _average([_mass(vote, sides) for vote in naive]).score,
        [
            ("position", _average(both_orders).score),
            ("uncertainty", unweighted.score),
            ("self_preference", pooled.score),
        ],
    )


def _mass(ballot: VoteBallot | AbstentionBallot, sides: tuple[str, str]) -> _Mass:
    if isinstance(ballot, AbstentionBallot):
        return _Mass(0, 0, 0)
    sure, doubt = ballot.confidence, 1 - ballot.confidence
    if sure < GUESS:
        return _Mass(0.5, 0.5, 0)
    if ballot.verdict == sides[0]:
        return _Mass(sure, doubt, 0)
    if ballot.verdict == sides[1]:
        return _Mass(doubt, sure, 0)
    return _Mass(doubt / 2, doubt / 2, sure)


def _unbiased(mass: _Mass, bias: float) -> _Mass:
    moved = min(max(bias, -mass.second), mass.first)
    return _Mass(mass.first - moved, mass.second + moved, mass.tie)


def _average(masses: Sequence[_Mass], weights: Sequence[float] | None = None) -> _Mass:
    if len(masses) == 1:
        return masses[0]
    return _Mass(*(mean(shares, weights) for shares in zip(*masses, strict=True)))
