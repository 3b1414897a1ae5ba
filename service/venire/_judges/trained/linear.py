"""From the features of an item's outputs to the odds of each verdict.

A task with two sides or a scale has one score, and `classify` has one for each label. A pair's
score is the first output's less the second's, so swapping them swaps the verdict exactly.
"""

from collections.abc import Sequence
from math import exp, fsum

from msgspec import Struct

from venire._judges.encoder.odds import outcomes_of
from venire._judges.trained.features import Features
from venire._panel.tasks import Task
from venire._panel.tasks.shapes import Categorical, Numeric


class LinearModel(Struct, frozen=True, kw_only=True):
    bias: list[float]  # for each verdict
    loadings: list[list[float]]  # for each score, what it adds to each verdict's logit
    weights: dict[str, list[float]] = {}  # for each feature, what it adds to each score

    def odds(self, outputs: Sequence[Features]) -> list[float]:
        scores = [0.0] * len(self.loadings)
        for name, value in contrasted(outputs).items():
            for index, weight in enumerate(self.weights.get(name, ())):
                scores[index] += weight * value
        logits = self.bias
        for score, loading in zip(scores, self.loadings, strict=True):
            logits = [logit + score * each for logit, each in zip(logits, loading, strict=True)]
        top = max(logits)
        odds = [exp(logit - top) for logit in logits]
        total = fsum(odds)
        return [each / total for each in odds]


def contrasted(outputs: Sequence[Features]) -> Features:
    if len(outputs) == 1:
        return outputs[0]
    first, second = outputs
    return {name: first.get(name, 0.0) - second.get(name, 0.0) for name in sorted(first | second)}


def loadings_of(task: Task) -> list[list[float]]:
    count = len(outcomes_of(task))
    if isinstance(task.shape, Categorical):
        return [[float(row == column) for column in range(count)] for row in range(count)]
    if isinstance(task.shape, Numeric):  # a higher score tilts the odds toward the top of the scale
        return [[4 * step / (count - 1) - 2 for step in range(count)]]
    return [[0.5, -0.5, 0.0][:count]]
