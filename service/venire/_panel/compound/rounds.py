"""Judges a case's parts in rounds, each part by the same loop as a plain case."""

from collections import defaultdict
from collections.abc import Callable, Collection

from venire._panel.calls import Ask, Ballots, Call
from venire._panel.case import Case
from venire._panel.compound.checklist import Checklist
from venire._panel.compound.group import Group
from venire._panel.compound.ranking import Ranking
from venire._panel.item.item import Part
from venire._panel.result import NoQuorum, PanelResult
from venire._schema.api.ballots import Ballot, FailureBallot

Deliberate = Callable[[Case, Ballots], Ask | PanelResult | NoQuorum]
Conclude = Callable[[Case, Ballots], PanelResult | NoQuorum]


def deliberate_in_parts(
    case: Case,
    ballots: Ballots,
    stragglers: Collection[str],
    *,
    deliberate: Deliberate,
    conclude: Conclude,
) -> Ask | PanelResult | NoQuorum:
    wanted: list[Call] = []

    def decide(part: Part, own: Ballots) -> PanelResult | NoQuorum | None:
        step = deliberate(case.parts[part], own)
        if not isinstance(step, Ask):
            return step
        wanted.extend(Call(call.judge, call.order, part) for call in step.calls)
        # The next round goes ahead on a quorum, or one hung judge would stall every round.
        if all(call.judge in stragglers for call in step.calls):
            so_far = conclude(case.parts[part], own)
            return so_far if isinstance(so_far, PanelResult) else None
        return None

    # A fault waits for its round: calls cut short would pass for timeouts, and hide its cause.
    outcome = _in_parts(case, ballots, decide)
    return outcome if outcome and not wanted else Ask(wanted)


def conclude_in_parts(
    case: Case, ballots: Ballots, *, deliberate: Deliberate, conclude: Conclude
) -> PanelResult | NoQuorum:
    def decide(part: Part, own: Ballots) -> PanelResult | NoQuorum:
        # A part whose turn never came was cut off by the clock, not rejected by its judges.
        if not own and isinstance(step := deliberate(case.parts[part], own), Ask):
            models = {judge.name: judge.model for judge in case.panel.pool}
            own = {call: _never_asked(call, models[call.judge]) for call in step.calls}
        return conclude(case.parts[part], own)

    outcome = _in_parts(case, ballots, decide)
    assert outcome, "every part is concluded"
    return outcome


def _in_parts(
    case: Case, ballots: Ballots, decide: Callable[[Part, Ballots], PanelResult | NoQuorum | None]
) -> PanelResult | NoQuorum | None:
    """Decide the parts round by round. Return None while a round still lacks ballots."""
    by_part: dict[Part | None, dict[Call, Ballot]] = defaultdict(dict)
    for call, ballot in ballots.items():
        by_part[call.part][Call(call.judge, call.order)] = ballot
    kind = Checklist if case.checklist else Ranking if case.task_name == "rank" else Group
    results: dict[Part, PanelResult] = {}
    while wanted := (whole := kind(case, {p: r.evaluation for p, r in results.items()})).wanted():
        for part, outcome in [(part, decide(part, by_part[part])) for part in wanted]:
            if not isinstance(outcome, PanelResult):
                return outcome
            results[part] = outcome
    return PanelResult(
        evaluation=whole.evaluation(),
        short_handed=any(result.short_handed for result in results.values()),
        has_stand_ins=any(result.has_stand_ins for result in results.values()),
    )


def _never_asked(call: Call, model: str) -> FailureBallot:
    return FailureBallot(
        judge=call.judge, model=model, order=call.order, error="timeout", detail="not asked in time"
    )
