"""Matches the panel as it sits to a bench that was fitted and certified for just that seating."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from venire._contract.ballots import Ballot, FailureBallot, FailureKind
from venire._contract.calibration import Bench, Rung
from venire._judging.calibrated.certificate import certify
from venire._judging.calibrated.terms import Terms
from venire._judging.case import Case
from venire._judging.seating import Seat

# These pick their items, often the hard ones. An outage does not.
_DECLINING: frozenset[FailureKind] = frozenset({"refused", "too_long", "truncated", "unreadable"})


class Sitting(NamedTuple):
    bench: Bench  # the nearest, where none matches
    mismatch: str | None  # why the labels say nothing of this seating
    rung: Rung | None  # the threshold certified for `max_error`


def declining(ballots: Iterable[Ballot]) -> set[str]:
    """Return the judges who failed in a way that the item may have caused."""
    return {b.judge for b in ballots if isinstance(b, FailureBallot) and b.error in _DECLINING}


def foreseen(terms: Terms, unavailable: Collection[str], declined: Collection[str]) -> set[str]:
    """Return the judges whose absence every bench allows for, since the labels met it too."""
    judges = (terms.judges[name] for name in unavailable)
    return {j.name for j in judges if j.erratic or (j.declines and j.name in declined)}


def sitting_for(
    case: Case,
    terms: Terms,
    ranked: Sequence[Seat],
    unavailable: Collection[str],
    *,
    declined: Collection[str] = (),
) -> Sitting:
    """A bench without a judge is certified over all items, so not for those that it `declined`."""
    calibration = terms.calibration
    recused = sorted(seat.judge.name for seat in ranked if seat.sides)
    recusing = recused in calibration.recusals and (
        case.allows_conflicts or not calibration.seats_conflicted
    )
    excused = foreseen(terms, unavailable, declined)
    if recusing:
        absent = _missed(case, ranked, unavailable) - excused
    else:
        # The labels seldom met this recusal, so it must be certified as an absence.
        impartial = [Seat(seat.judge, frozenset()) for seat in ranked]
        absent = _missed(case, impartial, {*unavailable, *recused}) - excused.difference(recused)

    bench = _nearest(calibration.benches, absent, recusing=recusing)
    mismatch = None
    if len(bench.absent) < len(absent) or bench.recusing != recusing:
        mismatch = f"The fit did not cover a panel without {', '.join(sorted(absent))}."
    elif unforeseen := ", ".join(sorted(absent.intersection(declined))):
        mismatch = f"This item got no answer from {unforeseen}, as hardly any label did."
    elif not recusing and _seats_conflicted(case, ranked, unavailable):
        mismatch = "Judges of an author's family had to sit, as they seldom did on the labels."
    certifies = case.max_error is not None and not mismatch
    return Sitting(
        bench, mismatch, certify(bench.ladder, case.max_error or 0) if certifies else None
    )


def _missed(case: Case, ranked: Sequence[Seat], unavailable: Collection[str]) -> set[str]:
    """Return the unavailable judges whose turn came, first or as a stand-in."""
    missed: set[str] = set()
    while unavailable:
        seated = case.fill_seats([seat for seat in ranked if seat.judge.name not in missed])
        if not (called := {s.judge.name for s in seated if s.judge.name in unavailable}):
            break
        missed |= called
    return missed


def _nearest(benches: Sequence[Bench], absent: set[str], *, recusing: bool) -> Bench:
    within = (b for b in benches if b.recusing == recusing and absent.issuperset(b.absent))
    return max(within, key=lambda bench: len(bench.absent), default=benches[0])


def _seats_conflicted(case: Case, ranked: Sequence[Seat], unavailable: Collection[str]) -> bool:
    able = [seat for seat in ranked if seat.judge.name not in unavailable]
    return any(s.sides for s in able) and any(s.sides for s in case.fill_seats(able))
