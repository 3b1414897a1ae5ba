"""How a version, and each of its judges, did on one label. Errors count as in the fit's report."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct, structs

from venire._panel.calibrated.seating_match import declining, foreseen
from venire._panel.case import Case
from venire._panel.deliberation import Call, conclude
from venire._panel.result import PanelResult
from venire._panel.tally import GUESS
from venire._panel.tasks.shapes import TIE, Categorical, TwoSided
from venire._schema.api.ballots import Ballot, FailureBallot, Verdict, VoteBallot


class Observation(Struct, frozen=True, array_like=True):
    """It holds nothing of the item."""

    group: bytes
    panel: float | None  # the loss, from 0 to 1; None where there was no vote to weigh
    judges: dict[str, float]
    ranks: tuple[float, float] | None = None  # the score and the label, where they have an order
    false_pass: float | None = None  # the panel's loss again, where the label is `fail`


def observe(
    case: Case, ballots: Sequence[Ballot], label: Verdict, *, group: str | None
) -> Observation:
    """`case` is opened under the version, and `ballots` are the whole pool's."""
    assert case.applied, "a stale version is not monitored"
    is_free = label == TIE and case.applied.calibration.scope.ties == "either"
    losses = {
        judge: 0.0 if is_free else _loss(case, verdicts, label)
        for judge, verdicts in held_verdicts(ballots).items()
        if verdicts
    }
    # The fit's figures are the full panel's, whose decisions stopping early only anticipates.
    case = structs.replace(case, applied=structs.replace(case.applied, hears_all=True))
    outcome = conclude(case, {Call(b.judge, b.order): b for b in ballots})
    named = case.item.digest if group is None else group.encode(errors="replace")
    key = hashlib.sha256(named).digest()[:8]
    if not (isinstance(outcome, PanelResult) and _sat_as_fitted(case, outcome, ballots)):
        return Observation(key, None, losses)

    evaluation = outcome.evaluation
    leaning = evaluation.abstention.leaning if evaluation.abstention else evaluation.verdict
    if not any(judge in losses for judge in evaluation.panel.seated):
        return Observation(key, None, losses)
    shape, ranks = case.item.task.shape, None
    if evaluation.score and not isinstance(shape, Categorical):
        rank = shape.sign(label) if isinstance(shape, TwoSided) else float(label)
        ranks = (evaluation.score.adjusted, rank)
    if is_free:
        return Observation(key, 0.0, losses, ranks)
    if isinstance(leaning, str | float | int):
        loss = float(not shape.agree(leaning, label))
    else:
        loss = 0.5 if isinstance(shape, TwoSided) and label in shape.sides else 1.0
    is_bad = isinstance(shape, TwoSided) and label == shape.worst
    return Observation(key, loss, losses, ranks, loss if is_bad else None)


def held_verdicts(ballots: Iterable[Ballot]) -> dict[str, set[Verdict]]:
    """By judge that answered in every order. Empty where it could not tell."""
    held, failed = defaultdict[str, set[Verdict]](set), set()
    for ballot in ballots:
        verdicts = held[ballot.judge]
        if isinstance(ballot, FailureBallot):
            failed.add(ballot.judge)
        elif isinstance(ballot, VoteBallot) and ballot.confidence >= GUESS:
            verdicts.add(ballot.verdict)
    return {judge: verdicts for judge, verdicts in held.items() if judge not in failed}


def leanings(case: Case, verdicts: set[Verdict]) -> set[Verdict]:
    """Return what a judge's orders come to. More than one is a toss between them."""
    shape = case.item.task.shape
    if not (isinstance(shape, TwoSided) and TIE in verdicts):
        return verdicts
    knows_ties = (
        case.applied and case.applied.calibration.benches[0].weights.tie_intercept is not None
    )
    return verdicts - {TIE} or ({TIE} if knows_ties else {*shape.sides})


def _loss(case: Case, verdicts: set[Verdict], label: Verdict) -> float:
    if verdicts == {label}:
        return 0.0
    said = leanings(case, verdicts)
    return 1 - sum(case.item.task.shape.agree(verdict, label) for verdict in said) / len(said)


def _sat_as_fitted(case: Case, result: PanelResult, ballots: Sequence[Ballot]) -> bool:
    """A panel without one of its usual judges errs more, but has a certificate of its own."""
    if not (case.applied and (result.short_handed or result.has_stand_ins)):
        return True
    failed = {b.judge for b in ballots if isinstance(b, FailureBallot)} - case.gone
    down = {name for name, judge in case.applied.judges.items() if judge.sits and name in failed}
    return down == foreseen(case.applied, down, declining(ballots))
