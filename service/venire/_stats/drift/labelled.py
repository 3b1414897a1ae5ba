"""Counts the random labels that came after a fit, and raises the alarms that they justify."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from venire._stats.drift.baseline import Baseline, ErrorRate
from venire._stats.drift.cusum import Cusum, step
from venire._stats.drift.error_tests import ErrorTest, error_tests
from venire._stats.drift.kendall import has_fallen
from venire._stats.drift.observation import Observation
from venire._stats.drift.state import DriftEvidence
from venire._stats.drift.summary import MAX_POINTS, point_of, window_tau


def count_labels(
    monitor: DriftEvidence,
    baseline: Baseline,
    observations: Iterable[Observation],
    *,
    window: int,
    min_kendall_tau: float,
    now: datetime,
) -> None:
    tests = error_tests(baseline)
    for observation in observations:
        _test_errors(monitor, tests, observation, now)
        monitor.window.append(observation)
        del monitor.window[:-window]
        monitor.labels += 1
        monitor.counted_at = now
        if monitor.labels % monitor.history_stride == 0:
            _add_point(monitor, baseline, now)
    _test_tau(monitor, baseline, min_kendall_tau, now)


def _test_errors(
    monitor: DriftEvidence, tests: Sequence[ErrorTest], seen: Observation, now: datetime
) -> None:
    """A sum that has reached its limit stays there, as its alarm does."""
    mates = [earlier for earlier in monitor.window if earlier.group == seen.group]
    for test in tests:
        if test.fitted is None:
            continue
        cusum, loss = test.sum_in(monitor), test.loss(seen)
        if loss is not None and cusum.total < test.limit:
            group = [each for each in map(test.loss, mates) if each is not None]
            test.keep(monitor, cusum := step(cusum, test.fitted, loss, group=group))
        if cusum.total >= test.limit:
            detail = _rise(test, cusum, test.fitted)
            monitor.alarm(test.kind, test.judge, detail, now=now, withdraws=test.withdraws)


def _rise(test: ErrorTest, cusum: Cusum, fitted: ErrorRate) -> str:
    who = f"The judge `{test.judge}`" if test.judge else "The panel"
    detail = (
        f"{who} was wrong on {cusum.errors / cusum.labels:.0%} of {cusum.labels} new {test.labels} "
        f"in a row, against {(cusum.against or fitted).error:.0%} in the fit."
    )
    return (
        f"{detail} The early stop relies on it most." if test.judge and test.withdraws else detail
    )


def _test_tau(monitor: DriftEvidence, baseline: Baseline, floor: float, now: datetime) -> None:
    fitted, tau = baseline.kendall_tau, window_tau(monitor)
    if fitted is None or tau is None or baseline.panel is None:
        return
    if has_fallen(tau, fitted=fitted, fitted_labels=baseline.panel.labels, floor=floor):
        detail = (
            f"Kendall's τ-b is {tau.value:.2f} over the last {tau.n} labels, against {fitted:.2f} "
            "in the fit."
        )
        monitor.alarm("kendall_tau", None, detail, now=now)


def _add_point(monitor: DriftEvidence, baseline: Baseline, now: datetime) -> None:
    monitor.history.append(point_of(monitor, baseline, now))
    if len(monitor.history) >= MAX_POINTS:
        monitor.history_stride *= 2
        monitor.history = [p for p in monitor.history if p.labels % monitor.history_stride == 0]
