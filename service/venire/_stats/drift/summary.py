"""The monitor's state, as callers see it."""

from datetime import datetime

from venire._schema.api.drift import Drift, DriftPoint, ErrorTrend
from venire._stats.drift.baseline import Baseline
from venire._stats.drift.error_tests import ErrorTest, error_tests
from venire._stats.drift.kendall import Tau, tau_b
from venire._stats.drift.state import DriftEvidence

MAX_POINTS = 100
_DIGITS = 4


def drift_of(monitor: DriftEvidence, baseline: Baseline, *, min_kendall_tau: float) -> Drift:
    history, window = monitor.history, monitor.window
    if monitor.counted_at and not (history and history[-1].labels == monitor.labels):
        history = [*history, point_of(monitor, baseline, monitor.counted_at)]
    tests = error_tests(baseline)
    return Drift(
        kendall_tau=history[-1].kendall_tau if history else None,
        alert=bool(monitor.alarms),
        withdrawn=monitor.withdrawal is not None,
        alarms=monitor.alarms,
        fitted_kendall_tau=baseline.kendall_tau,
        min_kendall_tau=min_kendall_tau,
        labels=monitor.labels,
        window=len(window),
        panel=_trend(monitor, tests[0]),
        false_passes=next((_trend(monitor, t) for t in tests if t.kind == "false_passes"), None),
        judges={test.judge: _trend(monitor, test) for test in tests if test.judge},
        history=history,
        canary=monitor.canary,
        refit=monitor.refit,
    )


def point_of(monitor: DriftEvidence, baseline: Baseline, now: datetime) -> DriftPoint:
    tests = error_tests(baseline)
    tau, panel = window_tau(monitor), _trend(monitor, tests[0])
    return DriftPoint(
        labels=monitor.labels,
        at=now,
        kendall_tau=None if tau is None else round(tau.value, _DIGITS),
        error=panel.error,
        level=panel.level,
        judges={test.judge: _level(monitor, test) for test in tests if test.judge},
        false_passes=next((_level(monitor, t) for t in tests if t.kind == "false_passes"), None),
    )


def window_tau(monitor: DriftEvidence) -> Tau | None:
    ranked = [(*seen.ranks, seen.group) for seen in monitor.window if seen.ranks]
    if not ranked:
        return None
    scores, labels, groups = zip(*ranked, strict=True)
    return tau_b(scores, labels, groups)


def _trend(monitor: DriftEvidence, test: ErrorTest) -> ErrorTrend:
    known = [loss for loss in map(test.loss, monitor.window) if loss is not None]
    return ErrorTrend(
        level=_level(monitor, test),
        error=round(sum(known) / len(known), _DIGITS) if known else None,
        fitted_error=test.fitted.error if test.fitted else None,
        n=len(known),
    )


def _level(monitor: DriftEvidence, test: ErrorTest) -> float:
    return round(min(test.sum_in(monitor).total / test.limit, 1.0), _DIGITS)
