"""Whether a new fit errs more on the latest labels than on those before them.

A fit weighs all labels alike, so frequent refits would absorb a decline a few labels at a time.
Each fit therefore looks back over every label, in the order of arrival, and not only to the last
version.
"""

from collections.abc import Mapping, Sequence
from itertools import chain
from math import log
from typing import NamedTuple

from msgspec import structs

from venire._stats.drift.baseline import Baseline, ErrorRate
from venire._stats.drift.cusum import Cusum, step
from venire._stats.drift.error_tests import ErrorTest, error_tests
from venire._stats.drift.observation import Observation
from venire._stats.drift.state import DriftEvidence

# The log-likelihood ratio's limit lies this far under the CUSUM's. It allows for every split at
# every refit, and was set by simulation.
_UNDER_CUSUM = 1.0
_AFTER_WITHDRAWAL = 1.645**2 / 2  # one-sided, at 5%

Periods = Sequence[Sequence[float]]  # the losses on random labels, from one mark to the next


class Rise(NamedTuple):
    start: int  # the first period of the later labels
    before: ErrorRate
    after: ErrorRate
    evidence: float  # the log-likelihood ratio of a rise, to none


class RefitFinding(NamedTuple):
    belied_by: ErrorTest | None  # the test that shows that the fit's guarantee would not hold
    rise: Rise | None  # that test's, or else the panel's
    carried: DriftEvidence  # where the new version's tests start


def check_refit(
    periods: Sequence[Sequence[Observation]],
    baseline: Baseline,
    *,
    worth: float,
    suspect: Mapping[tuple[str, str | None], Sequence[int]],
) -> RefitFinding:
    """Run each test that can withdraw a guarantee. `worth` is what one label counts for.

    `suspect` has the periods that withdrawals name, by a test's kind and judge. A rise from one of
    those has been seen before, so it takes far less evidence to confirm it.
    """
    carried, panels_rise = DriftEvidence(), None
    for test in (each for each in error_tests(baseline) if each.withdraws):
        losses = [[x for x in map(test.loss, period) if x is not None] for period in periods]
        rises = _rises(losses, worth)
        for start in suspect.get((test.kind, test.judge), ()):
            if start in rises and rises[start].evidence >= _AFTER_WITHDRAWAL:
                return RefitFinding(test, rises[start], DriftEvidence())
        if steepest := max(rises.values(), key=lambda rise: rise.evidence, default=None):
            cusum = _sum_since(steepest, losses, worth)
            if max(steepest.evidence + _UNDER_CUSUM, cusum.total) >= test.limit:
                return RefitFinding(test, steepest, DriftEvidence())
            test.keep(carried, cusum)
        if test.kind == "panel_error":
            panels_rise = steepest
    return RefitFinding(None, panels_rise, carried)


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
