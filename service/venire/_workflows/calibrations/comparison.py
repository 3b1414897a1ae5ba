"""What a new version changes for callers, beside the one that was active."""

from collections.abc import Collection

from venire._panel.calibrated.certificate import Bounds, certified_step, certify
from venire._schema.api.calibration import Calibration
from venire._schema.api.labels import (
    BoundChange,
    CalibrationWarning,
    VersionComparison,
    VersionFigures,
)


def compare_versions(
    old: Calibration, new: Calibration, in_use: Collection[Bounds]
) -> VersionComparison:
    used = {each.max_error for each in in_use if each.max_error}
    bounds = {*used, *(offer.max_error for offer in (*old.report.offers, *new.report.offers))}
    return VersionComparison(
        against=old.version,
        before=_figures(old),
        after=_figures(new),
        bounds=[
            BoundChange(
                max_error=bound,
                in_use=bound in used,
                decided_before=_decided(old, bound),
                decided_after=_decided(new, bound),
            )
            for bound in sorted(bounds)
        ],
    )


def lost_bounds(
    old: Calibration, new: Calibration, in_use: Collection[Bounds]
) -> list[CalibrationWarning]:
    lost = (each for each in in_use if _certifies(old, each) and not _certifies(new, each))
    return [_loss_of(bounds, old, new) for bounds in lost]


def _certifies(version: Calibration, bounds: Bounds) -> bool:
    """A bound on false passes is of no use where it is kept by passing nothing."""
    ladder = version.benches[0].ladder
    if (step := certified_step(ladder, bounds)) is None:
        return False
    test = ladder[step]
    return bool(test.passes.good_passed if bounds.max_false_pass and test.passes else test.decided)


def _loss_of(bounds: Bounds, old: Calibration, new: Calibration) -> CalibrationWarning:
    asked = " with ".join(f"`{name}` {most:g}" for name, most in bounds._asdict().items() if most)
    if bounds.max_false_pass:
        change = "passes good answers under that, and the new version would pass none."
    else:
        lowest = new.report.lowest_error
        change = "certifies that, and the new version does not, so they would all abstain. "
        change += "It certifies none." if lowest is None else f"Its lowest is {lowest:g}."
    detail = f"Callers ask for {asked}. Version {old.version} {change}"
    return CalibrationWarning("bound_lost", detail)


def _figures(version: Calibration) -> VersionFigures:
    report = version.report
    return VersionFigures(
        labels=report.labels,
        accuracy=report.panel.accuracy,
        lowest_error=report.lowest_error,
        cost_per_verdict_usd=report.cost_per_verdict_usd,
    )


def _decided(version: Calibration, max_error: float) -> float:
    passed = certify(version.benches[0].ladder, max_error)
    return passed.decided if passed else 0.0
