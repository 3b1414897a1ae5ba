"""Conformal intervals for scores, set apart for each band of the predicted score.

One width for all would cover the common scores too well and the rare ones hardly at all.
"""

from math import ceil

import numpy as np

from venire._panel.tally import DIGITS
from venire._schema.api.calibration import INTERVAL_COVERAGE, Band
from venire._stats.fitting.forecasts import deviation
from venire._stats.rates.intervals import Floats

_MIN_LABELS = 9  # the fewest that give a 90% interval at all
_STEPS = np.arange(1, 20) / 20


def bands_of(predicted: Floats, labels: Floats) -> list[Band]:
    """Take held-out scores, as shares of the scale. With too few of them there is no interval."""
    scored = ~np.isnan(predicted)
    predicted, labels = predicted[scored].round(DIGITS), labels[scored]
    if len(labels) < _MIN_LABELS:
        return []
    misses = np.abs(predicted - labels) / deviation(predicted)
    starts = _starts(predicted)
    band = np.searchsorted(starts, predicted, side="right") - 1
    return [_band(start, misses[band == index]) for index, start in enumerate(starts)]


def _starts(predicted: Floats) -> list[float]:
    """Cut the scale into twentieths, and join them until each band has labels enough."""
    starts = [0.0]
    for step in _STEPS.tolist():
        below = ((predicted >= starts[-1]) & (predicted < step)).sum()
        if min(below, (predicted >= step).sum()) >= _MIN_LABELS:
            starts.append(step)
    return starts


def _band(start: float, misses: Floats) -> Band:
    rank = ceil((len(misses) + 1) * INTERVAL_COVERAGE - 1e-9)
    # A little over, since labels come in steps and many may lie exactly at the edge.
    reach = float(np.sort(misses)[rank - 1]) + 10.0 ** (1 - DIGITS)
    return Band(start=start, reach=reach, labels=len(misses))
