"""The centre of Venire: from a case and the ballots so far, to more calls or to a result."""

from collections.abc import Collection
from functools import partial

from msgspec import structs

from venire._panel.calibrated.applied import AppliedCalibration
from venire._panel.calibrated.cascade import Stop
from venire._panel.calibrated.hearing import Unheard, hear_in_turn
from venire._panel.calibrated.result import decide_calibrated
from venire._panel.calibrated.seating_match import declining, match_seating
from venire._panel.calibrated.tally import CalibratedTally
from venire._panel.calls import Ask, Ballots, Call
from venire._panel.case import Case
from venire._panel.compound.rounds import conclude_in_parts, deliberate_in_parts
from venire._panel.families import families_of
from venire._panel.no_quorum import needs_operator
from venire._panel.panel import JudgeInfo
from venire._panel.result import NoQuorum, PanelResult, decide, decide_blank, decide_conflicted
from venire._panel.seating import Seat, seat_of
from venire._schema.api.ballots import Ballot, FailureBallot

__all__ = ["Ask", "Ballots", "Call", "conclude", "deliberate", "possible_calls"]


def deliberate(
    case: Case, ballots: Ballots, *, stragglers: Collection[str] = (), last_round: bool = False
) -> Ask | PanelResult | NoQuorum:
    """Say what to do next. Only which ballots are in matters, not when they came.

    Stand-ins are asked beside `stragglers`, and whichever full panel is in first decides. Not
    under a bound, though: no label certifies a seating that speed chose. In the `last_round` that
    there is time for, an early stop asks everyone who is left.
    """
    if case.is_compound:
        plain = partial(deliberate, stragglers=stragglers, last_round=last_round)
        return deliberate_in_parts(case, ballots, stragglers, deliberate=plain, conclude=conclude)
    ranked = _ranked(case, ballots)
    if case.is_decided_by_rule or _is_barred(case, ranked):
        return conclude(case, ballots)
    match _early_stop(case, ranked, ballots, failed=_failed(case, ballots)):
        case Unheard(next_round, everyone):
            is_late = last_round or any(seat.judge.name in stragglers for seat in next_round)
            return Ask(_missing(case, everyone if is_late else next_round, ballots))
        case PanelResult() | NoQuorum() as outcome:
            return outcome
    step = _cascade(case, ranked, ballots)
    # A cascade does not wait on a straggler: the rest of the panel is then asked at once.
    if step and not (isinstance(step, Ask) and any(c.judge in stragglers for c in step.calls)):
        return step

    failed = _failed(case, ballots)
    able = [seat for seat in ranked if seat.judge.name not in failed]
    seated = case.fill_seats(able)
    wanted = _missing(case, seated, ballots)
    late = {call.judge for call in wanted if call.judge in stragglers}
    if late and case.bounds is None:
        # Haste is no reason to seat a conflicted judge.
        others = [s for s in able if s.judge.name not in late and (not s.sides or s in seated)]
        stand_ins = case.fill_seats(others)
        also_wanted = _missing(case, stand_ins, ballots)
        if not also_wanted and len(stand_ins) >= len(seated):
            return conclude(case, ballots)
        wanted += [call for call in also_wanted if call not in wanted]
    return Ask(wanted) if wanted else conclude(case, ballots)


def conclude(case: Case, ballots: Ballots) -> PanelResult | NoQuorum:
    """Decide on the ballots that are in. A judge counts only with every order answered."""
    if case.is_compound:
        return conclude_in_parts(case, ballots, deliberate=deliberate, conclude=conclude)
    ranked = _ranked(case, ballots)
    listed = _in_rank_order(case, ballots)
    if case.is_decided_by_rule:
        return decide_blank(case, ballots=listed)
    if _is_barred(case, ranked):
        return decide_conflicted(case, ranked=ranked, ballots=listed)
    if isinstance(settled := _cascade(case, ranked, ballots), PanelResult):
        return settled
    unheard = {seat.judge.name for seat in ranked if not _is_heard(case, seat.judge, ballots)}
    if isinstance(
        stop := _early_stop(case, ranked, ballots, failed=unheard), PanelResult | NoQuorum
    ):
        return stop
    seated = case.fill_seats([seat for seat in ranked if seat.judge.name not in unheard])
    if len(seated) < (quorum := _quorum(case, listed)):
        return NoQuorum(heard=len(seated), quorum=quorum, ballots=listed)
    if case.applied and not case.applied.is_provisional:
        calibrated = _calibrated_tally(case, case.applied, ranked, ballots, without=unheard)
        return decide_calibrated(calibrated, None, ranked=ranked, ballots=listed)
    return decide(
        case, ranked=ranked, seated=seated, intended=case.fill_seats(ranked), ballots=listed
    )


def possible_calls(case: Case, ballots: Ballots) -> list[Call]:
    """Return every call that `deliberate` may yet ask for, in any round, if no more judges fail."""
    if case.is_compound:
        return [
            Call(call.judge, call.order, part)
            for part, its_case in case.parts.items()
            for call in possible_calls(
                its_case, {Call(c.judge, c.order): b for c, b in ballots.items() if c.part == part}
            )
        ]
    if not isinstance(deliberate(case, ballots), Ask):
        return []
    able = [
        seat for seat in _ranked(case, ballots) if seat.judge.name not in _failed(case, ballots)
    ]
    return _missing(case, case.fill_seats(able), ballots)


