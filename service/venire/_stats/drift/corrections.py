"""Counts labels that were corrected after a fit, and withdraws a guarantee that they belie."""

from collections.abc import Mapping
from datetime import datetime
from math import sqrt

from venire._schema.api.calibration import FitReport
from venire._stats.drift.baseline import label_worth, widest
from venire._stats.drift.state import DriftEvidence

_Z = 2.33  # one-sided, at 1%


def count_corrections(
    monitor: DriftEvidence,
    report: FitReport,
    changes: Mapping[str, float],
    reposted: Mapping[str, float],
    *,
    now: datetime,
) -> None:
    """`changes` has, by label, the panel's loss as it is corrected less its loss as it was.

    `reposted` has its loss on labels that were deleted and posted again. What those had said is
    erased, so they are taken to have held as many of the fit's errors as they could.
    """
    kept = {id: change for id, change in monitor.corrections.items() if id not in reposted}
    monitor.corrections = kept | dict(changes)
    monitor.reposted |= reposted
    if not report.curve:
        return
    certified, labels = widest(report.curve), report.held_out + monitor.labels
    known_errors = min(len(monitor.reposted), certified.error * labels)
    new_errors = max(sum(monitor.reposted.values()) - known_errors, 0)
    error = certified.error + (sum(monitor.corrections.values()) + new_errors) / labels
    effective = labels * label_worth(report.curve, report.held_out)
    if error > certified.bound + _Z * sqrt(certified.bound * (1 - certified.bound) / effective):
        changed = len(monitor.corrections | monitor.reposted)
        detail = (
            f"With {changed} labels corrected or posted again, the panel is wrong on "
            f"{min(error, 1):.0%} of its labels. The fit certified at most {certified.bound:.1%}."
        )
        monitor.alarm("corrections", None, detail, now=now)
