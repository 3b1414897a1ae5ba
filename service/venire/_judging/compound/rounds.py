"""Hears a case's parts in rounds, each part by the loop that hears a plain case."""

from collections import defaultdict
from collections.abc import Callable, Collection

from venire._contract.ballots import Ballot, FailureBallot
from venire._judging.calls import Ask, Ballots, Call
from venire._judging.case import Case
from venire._judging.compound.checklist import Checklist
from venire._judging.compound.ranking import Ranking
from venire._judging.item import Part
from venire._judging.ruling import NoQuorum, Ruling

Deliberate = Callable[[Case, Ballots], Ask | Ruling | NoQuorum]
Conclude = Callable[[Case, Ballots], Ruling | NoQuorum]


def deliberate_in_parts(
    case: Case,
    ballots: Ballots,
    stragglers: Collection[str],
    *,
    deliberate: Deliberate,
    conclude: Conclude,
) -> Ask | Ruling | NoQuorum:
    wanted: list[Call] = []

    def hear(part: Part, own: Ballots) -> Ruling | NoQuorum | None:
        step = deliberate(case.parts[part], own)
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


def conclude_in_parts(
    case: Case, ballots: Ballots, *, deliberate: Deliberate, conclude: Conclude
) -> Ruling | NoQuorum:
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
