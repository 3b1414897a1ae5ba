"""Matches the seated judges to the weights that were fitted and certified for that seating."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from venire._panel.calibrated.applied import AppliedCalibration, seats_of
from venire._panel.calibrated.certificate import certified_step
from venire._panel.case import Case
from venire._panel.seating import Seat
from venire._schema.api.ballots import Ballot, FailureBallot, FailureKind
from venire._schema.api.calibration import Calibration, SeatingFit, ThresholdTest

# These pick their items, often the hard ones. An outage does not.
_DECLINING: frozenset[FailureKind] = frozenset({"refused", "too_long", "truncated", "unreadable"})


class SeatingMatch(NamedTuple):
    seating_fit: SeatingFit  # the nearest, where none matches
    mismatch: str | None  # why the labels say nothing of this seating
    step: int | None  # the place in its ladder of the threshold certified for the request's bounds

    @property
    def threshold_test(self) -> ThresholdTest | None:
        return None if self.step is None else self.seating_fit.ladder[self.step]


def declining(ballots: Iterable[Ballot]) -> set[str]:
    """Return the judges who failed in a way that the item may have caused."""
    return {b.judge for b in ballots if isinstance(b, FailureBallot) and b.error in _DECLINING}


def foreseen(
    applied: AppliedCalibration, unavailable: Collection[str], declined: Collection[str]
) -> set[str]:
    """Return the judges whose absence every seating allows for, as it was common in the fit."""
    judges = (applied.judges[name] for name in unavailable)
    return {j.name for j in judges if j.erratic or (j.declines and j.name in declined)}


def match_seating(
    case: Case,
    applied: AppliedCalibration,
    ranked: Sequence[Seat],
    unavailable: Collection[str],
    *,
    declined: Collection[str] = (),
) -> SeatingMatch:
    """A seating without a judge is certified over all items, not over those that it `declined`."""
    calibration = applied.calibration
    recused = sorted(seat.judge.name for seat in ranked if seat.sides)
    recusing = recused in calibration.recusals and (
        case.allows_conflicts or not calibration.seats_conflicted
    )
    excused = foreseen(applied, unavailable, declined)
    if recusing:
        absent = _missed(case, ranked, unavailable) - excused
    else:
        # The labels seldom met this recusal, so it must be certified as an absence.
        impartial = [Seat(seat.judge, frozenset()) for seat in ranked]
        absent = _missed(case, impartial, {*unavailable, *recused}) - excused.difference(recused)

    seating_fit = _nearest(calibration.benches, absent, recusing=recusing)
    mismatch = None
    if len(seating_fit.absent) < len(absent) or seating_fit.recusing != recusing:
        mismatch = f"The fit did not cover a panel without {', '.join(sorted(absent))}."
    elif unforeseen := ", ".join(sorted(absent.intersection(declined))):
        mismatch = _rarely_declined(unforeseen)
    elif not recusing and _seats_conflicted(case, ranked, unavailable):
        mismatch = "Judges of an author's family had to be seated. That was rare in the fit."
    bounds = None if mismatch else case.bounds
    return SeatingMatch(
        seating_fit, mismatch, bounds and certified_step(seating_fit.ladder, bounds)
    )


def meeting_outage(
    case: Case,
    applied: AppliedCalibration,
    seating: SeatingMatch,
    missed: set[str],
    *,
    declined: Collection[str],
) -> SeatingMatch:
    """An early stop that missed judges keeps its threshold, if the fit's replay of that held."""
    absent = missed - foreseen(applied, missed, declined)
    if unforeseen := ", ".join(sorted(absent.intersection(declined))):
        return seating._replace(
            mismatch=seating.mismatch or _rarely_declined(unforeseen), step=None
        )
    if not absent or seating.step is None or case.bounds is None:
        return seating
    covering = (each for each in seating.seating_fit.outages if absent.issubset(each.absent))
    outage = min(covering, key=lambda each: len(each.absent), default=None)
    holds = outage is not None and case.bounds.hold_in(outage.ladder[seating.step])
    return seating if holds else seating._replace(step=None)


def seating_without(calibration: Calibration, gone: Collection[str]) -> SeatingFit | None:
    """Return the fit for the usual items while these judges are gone, if there is one."""
    able = [judge for judge in calibration.judges if judge.sits]
    left = [judge for judge in able if judge.name not in gone]
    if len(left) < calibration.quorum:
        return None
    if calibration.scope.seating == "chosen" and len(left) >= (seats := seats_of(calibration)):
        able = able[: able.index(left[seats - 1])]  # no later judge's turn comes
    absent = {judge.name for judge in able if judge.name in gone and not judge.erratic}
    return next((each for each in calibration.benches if set(each.absent) == absent), None)


def _rarely_declined(judges: str) -> str:
    return f"This item got no answer from {judges}. That was rare in the fit."


def _missed(case: Case, ranked: Sequence[Seat], unavailable: Collection[str]) -> set[str]:
    """Return the unavailable judges whose turn came, first or as a stand-in."""
    missed: set[str] = set()
    while unavailable:
        seated = case.fill_seats([seat for seat in ranked if seat.judge.name not in missed])
        if not (called := {s.judge.name for s in seated if s.judge.name in unavailable}):
            break
        missed |= called
    return missed


def _nearest(fits: Sequence[SeatingFit], absent: set[str], *, recusing: bool) -> SeatingFit:
    within = (f for f in fits if f.recusing == recusing and absent.issuperset(f.absent))
    return max(within, key=lambda seating_fit: len(seating_fit.absent), default=fits[0])


def _seats_conflicted(case: Case, ranked: Sequence[Seat], unavailable: Collection[str]) -> bool:
    able = [seat for seat in ranked if seat.judge.name not in unavailable]
    return any(s.sides for s in able) and any(s.sides for s in case.fill_seats(able))
