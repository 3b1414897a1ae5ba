"""How a version, and each of its judges, did on one label. Errors count as in the fit's report."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct, structs

from venire._contract.ballots import Ballot, FailureBallot, Verdict, VoteBallot
from venire._judging.calibrated.signals import SIDES
from venire._judging.calibrated.sitting import declining, foreseen
from venire._judging.case import Case
from venire._judging.deliberation import Call, conclude
from venire._judging.ruling import Ruling
from venire._judging.tally import DIGITS, GUESS
from venire._judging.tasks import Task
from venire._judging.tasks.score import Scoring

_RANKS = {"pass": 1.0, "a": 1.0, "tie": 0.0, "fail": -1.0, "b": -1.0}


class Observation(Struct, frozen=True, array_like=True):
    """It holds nothing of the item."""

    group: bytes
    panel: float | None  # the loss, from 0 to 1; None where there was no vote to weigh
    judges: dict[str, float]
    ranks: tuple[float, float] | None = None  # the score and the label, where they have an order


def observe(
    case: Case, ballots: Sequence[Ballot], label: Verdict, *, group: str | None
) -> Observation:
    """`case` is opened under the version, and `ballots` are the whole pool's."""
    assert case.terms, "a stale version is not watched"
    calibration = case.terms.calibration
    losses = {
        judge: _loss(case, verdicts, label)
        for judge, verdicts in held_verdicts(ballots).items()
        if verdicts
    }
    # The fit's figures are the full panel's, whose decisions a cascade only anticipates.
    whole = structs.replace(calibration, scope=structs.replace(calibration.scope, cascade=False))
    case = structs.replace(case, terms=structs.replace(case.terms, calibration=whole))
    outcome = conclude(case, {Call(b.judge, b.order): b for b in ballots})
    named = case.item.digest if group is None else group.encode(errors="replace")
    key = hashlib.sha256(named).digest()[:8]
    if not (isinstance(outcome, Ruling) and _sat_as_fitted(case, outcome, ballots)):
        return Observation(key, None, losses)

    evaluation = outcome.evaluation
    leaning = evaluation.abstention.leaning if evaluation.abstention else evaluation.verdict
    if not any(judge in losses for judge in evaluation.panel.seated):
        return Observation(key, None, losses)
    rank = _RANKS.get(label) if isinstance(label, str) else label
    ranks = (evaluation.score.adjusted, rank) if evaluation.score and rank is not None else None
    if isinstance(leaning, str | float | int):
        return Observation(key, float(not is_right(case.item.task, leaning, label)), losses, ranks)
    is_toss = label in SIDES.get(case.task_name, ())
    return Observation(key, 0.5 if is_toss else 1.0, losses, ranks)


def is_right(task: Task, verdict: Verdict, label: Verdict) -> bool:
    if isinstance(task, Scoring):
        return abs(float(verdict) - float(label)) <= task.tolerance + 10.0**-DIGITS
    return verdict == label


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
    if case.task_name != "compare" or "tie" not in verdicts:
        return verdicts
    knows_ties = case.terms and case.terms.calibration.benches[0].weights.tie_intercept is not None
    return verdicts - {"tie"} or ({"tie"} if knows_ties else {"a", "b"})


def _loss(case: Case, verdicts: set[Verdict], label: Verdict) -> float:
    if verdicts == {label}:
        return 0.0
    said = leanings(case, verdicts)
    return 1 - sum(is_right(case.item.task, verdict, label) for verdict in said) / len(said)


def _sat_as_fitted(case: Case, ruling: Ruling, ballots: Sequence[Ballot]) -> bool:
    """A panel without one of its usual judges errs more, but has a certificate of its own."""
    if not (case.terms and (ruling.short_handed or ruling.has_stand_ins)):
        return True
    failed = {b.judge for b in ballots if isinstance(b, FailureBallot)}
    down = {name for name, judge in case.terms.judges.items() if judge.sits and name in failed}
    return down == foreseen(case.terms, down, declining(ballots))
