"""Fitting toward a `target_error`, at label counts that are fixed beforehand.

Refitting until a fit passes would break the guarantee, since each fit is one more chance to pass
by luck. So there are four looks, and they share the guarantee's risk.
"""

from collections.abc import Sequence
from math import ceil

from venire._panel.calibrated.certificate import (
    LOOK_CONFIDENCE,
    Bounds,
    certify,
    growth_needed,
    more_labels,
)
from venire._schema.api.calibration import FitReport, Look, TargetProgress, TargetState

LOOKS = 4

_LEAST_STEP = 100
_ERRORS_PER_STEP = 5  # a stricter target takes more labels before its errors can be counted
_WORTH_LABELLING_ON = 0.2  # a gain in the share of items decided


def planned_looks(target_error: float) -> list[int]:
    """Return the numbers of random labels at which to fit."""
    step = max(_LEAST_STEP, 50 * ceil(_ERRORS_PER_STEP / target_error / 50 - 1e-9))
    return [step * number for number in range(1, LOOKS + 1)]


def look_due(target_error: float, labels: int, looks: Sequence[Look]) -> int | None:
    """Return the number of the look to fit now. One that an upload jumped over is never taken."""
    reached = sum(count <= labels for count in planned_looks(target_error))
    return reached if reached > max((look.number for look in looks), default=0) else None


def look_at(report: FitReport, target_error: float, *, number: int) -> Look:
    """Sum up a fit whose bounds were taken at `LOOK_CONFIDENCE`."""
    labels, tests = report.labels - report.targeted, report.curve
    passed = certify(tests, target_error)
    growth = planned_looks(target_error)[-1] / max(labels, 1)
    within_reach = [
        each.decided
        for each in tests
        if growth_needed(each, Bounds(target_error), LOOK_CONFIDENCE) <= growth
    ]
    needed = more_labels(tests, Bounds(target_error), labels=labels, confidence=LOOK_CONFIDENCE)
    return Look(
        number=number,
        labels=labels,
        decided=passed.decided if passed else 0.0,
        decided_by_last_look=max(within_reach, default=0.0),
        more_labels=0 if passed else needed,
        lowest_error=report.lowest_error,
        at_chance=any(advice.code == "judges_cannot_do_this" for advice in report.advice),
    )


def progress_toward(target_error: float, labels: int, looks: Sequence[Look]) -> TargetProgress:
    """Say whether to label on. `labels` counts the random ones, and `looks` are oldest first."""
    plan, latest = planned_looks(target_error), looks[-1] if looks else None
    best = max(reversed(looks), key=lambda look: look.decided, default=None)
    decided, taken = best.decided if best else 0.0, latest.number if latest else 0
    found = f"An error of at most {target_error:g} is certified, on {decided:.0%} of the items."

    def progress(state: TargetState, detail: str, *, going_on: bool = False) -> TargetProgress:
        return TargetProgress(
            target_error=target_error,
            state=state,
            labels=labels,
            planned=plan,
            next_look=plan[taken] if going_on else None,
            expected_labels=_expected(plan, latest) if going_on else None,
            decided=decided,
            best_look=best.number if best and decided else None,
            looks=list(looks),
            detail=detail,
        )

    if latest and _is_over(latest, decided):
        if decided:
            return progress("certified", f"{found} You can stop labelling.")
        if latest.at_chance or latest.more_labels is None:
            cannot = f"These judges cannot reach an error of {target_error:g}."
            return progress("out_of_reach", f"{cannot} {_way_out(latest)}")
        ended = f"The last planned fit does not certify an error of {target_error:g}."
        return progress("out_of_looks", f"{ended} {_way_out(latest)}")

    left = plan[taken] - labels
    upcoming = f"The next fit is in {left} labels." if left > 0 else "The next fit is due."
    if latest and decided:
        gain = f"More labels may raise that to {latest.decided_by_last_look:.0%}."
        return progress("labelling", f"{found} {gain} {upcoming}", going_on=True)
    return progress("labelling", f"Nothing is certified yet. {upcoming}", going_on=True)


def _is_over(latest: Look, decided: float) -> bool:
    if latest.number >= LOOKS:
        return True
    if decided:
        return latest.decided_by_last_look < decided + _WORTH_LABELLING_ON
    # The first look's estimate is too rough to give up on, unless the judges are at chance.
    return latest.at_chance or (latest.more_labels is None and latest.number > 1)


def _expected(plan: Sequence[int], latest: Look | None) -> int | None:
    if latest is None or latest.more_labels is None:
        return None
    wanted = latest.labels + latest.more_labels
    return next((count for count in plan[latest.number :] if count >= wanted), plan[-1])


def _way_out(latest: Look) -> str:
    remedy = "Try stronger judges or sharper criteria."
    if latest.lowest_error is None or latest.at_chance:
        return remedy
    return f"The lowest that these labels certify is {latest.lowest_error:g}. {remedy}"
