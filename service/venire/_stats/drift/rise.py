"""Whether a new fit errs more on the latest labels than on those before them.

A fit weighs all labels alike, so frequent refits would absorb a decline a few labels at a time.
Each fit therefore looks back over every label, in the order of arrival, and not only to the last
version.
"""

from collections.abc import Sequence
from itertools import chain
from math import log
from typing import NamedTuple

from msgspec import structs

from venire._stats.drift.baseline import ErrorRate
from venire._stats.drift.cusum import PANEL_LIMIT, Cusum, step

# Of the log-likelihood ratio. It allows for every split at every refit, and was set by simulation.
_LIMIT = 8.0
_AFTER_WITHDRAWAL = 1.645**2 / 2  # one-sided, at 5%

Periods = Sequence[Sequence[float]]  # the losses on random labels, from one mark to the next


class Rise(NamedTuple):
    start: int  # the first period of the later labels
    before: ErrorRate
    after: ErrorRate
    evidence: float  # the log-likelihood ratio of a rise, to none


class RefitFinding(NamedTuple):
    rise: Rise | None  # the likeliest
    is_belied: bool  # whether the fit's guarantee would not hold
    carried: Cusum  # where the new version's test of the panel starts


def check_refit(periods: Periods, *, worth: float, suspect: Sequence[int] = ()) -> RefitFinding:
    """`worth` is what one label counts for. A withdrawal makes the periods that it names `suspect`.

    A rise from one of those has been seen before, so it takes far less evidence to confirm it.
    """
    rises = _rises(periods, worth)
    for start in suspect:
        if start in rises and rises[start].evidence >= _AFTER_WITHDRAWAL:
            return RefitFinding(rises[start], True, Cusum())
    steepest = max(rises.values(), key=lambda rise: rise.evidence, default=None)
    if steepest is None:
        return RefitFinding(None, False, Cusum())
    carried = _sum_since(steepest, periods, worth)
    is_belied = steepest.evidence >= _LIMIT or carried.total >= PANEL_LIMIT
    return RefitFinding(steepest, is_belied, carried)


def _rises(periods: Periods, worth: float) -> dict[int, Rise]:
    errors, labels = sum(map(sum, periods)), sum(map(len, periods))
    rises, old_errors, old = {}, 0.0, 0
    for start, losses in enumerate(periods):
        new_errors, new = errors - old_errors, labels - old
        if old and new and new_errors * old > old_errors * new:
            split = _likelihood(old_errors, old) + _likelihood(new_errors, new)
            before, after = ErrorRate(old_errors / old, old), ErrorRate(new_errors / new, new)
            rises[start] = Rise(start, before, after, worth * (split - _likelihood(errors, labels)))
        old_errors, old = old_errors + sum(losses), old + len(losses)
    return rises


def _likelihood(errors: float, labels: int) -> float:
    return sum(count * log(count / labels) for count in (errors, labels - errors) if count > 0)


def _sum_since(rise: Rise, periods: Periods, worth: float) -> Cusum:
    """Held against the earlier labels alone: the fit's own figure already includes the rise."""
    before, cusum = ErrorRate(rise.before.error, rise.before.labels * worth), Cusum()
    for loss in chain.from_iterable(periods[rise.start :]):
        cusum = step(cusum, before, loss)
    if not cusum.total:
        return cusum
    return structs.replace(cusum, total=cusum.total * worth, against=before)
