"""Pools votes between two sides (pass and fail, or a and b) as probability mass."""

from collections.abc import Sequence
from typing import NamedTuple

from venire._panel.tally import (
    DIGITS,
    Opinion,
    Tally,
    decided_share,
    is_guess,
    itemise,
    mean,
    remainder_of,
)
from venire._schema.api.ballots import AbstentionBallot, VoteBallot
from venire._schema.api.evaluation import Score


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
    weights = [opinion.weight for opinion in opinions]
    masses = [_average([_mass(ballot, sides) for ballot in o.ballots]) for o in opinions]
    evidence = _average([_evidence(opinion, sides) for opinion in opinions], weights)
    guessed = mean(map(_share_guessed, opinions), weights) / 2
    pooled = _Mass(evidence.first + guessed, evidence.second + guessed, evidence.tie)

    # Guesses go to the two sides alike, so counting them here would be evidence against a tie.
    leads = [round(share, DIGITS) for share in evidence]
    leader = leads.index(max(leads)) if leads.count(max(leads)) == 1 else None
    return Tally(
        leaning=None if leader is None else (*sides, "tie")[leader],
        confidence=round(max(pooled) if leader is None else pooled[leader], DIGITS),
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
    has_conflict = any(opinion.bias or opinion.weight != 1 for opinion in opinions)
    return itemise(
        _average([_mass(vote, sides) for vote in naive]).score,
        [
            ("position", _average(both_orders).score),
            # Without a conflict the two differ only in rounding, which is no self-preference.
            ("uncertainty", (unweighted if has_conflict else pooled).score),
            ("self_preference", pooled.score),
        ],
    )


def _mass(ballot: VoteBallot | AbstentionBallot, sides: tuple[str, str]) -> _Mass:
    if isinstance(ballot, AbstentionBallot):
        return _Mass(0, 0, 0)
    sure, remainder = ballot.confidence, remainder_of(ballot)
    if is_guess(ballot):
        half = decided_share(ballot) / 2
        return _Mass(half, half, 0)
    if ballot.verdict == sides[0]:
        return _Mass(sure, remainder, 0)
    if ballot.verdict == sides[1]:
        return _Mass(remainder, sure, 0)
    return _Mass(remainder / 2, remainder / 2, sure)


def _evidence(opinion: Opinion, sides: tuple[str, str]) -> _Mass:
    """A judge's mass without its guesses, and less its bias, which a guess does not carry."""
    held = opinion.held_votes
    if not held:
        return _Mass(0, 0, 0)
    mass = _unbiased(_average([_mass(vote, sides) for vote in held]), opinion.bias)
    return _Mass(*(share * len(held) / len(opinion.ballots) for share in mass))


def _share_guessed(opinion: Opinion) -> float:
    return sum(map(decided_share, filter(is_guess, opinion.votes))) / len(opinion.ballots)


def _unbiased(mass: _Mass, bias: float) -> _Mass:
    moved = min(max(bias, -mass.second), mass.first)
    return _Mass(mass.first - moved, mass.second + moved, mass.tie)


def _average(masses: Sequence[_Mass], weights: Sequence[float] | None = None) -> _Mass:
    if len(masses) == 1:
        return masses[0]
    return _Mass(*(mean(shares, weights) for shares in zip(*masses, strict=True)))
