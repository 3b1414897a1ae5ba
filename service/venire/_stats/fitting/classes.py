"""The regression for categories: each vote adds its judge's weight to the label that it names.

With two labels this is the model for `check`. It mirrors `_panel.calibrated.classes`.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from venire._stats.fitting.features import Features
from venire._stats.rates.intervals import Floats, Indexes


def log_chances(features: Features, design: Floats, coefficients: Floats, rows: Indexes) -> Floats:
    """Return rows by labels. `design` holds just these rows."""
    return np.asarray(log_softmax(_logits(features, design, coefficients, rows), axis=1))


def fit_classes(
    features: Features, design: Floats, columns: Indexes, subsets: Floats, penalty: Floats
) -> Floats:
    """Return the coefficients of `columns`, for each subset of the rows."""
    fitted = [np.zeros(len(columns))]
    for subset in subsets:
        rows = np.flatnonzero(subset)
        problem = (features, design[rows], rows, columns, penalty)
        fitted.append(minimize(_loss, fitted[-1], problem, method="L-BFGS-B", jac=True).x)
    return np.array(fitted[1:])


def _logits(features: Features, design: Floats, coefficients: Floats, rows: Indexes) -> Floats:
    choices, count = features.evidence.choices[rows], len(features.evidence.classes)
    weighed = (design * coefficients)[:, : features.judge_columns]
    said = weighed.reshape(*choices.shape, features.judge_columns // choices.shape[1]).sum(axis=2)
    cells = np.arange(len(rows))[:, None] * count + choices
    votes = np.bincount(cells.ravel(), said.ravel(), len(rows) * count).reshape(-1, count)
    return np.asarray(votes + coefficients[-count:], np.float64)


def _loss(
    fitted: Floats,
    features: Features,
    design: Floats,
    rows: Indexes,
    columns: Indexes,
    penalty: Floats,
) -> tuple[float, Floats]:
    """Return the penalised negative log-likelihood, and its gradient."""
    evidence, coefficients = features.evidence, np.zeros(design.shape[1])
    coefficients[columns] = fitted
    logs = log_chances(features, design, coefficients, rows)
    truth = np.arange(len(rows)), evidence.labels[rows].astype(np.intp)
    excess = np.exp(logs)
    excess[truth] -= 1
    of_choice = np.take_along_axis(excess, evidence.choices[rows], axis=1)
    by_column = np.repeat(of_choice, features.judge_columns // of_choice.shape[1], axis=1)
    gradient = np.zeros(design.shape[1])
    gradient[: features.judge_columns] = (design[:, : features.judge_columns] * by_column).sum(0)
    gradient[-excess.shape[1] :] = excess.sum(axis=0)
    pull = penalty @ fitted
    return float(fitted @ pull / 2 - logs[truth].sum()), gradient[columns] + pull
