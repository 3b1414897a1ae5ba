"""The `Rate` that a batch's report would give for the same rows, from their sums alone.

Live requests have no groups, and only judged ones are drawn for labels.
"""

from collections import defaultdict
from typing import NamedTuple

from venire._schema.api.rates import Interval, Note
from venire._schema.api.report import Counts, Gate, LabelCounts, Rate, RateMethod
from venire._stats.rates.intervals import Mean, wilson
from venire._stats.rates.ppi import fitted_weight, mean_with_variance
from venire._stats.rates.rate import SUSPICIOUS_GAP, higher, label_notes, lower, undecided_notes
from venire._stats.rates.rows import Measure
from venire._stats.trends.facts import Sums

# The share of the rows for which the labels do not speak: from here it is worth a note, and from
# here they correct nothing.
_NOTABLE_UNEVENNESS, _MOST_UNEVENNESS = 0.01, 0.25


class Moments(NamedTuple):
    """Of some values between 0 and 1."""

    n: float
    total: float
    squares: float

    @property
    def mean(self) -> float:
        return min(max(self.total / self.n, 0.0), 1.0)

    @property
    def variance(self) -> float:
        variance = self.squares / self.n - self.mean**2
        return variance if variance > 1e-12 else 0.0

    def with_more(self, n: float, value: float) -> "Moments":
        return Moments(self.n + n, self.total + n * value, self.squares + n * value**2)

    def plain_mean(self, confidence: float) -> Mean:
        return Mean(self.mean, wilson(self.mean, self.variance, self.n, confidence), self.n)


def counts_in(sums: Sums) -> Counts:
    return Counts(*(round(sums.get(name, 0)) for name in Counts.__struct_fields__))


def rate_from_sums(sums: Sums, measure: Measure, confidence: float, *, unevenness: float) -> Rate:
    """`unevenness` is how far, at most, the rate of the sampled traffic is from that of all."""

    def on_scale(interval: Interval, margin: float = 0) -> Interval:
        low, high = max(interval[0] - margin, 0), min(interval[1] + margin, 1)
        return measure.on_scale(low), measure.on_scale(high)

    sums = defaultdict(int, sums)
    counts, labels = counts_in(sums), LabelCounts(round(sums["labels"]), round(sums["targeted"]))
    uneven = list(_uneven_notes(unevenness)) if labels.random else []
    if unevenness > _MOST_UNEVENNESS:
        labels = LabelCounts(0, labels.random + labels.targeted)
    margin = unevenness if labels.random else 0
    verdicts = Moments(counts.decided, sums["earned"], sums["earned2"])
    looks_chosen = bool(labels.random) and _labels_look_chosen(sums)
    worst, best = plain = _plain_gate(verdicts, counts, confidence)
    method: RateMethod | None = "wilson" if counts.decided else None
    mean = verdicts.plain_mean(confidence) if counts.decided else None
    if labels.random:
        mean, method = _corrected(sums, _scores(sums), counts.total, confidence)
        worst, best = _corrected_gate(sums, counts, confidence)
        if looks_chosen:
            worst, best = lower(worst, plain[0]), higher(best, plain[1])
    undecided = counts.total - counts.decided
    return Rate(
        kind=measure.kind,
        scale=(measure.low, measure.high),
        counts=counts,
        raw=measure.on_scale(verdicts.mean) if counts.decided else None,
        bounds=on_scale(
            (verdicts.total / counts.total, (verdicts.total + undecided) / counts.total)
        ),
        corrected=measure.on_scale(mean.value) if mean and labels.random else None,
        interval=on_scale(mean.interval, margin) if mean else None,
        method=method,
        effective_rows=round(mean.effective_rows, 1) if mean else None,
        labels=labels,
        gate=Gate(on_scale(worst, margin), on_scale(best, margin)),
        notes=[
            *label_notes(labels, rows=counts.total, look_chosen=looks_chosen),
            *uneven,
            *undecided_notes(counts),
        ],
    )


