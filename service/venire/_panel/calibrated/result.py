"""From a calibrated panel's ballots to its verdict, with the guarantee where that holds."""

from collections.abc import Sequence

from msgspec import structs

from venire._panel.abstention import abstention_for
from venire._panel.calibrated.cascade import Stop
from venire._panel.calibrated.guarantee import guarantee_for, out_of_reach
from venire._panel.calibrated.seating_match import match_seating
from venire._panel.calibrated.tally import CalibratedTally
from venire._panel.claims.tally import ClaimTally
from venire._panel.no_quorum import ITEMS_FAULT
from venire._panel.result import (
    EMPTY_CANDIDATE,
    NoQuorum,
    PanelResult,
    evaluation_of,
    not_certified,
)
from venire._panel.seating import Seat
from venire._panel.tally import Opinion
from venire._panel.tasks.shapes import Numeric, Shape
from venire._panel.warnings import warnings_for
from venire._schema.api.ballots import Ballot, FailureBallot, Verdict
from venire._schema.api.evaluation import Abstention, PanelWarning


def decide_calibrated(
    calibrated: CalibratedTally, stop: Stop | None, *, ranked: Sequence[Seat], ballots: list[Ballot]
) -> PanelResult | NoQuorum:
    case, seated, answers = calibrated.case, calibrated.seated, calibrated.answers
    heard = [seat for seat in seated if seat.judge.name in answers]
    if _is_outage(calibrated, ranked, ballots):
        down = {ballot.judge for ballot in ballots if isinstance(ballot, FailureBallot)}
        needed = len(heard) + len(down)
        return NoQuorum(heard=len(heard), quorum=needed, ballots=ballots, uncertified=True)

    opinions = [
        Opinion(judge=name, ballots=tuple(b for b in own if not isinstance(b, FailureBallot)))
        for name, own in answers.items()
    ]
    tally = calibrated.weigh(case.item.task.tally(opinions), stop)
    departures = calibrated.departures()
    guarantee = None
    if refusal := _refusal(calibrated, departures):
        abstention: Abstention | None = structs.replace(refusal, leaning=tally.leaning)
    else:
        bar = structs.replace(case, min_confidence=calibrated.threshold_for(tally.leaning))
        abstention = abstention_for(bar, tally, opinions)
        shape = case.item.task.shape
        if case.item.is_blank and not abstention and not _is_worst(shape, tally.leaning):
            detail = f"{EMPTY_CANDIDATE.detail} The judges accepted it by mistake."
            abstention = Abstention("disagreement", None, detail)
        if case.bounds and not abstention:
            guarantee = guarantee_for(calibrated.applied, case.bounds)

    intended = case.fill_seats([seat for seat in ranked if seat.judge.name not in case.removed])
    evaluation = evaluation_of(
        case, tally, abstention, ranked=ranked, seated=heard, ballots=ballots
    )
    evaluation = structs.replace(
        evaluation,
        confidence_source="calibrated",
        guarantee=guarantee,
        warnings=[
            *evaluation.warnings,
            *warnings_for(case, seated=seated, intended=intended),
            *departures,
        ],
    )
    if case.item.answer:  # the labels are of whole answers, and so say nothing of a claim
        evaluation = ClaimTally(case, opinions, case.item.task.tally).added_to(evaluation)
    return PanelResult(
        evaluation=evaluation,
        short_handed=len(seated) < len(intended),
        has_stand_ins=any(seat not in intended for seat in seated),
    )


def _is_worst(shape: Shape, leaning: Verdict | None) -> bool:
    if isinstance(shape, Numeric) and isinstance(leaning, float):
        return leaning <= shape.low + shape.tolerance
    return leaning == shape.worst


def _refusal(calibrated: CalibratedTally, departures: Sequence[PanelWarning]) -> Abstention | None:
    case = calibrated.case
    if case.bounds is None:
        return None
    if case.withdrawal:
        return not_certified(case.withdrawal, leaning=None)
    if departures:
        causes = " ".join(warning.detail for warning in departures)
        detail = f"{causes} The guarantee covers only requests like the labelled ones."
        return Abstention("not_certified", None, detail)
    if calibrated.seating.threshold_test is None:
        return out_of_reach(calibrated.applied, calibrated.seating, case.bounds)
    return None


def _is_outage(
    calibrated: CalibratedTally, ranked: Sequence[Seat], ballots: Sequence[Ballot]
) -> bool:
    """If only a judge's failure prevents the guarantee, that is a fault, not an abstention."""
    case = calibrated.case
    if case.bounds is None or case.withdrawal or calibrated.seating.threshold_test:
        return False
    failures = [ballot for ballot in ballots if isinstance(ballot, FailureBallot)]
    if failures and all(ballot.error in ITEMS_FAULT for ballot in failures):
        return False
    return match_seating(case, calibrated.applied, ranked, case.gone).threshold_test is not None
