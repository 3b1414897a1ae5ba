"""Hears one request's judges in turn, under the early stop.

The outcome rests only on the judges whose turn came. So more may be asked at once, to save time,
and the policy that is served is still the one that the fit certified.
"""

from collections.abc import Collection, Sequence
from math import fsum
from typing import NamedTuple

from msgspec import structs

from venire._panel.calibrated.applied import AppliedCalibration
from venire._panel.calibrated.early_stop import OPENING_SEATS, OWN_PART, LeadForecaster, Outlook
from venire._panel.calibrated.forecast import judge_part, own_part, tie_logit
from venire._panel.calibrated.seating_match import (
    SeatingMatch,
    foreseen,
    match_seating,
    meeting_outage,
)
from venire._panel.calibrated.tally import Answers, CalibratedTally
from venire._panel.case import Case
from venire._panel.seating import Seat
from venire._schema.api.calibration import LeadModel


class Unheard(NamedTuple):
    next_round: list[Seat]
    everyone: list[Seat]


def hear_in_turn(
    case: Case,
    applied: AppliedCalibration,
    ranked: Sequence[Seat],
    *,
    answers: Answers,
    failed: Collection[str],
    declined: Collection[str],
) -> Unheard | CalibratedTally | None:
    """Name the judges to ask, or return the tally at the stop. None means that quorum is lost."""
    seating, seats = _seating(case, applied, ranked, failed, declined)
    model = seating.seating_fit.lead_model
    assert model, "every seating of such a version has one"
    whole = CalibratedTally(
        case=case, applied=applied, seating=seating, seated=seats, answers=answers
    )
    forecast, rounds = _Forecast(whole, model), _rounds(seats, model, rotates=applied.rotates)
    missed: set[str] = set()
    while len(seats) - len(missed) >= case.panel.quorum:
        if not rounds or forecast.is_settled():
            return structs.replace(
                whole,
                seating=meeting_outage(case, applied, seating, missed, declined=declined),
                seated=[seat for seat in seats if seat.judge.name not in missed],
                answers={name: answers[name] for name in forecast.heard},
                outlook=forecast.outlook(),
            )
        unheard = [
            [s for s in each if s.judge.name not in answers and s.judge.name not in failed]
            for each in rounds
        ]
        if unheard[0]:
            return Unheard(unheard[0], [seat for each in unheard for seat in each])
        for name in (seat.judge.name for seat in rounds.pop(0)):
            if name in answers:
                forecast.hear(name)
            else:
                missed.add(name)
                # Any other's vote stays in doubt, so that the threshold keeps its meaning.
                if applied.judges[name].erratic:
                    forecast.do_without(name)
    return None


class _Forecast:
    def __init__(self, whole: CalibratedTally, model: LeadModel) -> None:
        self._whole, self._weights = whole, whole.seating.seating_fit.weights
        self._signals, self._forecaster = whole.signals(), LeadForecaster(model)
        self._places = {name: place for place, name in enumerate(model.order, 1)}
        self._parts = {0: own_part(self._weights, whole.applied.measures)}
        self._known = OWN_PART
        self._waiting = sum(1 << self._places[seat.judge.name] for seat in whole.seated)
        self.heard: list[str] = []

    def hear(self, judge: str) -> None:
        self._parts[self._places[judge]] = judge_part(
            self._weights.judges[judge], self._signals[judge]
        )
        self._known |= 1 << self._places[judge]
        self.heard.append(judge)
        self.do_without(judge)

    def do_without(self, judge: str) -> None:
        self._waiting ^= 1 << self._places[judge]

    def outlook(self) -> Outlook | None:
        """Return None where nothing is left in doubt."""
        if not self._waiting:
            return None
        line = self._forecaster.line(self._known, self._waiting)
        lead = line.base + fsum(line.slopes[place] * x for place, x in self._parts.items())
        tie = tie_logit(self._weights, {judge: self._signals[judge] for judge in self.heard})
        return Outlook(lead, line.spread, None if tie is None else tie + line.tie)

    def is_settled(self) -> bool:
        has_vote = any(self._signals[judge].presence for judge in self.heard)
        if not (has_vote and (outlook := self.outlook())):
            return False
        first, other = self._whole.thresholds
        is_tested = bool(self._whole.case.max_error and self._whole.seating.threshold_test)
        decides = outlook.decides(first if outlook.lead > 0 else other, is_tested=is_tested)
        return bool(decides or outlook.gives_up(other))


def _seating(
    case: Case,
    applied: AppliedCalibration,
    ranked: Sequence[Seat],
    failed: Collection[str],
    declined: Collection[str],
) -> tuple[SeatingMatch, list[Seat]]:
    """Every item meets the first judge's outage, so the seating fitted without it can serve."""
    absent, down = set(case.gone | case.removed), set(failed) - foreseen(applied, failed, declined)
    while True:
        seating = match_seating(case, applied, ranked, absent, declined=declined)
        seats = case.fill_seats([seat for seat in ranked if seat.judge.name not in absent])
        fitted = seating.seating_fit
        order = fitted.lead_model.order if fitted.lead_model and not applied.rotates else ()
        first = next((name for name in order if name not in (*absent, *fitted.absent)), None)
        if first not in down or all(seat.judge.name != first for seat in seats):
            return seating, seats
        absent.add(first)


def _rounds(seats: Sequence[Seat], model: LeadModel, *, rotates: bool) -> list[list[Seat]]:
    opening = [seat for seat in seats if not seat.sides][:OPENING_SEATS] if rotates else []
    rest = {seat.judge.name: seat for seat in seats if seat not in opening}
    return [opening] * bool(opening) + [[rest[name]] for name in model.order if name in rest]
