"""The centre of Venire: from a case and the ballots so far, to more calls or to a result."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping

from msgspec import Struct, structs

from venire._contract.ballots import Ballot, FailureBallot, Order
from venire._judging.calibrated.cascade import Stop
from venire._judging.calibrated.proceeding import Proceeding
from venire._judging.calibrated.ruling import rule_calibrated
from venire._judging.calibrated.sitting import sitting_for
from venire._judging.calibrated.terms import Terms
from venire._judging.case import Case
from venire._judging.compound.checklist import Checklist
from venire._judging.compound.ranking import Ranking
from venire._judging.families import families_of
from venire._judging.item import Part
from venire._judging.panel import Judge
from venire._judging.ruling import NoQuorum, Ruling, rule, rule_blank, rule_conflicted
from venire._judging.seating import Seat, seat_of


class Call(Struct, frozen=True):
    judge: str
    order: Order | None
    part: Part | None = None


Ballots = Mapping[Call, Ballot]


class Ask(Struct, frozen=True):
    """Every call whose ballot is still wanted, whether or not it has been made."""

    calls: list[Call]


def deliberate(
    case: Case, ballots: Ballots, *, stragglers: Collection[str] = ()
) -> Ask | Ruling | NoQuorum:
    """Say what to do next. Only which ballots are in matters, not when they came.

    Stand-ins are asked beside `stragglers`, and whichever full panel is in first decides. Not
    under `max_error`, though: no label certifies a seating that speed chose.
    """
    if case.parts:
        return _deliberate_in_parts(case, ballots, stragglers)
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
        return _conclude_in_parts(case, ballots)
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


def _deliberate_in_parts(
    case: Case, ballots: Ballots, stragglers: Collection[str]
) -> Ask | Ruling | NoQuorum:
    wanted: list[Call] = []

    def hear(part: Part, own: Ballots) -> Ruling | NoQuorum | None:
        step = deliberate(case.parts[part], own, stragglers=stragglers)
        if not isinstance(step, Ask):
            return step
        wanted.extend(Call(call.judge, call.order, part) for call in step.calls)
        # The next round goes ahead on a quorum, or one hung judge would stall every round.
        if all(call.judge in stragglers for call in step.calls):
            so_far = conclude(case.parts[part], own)
            return so_far if isinstance(so_far, Ruling) else None
        return None

    # A fault waits for its round: calls cut short would pass for timeouts, and hide its cause.
    outcome = _in_parts(case, ballots, hear)
    return outcome if outcome and not wanted else Ask(wanted)


def _conclude_in_parts(case: Case, ballots: Ballots) -> Ruling | NoQuorum:
    def hear(part: Part, own: Ballots) -> Ruling | NoQuorum:
        # A part whose turn never came was cut off by the clock, not rejected by its judges.
        if not own and isinstance(step := deliberate(case.parts[part], own), Ask):
            models = {judge.name: judge.model for judge in case.panel.pool}
            own = {call: _never_asked(call, models[call.judge]) for call in step.calls}
        return conclude(case.parts[part], own)

    outcome = _in_parts(case, ballots, hear)
    assert outcome, "every part is concluded"
    return outcome


def _in_parts(
    case: Case, ballots: Ballots, hear: Callable[[Part, Ballots], Ruling | NoQuorum | None]
) -> Ruling | NoQuorum | None:
    """Hear the parts round by round. Return None while a round is still out."""
    by_part: dict[Part | None, dict[Call, Ballot]] = defaultdict(dict)
    for call, ballot in ballots.items():
        by_part[call.part][Call(call.judge, call.order)] = ballot
    kind = Checklist if case.checklist else Ranking
    rulings: dict[Part, Ruling] = {}
    while wanted := (whole := kind(case, {p: r.evaluation for p, r in rulings.items()})).wanted():
        for part, outcome in [(part, hear(part, by_part[part])) for part in wanted]:
            if not isinstance(outcome, Ruling):
                return outcome
            rulings[part] = outcome
    return Ruling(
        evaluation=whole.evaluation(),
        short_handed=any(ruling.short_handed for ruling in rulings.values()),
        has_stand_ins=any(ruling.has_stand_ins for ruling in rulings.values()),
    )


def _never_asked(call: Call, model: str) -> FailureBallot:
    return FailureBallot(
        judge=call.judge, model=model, order=call.order, error="timeout", detail="not asked in time"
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
    families = frozenset[str]().union(*(families_of(m) for m in served_models if m != judge.model))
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
    sitting = sitting_for(case, terms, ranked, without)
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
    return not any(isinstance(ballots.get(c), FailureBallot | None) for c in _calls(case, judge))


def _in_rank_order(case: Case, ballots: Ballots) -> list[Ballot]:
    return [ballots[c] for judge in case.ranking for c in _calls(case, judge) if c in ballots]
