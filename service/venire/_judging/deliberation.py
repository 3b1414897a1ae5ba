"""The centre of Venire: from a case and the ballots so far, to more calls or to a result."""

from collections.abc import Collection, Mapping

from msgspec import Struct, structs

from venire._contract.ballots import Ballot, FailureBallot, Order
from venire._judging.case import Case
from venire._judging.families import families_of
from venire._judging.panel import Judge
from venire._judging.ruling import NoQuorum, Ruling, rule, rule_conflicted
from venire._judging.seating import Seat, fill_seats, seat_of


class Call(Struct, frozen=True):
    judge: str
    order: Order | None


Ballots = Mapping[Call, Ballot]


class Ask(Struct, frozen=True):
    """Every call whose ballot is still wanted, whether or not it has been made."""

    calls: list[Call]


def deliberate(
    case: Case, ballots: Ballots, *, stragglers: Collection[str] = ()
) -> Ask | Ruling | NoQuorum:
    """Say what to do next. Only which ballots are in matters, not when they came.

    Stand-ins are asked beside `stragglers`, and whichever full panel is in first decides.
    """
    ranked = _ranked(case, ballots)
    if _is_barred(case, ranked):
        return conclude(case, ballots)

    failed = {call.judge for call, ballot in ballots.items() if isinstance(ballot, FailureBallot)}
    able = [seat for seat in ranked if seat.judge.name not in failed]
    seated = _fill(case, able)
    wanted = _missing(case, seated, ballots)
    if late := {call.judge for call in wanted if call.judge in stragglers}:
        # Haste is no reason to seat a conflicted judge.
        others = [s for s in able if s.judge.name not in late and (not s.sides or s in seated)]
        stand_ins = _fill(case, others)
        also_wanted = _missing(case, stand_ins, ballots)
        if not also_wanted and len(stand_ins) >= len(seated):
            return conclude(case, ballots)
        wanted += [call for call in also_wanted if call not in wanted]
    return Ask(wanted) if wanted else conclude(case, ballots)


def conclude(case: Case, ballots: Ballots) -> Ruling | NoQuorum:
    """Decide on the ballots that are in. A judge counts only with every order answered."""
    ranked = _ranked(case, ballots)
    listed = _in_rank_order(case, ballots)
    if _is_barred(case, ranked):
        return rule_conflicted(case, ranked=ranked, ballots=listed)
    seated = _fill(case, [seat for seat in ranked if _is_heard(case, seat.judge, ballots)])
    if len(seated) < case.panel.quorum:
        return NoQuorum(heard=len(seated), quorum=case.panel.quorum, ballots=listed)
    return rule(case, ranked=ranked, seated=seated, intended=_fill(case, ranked), ballots=listed)


def _ranked(case: Case, ballots: Ballots) -> list[Seat]:
    served = {(b.judge, b.served_model) for b in ballots.values() if b.served_model}
    return [
        _seat_as_served(case, judge, [model for name, model in served if name == judge.name])
        for judge in case.ranking
    ]


def _seat_as_served(case: Case, judge: Judge, served_models: list[str]) -> Seat:
    """A deployment's name hides its family, and a proxy may fall back on another model."""
    families = frozenset[str]().union(*(families_of(m) for m in served_models if m != judge.model))
    if families <= judge.families:
        return seat_of(judge, case.author_kin)
    seat = seat_of(structs.replace(judge, families=families | judge.kin), case.author_kin)
    return Seat(judge, seat.sides) if judge.families else seat


def _is_barred(case: Case, ranked: list[Seat]) -> bool:
    return not case.allows_conflicts and len(_fill(case, ranked)) < case.panel.quorum


def _fill(case: Case, ranked: list[Seat]) -> list[Seat]:
    panel = case.panel
    return fill_seats(
        ranked, seats=panel.seats, quorum=panel.quorum, allows_conflicts=case.allows_conflicts
    )


def _calls(case: Case, judge: Judge) -> list[Call]:
    return [Call(judge.name, order) for order in case.item.task.orders]


def _missing(case: Case, seated: list[Seat], ballots: Ballots) -> list[Call]:
    return [call for seat in seated for call in _calls(case, seat.judge) if call not in ballots]


def _is_heard(case: Case, judge: Judge, ballots: Ballots) -> bool:
    return not any(isinstance(ballots.get(c), FailureBallot | None) for c in _calls(case, judge))


def _in_rank_order(case: Case, ballots: Ballots) -> list[Ballot]:
    return [ballots[c] for judge in case.ranking for c in _calls(case, judge) if c in ballots]
