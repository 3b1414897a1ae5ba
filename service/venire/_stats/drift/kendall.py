"""Kendall's τ-b with its standard error, and whether it has fallen."""

from bisect import bisect_left, bisect_right, insort
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from itertools import groupby
from math import sqrt
from typing import NamedTuple

_MIN_GROUPS = 30  # below this the standard error is itself too rough
_Z = 3.5  # the window is looked at again and again


class Tau(NamedTuple):
    value: float
    error: float
    groups: int
    n: int


def tau_b(
    scores: Sequence[float], labels: Sequence[float], groups: Sequence[Hashable]
) -> Tau | None:
    """Return None where either side never varies. The error is clustered by group."""
    n = len(scores)
    apart_in_score, apart_in_label = _apart(scores), _apart(labels)
    score_pairs, label_pairs = sum(apart_in_score), sum(apart_in_label)
    if not (score_pairs and label_pairs):
        return None
    concordance, pairs = _concordance(scores, labels), sqrt(score_pairs * label_pairs)
    value = sum(concordance) / pairs
    influence = defaultdict[Hashable, float](float)
    for group, agreed, by_score, by_label in zip(
        groups, concordance, apart_in_score, apart_in_label, strict=True
    ):
        untied = by_score / score_pairs + by_label / label_pairs
        influence[group] += 2 * agreed / pairs - value * untied
    return Tau(value, sqrt(sum(each * each for each in influence.values())), len(influence), n)


def has_fallen(tau: Tau, *, fitted: float, fitted_labels: float, floor: float) -> bool:
    """Whether it went from above `floor` to below, by more than both samples' noise allows."""
    if tau.groups < _MIN_GROUPS or not tau.value < floor < fitted:
        return False
    # A window with few unlike labels can show almost no spread, so chance's own is the least.
    error = max(tau.error, 2 / (3 * sqrt(tau.n)))
    return fitted - tau.value > _Z * error * sqrt(1 + tau.n / fitted_labels)


def _apart(values: Sequence[float]) -> list[int]:
    counts = Counter(values)
    return [len(values) - counts[value] for value in values]


def _concordance(scores: Sequence[float], labels: Sequence[float]) -> list[int]:
    """Return, for each point, the others that are concordant with it less those that are not."""
    by_label = sorted(range(len(labels)), key=labels.__getitem__)
    tiers = [list(tier) for _, tier in groupby(by_label, key=labels.__getitem__)]
    net = [0] * len(labels)
    for sign, sweep in ((1, tiers), (-1, tiers[::-1])):
        passed: list[float] = []
        for tier in sweep:
            for index in tier:
                below = bisect_left(passed, scores[index])
                above = len(passed) - bisect_right(passed, scores[index])
                net[index] += sign * (below - above)
            for index in tier:
                insort(passed, scores[index])
    return net
