"""Intervals for the mean of bounded values, where rows of one group may move together."""

from collections.abc import Hashable, Iterable
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.special import ndtri, stdtrit

from venire._schema.api.rates import MAX_CONFIDENCE, MIN_CONFIDENCE, Interval
from venire._schema.errors import ProblemError

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]
Mask = NDArray[np.bool_]


class Mean(NamedTuple):
    """An estimate between 0 and 1."""

    value: float
    interval: Interval
    effective_rows: float


def check_confidence(confidence: float) -> None:
    if not MIN_CONFIDENCE <= confidence <= MAX_CONFIDENCE:
        detail = f"`confidence` must be from {MIN_CONFIDENCE} to {MAX_CONFIDENCE}, such as 0.95."
        raise ProblemError("invalid_request", detail, field="confidence")


def critical_value(confidence: float) -> float:
    return float(ndtri((1 + confidence) / 2))


def number_groups(names: Iterable[Hashable | None]) -> Indexes:
    """Give each group the index of its first row. A row without a name is a group of its own."""
    first: dict[Hashable, int] = {}
    return np.fromiter(
        (row if name is None else first.setdefault(name, row) for row, name in enumerate(names)),
        dtype=np.intp,
    )


def joined_groups(items: Indexes, groups: Indexes) -> Indexes:
    """Copies of one item would leak across folds, whatever groups they were given."""
    rows = np.arange(len(items))
    links = (np.ones(2 * len(rows)), (np.r_[rows, rows], np.r_[items, groups]))
    _, joined = connected_components(coo_array(links, shape=(len(rows), len(rows))), directed=False)
    return number_groups(joined.tolist())


def design_effect(residuals: Floats, weights: Floats, groups: Indexes, confidence: float) -> float:
    """Return how many times groups multiply the variance of the sum of weighted residuals.

    This is the cluster-robust variance over the independent one, kept between 1 and what it
    would be if the rows of a group were copies of each other.
    """
    squared_masses = np.bincount(groups, np.abs(weights)) ** 2
    ceiling = float(squared_masses.sum() / np.square(weights).sum())
    if ceiling < 1 + 1e-9:
        return 1.0
    group_count = float(squared_masses.sum() ** 2 / np.square(squared_masses).sum())
    if group_count < 1.5:
        return ceiling
    # Rows that hardly vary cannot show that they are independent, so one more group is imagined,
    # of typical size, whose rows all miss by half the scale.
    imagined = (squared_masses.sum() / np.abs(weights).sum() / 2) ** 2
    influence = weights * residuals
    clustered = np.square(np.bincount(groups, influence)).sum() * group_count / (group_count - 1)
    effect = (clustered + imagined) / (np.square(influence).sum() + imagined / ceiling)
    # Student's t in place of the normal, as the variance is estimated from so many groups.
    effect *= (stdtrit(group_count - 1, (1 + confidence) / 2) / critical_value(confidence)) ** 2
    return float(np.clip(effect, 1, ceiling))


def effective_rows(values: Floats, groups: Indexes, confidence: float) -> float:
    effect = design_effect(values - values.mean(), np.ones(len(values)), groups, confidence)
    return len(values) / effect


def plain_mean(shares: Floats, groups: Indexes, confidence: float) -> Mean:
    mean, rows = float(shares.mean()), effective_rows(shares, groups, confidence)
    return Mean(mean, wilson(mean, float(shares.var()), rows, confidence), rows)


def wilson(mean: float, variance: float, rows: float, confidence: float) -> Interval:
    """Return Wilson's interval, extended from passes and fails to any values between 0 and 1.

    Each end supposes that the sample missed some rows at that end of the scale. So values that
    all agree still leave room for those not seen.
    """
    z = critical_value(confidence)
    return _lower_end(mean, variance, rows, z), 1 - _lower_end(1 - mean, variance, rows, z)


def _lower_end(mean: float, variance: float, rows: float, z: float) -> float:
    if mean <= 0:
        return 0.0
    # Values that are `top` with chance `share`, and else 0, have this very mean and variance.
    top = mean + variance / mean
    share = mean / top
    margin = z * sqrt(rows * share * (1 - share) + z**2 / 4)
    return max(0.0, top * (rows * share + z**2 / 2 - margin) / (rows + z**2))


def difference_interval(differences: Floats, groups: Indexes, confidence: float) -> Interval:
    """Return an interval for the mean of paired differences between -1 and 1.

    About one pair is added at each extreme (Bonett and Price's adjustment, at 95%), so that two
    batches that happen to agree on every row are not declared equal.
    """
    z = critical_value(confidence)
    rows, added = effective_rows(differences, groups, confidence), z**2 / 2
    centre = rows * float(differences.mean()) / (rows + added)
    mean_square = (rows * float(np.square(differences).mean()) + added) / (rows + added)
    margin = z * sqrt((mean_square - centre**2) / (rows + added))
    return max(-1.0, centre - margin), min(1.0, centre + margin)
