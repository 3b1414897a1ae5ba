"""Labels and references that the whole panel confidently rejects."""

from collections.abc import Sequence

from venire._panel.panel import Panel
from venire._schema.api.audit import Dispute
from venire._schema.api.ballots import Ballot, VoteBallot
from venire._stats.bias.item_record import Stance, Subject, evaluation_of, measure_of, tolerance_of
from venire._stats.bias.trial import Trial

_CONFIDENT = 0.8


def dispute_in(
    trial: Trial, ballots: Sequence[Ballot], stances: dict[Subject, Stance], panel: Panel
) -> Dispute | None:
    """Every judge that can take the item must have voted against it, in every order."""
    claim = "pass" if trial.part == "reference" else trial.label
    if claim is None or None not in stances or not all(s.votes for s in stances.values()):
        return None
    claimed, tolerance = measure_of(trial.request).share(claim), tolerance_of(trial.request)
    votes = [vote for stance in stances.values() for vote in stance.votes]
    if any(v.confidence < _CONFIDENT or abs(v.share - claimed) <= tolerance for v in votes):
        return None
    evaluation = evaluation_of(trial, ballots, panel)
    if evaluation is None or not isinstance(evaluation.verdict, str | int | float):
        return None
    said = (b for b in evaluation.ballots if isinstance(b, VoteBallot))
    return Dispute(
        line=trial.line,
        custom_id=trial.custom_id,
        disputed="reference" if trial.part == "reference" else "label",
        label=trial.label,
        verdict=evaluation.verdict,
        confidence=evaluation.confidence,
        justifications={vote.judge: vote.justification for vote in said if vote.justification},
    )
