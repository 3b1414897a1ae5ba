"""From a seated panel's ballots to its verdict or its abstention."""

from collections.abc import Sequence
from functools import partial

from msgspec import UNSET, Struct, structs

from venire._panel.abstention import CONFLICTED, abstention_for
from venire._panel.calibrated.applied import Withdrawal
from venire._panel.calibrated.provisional import PROMISES_NOTHING, weigh_provisionally
from venire._panel.case import Case
from venire._panel.claims.tally import ClaimTally, Weigh
from venire._panel.seating import Seat
from venire._panel.tally import Opinion, Tally
from venire._panel.warnings import near_mark, warnings_for
from venire._schema.api.ballots import Ballot, FailureBallot, Verdict, VoteBallot
from venire._schema.api.evaluation import (
    Abstention,
    ConfidenceSource,
    Evaluation,
    PanelWarning,
    Score,
    SeatedPanel,
    Usage,
)

_CONFLICTED_WEIGHT = 0.5
EMPTY_CANDIDATE = PanelWarning(
    "empty_candidate", "The candidate has no content, so it cannot agree with the reference."
)


class PanelResult(Struct, frozen=True, kw_only=True):
    """The evaluation's `id`, `usage`, `cached` and `metadata` are left to whoever serves it."""

    evaluation: Evaluation
    short_handed: bool = False
    has_stand_ins: bool = False


class NoQuorum(Struct, frozen=True, kw_only=True):
    """Too few judges answered. This is a fault, not an opinion."""

    heard: int
    quorum: int
    ballots: list[Ballot]
    uncertified: bool = False  # enough for the panel's quorum, but not for the request's bounds


def decide(
    case: Case,
    *,
    ranked: Sequence[Seat],
    seated: Sequence[Seat],
    intended: Sequence[Seat],
    ballots: list[Ballot],
) -> PanelResult:
    """`intended` is who would have sat, had every judge answered."""
    opinions = [_opinion(seat, ballots) for seat in seated]
    weigh: Weigh = case.item.task.tally
    if case.applied:
        weigh = partial(weigh_provisionally, case.item.task, version=case.applied.calibration)
    if claims := case.item.answer and ClaimTally(case, opinions, weigh):
        tally, abstention = claims.whole()
    else:
        tally = weigh(opinions)
        abstention = abstention_for(case, tally, opinions)
    abstention = _withheld(case, tally.leaning) or abstention
    evaluation = evaluation_of(
        case, tally, abstention, ranked=ranked, seated=seated, ballots=ballots
    )
    evaluation.warnings.extend(warnings_for(case, seated=seated, intended=intended))
    return PanelResult(
        evaluation=claims.added_to(evaluation) if claims else evaluation,
        short_handed=len(seated) < len(intended),
        has_stand_ins=any(seat not in intended for seat in seated),
    )


def decide_conflicted(case: Case, *, ranked: Sequence[Seat], ballots: list[Ballot]) -> PanelResult:
    unheard = Tally(leaning=None, confidence=0.0, score=None, divided=False)
    abstention = _withheld(case, None) or CONFLICTED
    evaluation = evaluation_of(case, unheard, abstention, ranked=ranked, seated=(), ballots=ballots)
    if case.item.answer:
        evaluation = structs.replace(evaluation, claims=[], supported_share=None)
    return PanelResult(evaluation=evaluation)


def decide_blank(case: Case, *, ballots: list[Ballot]) -> PanelResult:
    verdict = case.item.task.shape.worst
    score = verdict if isinstance(verdict, float) else 0.0
    worst = Tally(leaning=verdict, confidence=1.0, score=Score(score, score, []), divided=False)
    evaluation = structs.replace(
        evaluation_of(case, worst, None, ranked=(), seated=(), ballots=ballots),
        confidence_source="rule",
        warnings=[*case.item.warnings, EMPTY_CANDIDATE],
    )
    return PanelResult(evaluation=evaluation)


def not_certified(withdrawal: Withdrawal, *, leaning: Verdict | None) -> Abstention:
    state, hint = "is stale", "Fit it again."
    if withdrawal.kind == "drifted":
        state, hint = "has drifted", "Only a new fit that holds on recent labels is certified."
    elif withdrawal.kind == "unfitted":
        state, hint = "has no fit", "Add labels, and fit it."
    detail = f"The calibration {state}. {withdrawal.cause} {hint}"
    return Abstention("not_certified", leaning, detail)


def _withheld(case: Case, leaning: Verdict | None) -> Abstention | None:
    if case.bounds is None:
        return None
    if case.withdrawal:
        return not_certified(case.withdrawal, leaning=leaning)
    if case.applied and case.applied.is_provisional:
        return Abstention(
            "not_certified", leaning, f"{PROMISES_NOTHING} Add labels, and fit again."
        )
    return None


def _opinion(seat: Seat, ballots: Sequence[Ballot]) -> Opinion:
    judge = seat.judge
    own = tuple(b for b in ballots if b.judge == judge.name and not isinstance(b, FailureBallot))
    if not seat.sides:
        return Opinion(judge=judge.name, ballots=own)
    if judge.self_bias is None:
        return Opinion(judge=judge.name, ballots=own, weight=_CONFLICTED_WEIGHT)
    toward_first = (0 in seat.sides) - (1 in seat.sides)
    return Opinion(judge=judge.name, ballots=own, bias=toward_first * judge.self_bias)


def evaluation_of(
    case: Case,
    tally: Tally,
    abstention: Abstention | None,
    *,
    ranked: Sequence[Seat],
    seated: Sequence[Seat],
    ballots: list[Ballot],
) -> Evaluation:
    names = [seat.judge.name for seat in seated]
    called = {*names, *(b.judge for b in ballots if isinstance(b, FailureBallot))}
    verdict, mark = None if abstention else tally.leaning, case.pass_mark
    return Evaluation(
        id="",
        task=case.task_name,
        status="abstained" if abstention else "decided",
        verdict=verdict,
        confidence=tally.confidence,
        confidence_source=_source([ballot for ballot in ballots if ballot.judge in names]),
        score=tally.score,
        abstention=abstention,
        guarantee=None,
        warnings=[*case.item.warnings, *near_mark(case, verdict)],
        panel=SeatedPanel(
            name=case.panel.name,
            seated=names,
            recused=[s.judge.name for s in ranked if s.sides and s.judge.name not in called],
            conflicted=[seat.judge.name for seat in seated if seat.sides],
        ),
        ballots=ballots,
        usage=Usage(),
        cached=False,
        metadata={},
        passed=UNSET if mark is None else None if verdict is None else float(verdict) >= mark,
    )


def _source(ballots: Sequence[Ballot]) -> ConfidenceSource:
    sources = {b.confidence_source for b in ballots if isinstance(b, VoteBallot)} or {"stated"}
    return sources.pop() if len(sources) == 1 else "mixed"
