"""A fit weighs old and new labels alike, so its guarantee holds only if it does as well on both."""

import hashlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from msgspec import structs

from venire._schema.api.calibration import Calibration
from venire._schema.api.drift import RecordedWithdrawal
from venire._schema.errors import ProblemError
from venire._stats.drift.baseline import baseline_of, label_worth
from venire._stats.drift.error_tests import ERROR_KINDS, ErrorTest
from venire._stats.drift.observation import Observation
from venire._stats.drift.rise import Rise, check_refit
from venire._workflows.calibrations.evidence import PlacedWithdrawal
from venire._workflows.calibrations.monitoring.auto_refit import observer_for
from venire._workflows.calibrations.monitoring.drift_state import DriftState
from venire._workflows.calibrations.monitoring.drift_store import DriftStore
from venire._workflows.calibrations.records import JudgedLabel
from venire._workflows.calibrations.staleness import StalenessChecker
from venire._workflows.calibrations.store import CalibrationStore, Head


class RefitCheck(NamedTuple):
    arrivals: Mapping[str, int]  # by label id
    marks: list[int]  # where the labels may be split into earlier and later ones, rising
    unanswered: list[PlacedWithdrawal]


class BeliedFitError(ProblemError):
    """The latest labels contradict the fit, and so may contradict the versions before it too."""

    def __init__(self, test: ErrorTest, rise: Rise, *, rise_after: int) -> None:
        self.test, self.rise_after = test, rise_after
        whose = f"'s first judge, `{test.judge}`," if test.judge else ""
        found = (
            f"wrong on {rise.after.error:.0%} of the latest {rise.after.labels} random "
            f"{test.labels}, against {rise.before.error:.0%} of the {rise.before.labels} before"
        )
        self.finding = f"A refit{whose} was {found}."
        detail = (
            f"The fit{whose} is {found}, so its guarantee would not hold. If a judge has changed, "
            "fit again: that judges every label afresh. If this fit did, the items have changed. "
            "Delete the old labels, which no longer represent the traffic, and fit again."
        )
        super().__init__("invalid_request", detail, field="labels")


async def refit_check_for(
    head: Head, calibration_store: CalibrationStore, drift_store: DriftStore
) -> RefitCheck:
    """Check even without a withdrawal: a fit may come before its labels are counted."""
    notes = await calibration_store.notes(head.address)
    arrivals = await calibration_store.arrivals(head.address) if notes or head.withdrawals else {}
    withdrawals = [_placed_here(each, arrivals) for each in head.withdrawals]
    marks = {note.revision for note in notes.values()}
    marks.update(mark for each in withdrawals for mark in (each.fitted_at, each.rise_after))
    if head.active:
        marks.add((await drift_store.read(head, head.active)).rise_after)
    unanswered = [
        each
        for each in withdrawals
        if not each.withdrawal.answered_by and each.withdrawal.alarm.kind != "corrections"
    ]
    return RefitCheck(arrivals, sorted(marks), unanswered)


def require_alike(
    version: Calibration, judged: Sequence[JudgedLabel], check: RefitCheck, pool: StalenessChecker
) -> DriftState:
    """Return the drift state that the version starts from, with any rise that is under way."""
    sample = [each for each in judged if each.label.row.get("sampling", "random") == "random"]
    places = [bisect_left(check.marks, check.arrivals.get(e.label.row["id"], 0)) for e in sample]
    periods: list[list[Observation]] = [[] for _ in range(len(check.marks) + 1)]
    if check.unanswered or len(set(places)) > 1:
        observed = observer_for(version, pool)
        for place, each in sorted(zip(places, sample, strict=True), key=lambda p: _shuffled(p[1])):
            periods[place].append(observed(each))

    suspect = defaultdict[tuple[str, str | None], list[int]](list)
    for placed in check.unanswered:
        alarm = placed.withdrawal.alarm
        since_rise, since_fit = (
            check.marks.index(mark) + 1 for mark in (placed.rise_after, placed.fitted_at)
        )
        if alarm.kind in ERROR_KINDS:
            _require_tested(placed.withdrawal, chain.from_iterable(periods[since_rise:]))
        suspect[alarm.kind, alarm.judge] += [since_rise, since_fit]
        suspect["panel_error", None].append(since_fit)

    worth = label_worth(version.report.curve, version.report.held_out)
    finding = check_refit(periods, baseline_of(version), worth=worth, suspect=suspect)
    rise_after = check.marks[finding.rise.start - 1] if finding.rise else 0
    if finding.rise and finding.belied_by:
        raise BeliedFitError(finding.belied_by, finding.rise, rise_after=rise_after)
    return DriftState(monitor=finding.carried, rise_after=rise_after)


def _require_tested(withdrawal: RecordedWithdrawal, later: Iterable[Observation]) -> None:
    """Deleting the labels that raised an alarm must not answer it."""
    needs_fail = withdrawal.alarm.kind == "false_passes"
    if all((seen.false_pass if needs_fail else seen.panel) is None for seen in later):
        which = "`fail` label" if needs_fail else "label"
        detail = (
            f"No random {which} came after version {withdrawal.version} drifted, so the fit is "
            "untested. Add some from recent traffic, and fit again."
        )
        raise ProblemError("invalid_request", detail, field="labels")


def _placed_here(placed: PlacedWithdrawal, arrivals: Mapping[str, int]) -> PlacedWithdrawal:
    """After an import, only the labels themselves tell where the rise began."""
    first = [arrivals[id] for id in placed.withdrawal.first_labels if id in arrivals]
    return structs.replace(placed, rise_after=min(first) - 1) if first else placed


def _shuffled(judged: JudgedLabel) -> bytes:
    """By group: a file sorted by label or by topic would look like a change."""
    row = judged.label.row
    return hashlib.sha256(str(row.get("group", row["id"])).encode(errors="replace")).digest()
