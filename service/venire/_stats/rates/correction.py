"""A pass rate corrected from counts alone.

The interval is that of Lee et al., "How to Correctly Report LLM-as-a-Judge Evaluations".
"""

from math import sqrt
from statistics import NormalDist

from venire._schema.api.rates import Interval, Note, RateCorrection, RatesRequest
from venire._schema.errors import ProblemError

_ASSUMED = Note(
    "error_rates_assumed",
    "The judge is taken to err on the judged items as it did on the labelled ones. "
    "That seldom holds for another author's outputs.",
)
_WEAK = Note(
    "weak_judge",
    "These labels do not show that the judge beats chance, so the interval may be too narrow. "
    "Label more items of each class, or use a better judge.",
)
_INCONSISTENT = Note(
    "inconsistent_counts",
    "No true rate would make a judge with these error rates pass this share, so `corrected` is "
    "clipped. Check that the labelled items are like the judged ones.",
)


def correct_rate(request: RatesRequest) -> RateCorrection:
    _refuse_unusable(request)
    judged, labelled = request.judged, request.labelled
    raw = judged.positive / judged.total
    tpr = labelled.tp / (labelled.tp + labelled.fn)
    tnr = labelled.tn / (labelled.tn + labelled.fp)
    # TPR + TNR - 1, from whole numbers: the sum in floats can round a slight edge to zero.
    edge = (labelled.tp * labelled.tn - labelled.fn * labelled.fp) / (
        (labelled.tp + labelled.fn) * (labelled.tn + labelled.fp)
    )
    corrected = round((raw + tnr - 1) / edge, 12)
    interval, beats_chance = _interval(request)
    notes = [_ASSUMED]
    if not beats_chance:
        notes.append(_WEAK)
    if not 0 <= corrected <= 1:
        notes.append(_INCONSISTENT)
    return RateCorrection(
        raw=raw,
        corrected=_clipped(corrected),
        interval=interval,
        method="tpr_tnr",
        confidence=request.confidence,
        tpr=tpr,
        tnr=tnr,
        notes=notes,
    )


def _refuse_unusable(request: RatesRequest) -> None:
    judged, labelled = request.judged, request.labelled
    faults = (
        (judged.total == 0, "judged.total", "No item was judged."),
        (judged.positive > judged.total, "judged.positive", "`positive` exceeds `total`."),
        (labelled.tp + labelled.fn == 0, "labelled", "TPR needs items labelled pass: tp or fn."),
        (labelled.tn + labelled.fp == 0, "labelled", "TNR needs items labelled fail: tn or fp."),
        (
            labelled.tp * labelled.tn <= labelled.fn * labelled.fp,
            "labelled",
            "TPR + TNR is at most 1: the judge is no better than chance, so its verdicts say "
            "nothing about the rate.",
        ),
    )
    for found, field, detail in faults:
        if found:
            raise ProblemError("invalid_request", detail, field=field)


def _interval(request: RatesRequest) -> tuple[Interval, bool]:
    """Return the interval, and whether the labels show that the judge beats chance."""
    judged, labelled = request.judged, request.labelled
    z = NormalDist().inv_cdf((1 + request.confidence) / 2)
    raw, raw_variance = _smoothed(judged.positive, judged.total - judged.positive, z**2 / 2)
    tpr, tpr_variance = _smoothed(labelled.tp, labelled.fn, 1)
    tnr, tnr_variance = _smoothed(labelled.tn, labelled.fp, 1)
    edge = tpr + tnr - 1
    if edge <= 0:
        return (0.0, 1.0), False
    rate = (raw + tnr - 1) / edge
    centre = rate + 2 * z**2 * (rate * tpr_variance - (1 - rate) * tnr_variance)
    margin = z * sqrt(raw_variance + (1 - rate) ** 2 * tnr_variance + rate**2 * tpr_variance) / edge
    low, high = _clipped(centre - margin), _clipped(centre + margin)
    # Clipped to a point, it would claim certainty just where the counts contradict each other.
    interval = (low, high) if low < high else (0.0, 1.0)
    return interval, edge > z * sqrt(tpr_variance + tnr_variance)


def _smoothed(hits: int, misses: int, added: float) -> tuple[float, float]:
    """Return a share and its variance, with `added` more hits and as many more misses."""
    total = hits + misses + 2 * added
    share = (hits + added) / total
    return share, share * (1 - share) / total


def _clipped(share: float) -> float:
    return min(max(0.0, share), 1.0)
