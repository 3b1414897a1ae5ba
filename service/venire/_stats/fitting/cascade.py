"""Counts the judges that the cascade asks. It mirrors `_panel.calibrated.cascade`."""

from collections.abc import Sequence

import numpy as np

from venire._panel.calibrated.signals import CONVICTIONS
from venire._panel.tally import DIGITS
from venire._stats.fitting.evidence import CONVICTION, PRESENCE, TIE, VOTE
from venire._stats.fitting.features import Features
from venire._stats.fitting.forecasts import FittedModel, logits
from venire._stats.fitting.regression import chances
from venire._stats.rates.intervals import Floats, Mask


def judges_asked(
    features: Features, model: FittedModel, seated: Mask, *, order: Sequence[int], threshold: float
) -> Mask:
    """Return who is asked among `seated`, which may hold judges that turn out to fail."""
    signals = features.signals[:, order] * seated[:, order, None]
    weights = model.coefficients[: signals[0].size].reshape(signals[0].shape)[list(order)]
    sits = seated[:, order]
    added = signals * weights
    leads, ties = added[:, :, :TIE].sum(axis=2), added[:, :, TIE]
    offset = weights[:, PRESENCE] + added[:, :, PRESENCE + 1 : TIE].sum(axis=2)
    swing = np.max([np.abs(weights[:, VOTE] + weights[:, CONVICTION] * c) for c in CONVICTIONS], 0)
    unseated = features.design(np.zeros_like(seated))
    lead, tie = logits(features, unseated, model.coefficients, ties=model.ties)

    def outlook(start: Floats, heard: Floats, unheard: Floats) -> Floats:
        """Return, for each judge, the sum just before it is asked."""
        later = np.cumsum((unheard * sits)[:, ::-1], axis=1)[:, ::-1]
        return np.asarray(start[:, None] + np.cumsum(heard, axis=1) - heard + later, np.float64)

    low = outlook(lead, leads, np.minimum(offset - swing, 0))
    high = outlook(lead, leads, np.maximum(offset + swing, 0))
    tie_low = tie_high = None
    if tie is not None:
        tie_low = outlook(tie, ties, np.minimum(weights[:, TIE], 0))
        tie_high = outlook(tie, ties, np.maximum(weights[:, TIE], 0))

    def at(lead: Floats, tie: Floats | None) -> Floats:
        return np.round(chances(lead, tie), DIGITS)

    def wins(side: Floats, other: Floats, tied: Floats) -> Mask:
        return (side >= threshold) & (side > other) & (side >= tied)

    ceiling = np.maximum(
        at(np.maximum(high, -low), tie_low)[0], at(np.clip(0, low, high), tie_high)[2]
    )
    settled = wins(*at(low, tie_high)) | wins(*at(-high, tie_high)) | (ceiling < threshold)
    voted = signals[:, :, PRESENCE]
    stopped = np.logical_or.accumulate(settled & (np.cumsum(voted, axis=1) > voted), axis=1)
    return np.asarray((sits & ~stopped)[:, np.argsort(order)])
