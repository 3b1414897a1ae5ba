"""Whether paired rows got worse by more than chance would make them.

If nothing changed, a group's two runs could as well have come in the other order. So its change
is as likely to be a rise as a fall, and the test tries every choice of signs. That is exact for
any number of rows. For passes and fails without groups, it is McNemar's exact test.
"""

from typing import NamedTuple

import numpy as np

from venire._schema.api.report import GateState, Regression
from venire._stats.rates.intervals import Floats, Indexes, Mask

_MOST_STEPS = 100  # into which the largest change is divided
_MOST_TOTAL = 2**17  # of all changes in steps, which bounds the work


class GatedPairs(NamedTuple):
    """Verdicts as shares of the scale: 0 for an abstention, and NaN where a row was not judged."""

    new: Floats
    old: Floats
    now_abstains: Mask
    groups: Indexes
    unnamed: int  # further pairs, of which nothing is known


def regression_of(pairs: GatedPairs, *, level: float, width: float) -> Regression:
    """Never pass, and never fail, because of rows that were not judged."""
    new, old = (np.append(side, [np.nan] * pairs.unnamed) for side in (pairs.new, pairs.old))
    groups = np.append(pairs.groups, np.arange(len(pairs.groups), len(new)))
    worst = np.nan_to_num(new, nan=0) - np.nan_to_num(old, nan=1)
    best = np.nan_to_num(new, nan=1) - np.nan_to_num(old, nan=0)
    at_worst, at_best = chance_of_fall(worst, groups), chance_of_fall(best, groups)
    moves, unjudged = pairs.new - pairs.old, int(np.isnan(new - old).sum())
    state: GateState = "passed"
    if at_best <= level and best.sum() < 0:
        state = "failed"
    elif unjudged == len(new) or (at_worst <= level and worst.sum() < 0):
        state = "undecided"
    return Regression(
        state=state,
        worse=int(np.sum(moves < 0)),
        better=int(np.sum(moves > 0)),
        now_abstaining=int(np.sum((moves < 0) & pairs.now_abstains)),
        unjudged=unjudged,
        change=(round(float(worst.mean()) * width, 12), round(float(best.mean()) * width, 12)),
        p_value=(at_worst, at_best),
        level=level,
    )


def chance_of_fall(changes: Floats, groups: Indexes) -> float:
    """Return how often changes of these sizes, with random signs, would total this low."""
    totals = np.bincount(groups, changes).round(9)
    totals = totals[totals != 0]
    if not len(totals):
        return 1.0
    # Rounding looks only at sizes, never at signs, so the test stays exact.
    steps = np.clip(_MOST_TOTAL // len(totals), 1, _MOST_STEPS)
    sizes = np.ceil((np.abs(totals) / np.abs(totals).max() * steps).round(6)).astype(np.intp)
    sizes = np.maximum(sizes, 1)
    sizes //= np.gcd.reduce(sizes)
    risen = int(sizes[totals > 0].sum())
    return float(np.clip(_chances_of_rises(sizes)[: risen + 1].sum(), 0, 1).round(12))


def _chances_of_rises(sizes: Indexes) -> Floats:
    """Return the chance of each sum, where every size is in it by the toss of a coin."""
    length = 1 << int(sizes.sum()).bit_length()
    turns = -2j * np.pi * np.fft.rfftfreq(length)
    transform = np.ones_like(turns)
    for size, times in zip(*np.unique(sizes, return_counts=True), strict=True):
        transform *= ((1 + np.exp(turns * size)) / 2) ** times
    return np.fft.irfft(transform, length)
