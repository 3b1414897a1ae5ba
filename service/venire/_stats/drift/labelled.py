"""Counts the random labels that came after a fit, and raises the alarms that they justify."""

from collections.abc import Iterable
from datetime import datetime

from venire._stats.drift.baseline import Baseline, ErrorRate
from venire._stats.drift.cusum import PANEL_LIMIT, Cusum, judge_limit, step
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
    for observation in observations:
        _test_errors(monitor, baseline, observation, now)
        monitor.window.append(observation)
        del monitor.window[:-window]
        monitor.labels += 1
        monitor.counted_at = now
        if monitor.labels % monitor.history_stride == 0:
            _add_point(monitor, baseline, now)
    _test_tau(monitor, baseline, min_kendall_tau, now)


def _test_errors(
    monitor: DriftEvidence, baseline: Baseline, seen: Observation, now: datetime
) -> None:
    """A sum that has reached its limit stays there, as its alarm does."""
    mates = [earlier for earlier in monitor.window if earlier.group == seen.group]
    if baseline.panel and seen.panel is not None and monitor.panel.total < PANEL_LIMIT:
        group = [mate.panel for mate in mates if mate.panel is not None]
        monitor.panel = step(monitor.panel, baseline.panel, seen.panel, group=group)
        if monitor.panel.total >= PANEL_LIMIT:
            detail = _rise("The panel", monitor.panel, baseline.panel)
            monitor.alarm("panel_error", None, detail, now=now)

    limit = judge_limit(len(baseline.judges))
    for judge, fitted in baseline.judges.items():
        cusum = monitor.judges.get(judge) or Cusum()
        if judge in seen.judges and cusum.total < limit:
            group = [mate.judges[judge] for mate in mates if judge in mate.judges]
            monitor.judges[judge] = cusum = step(cusum, fitted, seen.judges[judge], group=group)
            if cusum.total >= limit:
                detail = _rise(f"The judge `{judge}`", cusum, fitted)
                # The panel's test hears the others correct this judge. An early stop may not.
                if is_first := judge == baseline.first_judge:
                    detail += " The early stop relies on it most."
                monitor.alarm("judge_error", judge, detail, now=now, withdraws=is_first)


def _rise(who: str, cusum: Cusum, fitted: ErrorRate) -> str:
    return (
        f"{who} was wrong on {cusum.errors / cusum.labels:.0%} of {cusum.labels} new labels in a "
        f"row, against {(cusum.against or fitted).error:.0%} in the fit."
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
