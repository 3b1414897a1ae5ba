"""Ridge regressions, solved for many subsets of the rows at once.

`subsets` has a row of 0s and 1s for each fit wanted. Nested cross-validation needs 16 fits of
each model, and one batch of Newton steps costs little more than a single fit by SciPy.
"""

import numpy as np
from scipy.special import expit

from venire._stats.rates.intervals import Floats, Mask

_MAX_STEPS = 50
_MAX_STEP = 1.5
_CONVERGED = 1e-3  # of the last step; the error left is about its square


def chances(lead: Floats, tie: Floats | None) -> tuple[Floats, Floats, Floats]:
    """Return those of the first side, the second and a tie, under Davidson's model."""
    if tie is None:
        first = expit(lead)
        return first, 1 - first, np.zeros_like(lead)
    top = np.maximum(np.abs(lead) / 2, tie)
    first, second, tied = np.exp(lead / 2 - top), np.exp(-lead / 2 - top), np.exp(tie - top)
    total = first + second + tied
    return first / total, second / total, tied / total


def fit_linear(design: Floats, values: Floats, subsets: Floats, penalty: Floats) -> Floats:
    return _solve(_gram(design, subsets, design) + penalty, (subsets * values) @ design)


def fit_sides(
    design: Floats, signs: Floats, subsets: Floats, penalty: Floats, *, is_tie: Mask | None = None
) -> Floats:
    """Fit signs of 1, -1 and 0 (a tie). `is_tie` marks the columns that tell of ties."""
    is_tie = np.zeros(design.shape[1], dtype=bool) if is_tie is None else is_tie
    order = np.argsort(is_tie, kind="stable")
    leading, tying = design[:, ~is_tie], design[:, is_tie]
    penalty = penalty[np.ix_(order, order)]
    # Every subset's answer is near that of all the rows, which one cheap fit finds.
    fitted = np.zeros((1, design.shape[1]))
    for rows in (subsets.max(axis=0, keepdims=True), subsets):
        fitted = np.repeat(fitted, len(rows), axis=0)
        for _ in range(_MAX_STEPS):
            gradient, hessian = _slopes(leading, tying, signs, rows, fitted)
            step = _solve(hessian + penalty, gradient - fitted @ penalty)
            size = np.abs(step).max(axis=1, keepdims=True, initial=0)
            fitted += step / np.maximum(size / _MAX_STEP, 1)
            if size.max() < _CONVERGED:
                break
    return fitted[:, np.argsort(order)]


def _slopes(
    leading: Floats, tying: Floats, signs: Floats, rows: Floats, fitted: Floats
) -> tuple[Floats, Floats]:
    """Return the log-likelihood's gradient, and its Hessian negated."""
    split = leading.shape[1]
    tie = fitted[:, split:] @ tying.T if tying.size else None
    first, second, tied = chances(fitted[:, :split] @ leading.T, tie)
    margin = first - second
    gradient = (rows * (signs - margin) / 2) @ leading
    hessian = _gram(leading, rows * (1 - tied - margin**2) / 4, leading)
    if tie is None:
        return gradient, hessian
    across = _gram(leading, rows * -tied * margin / 2, tying)
    within = _gram(tying, rows * tied * (1 - tied), tying)
    return (
        np.hstack([gradient, (rows * ((signs == 0) - tied)) @ tying]),
        np.block([[hessian, across], [across.transpose(0, 2, 1), within]]),
    )


def _gram(left: Floats, weights: Floats, right: Floats) -> Floats:
    return (np.ascontiguousarray(left.T) * weights[:, None, :]) @ right


def _solve(matrices: Floats, vectors: Floats) -> Floats:
    return np.asarray(np.linalg.solve(matrices, vectors[:, :, None])[:, :, 0], np.float64)
