"""The centre of Venire: from a case and the ballots so far, to more calls or to a result."""

from collections.abc import Collection
from functools import partial

from msgspec import structs

from venire._contract.ballots import Ballot, FailureBallot
from venire._judging.calibrated.cascade import Stop
from venire._judging.calibrated.proceeding import Proceeding
from venire._judging.calibrated.ruling import rule_calibrated
from venire._judging.calibrated.sitting import declining, sitting_for
from venire._judging.calibrated.terms import Terms
from venire._judging.calls import Ask, Ballots, Call
from venire._judging.case import Case
from venire._judging.compound.rounds import conclude_in_parts, deliberate_in_parts
from venire._judging.families import families_of
from venire._judging.panel import Judge
from venire._judging.ruling import NoQuorum, Ruling, rule, rule_blank, rule_conflicted
from venire._judging.seating import Seat, seat_of

__all__ = ["Ask", "Ballots", "Call", "conclude", "deliberate"]


def deliberate(
    case: Case, ballots: Ballots, *, stragglers: Collection[str] = ()
) -> Ask | Ruling | NoQuorum:
    """Say what to do next. Only which ballots are in matters, not when they came.

    Stand-ins are asked beside `stragglers`, and whichever full panel is in first decides. Not
    under `max_error`, though: no label certifies a seating that speed chose.
    """
    if case.parts:
        plain = partial(deliberate, stragglers=stragglers)
        return deliberate_in_parts(case, ballots, stragglers, deliberate=plain, conclude=conclude)
    ranked = _ranked(case, ballots)
    if case.is_settled_unheard or _is_barred(case, ranked):
        return conclude(case, ballots)
    step = _cascade(case, ranked, ballots)
    # A cascade does not wait on a straggler: the rest of the panel is then asked at once.
    if step and not (isinstance(step, Ask) and any(c.judge in stragglers for c in step.calls)):
        return step

    failed = _failed(ballots)
    able = [seat for seat in ranked if seat.judge.name not in failed]
    seated = case.fill_seats(able)
    wanted = _missing(case, seated, ballots)
    late = {call.judge for call in wanted if call.judge in stragglers}
    if late and case.max_error is None:
        # Haste is no reason to seat a conflicted judge.
        others = [s for s in able if s.judge.name not in late and (not s.sides or s in seated)]
        stand_ins = case.fill_seats(others)
        also_wanted = _missing(case, stand_ins, ballots)
        if not also_wanted and len(stand_ins) >= len(seated):
            return conclude(case, ballots)
        wanted += [call for call in also_wanted if call not in wanted]
    return Ask(wanted) if wanted else conclude(case, ballots)


def conclude(case: Case, ballots: Ballots) -> Ruling | NoQuorum:
    """Decide on the ballots that are in. A judge counts only with every order answered."""
    if case.parts:
        return conclude_in_parts(case, ballots, deliberate=deliberate, conclude=conclude)
    ranked = _ranked(case, ballots)
    listed = _in_rank_order(case, ballots)
    if case.is_settled_unheard:
        return rule_blank(case, ballots=listed)
    if _is_barred(case, ranked):
        return rule_conflicted(case, ranked=ranked, ballots=listed)
    if isinstance(settled := _cascade(case, ranked, ballots), Ruling):
        return settled
    unheard = {seat.judge.name for seat in ranked if not _is_heard(case, seat.judge, ballots)}
    seated = case.fill_seats([seat for seat in ranked if seat.judge.name not in unheard])
    if len(seated) < case.panel.quorum:
        return NoQuorum(heard=len(seated), quorum=case.panel.quorum, ballots=listed)
    if case.terms:
        proceeding = _proceeding(case, case.terms, ranked, ballots, without=unheard)
        return rule_calibrated(proceeding, None, ranked=ranked, ballots=listed)
    return rule(
        case, ranked=ranked, seated=seated, intended=case.fill_seats(ranked), ballots=listed
    )


def _ranked(case: Case, ballots: Ballots) -> list[Seat]:
    served = {(b.judge, b.served_model) for b in ballots.values() if b.served_model}
    return [
        _seat_as_served(case, judge, [model for name, model in served if name == judge.name])
        for judge in case.ranking
        # A calibration must know who is missing, so there such a judge is called and declines.
        if case.terms or judge.name not in case.unable
    ]


def _seat_as_served(case: Case, judge: Judge, served_models: list[str]) -> Seat:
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


def _failed(ballots: Ballots) -> set[str]:
    return {call.judge for call, ballot in ballots.items() if isinstance(ballot, FailureBallot)}


def _proceeding(
    case: Case, terms: Terms, ranked: list[Seat], ballots: Ballots, *, without: set[str]
) -> Proceeding:
    seated = case.fill_seats([seat for seat in ranked if seat.judge.name not in without])
    answers = {
        seat.judge.name: [ballots[call] for call in _calls(case, seat.judge)]
        for seat in seated
        if _is_heard(case, seat.judge, ballots)
    }
    sitting = sitting_for(case, terms, ranked, without, declined=declining(ballots.values()))
    return Proceeding(case=case, terms=terms, sitting=sitting, seated=seated, answers=answers)


def _cascade(case: Case, ranked: list[Seat], ballots: Ballots) -> Ask | Ruling | NoQuorum | None:
    """Return None where there is no cascade, or no judge left whom it could spare."""
    if not (case.terms and case.terms.cascades):
        return None
    proceeding = _proceeding(case, case.terms, ranked, ballots, without=_failed(ballots))
    seated = proceeding.seated
    if len(seated) < case.panel.quorum or len(seated) == len(proceeding.answers):
        return None
    step = proceeding.cascade()
    if isinstance(step, Stop):
        listed = _in_rank_order(case, ballots)
        return rule_calibrated(proceeding, step, ranked=ranked, ballots=listed)
    return Ask(_missing(case, [seat for seat in seated if seat.judge.name in step], ballots))


def _calls(case: Case, judge: Judge) -> list[Call]:
    return [Call(judge.name, order) for order in case.item.task.orders]


def _missing(case: Case, seated: list[Seat], ballots: Ballots) -> list[Call]:
    return [call for seat in seated for call in _calls(case, seat.judge) if call not in ballots]


def _is_heard(case: Case, judge: Judge, ballots: Ballots) -> bool:
    for order in case.item.task.orders:
        ballot = ballots.get(Call(judge.name, order))
        if ballot is None or isinstance(ballot, FailureBallot):
            return False
    return True


def _in_rank_order(case: Case, ballots: Ballots) -> list[Ballot]:
    return [ballots[c] for judge in case.ranking for c in _calls(case, judge) if c in ballots]
