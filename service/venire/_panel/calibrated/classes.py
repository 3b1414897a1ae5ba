"""Weighs categorical votes into a label and its chance of being right."""

from collections.abc import Mapping, Sequence
from math import exp, fsum

from msgspec import structs

from venire._panel.calibrated.forecast import Heard
from venire._panel.tally import DIGITS, Tally
from venire._schema.api.ballots import Ballot, VoteBallot
from venire._schema.api.calibration import Weights


def weigh_classes(
    plain: Tally, weights: Weights, heard: Heard, answers: Mapping[str, Sequence[Ballot]]
) -> Tally:
    """Only a label that some judge named can win: being the usual one is no verdict."""
    applied = {label: [prior] for label, prior in (weights.priors or {}).items()}
    for judge, signals in heard.items():
        [ballot], own = answers[judge], weights.judges[judge]
        if signals.presence and isinstance(ballot, VoteBallot):
            applied[str(ballot.verdict)].append(own.vote + own.conviction * signals.conviction)
    logits = {label: fsum(parts) for label, parts in applied.items()}
    top = max(logits.values())
    total = fsum(exp(logit - top) for logit in logits.values())
    chances = {
        label: round(exp(logits[label] - top) / total, DIGITS)
        for label, parts in applied.items()
        if len(parts) > 1
    }
    confidence = max(chances.values())
    leaders = [label for label, chance in chances.items() if chance == confidence]
    leaning = leaders[0] if len(leaders) == 1 else None
    return structs.replace(plain, leaning=leaning, confidence=confidence)
