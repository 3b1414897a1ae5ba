"""Figures with their intervals, where the items of one group may move together."""

from collections.abc import Callable, Sequence
from math import isnan, sqrt

import numpy as np
from scipy.special import stdtrit

from venire._schema.api.audit import Figure
from venire._stats.rates.intervals import (
    Indexes,
    Mask,
    critical_value,
    difference_interval,
    number_groups,
    plain_mean,
)

Sample = Sequence[tuple[str, float]]  # each item's group and value

_CONFIDENCE = 0.95
_MIN_GROUPS = 5
_MAX_BLOCKS = 20
_DIGITS = 4


def unmeasured(reason: str, n: int = 0) -> Figure:
    return Figure(None, None, n, reason)


def rate(sample: Sample, *, lacking: str, top: float = 1) -> Figure:
    """The mean of values between 0 and `top`."""
    if not sample:
        return unmeasured(lacking)
    groups, values = zip(*sample, strict=True)
    mean = plain_mean(np.array(values, np.float64) / top, number_groups(groups), _CONFIDENCE)
    low, high = mean.interval
    return _figure(mean.value * top, low * top, high * top, len(sample))


def difference(sample: Sample, *, lacking: str) -> Figure:
    """The mean of values between -1 and 1."""
    if not sample:
        return unmeasured(lacking)
    groups, values = zip(*sample, strict=True)
    changes = np.array(values, np.float64)
    low, high = difference_interval(changes, number_groups(groups), _CONFIDENCE)
    return _figure(float(changes.mean()), low, high, len(sample))


def jackknifed(
    statistic: Callable[[Mask], float],
    groups: Indexes,
    *,
    n: int,
    worth: float,
    lowest: float,
    undefined: str,
) -> Figure:
    """Any statistic of the rows kept, between `lowest` and 1, and NaN where it is undefined.

    Whole groups are left out in turn. Rows that all agree show no spread, so the margin is never
    less than Wilson's for `worth` unanimous rows.
    """
    names, numbers = np.unique(groups, return_inverse=True)
    if len(names) < _MIN_GROUPS:
        return unmeasured(f"This needs {_MIN_GROUPS} independent items, not {len(names)}.", n)
    value = statistic(np.ones(len(groups), np.bool_))
    if isnan(value):
        return unmeasured(undefined, n)
    value = min(max(value, lowest), 1.0)
    blocks = min(len(names), _MAX_BLOCKS)
    without = np.array([statistic(numbers % blocks != block) for block in range(blocks)])
    if np.isnan(without).any():  # it all rests on one group
        return _figure(value, lowest, 1.0, n)
    spread = float(stdtrit(blocks - 1, (1 + _CONFIDENCE) / 2)) * sqrt((blocks - 1) * without.var())
    z = critical_value(_CONFIDENCE)
    margin = max(spread, (1 - lowest) * z**2 / (min(worth, len(names)) + z**2))
    return _figure(value, max(lowest, value - margin), min(1.0, value + margin), n)


def gap(rows: Sequence[tuple[str, bool, float, float]], *, n: int, lacking: str) -> Figure:
    """One side's rate less the other's. A row is its group, its side, its hits and its tries."""
    if not rows:
        return unmeasured(lacking)
    groups = number_groups(row[0] for row in rows)
    first = np.array([row[1] for row in rows])
    hits, tries = np.array([row[2:] for row in rows], np.float64).T

    def statistic(kept: Mask) -> float:
        one, other = kept & first, kept & ~first
        if not (one.any() and other.any()):
            return np.nan
        return float(hits[one].sum() / tries[one].sum() - hits[other].sum() / tries[other].sum())

    rarer = min(int(first.sum()), int((~first).sum()))
    return jackknifed(statistic, groups, n=n, worth=2 * rarer, lowest=-1, undefined=lacking)


def _figure(value: float, low: float, high: float, n: int) -> Figure:
    value, low, high = (round(x, _DIGITS) + 0.0 for x in (value, min(low, value), max(high, value)))
    return Figure(value, (low, high), n)
