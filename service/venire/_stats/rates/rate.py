"""The pass rate, win rate or mean score of rows that share a task and a scale."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from venire._schema.api.ballots import Verdict
from venire._schema.api.rates import Interval, Note
from venire._schema.api.report import Counts, Gate, LabelCounts, Rate, RateMethod
from venire._stats.rates.intervals import (
    Floats,
    Indexes,
    Mask,
    Mean,
    number_groups,
    plain_mean,
)
from venire._stats.rates.ppi import powered_mean
from venire._stats.rates.rows import Measure, ReportRow

_FEW = 30
# Standard errors between labelled and unlabelled scores; chance gets there once in 1,000.
SUSPICIOUS_GAP = 3.3


class _Columns(NamedTuple):
    """Rows as shares of the scale, with NaN where there is none."""

    verdicts: Floats
    scores: Floats
    labels: Floats
    groups: Indexes
    judged: Mask
    learnt: Mask


def count_rows(rows: Sequence[ReportRow]) -> Counts:
    found = Counter(row.status for row in rows)
    return Counts(
        len(rows), found["decided"], found["abstained"], found["failed"], found["pending"]
    )


def shares(verdicts: Iterable[Verdict | None], measure: Measure) -> Floats:
    return np.fromiter(
        (np.nan if verdict is None else measure.share(verdict) for verdict in verdicts), np.float64
    )


def estimate_rate(rows: Sequence[ReportRow], measure: Measure, confidence: float) -> Rate:
    def on_scale(interval: Interval) -> Interval:
        return measure.on_scale(interval[0]), measure.on_scale(interval[1])

    columns = _Columns(
        verdicts=shares((row.verdict for row in rows), measure),
        scores=shares((row.score for row in rows), measure),
        labels=shares((row.label if row.random_label else None for row in rows), measure),
        groups=number_groups(row.group for row in rows),
        judged=np.array([row.is_judged for row in rows]),
        learnt=np.array([row.random_label and row.learnt_label for row in rows]),
    )
    counts = count_rows(rows)
    random = sum(row.random_label for row in rows)
    labels = LabelCounts(random, sum(row.label is not None for row in rows) - random)
    mean, method = _estimate(columns, confidence)
    earned = float(np.nansum(columns.verdicts))
    undecided = counts.total - counts.decided
    gate = _corrected_gate if labels.random else _plain_gate
    worst, best = gate(columns, confidence)
    return Rate(
        kind=measure.kind,
        scale=(measure.low, measure.high),
        counts=counts,
        raw=measure.on_scale(earned / counts.decided) if counts.decided else None,
        bounds=on_scale((earned / counts.total, (earned + undecided) / counts.total)),
        corrected=measure.on_scale(mean.value) if mean and labels.random else None,
        interval=on_scale(mean.interval) if mean else None,
        method=method,
        effective_rows=round(mean.effective_rows, 1) if mean else None,
        labels=labels,
        gate=Gate(on_scale(worst), on_scale(best)),
        notes=[
            *label_notes(labels, rows=counts.total, look_chosen=_labels_look_chosen(columns)),
            *_learnt_notes(columns),
            *undecided_notes(counts),
            *_group_notes(columns, counts),
        ],
    )


def _estimate(columns: _Columns, confidence: float) -> tuple[Mean | None, RateMethod | None]:
    if columns.judged.any() and not np.isnan(columns.labels).all():
        return _corrected(columns, confidence)
    decided = ~np.isnan(columns.verdicts)
    if decided.any():
        return plain_mean(columns.verdicts[decided], columns.groups[decided], confidence), "wilson"
    return None, None


def _corrected(columns: _Columns, confidence: float) -> tuple[Mean, RateMethod]:
    labelled = ~np.isnan(columns.labels)
    alone = plain_mean(columns.labels[labelled], columns.groups[labelled], confidence)
    if columns.learnt.any():  # the judge would seem to err less than it does on the other rows
        return alone, "labels"
    powered = powered_mean(columns.labels, _filled(columns.scores), columns.groups, confidence)
    if powered and powered.effective_rows > alone.effective_rows:
        return powered, "ppi++"
    return alone, "labels"


def _filled(scores: Floats) -> Floats:
    """Keep unscored rows in the population. Any constant is unbiased; the mean adds least noise."""
    missing = np.isnan(scores)
    return np.where(missing, 0.5 if missing.all() else scores[~missing].mean(), scores)


def _plain_gate(columns: _Columns, confidence: float) -> tuple[Interval, Interval]:
    earned = np.nan_to_num(columns.verdicts, nan=0)
    worst, best = (
        plain_mean(np.where(columns.judged, earned, end), columns.groups, confidence).interval
        for end in (0, 1)
    )
    # A group's weight shifts with its values, which must not put the best case below the worst.
    return lower(worst, best), best


def _corrected_gate(columns: _Columns, confidence: float) -> tuple[Interval, Interval]:
    """Let the judged rows speak for themselves only: failures may not be like them."""
    judged = _Columns._make(column[columns.judged] for column in columns)
    low, high = 0.0, 1.0
    if not np.isnan(judged.labels).all():
        low, high = _corrected(judged, confidence)[0].interval
    done = float(columns.judged.mean())
    worst, best = (done * low, done * high), (done * low + (1 - done), done * high + (1 - done))
    if 0 < done < 1:
        # Once judged, those rows would bring their labels too, and so narrow the interval.
        hoped = np.where(columns.judged, columns.scores, np.nan_to_num(columns.labels, nan=1))
        best = higher(best, _corrected(columns._replace(scores=hoped), confidence)[0].interval)
    if _labels_look_chosen(columns):
        # There is no telling whether the labels or the judges speak for the other rows.
        plain_worst, plain_best = _plain_gate(columns, confidence)
        worst, best = lower(worst, plain_worst), higher(best, plain_best)
    return worst, best


def lower(one: Interval, other: Interval) -> Interval:
    return min(one[0], other[0]), min(one[1], other[1])


def higher(one: Interval, other: Interval) -> Interval:
    return max(one[0], other[0]), max(one[1], other[1])


def label_notes(labels: LabelCounts, *, rows: int, look_chosen: bool) -> Iterator[Note]:
    if not labels.random:
        yield Note(
            "judge_error_ignored",
            "No random labels: the interval ignores judge error, and so may miss the true rate "
            "by far. Label a random part of the rows to correct it.",
        )
    elif labels.random < min(_FEW, rows):
        yield Note(
            "few_labels",
            f"Random labels: only {labels.random}. The interval narrows as more rows get one.",
        )
    if labels.targeted:
        yield Note(
            "targeted_labels",
            f"Targeted labels: {labels.targeted:,}. They are not random, so they correct nothing.",
        )
    if look_chosen:
        yield Note(
            "labels_look_chosen",
            "The labelled rows score unlike the others, beyond chance. Unless they were drawn at "
            "random, `corrected` and its interval do not hold.",
        )


def _labels_look_chosen(columns: _Columns) -> bool:
    scored = ~np.isnan(columns.scores)
    scores, labelled = columns.scores[scored], ~np.isnan(columns.labels[scored])
    if labelled.all() or not labelled.any() or np.ptp(scores) == 0:
        return False
    contrast = np.where(labelled, 1 / labelled.sum(), -1 / (~labelled).sum())
    influence = contrast * (scores - scores.mean())
    variance = max(
        scores.var() * np.square(contrast).sum(),
        np.square(np.bincount(columns.groups[scored], influence)).sum(),
    )
    return bool(influence.sum() ** 2 > SUSPICIOUS_GAP**2 * variance)


def _learnt_notes(columns: _Columns) -> Iterator[Note]:
    if learnt := columns.learnt.sum():
        yield Note(
            "learnt_labels",
            f"Labels that a trained judge learnt from: {learnt:,}. They say nothing of its "
            "errors, so `corrected` rests on the labels alone.",
        )


def undecided_notes(counts: Counts) -> Iterator[Note]:
    if undecided := counts.total - counts.decided:
        yield Note(
            "undecided_rows",
            f"Rows without a verdict: {undecided:,} of {counts.total:,}. `raw` leaves them out; "
            "`bounds` shows how far they could move it.",
        )


def _group_notes(columns: _Columns, counts: Counts) -> Iterator[Note]:
    if (groups := len(np.unique(columns.groups))) < min(_FEW, counts.total):
        yield Note(
            "few_groups",
            f"Groups: only {groups}. More groups narrow the interval; more rows in each hardly do.",
        )
