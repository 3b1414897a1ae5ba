"""Logistic regression that knows which of its combinations the data cannot tell."""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from venire._stats.rates.intervals import Floats, Indexes, critical_value, design_effect

_MAX_STEPS = 100
_MAX_STEP_LOGITS = 2.0


@dataclass(frozen=True)
class LogisticFit:
    design: csr_array
    groups: Indexes
    coefficients: Floats
    covariance: Floats
    residuals: Floats
    projection: Floats  # onto the combinations of coefficients that the design can tell

    def identifies(self, contrast: Floats) -> bool:
        return bool(np.abs(self.projection @ contrast - contrast).max() < 1e-6)

    def margin(self, contrast: Floats, confidence: float) -> float:
        """Return half the width of the interval for `contrast @ coefficients`.

        The model's own variance is the base. A sandwich estimate alone would shrink to nothing
        for an author who never lost.
        """
        direction = self.covariance @ contrast
        effect = design_effect(self.residuals, self.design @ direction, self.groups, confidence)
        return critical_value(confidence) * sqrt(float(contrast @ direction) * effect)


def fit_logistic(
    design: csr_array, outcomes: Floats, groups: Indexes, *, virtual_ties: Floats
) -> LogisticFit:
    """Fit outcomes between 0 and 1; `virtual_ties` adds that much of a tie to each row.

    The ties keep coefficients finite where one side always wins, much as Firth's correction
    does. Newton's steps go through the pseudo-inverse, which leaves at zero whatever the design
    cannot tell, such as the mean strength of the authors.
    """
    trials, wins = 1 + virtual_ties, outcomes + virtual_ties / 2
    coefficients = np.zeros(design.shape[1])
    for _ in range(_MAX_STEPS):
        chances = expit(design @ coefficients)
        information = _gram(design, trials * chances * (1 - chances))
        covariance = np.linalg.pinv(information, rtol=1e-11, hermitian=True).astype(np.float64)
        step = covariance @ (design.T @ (wins - trials * chances))
        moved = float(np.abs(design @ step).max())
        if moved < 1e-8:
            break
        coefficients += step * min(1.0, _MAX_STEP_LOGITS / moved)
    return LogisticFit(
        design, groups, coefficients, covariance, outcomes - chances, covariance @ information
    )


def _gram(design: csr_array, weights: Floats) -> Floats:
    return np.asarray((design.T @ design.multiply(weights[:, None])).toarray(), np.float64)
