"""Fits a `LinearModel`: a logistic regression, with its words shrunk as far as folds advise."""

from array import array
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import log_softmax
from threadpoolctl import threadpool_limits

from venire._judges.trained.features import WORD_MARK, Features
from venire._judges.trained.linear import LinearModel, contrasted, loadings_of
from venire._stats.rates.intervals import Floats, Indexes, Mask
from venire._workflows.training.examples import TaughtItem

FeaturesOf = Callable[[TaughtItem], Sequence[Features]]

FOLDS = 4
_WORD_RIDGES = (256.0, 32.0, 4.0, 1.0, 0.25, 0.06)
_MEASURE_RIDGE = 0.5
_BIAS_RIDGE = 0.05  # keeps a verdict that no example has from being impossible
_FEWEST_USES = 3
_MOST_WORDS = 50_000
_MOST_STEPS = 300
_DIGITS = 5


class FeatureRegression:
    def __init__(self, examples: Sequence[TaughtItem], features_of: FeaturesOf) -> None:
        task = examples[0].item.task
        rows = [contrasted(features_of(each)) for each in examples]
        self._names = _usable_names(rows)
        self._design = _matrix(rows, self._names)
        self._is_word = np.array([WORD_MARK in name for name in self._names], bool)
        self._targets = np.array([each.weight * each.target for each in examples])
        self._loadings = np.array(loadings_of(task))
        # Neither side of a pair may be favoured, so there only a tie has a bias.
        self._biased = np.eye(self._targets.shape[1])[-1 if task.shape.mirrors else 0 :]

    def best_ridge(self, folds: Indexes) -> float:
        """Loosen it for as long as the folds gain by that."""
        best, least = _WORD_RIDGES[0], np.inf
        for ridge in _WORD_RIDGES:
            loss = 0.0
            for fold in range(FOLDS):
                bias, weights = self._solve(folds != fold, ridge)
                logits = bias + self._design[folds == fold] @ weights @ self._loadings
                loss -= (self._targets[folds == fold] * log_softmax(logits, axis=1)).sum()
            if loss >= least:
                break
            best, least = ridge, loss
        return best

    def model(self, ridge: float = _WORD_RIDGES[0]) -> LinearModel:
        bias, weights = self._solve(np.ones(len(self._targets), bool), ridge)
        return LinearModel(
            bias=bias.round(_DIGITS).tolist(),
            loadings=self._loadings.tolist(),
            weights=dict(zip(self._names, weights.round(_DIGITS).tolist(), strict=True)),
        )

    def _solve(self, rows: Mask, ridge: float) -> tuple[Floats, Floats]:
        design, targets, loadings = self._design[rows], self._targets[rows], self._loadings
        across, masses, biases = design.T.tocsr(), targets.sum(axis=1)[:, None], len(self._biased)
        ridges = np.repeat(np.where(self._is_word, ridge, _MEASURE_RIDGE), len(loadings))
        penalty = np.concatenate([np.full(biases, _BIAS_RIDGE), ridges])
        # In units of their curvature the weights converge alike, and in far fewer steps.
        uses: Floats = np.repeat(design.power(2).sum(axis=0), len(loadings))
        units = 1 / np.sqrt(penalty + np.concatenate([np.full(biases, len(targets)), uses]) / 50)

        def parts(flat: Floats) -> tuple[Floats, Floats]:
            return flat[:biases] @ self._biased, flat[biases:].reshape(-1, len(loadings))

        def loss(scaled: Floats) -> tuple[float, Floats]:
            bias, weights = parts(flat := scaled * units)
            logs = log_softmax(bias + design @ weights @ loadings, axis=1)
            misses = np.exp(logs) * masses - targets
            slopes = (self._biased @ misses.sum(axis=0), (across @ (misses @ loadings.T)).ravel())
            value = (penalty * flat**2).sum() / 2 - (targets * logs).sum()
            return float(value), (np.concatenate(slopes) + penalty * flat) * units

        start = np.zeros(len(penalty))
        with threadpool_limits(1, "blas"):  # on a busy machine, its threads cost ten times the work
            found = minimize(
                loss, start, jac=True, method="L-BFGS-B", tol=1e-6, options={"maxiter": _MOST_STEPS}
            )
        return parts(found.x * units)


def blend(*models: LinearModel) -> LinearModel:
    """Return the model whose logits are the mean of theirs."""
    weights: dict[str, Floats] = {}
    for model in models:
        for name, its in model.weights.items():
            weights[name] = weights.get(name, 0.0) + np.array(its) / len(models)
    return LinearModel(
        bias=np.mean([model.bias for model in models], axis=0).tolist(),
        loadings=models[0].loadings,
        weights={name: its.tolist() for name, its in weights.items()},
    )


def _usable_names(rows: Sequence[Features]) -> list[str]:
    uses = Counter(name for row in rows for name, value in row.items() if value)
    words = [name for name, n in uses.most_common() if WORD_MARK in name and n >= _FEWEST_USES]
    return sorted([*words[:_MOST_WORDS], *(name for name in uses if WORD_MARK not in name)])


def _matrix(rows: Sequence[Features], names: Sequence[str]) -> "csr_array[np.float64]":
    column_of = {name: column for column, name in enumerate(names)}
    values, columns, ends = array("d"), array("q"), array("q", [0])
    for row in rows:
        known = [name for name in row if name in column_of]
        values.extend(row[name] for name in known)
        columns.extend(column_of[name] for name in known)
        ends.append(len(values))
    parts = (np.array(values), np.array(columns), np.array(ends))
    return csr_array(parts, shape=(len(rows), len(names)))
