"""A calibration and its versions, as callers are shown them."""

from collections.abc import Mapping

from msgspec import structs

from venire._calibrations.question import full_scope
from venire._calibrations.records import FitRecord, VersionNote
from venire._calibrations.shelf import Head
from venire._contract.calibration import Calibration
from venire._contract.drift import Drift
from venire._contract.labels import (
    CalibrationScope,
    CalibrationState,
    CalibrationSummary,
    CalibrationWarning,
    State,
    VersionSummary,
)
from venire._engine.standing import Standing


def stored_state(
    head: Head,
    standing: Standing | None,
    fit: FitRecord | None,
    drift: Drift,
    risks: list[CalibrationWarning],
) -> CalibrationState:
    error = fit.error if fit else None
    state: State = "failed" if error else "fitting" if head.fit_job else _state_of(standing)
    served = _served_scope(head.scope, standing.calibration) if standing else None
    changes = [_scope_changed(head.scope, served)] if served else []
    return CalibrationState(
        name=head.address.name,
        state=state,
        version=head.active,
        labels=head.labels,
        scope=head.scope,
        served_scope=served,
        stale=_staleness(standing),
        drift=drift,
        fit=fit.progress if fit else None,
        error=error,
        warnings=[*risks, *changes, *(fit.warnings if fit else ())],
        report=standing.calibration.report if standing else None,
    )


def mounted_state(standing: Standing) -> CalibrationState:
    version = standing.calibration
    return CalibrationState(
        name=version.name,
        state=_state_of(standing),
        version=version.version,
        labels=0,
        scope=scope_of(version),
        mounted=True,
        drift=Drift(),
        stale=_staleness(standing),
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
    return [
        VersionSummary(
            version=number,
            active=number == head.active,
            source=note.source,
            created_at=note.created_at,
            labels=note.labels,
            accuracy=note.accuracy,
            lowest_error=note.lowest_error,
        )
        for number, note in sorted(notes.items(), reverse=True)
    ]


def mounted_version(version: Calibration) -> VersionSummary:
    return VersionSummary(
        version=version.version,
        active=True,
        source="mount",
        created_at=None,
        labels=version.report.labels,
        accuracy=version.report.panel.accuracy,
        lowest_error=version.report.lowest_error,
    )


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


def _state_of(standing: Standing | None) -> State:
    return "empty" if standing is None else "stale" if _staleness(standing) else "ready"


def _staleness(standing: Standing | None) -> str | None:
    withdrawal = standing.withdrawal if standing else None
    return withdrawal.cause if withdrawal and withdrawal.kind == "stale" else None