def _quorum(case: Case, ballots: list[Ballot]) -> int:
    """A default model that a key cannot use must not fail every request. An outage still does."""
    panel = case.panel
    if case.applied or not panel.self_assembled:
        return panel.quorum
    broken = {ballot.judge for ballot in ballots if needs_operator(ballot)}
    return min(panel.quorum, len(panel.pool) - len(broken)) or panel.quorum


def _ranked(case: Case, ballots: Ballots) -> list[Seat]:
    served = {(b.judge, b.served_model) for b in ballots.values() if b.served_model}
    return [
        _seat_as_served(case, judge, [model for name, model in served if name == judge.name])
        for judge in case.ranking
        # A calibration must know who is missing, so there such a judge is called and declines.
        if case.applied or judge.name not in case.unable
    ]


def _seat_as_served(case: Case, judge: JudgeInfo, served_models: list[str]) -> Seat:
    """A deployment's name hides its family, and a proxy may fall back on another model."""
    families: frozenset[str] = frozenset()
    for model in served_models:
        if model != judge.model:
            families |= families_of(model)
    if families <= judge.families:
        return seat_of(judge, case.author_kin)
    seat = seat_of(structs.replace(judge, families=families | judge.kin), case.author_kin)
    return Seat(judge, seat.sides) if judge.families else seat


def _is_barred(case: Case, ranked: list[Seat]) -> bool:
    return not case.allows_conflicts and len(case.fill_seats(ranked)) < case.panel.quorum


def _failed(case: Case, ballots: Ballots) -> set[str]:
    failed = {call.judge for call, ballot in ballots.items() if isinstance(ballot, FailureBallot)}
    return failed | case.removed


def _calibrated_tally(
    case: Case,
    applied: AppliedCalibration,
    ranked: list[Seat],
    ballots: Ballots,
    *,
    without: set[str],
) -> CalibratedTally:
    seated = case.fill_seats([seat for seat in ranked if seat.judge.name not in without])
    answers = _answers(case, seated, ballots)
    seating = match_seating(case, applied, ranked, without, declined=declining(ballots.values()))
    return CalibratedTally(
        case=case, applied=applied, seating=seating, seated=seated, answers=answers
    )


def _early_stop(
    case: Case, ranked: list[Seat], ballots: Ballots, *, failed: set[str]
) -> Unheard | PanelResult | NoQuorum | None:
    """Return None where there is no early stop, or judges of an author's family must stand in."""
    if not (case.applied and case.applied.stops_early):
        return None
    answers, listed = _answers(case, ranked, ballots), _in_rank_order(case, ballots)
    step = hear_in_turn(
        case, case.applied, ranked, answers=answers, failed=failed, declined=declining(listed)
    )
    if isinstance(step, CalibratedTally):
        # Asked early to save time, but never needed: such a judge has not failed this item.
        unneeded = {seat.judge.name for seat in step.seated}.difference(answers)
        listed = [ballot for ballot in listed if ballot.judge not in unneeded]
        return decide_calibrated(step, None, ranked=ranked, ballots=listed)
    if step is None and case.bounds:  # no replay had such stand-ins
        able = sum(seat.judge.name not in failed for seat in case.fill_seats(ranked))
        return NoQuorum(heard=able, quorum=case.panel.quorum, ballots=listed)
    return step


def _answers(case: Case, seats: list[Seat], ballots: Ballots) -> dict[str, list[Ballot]]:
    return {
        seat.judge.name: [ballots[call] for call in _calls(case, seat.judge)]
        for seat in seats
        if _is_heard(case, seat.judge, ballots)
    }


def _cascade(
    case: Case, ranked: list[Seat], ballots: Ballots
) -> Ask | PanelResult | NoQuorum | None:
    """Return None where there is no cascade, or no judge left whom it could spare."""
    if not (case.applied and case.applied.cascades):
        return None
    calibrated = _calibrated_tally(
        case, case.applied, ranked, ballots, without=_failed(case, ballots)
    )
    seated = calibrated.seated
    if len(seated) < case.panel.quorum or len(seated) == len(calibrated.answers):
        return None
    step = calibrated.cascade()
    if isinstance(step, Stop):
        listed = _in_rank_order(case, ballots)
        return decide_calibrated(calibrated, step, ranked=ranked, ballots=listed)
    return Ask(_missing(case, [seat for seat in seated if seat.judge.name in step], ballots))


def _calls(case: Case, judge: JudgeInfo) -> list[Call]:
    return [Call(judge.name, order) for order in case.item.task.orders]


def _missing(case: Case, seated: list[Seat], ballots: Ballots) -> list[Call]:
    return [call for seat in seated for call in _calls(case, seat.judge) if call not in ballots]


def _is_heard(case: Case, judge: JudgeInfo, ballots: Ballots) -> bool:
    for order in case.item.task.orders:
        ballot = ballots.get(Call(judge.name, order))
        if ballot is None or isinstance(ballot, FailureBallot):
            return False
    return True


def _in_rank_order(case: Case, ballots: Ballots) -> list[Ballot]:
    return [ballots[c] for judge in case.ranking for c in _calls(case, judge) if c in ballots]
