"""The monitor's state, as callers see it."""

from collections.abc import Iterable
from datetime import datetime

from venire._schema.api.drift import Drift, DriftPoint, ErrorTrend
from venire._stats.drift.baseline import Baseline, ErrorRate
from venire._stats.drift.cusum import PANEL_LIMIT, Cusum, judge_limit
from venire._stats.drift.kendall import Tau, tau_b
from venire._stats.drift.state import DriftEvidence

MAX_POINTS = 100
_DIGITS = 4


def drift_of(monitor: DriftEvidence, baseline: Baseline, *, min_kendall_tau: float) -> Drift:
    history, window = monitor.history, monitor.window
    if monitor.counted_at and not (history and history[-1].labels == monitor.labels):
        history = [*history, point_of(monitor, baseline, monitor.counted_at)]
    levels = _judge_levels(monitor, baseline)
    return Drift(
        kendall_tau=history[-1].kendall_tau if history else None,
        alert=bool(monitor.alarms),
        withdrawn=monitor.withdrawal is not None,
        alarms=monitor.alarms,
        fitted_kendall_tau=baseline.kendall_tau,
        min_kendall_tau=min_kendall_tau,
        labels=monitor.labels,
        window=len(window),
        panel=_panel_trend(monitor, baseline),
        judges={
            judge: _trend(levels[judge], (seen.judges.get(judge) for seen in window), fitted)
            for judge, fitted in baseline.judges.items()
        },
        history=history,
        canary=monitor.canary,
        refit=monitor.refit,
    )


def point_of(monitor: DriftEvidence, baseline: Baseline, now: datetime) -> DriftPoint:
    tau, panel = window_tau(monitor), _panel_trend(monitor, baseline)
    return DriftPoint(
        labels=monitor.labels,
        at=now,
        kendall_tau=None if tau is None else round(tau.value, _DIGITS),
        error=panel.error,
        level=panel.level,
        judges=_judge_levels(monitor, baseline),
    )


def window_tau(monitor: DriftEvidence) -> Tau | None:
    ranked = [(*seen.ranks, seen.group) for seen in monitor.window if seen.ranks]
    if not ranked:
        return None
    scores, labels, groups = zip(*ranked, strict=True)
    return tau_b(scores, labels, groups)


def _panel_trend(monitor: DriftEvidence, baseline: Baseline) -> ErrorTrend:
    losses = (seen.panel for seen in monitor.window)
    return _trend(_level(monitor.panel, PANEL_LIMIT), losses, baseline.panel)


def _trend(level: float, losses: Iterable[float | None], fitted: ErrorRate | None) -> ErrorTrend:
    known = [loss for loss in losses if loss is not None]
    return ErrorTrend(
        level=level,
        error=round(sum(known) / len(known), _DIGITS) if known else None,
        fitted_error=fitted.error if fitted else None,
        n=len(known),
    )


def _judge_levels(monitor: DriftEvidence, baseline: Baseline) -> dict[str, float]:
    limit = judge_limit(len(baseline.judges))
    return {judge: _level(monitor.judges.get(judge), limit) for judge in baseline.judges}


def _level(cusum: Cusum | None, limit: float) -> float:
    return round(min(cusum.total / limit, 1.0), _DIGITS) if cusum else 0.0
