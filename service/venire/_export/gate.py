"""Whether a report meets the mark given as `--fail-under`."""

from typing import Literal

from msgspec import Struct

from venire._contract.report import Rate, Report
from venire._export.figures import RATE_NAMES, apart

_WIDE_SCALE = 5  # on such a scale, a mark up to 1 was meant as a rate and would pass anything


class GateOutcome(Struct, frozen=True):
    state: Literal["passed", "failed", "undecided"]
    mark: float
    detail: str


def apply_gate(report: Report, mark: float) -> GateOutcome:
    """Never pass, and never fail, because of rows that were not judged."""
    rate = report.rate
    if report.distributions:
        return GateOutcome("undecided", mark, "`classify` and `rank` have no rate to gate on.")
    if rate is None:
        cause = "mix tasks or scales" if report.rates else "are all malformed"
        return GateOutcome("undecided", mark, f"There is no single rate: the rows {cause}.")
    # Where a calibration supplied the scale, nothing could check the mark before now.
    low_end, high_end = rate.scale
    if not low_end <= mark <= high_end or (0 < mark <= 1 and high_end >= _WIDE_SCALE):
        detail = f"The mark of {mark:g} does not suit a scale from {low_end:g} to {high_end:g}."
        return GateOutcome("undecided", mark, detail)
    if not rate.counts.decided + rate.counts.abstained:
        return GateOutcome("undecided", mark, "No row could be judged.")
    worst, best = rate.gate.worst[0], rate.gate.best[0]
    unjudged = rate.counts.failed + rate.counts.pending
    subject = _subject(rate, report.confidence)
    if worst >= mark:
        low, needed = apart(rate.kind, worst, mark)
        aside = ", even if every row that was not judged went the worst way" if unjudged else ""
        return GateOutcome("passed", mark, f"{subject} is {low}{aside}. The mark is {needed}.")
    if best < mark:
        low, needed = apart(rate.kind, best, mark)
        aside = ", even if every row that was not judged went the best way" if unjudged else ""
        return GateOutcome("failed", mark, f"{subject} is {low}{aside}. The mark is {needed}.")
    low, needed, high = apart(rate.kind, worst, mark, best)
    cause = f"Rows that were not judged ({unjudged:,}) could change the outcome."
    if any(note.code == "labels_look_chosen" for note in rate.notes):
        cause = "The labelled rows are unlike the rest: label a random part, or mark them targeted."
    detail = f"{cause} {subject} lies between {low} and {high}. The mark is {needed}."
    return GateOutcome("undecided", mark, detail)


def _subject(rate: Rate, confidence: float) -> str:
    name = RATE_NAMES[rate.kind].lower()
    lower_end = f"The lower end of the {100 * confidence:g}% interval for the"
    if rate.labels.random:
        return f"{lower_end} corrected {name}"
    aside = ", with abstentions counted as the worst," if rate.counts.abstained else ""
    return f"{lower_end} {name}{aside}"
