"""A calibration and its versions, as callers are shown them."""

from collections.abc import Mapping

from msgspec import structs

from venire._engine.loaded_calibration import LoadedCalibration
from venire._panel.warnings import gone_detail
from venire._schema.api.calibration import Calibration, TargetProgress
from venire._schema.api.drift import Alarm, Drift
from venire._schema.api.labels import (
    CalibrationScope,
    CalibrationState,
    CalibrationSummary,
    CalibrationWarning,
    State,
    VersionSummary,
)
from venire._stats.drift.baseline import baseline_of
from venire._stats.drift.state import DriftEvidence
from venire._stats.drift.summary import drift_of
from venire._workflows.calibrations.question import full_scope
from venire._workflows.calibrations.records import FitRecord, VersionNote
from venire._workflows.calibrations.store import Head


def stored_state(
    head: Head,
    loaded: LoadedCalibration | None,
    fit: FitRecord | None,
    monitor: DriftEvidence,
    risks: list[CalibrationWarning],
    *,
    target: TargetProgress | None,
    min_kendall_tau: float,
) -> CalibrationState:
    error = fit.error if fit else None
    is_fitting = head.fit_job or (fit and fit.cancelled_job)
    state: State = "failed" if error else "fitting" if is_fitting else _state_of(loaded)
    served = _served_scope(head.scope, loaded.calibration) if loaded else None
    changes = [_scope_changed(head.scope, served)] if served else []
    if monitor.corrections:
        changes.append(corrections_warning(len(monitor.corrections)))
    return CalibrationState(
        name=head.address.name,
        state=state,
        version=head.active,
        staged=head.staged,
        provisional=bool(loaded and loaded.calibration.provisional),
        labels=head.labels,
        target=target,
        scope=head.scope,
        served_scope=served,
        stale=loaded.standing.stale if loaded else None,
        drift=_drift(loaded, monitor, min_kendall_tau),
        fit=fit.progress if fit else None,
        error=error,
        warnings=[*risks, *changes, *_gone(loaded), *(fit.warnings if fit else ())],
        report=loaded.calibration.report if loaded else None,
        comparison=fit.comparison if fit else None,
    )


def mounted_state(loaded: LoadedCalibration) -> CalibrationState:
    version, alarms = loaded.calibration, _withdrawing(loaded)
    return CalibrationState(
        name=version.name,
        state=_state_of(loaded),
        version=version.version,
        provisional=version.provisional,
        labels=0,
        scope=scope_of(version),
        mounted=True,
        drift=Drift(alert=bool(alarms), withdrawn=bool(alarms), alarms=alarms),
        stale=loaded.standing.stale,
        warnings=_gone(loaded),
        report=version.report,
    )


def summary_of(state: CalibrationState) -> CalibrationSummary:
    state = structs.replace(state, drift=structs.replace(state.drift, history=[]))
    return CalibrationSummary(
        **{f: getattr(state, f) for f in CalibrationSummary.__struct_fields__}
    )


def scope_of(version: Calibration) -> CalibrationScope:
    return full_scope(version.scope, familiarity=any(j.familiarity for j in version.judges))


def stored_versions(head: Head, notes: Mapping[int, VersionNote]) -> list[VersionSummary]:
    unwithdrawn = head.unwithdrawn
    return [
        VersionSummary(
            version=number,
            active=number == head.active,
            withdrawn=bool(head.withdrawals) and number not in unwithdrawn,
            provisional=note.provisional,
            source=note.source,
            created_at=note.created_at,
            labels=note.labels,
            accuracy=note.accuracy,
            lowest_error=note.lowest_error,
        )
        for number, note in sorted(notes.items(), reverse=True)
    ]


def mounted_version(loaded: LoadedCalibration) -> VersionSummary:
    version = loaded.calibration
    return VersionSummary(
        version=version.version,
        active=True,
        withdrawn=loaded.standing.withdrawn is not None,
        provisional=version.provisional,
        source="mount",
        created_at=None,
        labels=version.report.labels,
        accuracy=version.report.panel.accuracy,
        lowest_error=version.report.lowest_error,
    )


def corrections_warning(labels: int) -> CalibrationWarning:
    detail = (
        f"Labels corrected since the active version was fitted: {labels:,}. Its guarantee rests on "
        "what they said before, and is withdrawn if they belie it. Fit again."
    )
    return CalibrationWarning("labels_corrected", detail)


def _drift(loaded: LoadedCalibration | None, monitor: DriftEvidence, floor: float) -> Drift:
    if loaded is None:
        return Drift(min_kendall_tau=floor)
    if not monitor.withdrawal:
        monitor = structs.replace(monitor, alarms=[*_withdrawing(loaded), *monitor.alarms])
    baseline = baseline_of(loaded.calibration, loaded.standing.gone)
    return drift_of(monitor, baseline, min_kendall_tau=floor)


def _withdrawing(loaded: LoadedCalibration) -> list[Alarm]:
    if (cause := loaded.standing.withdrawn) is None:
        return []
    detail = f"Under version {cause.version}: {cause.alarm.detail}"
    return [structs.replace(cause.alarm, detail=detail, withdraws=True)]


def _gone(loaded: LoadedCalibration | None) -> list[CalibrationWarning]:
    if loaded is None or loaded.is_stale or not loaded.standing.gone:
        return []
    return [CalibrationWarning("judge_gone", gone_detail(loaded.standing.gone))]


def _served_scope(scope: CalibrationScope, version: Calibration) -> CalibrationScope | None:
    """Return None where it is `scope`. A fit may measure familiarity, and find no use for it."""
    familiarity = scope.familiarity or scope_of(version).familiarity
    served = full_scope(version.scope, familiarity=familiarity)
    return None if served == scope else served


def _scope_changed(scope: CalibrationScope, served: CalibrationScope) -> CalibrationWarning:
    fields = (f"`{f}`" for f in scope.__struct_fields__ if getattr(scope, f) != getattr(served, f))
    detail = (
        f"The active version was fitted with another {' and '.join(fields)}. Requests get "
        "`served_scope` until the next fit."
    )
    return CalibrationWarning("scope_changed", detail)


def _state_of(loaded: LoadedCalibration | None) -> State:
    return "empty" if loaded is None else "stale" if loaded.is_stale else "ready"
