"""PPI++ (Angelopoulos, Duchi and Zrnic): the mean label, sharpened by the panel's scores."""

import numpy as np

from venire._reports.intervals import (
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
    if n < _MIN_LABELS or len(unseen) < 2 or np.ptp(truth) == 0 or np.ptp(seen) == 0:
        return None
    covariance = np.mean((truth - truth.mean()) * (seen - seen.mean()))
    weight = min(float(covariance / ((1 + n / len(unseen)) * scores.var(ddof=1))), 1.0)
    if weight <= 0:
        return None
    errors = truth - weight * seen
    value = float(np.clip(errors.mean() + weight * unseen.mean(), 0, 1))

    residuals = scores - unseen.mean()
    residuals[labelled] = (errors - errors.mean()) * np.sqrt(n / (n - 2))
    weights = np.where(labelled, 1 / n, weight / len(unseen))
    variance = float(np.square(weights * residuals).sum())
    variance *= design_effect(residuals, weights, groups, confidence)
    # A panel that matched every label still errs: allow for about one unseen error each way.
    unseen_errors = critical_value(confidence) ** 2 / 2
    variance += unseen_errors * (weight / effective_rows(errors, groups[labelled], confidence)) ** 2

    # The labels' variance, moved from their own mean to the estimate.
    spread = float(truth.var() / (truth.mean() * (1 - truth.mean()))) * value * (1 - value)
    if spread == 0:
        return None
    rows = spread / variance
    return Mean(value, wilson(value, spread, rows, confidence), rows)
