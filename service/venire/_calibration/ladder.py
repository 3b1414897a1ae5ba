"""Bounds the error among decided verdicts, at each of a falling series of thresholds."""

from collections.abc import Sequence

import numpy as np
from scipy.special import betaincinv

from venire._calibration.evidence import Evidence
from venire._calibration.forecasts import Forecasts, are_right
from venire._contract.calibration import GUARANTEE_CONFIDENCE, Rung
from venire._judging.calibrated.certificate import certify
from venire._judging.tally import DIGITS
from venire._reports.intervals import Floats, Indexes, Mask, design_effect

_RUNGS = 100
_ERRORS = [step / 1000 for step in (*range(500, 100, -5), *range(100, 0, -1))]


def ladder_of(held_out: Evidence, usual: Forecasts, unnoticed: Sequence[Forecasts]) -> list[Rung]:
    """`unnoticed` are outages that a request cannot see, so each bound must hold in them too."""
    confidences = np.sort(usual.confidence[~np.isnan(usual.leaning)])[::-1]
    if not len(confidences):
        return []
    steps = np.ceil(np.arange(1, _RUNGS + 1) / _RUNGS * len(confidences)).astype(np.intp) - 1
    thresholds = np.unique(confidences[steps])[::-1]
    _, groups = np.unique(held_out.groups, return_inverse=True)
    tests = np.array([_test(held_out, groups, world, thresholds) for world in (usual, *unnoticed)])
    decided, error = tests[0, :2].round(DIGITS)
    predicted, bound = np.ceil(tests[:, 2:4].max(axis=0) * 10**DIGITS) / 10**DIGITS
    effective = tests[:, 4].min(axis=0).round(2)
    rows = np.column_stack([thresholds, decided, error, predicted, bound, effective]).tolist()
    return [Rung(**dict(zip(Rung.__struct_fields__, row, strict=True))) for row in rows]


def lowest_error(ladder: Sequence[Rung]) -> float | None:
    """Return the lowest `max_error` from which on every higher one, up to a half, is certified."""
    lowest = None
    for max_error in _ERRORS:
        if certify(ladder, max_error) is None:
            break
        lowest = max_error
    return lowest


def _test(held_out: Evidence, groups: Indexes, forecasts: Forecasts, thresholds: Floats) -> Floats:
    leans = ~np.isnan(forecasts.leaning)
    decided = (forecasts.confidence >= thresholds[:, None]) & leans
    wrong = ~are_right(held_out, forecasts.leaning)
    count = decided.sum(axis=1)
    error = (decided & wrong).sum(axis=1) / np.maximum(count, 1)
    predicted = np.minimum(decided @ (1 - forecasts.confidence) / np.maximum(count, 1), 1)
    effective = count / _design_effects(decided, wrong, error, groups, leans)
    errors = error * effective
    # Clopper and Pearson's bound.
    bound = betaincinv(errors + 1, np.maximum(effective - errors, 1e-9), GUARANTEE_CONFIDENCE)
    return np.array([count / len(held_out), error, predicted, bound, effective])


def _design_effects(
    decided: Mask, wrong: Mask, error: Floats, groups: Indexes, leans: Mask
) -> Floats:
    """Return how many labels of a group count as one, at each threshold.

    A strict threshold leaves too few errors to show that they cluster, so its own estimate is
    never let fall below what the correlation among all the errors implies.
    """
    members = np.bincount(groups, leans)
    if members.max() <= 1:
        return np.ones(len(decided))
    order = np.argsort(groups, kind="stable")
    starts = np.flatnonzero(np.diff(groups[order], prepend=-1))

    def squared_sums(values: Floats) -> Floats:
        return np.asarray(np.square(np.add.reduceat(values[:, order], starts, axis=1)).sum(axis=1))

    misses = wrong[leans] - wrong[leans].mean()
    overall = design_effect(misses, np.ones(len(misses)), groups[leans], GUARANTEE_CONFIDENCE)
    correlation = (overall - 1) / (np.square(members).sum() / members.sum() - 1)
    size = np.maximum(squared_sums(decided.astype(np.float64)) / np.maximum(decided.sum(1), 1), 1)
    residuals = decided * (wrong - error[:, None])
    own = squared_sums(residuals) / np.maximum(np.square(residuals).sum(axis=1), 1e-12)
    return np.asarray(np.clip(own, 1 + (size - 1) * min(correlation, 1), size), np.float64)
