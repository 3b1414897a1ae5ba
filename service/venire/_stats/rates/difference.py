"""Whether a change helped: one batch against another, row by row."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import asdict

from venire._schema.api.rates import DEFAULT_CONFIDENCE, Interval, Note
from venire._schema.api.report import ChangedRow, Difference, PairCounts, PairedFigures
from venire._schema.errors import ProblemError
from venire._stats.rates.criteria import (
    MAX_CRITERIA,
    criterion_names,
    criterion_rows,
    notes_on_criteria,
)
from venire._stats.rates.intervals import (
    Floats,
    check_confidence,
    difference_interval,
    number_groups,
)
from venire._stats.rates.rate import shares
from venire._stats.rates.regression import GatedPairs, regression_of
from venire._stats.rates.rows import Measure, ReportRow

_Pair = tuple[ReportRow, ReportRow]

_MAX_LISTED = 1000


def paired_difference(
    rows: Sequence[ReportRow],
    baseline_rows: Sequence[ReportRow],
    *,
    confidence: float = DEFAULT_CONFIDENCE,
) -> Difference:
    """The rows that changed come without their reasons: `with_reasons` adds those."""
    check_confidence(confidence)
    pairs = _paired(rows, baseline_rows)
    measure = _common_measure(pairs)
    shared = Counter(name for row, old in pairs for name in row.criteria if name in old.criteria)
    names = [name for name, _ in shared.most_common()]
    # Bonferroni's split: however the tests depend on each other, their false alarms add up to this.
    level = round(1 - confidence, 12) / (1 + len(names[:MAX_CRITERIA]))
    whole = _figures(rows, baseline_rows, measure, confidence=confidence, level=level)
    criteria = {
        name: _figures(
            criterion_rows(rows, name),
            criterion_rows(baseline_rows, name),
            measure,
            confidence=confidence,
            level=level,
        )
        for name in names[:MAX_CRITERIA]
    }
    lone = [name for name in criterion_names([*rows, *baseline_rows]) if name not in shared]
    notes = [*_notes(whole.counts, lone), *notes_on_criteria(names)]
    return Difference(
        **asdict(whole), criteria=criteria, confidence=confidence, method="paired", notes=notes
    )


def _figures(
    rows: Sequence[ReportRow],
    baseline_rows: Sequence[ReportRow],
    measure: Measure,
    *,
    confidence: float,
    level: float,
) -> PairedFigures:
    def on_scale(*ends: float) -> Interval:
        low, high = (round(end * (measure.high - measure.low), 12) for end in ends)
        return low, high

    pairs = _paired(rows, baseline_rows)
    groups = number_groups(row.group or baseline.group for row, baseline in pairs)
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
        interval = on_scale(*difference_interval(changes, groups[decided], confidence))
    gated = GatedPairs(
        new=np.where([row.status == "abstained" for row, _ in pairs], 0, new),
        old=np.where([row.status == "abstained" for _, row in pairs], 0, old),
        now_abstains=np.isnan(new),
        groups=groups,
        unnamed=min(_unnamed(rows), len(lone_old)) + min(_unnamed(baseline_rows), len(lone_new)),
    )
    moves = gated.new - gated.old
    return PairedFigures(
        kind=measure.kind,
        scale=(measure.low, measure.high),
        counts=counts,
        rate=rate,
        baseline_rate=baseline_rate,
        difference=difference,
        interval=interval,
        bounds=on_scale(*_bounds(new, old)),
        bounds_with_unmatched=on_scale(*_bounds(all_new, all_old)),
        regression=regression_of(gated, level=level, width=measure.high - measure.low),
        worse=_changed(pairs, -moves),
        better=_changed(pairs, moves),
    )


def _changed(pairs: Sequence[_Pair], moves: Floats) -> list[ChangedRow]:
    """Return the pairs that moved up, the furthest first."""
    moved = np.flatnonzero(moves > 0).tolist()
    moved.sort(key=lambda at: (-moves[at], pairs[at][0].line))
    return [
        ChangedRow(
            custom_id=str(row.custom_id),
            line=row.line,
            baseline_line=old.line,
            before=old.verdict,
            after=row.verdict,
        )
        for row, old in (pairs[at] for at in moved[:_MAX_LISTED])
    ]


def _unnamed(rows: Sequence[ReportRow]) -> int:
    """Count the rows too malformed to show an id. Each may be a lone row's partner."""
    return sum(row.custom_id is None and row.task is None for row in rows)


def _paired(rows: Sequence[ReportRow], baseline_rows: Sequence[ReportRow]) -> list[_Pair]:
    ours, theirs = _by_id(rows), _by_id(baseline_rows)
    return [(ours[name], theirs[name]) for name in sorted(ours.keys() & theirs.keys())]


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
        else "No rows pair up: each needs a `custom_id` that occurs once in each batch."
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


def _notes(counts: PairCounts, lone_criteria: list[str]) -> Iterator[Note]:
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
    if lone_criteria:
        yield Note(
            "unmatched_criteria",
            "These criteria are not on both sides of any pair, and so are not compared: "
            f"{', '.join(lone_criteria[:MAX_CRITERIA])}.",
        )
