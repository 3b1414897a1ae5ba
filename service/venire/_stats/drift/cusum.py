"""A CUSUM test for a rise in an error rate that is itself only an estimate.

Each label adds the log-likelihood ratio of "the odds of an error have risen" to "they have not".
The second is not the fit's figure taken as exact, but what that figure predicts together with the
labels since the sum last stood at 0. So a fit that was lucky explains a mild excess away, and the
fewer its labels, the more it explains.
"""

from collections.abc import Sequence
from math import log

from msgspec import Struct

from venire._stats.drift.baseline import ErrorRate

# At a limit of h, the worst steady error rate alarms in about 150·exp(-h) of runs of 2,000 labels.
PANEL_LIMIT = 9.0
FALSE_PASS_LIMIT = 10.0  # higher, since its false alarms add to the panel's
_JUDGES_LIMIT = 8.5  # shared out among the judges
_LEAST_RISE, _GREATEST_RISE = 1.5, 3.0
# As if a correlation of a seventh joined the errors of one group.
_GROUP_PRIOR_LABELS = 6.0


class Cusum(Struct, frozen=True, array_like=True):
    total: float = 0.0
    errors: float = 0.0  # since `total` last stood at 0
    labels: int = 0
    against: ErrorRate | None = None  # in place of the fit's rate, where a sum began before the fit


def judge_limit(judges: int) -> float:
    """Each further judge is another chance of a false alarm."""
    return _JUDGES_LIMIT + log(max(judges, 1))


def step(cusum: Cusum, fitted: ErrorRate, loss: float, *, group: Sequence[float] = ()) -> Cusum:
    """Add one label's `loss`, from 0 to 1. `group` holds the earlier losses of its group."""
    fitted = cusum.against or fitted
    errors = fitted.error * fitted.labels + 0.5  # Jeffreys's prior: no fit proves an error of 0
    expected = (errors + cusum.errors) / (fitted.labels + 1 + cusum.labels)
    # A judge that already errs often can only fall as far as a coin's odds.
    to_chance = (fitted.labels + 1 - errors) / errors
    rise = min(max(to_chance, _LEAST_RISE), _GREATEST_RISE)
    steady = _given(group, expected)
    risen = _given(group, rise * expected / (1 + expected * (rise - 1)))
    total = cusum.total + loss * log(risen / steady) + (1 - loss) * log((1 - risen) / (1 - steady))
    if total <= 0:
        return Cusum()
    return Cusum(total, cusum.errors + loss, cusum.labels + 1, cusum.against)


def _given(group: Sequence[float], error: float) -> float:
    """The more a group has shown of itself, the less its next label says about all the others."""
    return (error * _GROUP_PRIOR_LABELS + sum(group)) / (_GROUP_PRIOR_LABELS + len(group))
