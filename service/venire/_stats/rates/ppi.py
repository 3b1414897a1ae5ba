"""PPI++ (Angelopoulos, Duchi and Zrnic): the mean label, sharpened by the panel's scores."""

import numpy as np

from venire._stats.rates.intervals import (
    Floats,
    Indexes,
    Mean,
    critical_value,
    design_effect,
    effective_rows,
    wilson,
)

# With fewer, the weight fitted to the scores is mostly noise.
_MIN_LABELS = 10


def powered_mean(labels: Floats, scores: Floats, groups: Indexes, confidence: float) -> Mean | None:
    """Estimate the mean label of all rows; None where the scores can add nothing to the labels.

    `labels` is NaN outside the random sample. The estimate is the paper's. Its interval is
    Wilson's at the same variance, as the paper's normal one is too tight near 0 and 1.
    """
    labelled = ~np.isnan(labels)
    truth, seen, unseen = labels[labelled], scores[labelled], scores[~labelled]
    n = len(truth)
    if not n or np.ptp(truth) == 0 or np.ptp(seen) == 0:
        return None
    covariance = float(np.mean((truth - truth.mean()) * (seen - seen.mean())))
    weight = fitted_weight(covariance, float(scores.var(ddof=1)), n, len(unseen))
    if weight is None:
        return None
    errors = truth - weight * seen
    residuals = scores - unseen.mean()
    residuals[labelled] = (errors - errors.mean()) * np.sqrt(n / (n - 2))
    weights = np.where(labelled, 1 / n, weight / len(unseen))
    variance = float(np.square(weights * residuals).sum())
    return mean_with_variance(
        float(errors.mean() + weight * unseen.mean()),
        variance * design_effect(residuals, weights, groups, confidence),
        weight_per_label=weight / effective_rows(errors, groups[labelled], confidence),
        label_mean=float(truth.mean()),
        label_variance=float(truth.var()),
        confidence=confidence,
    )


def fitted_weight(
    covariance: float, score_variance: float, labelled: float, unlabelled: float
) -> float | None:
    """Return how far to trust the scores; None where not at all."""
    if labelled < _MIN_LABELS or unlabelled < 2 or covariance <= 1e-12:
        return None
    return min(covariance / ((1 + labelled / unlabelled) * score_variance), 1.0)


def mean_with_variance(
    value: float,
    variance: float,
    *,
    weight_per_label: float,
    label_mean: float,
    label_variance: float,
    confidence: float,
) -> Mean | None:
    value = min(max(value, 0.0), 1.0)
    # A panel that matched every label still errs: allow for about one unseen error each way.
    variance += critical_value(confidence) ** 2 / 2 * weight_per_label**2
    # The labels' variance, moved from their own mean to the estimate.
    spread = label_variance / (label_mean * (1 - label_mean)) * value * (1 - value)
    if spread == 0:
        return None
    rows = spread / variance
    return Mean(value, wilson(value, spread, rows, confidence), rows)