def _scores(sums: Sums) -> Moments:
    return Moments(sums["scores"], sums["score"], sums["score2"])


def _corrected(
    sums: Sums, scores: Moments, rows: int, confidence: float
) -> tuple[Mean, RateMethod]:
    truth = Moments(sums["labels"], sums["label"], sums["label2"])
    alone = truth.plain_mean(confidence)
    powered = _powered(sums, truth, scores, rows, confidence) if scores.n else None
    if powered and powered.effective_rows > alone.effective_rows:
        return powered, "ppi++"
    return alone, "labels"


def _powered(
    sums: Sums, truth: Moments, scores: Moments, rows: int, confidence: float
) -> Mean | None:
    """A row with no score takes the mean one."""
    n, filler = truth.n, scores.mean
    seen = Moments(sums["both"], sums["both_score"], sums["both_score2"])
    seen, every = seen.with_more(n - seen.n, filler), scores.with_more(rows - scores.n, filler)
    unseen = Moments(rows - n, every.total - seen.total, every.squares - seen.squares)
    products = sums["both_product"] + filler * (truth.total - sums["both_label"])
    covariance = products / n - truth.mean * seen.mean
    if not (truth.variance and seen.variance):
        return None
    weight = fitted_weight(covariance, every.variance * rows / (rows - 1), n, unseen.n)
    if weight is None:
        return None
    errors = max(truth.variance - 2 * weight * covariance + weight**2 * seen.variance, 0)
    return mean_with_variance(
        truth.mean + weight * (unseen.mean - seen.mean),
        errors / (n - 2) + weight**2 * unseen.variance / unseen.n,
        weight_per_label=weight / n,
        label_mean=truth.mean,
        label_variance=truth.variance,
        confidence=confidence,
    )


def _plain_gate(verdicts: Moments, counts: Counts, confidence: float) -> tuple[Interval, Interval]:
    judged, rest = verdicts.with_more(counts.abstained, 0), counts.failed + counts.pending
    worst, best = (judged.with_more(rest, end).plain_mean(confidence).interval for end in (0, 1))
    return lower(worst, best), best


def _corrected_gate(sums: Sums, counts: Counts, confidence: float) -> tuple[Interval, Interval]:
    judged = counts.decided + counts.abstained
    low, high = _corrected(sums, _scores(sums), judged, confidence)[0].interval
    done = judged / counts.total
    worst, best = (done * low, done * high), (done * low + (1 - done), done * high + (1 - done))
    if done < 1:
        hoped = _scores(sums).with_more(counts.total - judged, 1)
        best = higher(best, _corrected(sums, hoped, counts.total, confidence)[0].interval)
    return worst, best


def _labels_look_chosen(sums: Sums) -> bool:
    scores, seen = _scores(sums), sums["both"]
    if not 0 < seen < scores.n or not scores.variance:
        return False
    unseen = scores.n - seen
    gap = sums["both_score"] / seen - (scores.total - sums["both_score"]) / unseen
    around_mean = sums["both_score2"] - 2 * scores.mean * sums["both_score"] + seen * scores.mean**2
    variance = max(
        scores.variance * (1 / seen + 1 / unseen),
        around_mean / seen**2 + (scores.n * scores.variance - around_mean) / unseen**2,
    )
    return gap**2 > SUSPICIOUS_GAP**2 * variance


def _uneven_notes(unevenness: float) -> list[Note]:
    if unevenness < _NOTABLE_UNEVENNESS:
        return []
    effect = (
        "So they count as targeted here. Ask for the monitor and the period of the sample."
        if unevenness > _MOST_UNEVENNESS
        else "The interval is wider by as much."
    )
    detail = f"The random labels were drawn unevenly, and miss {unevenness:.0%} of these requests."
    return [Note("labels_uneven", f"{detail} {effect}")]
