"""From a calibrated panel's ballots to its verdict, with the guarantee where that holds."""

from collections.abc import Sequence

from msgspec import structs

from venire._contract.ballots import Ballot, FailureBallot, Verdict
from venire._contract.evaluation import Abstention, PanelWarning
from venire._judging.abstention import abstention_for
from venire._judging.calibrated.assurance import guarantee_for, out_of_reach
from venire._judging.calibrated.cascade import Stop
from venire._judging.calibrated.proceeding import Proceeding
from venire._judging.calibrated.sitting import sitting_for
from venire._judging.cautions import warnings_for
from venire._judging.no_quorum import ITEMS_FAULT
from venire._judging.ruling import EMPTY_CANDIDATE, NoQuorum, Ruling, evaluation_of, not_certified
from venire._judging.seating import Seat
from venire._judging.tally import Opinion
from venire._judging.tasks import Task
from venire._judging.tasks.score import Scoring


def rule_calibrated(
    proceeding: Proceeding, stop: Stop | None, *, ranked: Sequence[Seat], ballots: list[Ballot]
) -> Ruling | NoQuorum:
    case, seated, answers = proceeding.case, proceeding.seated, proceeding.answers
    heard = [seat for seat in seated if seat.judge.name in answers]
    if _is_outage(proceeding, ranked, ballots):
        down = {ballot.judge for ballot in ballots if isinstance(ballot, FailureBallot)}
        needed = len(heard) + len(down)
        return NoQuorum(heard=len(heard), quorum=needed, ballots=ballots, uncertified=True)

    opinions = [
        Opinion(judge=name, ballots=tuple(b for b in own if not isinstance(b, FailureBallot)))
        for name, own in answers.items()
    ]
    tally = proceeding.weigh(case.item.task.tally(opinions), stop)
    departures = proceeding.departures()
    guarantee = None
    if refusal := _refusal(proceeding, departures):
        abstention: Abstention | None = structs.replace(refusal, leaning=tally.leaning)
    else:
        bar = structs.replace(case, min_confidence=proceeding.threshold)
        abstention = abstention_for(bar, tally, opinions)
        if case.item.is_blank and not abstention and not _is_worst(case.item.task, tally.leaning):
            detail = f"{EMPTY_CANDIDATE.detail} The judges were taken in."
            abstention = Abstention("disagreement", None, detail)
        if case.max_error is not None and not abstention:
            guarantee = guarantee_for(proceeding.terms, case.max_error)

    intended = case.fill_seats(ranked)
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
    return Ruling(
        evaluation=evaluation,
        short_handed=len(seated) < len(intended),
        has_stand_ins=any(seat not in intended for seat in seated),
    )


def _is_worst(task: Task, leaning: Verdict | None) -> bool:
    if isinstance(task, Scoring) and isinstance(leaning, float):
        return leaning <= task.low + task.tolerance
    return leaning == "fail"


def _refusal(proceeding: Proceeding, departures: Sequence[PanelWarning]) -> Abstention | None:
    case = proceeding.case
    if case.max_error is None:
        return None
    if case.withdrawal:
        return not_certified(case.withdrawal, leaning=None)
    if departures:
        causes = " ".join(warning.detail for warning in departures)
        detail = f"{causes} The guarantee covers only items heard as the labels were."
        return Abstention("not_certified", None, detail)
    if proceeding.sitting.rung is None:
        return out_of_reach(proceeding.terms, proceeding.sitting, case.max_error)
    return None


def _is_outage(proceeding: Proceeding, ranked: Sequence[Seat], ballots: Sequence[Ballot]) -> bool:
    """A guarantee that only a judge's failure stands in the way of is a fault, not an opinion."""
    case = proceeding.case
    if case.max_error is None or case.withdrawal or proceeding.sitting.rung:
        return False
    failures = [ballot for ballot in ballots if isinstance(ballot, FailureBallot)]
    if failures and all(ballot.error in ITEMS_FAULT for ballot in failures):
        return False
    return sitting_for(case, proceeding.terms, ranked, ()).rung is not None
