"""Bounds the error among decided verdicts, at each of a falling series of thresholds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from venire._panel.calibrated.certificate import certify, shared
from venire._panel.tally import DIGITS
from venire._panel.tasks.shapes import TwoSided
from venire._schema.api.calibration import GUARANTEE_CONFIDENCE, PassTest, ThresholdTest
from venire._stats.fitting.evidence import Evidence
from venire._stats.fitting.forecasts import Decisions, are_right
from venire._stats.rates.intervals import Floats, Indexes, Mask, design_effect

_ERRORS = [step / 1000 for step in (*range(500, 100, -5), *range(100, 0, -1))]


class _Rate(NamedTuple):
    """At each threshold: a share of the labels counted, and how many those are worth."""

    share: Floats
    labels: Floats

    def bound(self, confidence: float) -> Floats:
        """Clopper and Pearson's."""
        found = self.share * self.labels
        return np.asarray(betaincinv(found + 1, np.maximum(self.labels - found, 1e-9), confidence))


def threshold_tests(
    held_out: Evidence, thresholds: Floats, worlds: Sequence[Decisions], *, confidence: float
) -> list[ThresholdTest]:
    """The first of `worlds` is the usual one. Each bound must hold in the others too."""
    if not len(thresholds):
        return []
    _, groups = np.unique(held_out.groups, return_inverse=True)
    errors = [_rate(w.decided, ~are_right(held_out, w.leaning), groups) for w in worlds]
    doubts = [
        (w.decided * (1 - w.confidence)).sum(axis=1) / np.maximum(w.decided.sum(axis=1), 1)
        for w in worlds
    ]
    columns = {
        "threshold": thresholds,
        "decided": worlds[0].decided.mean(axis=1).round(DIGITS),
        "error": errors[0].share.round(DIGITS),
        "predicted_error": _highest(doubts),
        "bound": _highest([each.bound(confidence) for each in errors]),
        "effective_labels": np.min([each.labels for each in errors], axis=0).round(2),
    }
    passes: Sequence[PassTest | None] = [None] * len(thresholds)
    if isinstance(held_out.shape, TwoSided) and not held_out.shape.mirrors:
        passes = _pass_tests(held_out, groups, worlds, errors, confidence)
    return [
        ThresholdTest(**row, passes=its) for row, its in zip(_rows(columns), passes, strict=True)
    ]


def lowest_error(tests: Sequence[ThresholdTest]) -> float | None:
    """Return the lowest `max_error` from which on every higher one, up to a half, is certified."""
    lowest = None
    for max_error in _ERRORS:
        if certify(tests, max_error) is None:
            break
        lowest = max_error
    return lowest


def _pass_tests(
    held_out: Evidence,
    groups: Indexes,
    worlds: Sequence[Decisions],
    errors: Sequence[_Rate],
    confidence: float,
) -> list[PassTest]:
    usual, is_good = worlds[0], held_out.labels > 0
    is_bad = np.broadcast_to(~is_good, usual.decided.shape)
    rates = [_rate(is_bad, world.may_pass, groups) for world in worlds]
    good_passed = (usual.decided & (usual.leaning > 0) & is_good).sum(axis=1) / max(
        is_good.sum(), 1
    )
    columns = {
        "false_pass": rates[0].share.round(DIGITS),
        "good_passed": good_passed.round(DIGITS),
        "fail_labels": np.min([each.labels for each in rates], axis=0).round(2),
        "bound": _highest([each.bound(confidence) for each in rates]),
        "shared_bound": _highest([each.bound(shared(confidence)) for each in rates]),
        "shared_error_bound": _highest([each.bound(shared(confidence)) for each in errors]),
    }
    return [PassTest(**row) for row in _rows(columns)]


def _rows(columns: dict[str, Floats]) -> list[dict[str, float]]:
    rows = np.column_stack(list(columns.values())).tolist()
    return [dict(zip(columns, row, strict=True)) for row in rows]


def _highest(shares: Sequence[Floats]) -> Floats:
    return np.asarray(np.minimum(np.ceil(np.max(shares, axis=0) * 10**DIGITS) / 10**DIGITS, 1))


def _rate(counted: Mask, wrong: Mask, groups: Indexes) -> _Rate:
    wrong, count = counted & wrong, counted.sum(axis=1)
    share = wrong.sum(axis=1) / np.maximum(count, 1)
    return _Rate(share, count / _design_effects(counted, wrong, share, groups))


def _design_effects(counted: Mask, wrong: Mask, share: Floats, groups: Indexes) -> Floats:
    """Return how many labels of a group count as one, at each threshold.

    A strict threshold leaves too few errors to show that they cluster, so its own estimate is
    never let fall below what the correlation among the errors at the loosest implies.
    """
    loosest = counted[-1]
    members = np.bincount(groups, loosest)
    if members.max() <= 1:
        return np.ones(len(counted))
    order = np.argsort(groups, kind="stable")
    starts = np.flatnonzero(np.diff(groups[order], prepend=-1))

    def squared_sums(values: Floats) -> Floats:
        return np.asarray(np.square(np.add.reduceat(values[:, order], starts, axis=1)).sum(axis=1))

    misses = wrong[-1, loosest] - share[-1]
    overall = design_effect(misses, np.ones(len(misses)), groups[loosest], GUARANTEE_CONFIDENCE)
    correlation = (overall - 1) / (np.square(members).sum() / members.sum() - 1)
    size = np.maximum(squared_sums(counted.astype(np.float64)) / np.maximum(counted.sum(1), 1), 1)
    residuals = counted * (wrong - share[:, None])
    own = squared_sums(residuals) / np.maximum(np.square(residuals).sum(axis=1), 1e-12)
    return np.asarray(np.clip(own, 1 + (size - 1) * min(correlation, 1), size), np.float64)
