"""What besides the outputs may have settled a gate, and what would help."""

from collections.abc import Iterator, Mapping
from math import ceil, log2

from venire._datafiles.write.changes import parts_of
from venire._datafiles.write.figures import RATE_NAMES, count, figure, span
from venire._schema.api.report import Difference, Rate

_REMEDIES = {
    "low_confidence": "The judges were unsure. Give them a reference or sharper criteria, or "
    "accept less certain verdicts with a lower --min-confidence.",
    "disagreement": "The judges disagreed. Sharpen the criteria, fit a calibration with `venire "
    "calibrate`, or accept narrower majorities with a lower --min-confidence.",
    "insufficient_information": "The judges could not tell. Give the rows a reference or context.",
    "position_inconsistent": "Verdicts changed with the order of the outputs. Sharpen the "
    "criteria, or use stronger judges.",
    "conflicted": "Too few judges are unrelated to the authors. Add judges of other families.",
    "not_certified": "The calibration does not certify these verdicts. Add labels and fit again, "
    "or allow a higher --max-error.",
}


def on_missed_mark(
    rate: Rate, mark: float, criterion: str | None, abstentions: Mapping[str, int]
) -> Iterator[str]:
    """Say nothing where the mark is out of reach, whatever the undecided rows might be."""
    counts = rate.counts
    name = RATE_NAMES[rate.kind].lower() + (f" on {criterion}" if criterion else "")
    if rate.corrected is not None:
        if rate.corrected >= mark:
            yield f"The corrected {name} reaches the mark, but not surely. More labels would tell."
    elif counts.abstained and rate.bounds[1] >= mark:
        sinks = rate.interval is None or rate.interval[0] >= mark
        yield (
            f"Abstentions {'sink' if sinks else 'weigh on'} this gate: {counts.abstained:,} of "
            f"{count(counts.total, 'row')} abstained, and count as the worst verdict."
        ) + (
            f" Among the decided rows, the {name} is {figure(rate.kind, rate.raw)} "
            f"({span(rate.kind, rate.interval)})."
            if counts.decided
            else ""
        )
        yield from _remedy(abstentions)
        if not criterion:
            yield (
                "Or label a random part of the rows. The gate then uses the corrected figure, "
                "in which an abstention is no fail."
            )
    elif rate.raw is not None and rate.raw >= mark:
        yield f"The {name} reaches the mark, but not surely. More rows would tell."


def on_regression(difference: Difference, abstentions: Mapping[str, int]) -> Iterator[str]:
    fewest = ceil(-log2(difference.regression.level))
    if (pairs := difference.counts.pairs) < fewest:
        yield f"With {count(pairs, 'pair')}, no fall can be beyond chance. That takes {fewest}."
    for name, part in parts_of(difference):
        found, shows_fall = part.regression, part.interval and part.interval[1] < 0
        if found.state == "failed" and found.now_abstaining and not shows_fall:
            yield (
                f"Abstentions sink {name or 'the whole'}: {found.now_abstaining:,} of the "
                f"{found.worse:,} worse rows now abstain, and the others show no clear fall."
            )
            yield from _remedy(abstentions)


def on_ungated_regression(difference: Difference) -> Iterator[str]:
    parts = parts_of(difference)
    if fallen := [n or "the whole" for n, part in parts if part.regression.state == "failed"]:
        yield (
            f"Worse than the baseline, beyond chance: {', '.join(fallen)}. This gate does not "
            "test that. To fail on it, add --fail-on-regression."
        )


def _remedy(abstentions: Mapping[str, int]) -> Iterator[str]:
    """For the commonest reason, which comes first."""
    if remedy := _REMEDIES.get(next(iter(abstentions), "low_confidence")):
        yield remedy
