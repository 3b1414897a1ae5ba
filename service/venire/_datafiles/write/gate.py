"""Whether a run meets `--fail-under` and `--fail-on-regression`."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from venire._datafiles.write import advice
from venire._datafiles.write.changes import movement, parts_of
from venire._datafiles.write.figures import RATE_NAMES, apart, count
from venire._schema.api.report import Difference, GateState, PairedFigures, Rate, Report

_WIDE_SCALE = 5  # on such a scale, a mark up to 1 was meant as a rate and would pass anything
_WORST_FIRST: tuple[GateState, ...] = ("failed", "undecided", "passed")


class GateCheck(Struct, frozen=True, kw_only=True):
    kind: str  # `mark` or `regression`, or `baseline` where the comparison could not be made
    criterion: str | None = None
    mark: float | None = None
    state: GateState
    detail: str

    @property
    def name(self) -> str:
        return f"{self.kind} on {self.criterion}" if self.criterion else self.kind


class GateOutcome(Struct, frozen=True):
    """The worst of its checks."""

    state: GateState
    mark: float | None  # for the whole
    detail: str
    checks: list[GateCheck]
    advice: list[str]


def apply_gate(
    report: Report,
    marks: Mapping[str | None, float],
    *,
    on_regression: bool = False,
    comparison: Difference | str | None = None,
) -> GateOutcome | None:
    """Never pass, and never fail, because of rows that were not judged.

    `marks` are by criterion, with the whole's under None. `comparison` is the difference from a
    baseline, or why there is none.
    """
    if not marks and not on_regression:
        return None
    checks = [_mark_check(report, name, value) for name, value in marks.items()]
    told = list(_advice_on_marks(report, checks))
    if isinstance(comparison, str):
        checks.append(GateCheck(kind="baseline", state="undecided", detail=comparison))
    elif comparison and on_regression:
        checks += [_regression_check(name, part) for name, part in parts_of(comparison)]
        told += advice.on_regression(comparison, report.abstentions)
    elif comparison:
        told += advice.on_ungated_regression(comparison)
    state = min((check.state for check in checks), key=_WORST_FIRST.index)
    details = [check.detail for check in checks if check.state == state]
    if state == "passed" and on_regression and isinstance(comparison, Difference):
        # One sentence serves for all the criteria.
        details[len(marks) + 1 :] = ["Nor is any criterion worse."] if comparison.criteria else []
    return GateOutcome(state, marks.get(None), " ".join(details), checks, list(dict.fromkeys(told)))


def _advice_on_marks(report: Report, checks: list[GateCheck]) -> Iterator[str]:
    for check in checks:
        rate = report.criteria.get(check.criterion) if check.criterion else report.rate
        if rate and check.state == "failed" and check.mark is not None:
            yield from advice.on_missed_mark(rate, check.mark, check.criterion, report.abstentions)


def _mark_check(report: Report, criterion: str | None, mark: float) -> GateCheck:
    state: GateState = "undecided"
    if rate := report.criteria.get(criterion) if criterion else report.rate:
        state, detail = _against_mark(rate, mark, _subject(rate, criterion, report.confidence))
    elif criterion:
        detail = f"No row has a verdict on the criterion {criterion}."
    elif report.distributions:
        detail = "`classify` and `rank` have no rate to gate on."
    else:
        cause = "mix tasks or scales" if report.rates else "are all malformed"
        detail = f"There is no single rate: the rows {cause}."
    return GateCheck(kind="mark", criterion=criterion, mark=mark, state=state, detail=detail)


def _against_mark(rate: Rate, mark: float, subject: str) -> tuple[GateState, str]:
    # Where a calibration supplied the scale, nothing could check the mark before now.
    low_end, high_end = rate.scale
    if not low_end <= mark <= high_end or (0 < mark <= 1 and high_end >= _WIDE_SCALE):
        detail = f"The mark of {mark:g} does not suit a scale from {low_end:g} to {high_end:g}."
        return "undecided", detail
    if not rate.counts.decided + rate.counts.abstained:
        return "undecided", "No row could be judged."
    worst, best = rate.gate.worst[0], rate.gate.best[0]
    unjudged = rate.counts.failed + rate.counts.pending
    if worst >= mark:
        low, needed = apart(rate.kind, worst, mark)
        return "passed", f"{subject} is {low}{_even_if(unjudged, 'worst')}. The mark is {needed}."
    if best < mark:
        low, needed = apart(rate.kind, best, mark)
        return "failed", f"{subject} is {low}{_even_if(unjudged, 'best')}. The mark is {needed}."
    low, needed, high = apart(rate.kind, worst, mark, best)
    cause = f"Rows that were not judged ({unjudged:,}) could change the outcome."
    if any(note.code == "labels_look_chosen" for note in rate.notes):
        cause = "The labelled rows are unlike the rest: label a random part, or mark them targeted."
    return "undecided", f"{cause} {subject} lies between {low} and {high}. The mark is {needed}."


def _subject(rate: Rate, criterion: str | None, confidence: float) -> str:
    name = RATE_NAMES[rate.kind].lower() + (f" on {criterion}" if criterion else "")
    lower_end = f"The lower end of the {100 * confidence:g}% interval for the"
    if rate.labels.random:
        return f"{lower_end} corrected {name}"
    aside = ", with abstentions counted as the worst," if rate.counts.abstained else ""
    return f"{lower_end} {name}{aside}"


def _regression_check(criterion: str | None, part: PairedFigures) -> GateCheck:
    found, subject = part.regression, f"The criterion {criterion}" if criterion else "The whole"
    if found.state == "undecided":
        pairs = count(found.unjudged, "pair")
        told = f"{subject} may be worse than the baseline. {pairs} could not be judged; of the rest"
    elif found.state == "failed":
        aside = _even_if(found.unjudged, "best")
        told = f"{subject} is worse than the baseline, beyond chance{aside}"
    else:
        aside = _even_if(found.unjudged, "worst")
        told = f"{subject} is not worse than the baseline beyond chance{aside}"
    detail = f"{told}: {movement(found)}."
    return GateCheck(kind="regression", criterion=criterion, state=found.state, detail=detail)


def _even_if(unjudged: int, way: str) -> str:
    return f", even if every row that was not judged went the {way} way" if unjudged else ""
