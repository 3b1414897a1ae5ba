"""Whether a change helped: one batch against another, row by row."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from venire._contract.rates import DEFAULT_CONFIDENCE, Interval, Note
from venire._contract.report import Difference, PairCounts
from venire._errors import ProblemError
from venire._reports.intervals import (
    Floats,
    check_confidence,
    difference_interval,
    number_groups,
)
from venire._reports.rate import KIND_OF_TASK, shares
from venire._reports.rows import Measure, ReportRow

_Pair = tuple[ReportRow, ReportRow]


def paired_difference(
    rows: Sequence[ReportRow],
    baseline_rows: Sequence[ReportRow],
    *,
    confidence: float = DEFAULT_CONFIDENCE,
) -> Difference:
    check_confidence(confidence)
    ours, theirs = _by_id(rows), _by_id(baseline_rows)
    pairs = [(ours[name], theirs[name]) for name in sorted(ours.keys() & theirs.keys())]
    measure = _common_measure(pairs)

    def on_scale(*ends: float) -> Interval:
        low, high = (round(end * (measure.high - measure.low), 12) for end in ends)
        return low, high

    new = shares((row.verdict for row, _ in pairs), measure)
    old = shares((row.verdict for _, row in pairs), measure)
    decided = ~np.isnan(new - old)
    changes = (new - old)[decided]
    lone_new, lone_old = _unmatched(rows, pairs, measure), _unmatched(baseline_rows, pairs, measure)
    all_new = np.concatenate([new, lone_new, np.full(len(lone_old), np.nan)])
    all_old = np.concatenate([old, np.full(len(lone_new), np.nan), lone_old])
    counts = PairCounts(
        pairs=len(pairs),
        better=int(np.sum(changes > 0)),
        worse=int(np.sum(changes < 0)),
        same=int(np.sum(changes == 0)),
        undecided=len(pairs) - len(changes),
        unmatched=len(lone_new),
        unmatched_baseline=len(lone_old),
    )
    rate = baseline_rate = difference = interval = None
    if decided.any():
        rate = measure.on_scale(new[decided].mean())
        baseline_rate = measure.on_scale(old[decided].mean())
        difference = round(rate - baseline_rate, 12)
        groups = number_groups(row.group or baseline.group for row, baseline in pairs)
        interval = on_scale(*difference_interval(changes, groups[decided], confidence))
    return Difference(
        kind=KIND_OF_TASK[measure.task],
        scale=(measure.low, measure.high),
        counts=counts,
        rate=rate,
        baseline_rate=baseline_rate,
        difference=difference,
        interval=interval,
        bounds=on_scale(*_bounds(new, old)),
        bounds_with_unmatched=on_scale(*_bounds(all_new, all_old)),
        confidence=confidence,
        method="paired",
        notes=list(_notes(counts)),
    )


def _by_id(rows: Sequence[ReportRow]) -> dict[str, ReportRow]:
    """A repeated `custom_id` pairs with nothing: any choice among its rows would be a guess."""
    uses = Counter(row.custom_id for row in rows)
    return {
        row.custom_id: row for row in rows if row.custom_id is not None and uses[row.custom_id] == 1
    }


def _common_measure(pairs: Sequence[_Pair]) -> Measure:
    measures = {measure for pair in pairs for row in pair if (measure := row.measure)}
    if not all(measure.has_rate for measure in measures):
        detail = "`classify` and `rank` have no rate, and so no difference."
        raise ProblemError("invalid_request", detail, field="baseline")
    if len(measures) == 1:
        return measures.pop()
    detail = (
        "The paired rows differ in task or scale, so they have no common mean."
        if measures
        else "No rows pair up: each needs a `custom_id` that stands once in each batch."
    )
    raise ProblemError("invalid_request", detail, field="baseline")


def _unmatched(rows: Sequence[ReportRow], pairs: Sequence[_Pair], measure: Measure) -> Floats:
    paired = {row.custom_id for row, _ in pairs}
    lone = (row for row in rows if row.custom_id not in paired)
    return shares((row.verdict if row.measure == measure else None for row in lone), measure)


def _bounds(new: Floats, old: Floats) -> Interval:
    """Return the mean difference with every missing verdict against the change, then for it."""
    worst = np.nan_to_num(new, nan=0) - np.nan_to_num(old, nan=1)
    best = np.nan_to_num(new, nan=1) - np.nan_to_num(old, nan=0)
    return float(worst.mean()), float(best.mean())


def _notes(counts: PairCounts) -> Iterator[Note]:
    yield Note(
        "judge_error_ignored",
        "The interval ignores judge error: it is for the change in the panel's verdicts.",
    )
    if counts.undecided:
        yield Note(
            "undecided_rows",
            f"Pairs that lack a verdict: {counts.undecided:,} of {counts.pairs:,}. `difference` "
            "leaves them out; `bounds` shows how far they could move it.",
        )
    if unmatched := counts.unmatched + counts.unmatched_baseline:
        yield Note(
            "unmatched_rows",
            f"Rows whose `custom_id` is missing, repeated or in one batch only: {unmatched:,}. "
            "`bounds_with_unmatched` shows how far they could move the difference.",
        )
