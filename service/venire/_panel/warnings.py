"""Warnings: what a caller should know about the panel that sat."""

from collections.abc import Iterator, Sequence

from venire._panel.calibrated.applied import AppliedCalibration, Withdrawal
from venire._panel.calibrated.provisional import PROMISES_NOTHING
from venire._panel.case import Case
from venire._panel.seating import Seat
from venire._panel.tasks.shapes import Numeric
from venire._schema.api.ballots import PanelVerdict
from venire._schema.api.evaluation import PanelWarning

_ADD_A_VENDOR = "Add a judge from another vendor."


def warnings_for(
    case: Case, *, seated: Sequence[Seat], intended: Sequence[Seat]
) -> Iterator[PanelWarning]:
    if frozenset.intersection(*(seat.judge.kin for seat in seated)):
        yield PanelWarning(
            "single_family",
            f"One model family judged alone, so nothing checks its blind spots. {_ADD_A_VENDOR}",
        )
    if withdrawal := case.withdrawal:
        yield _withdrawn(withdrawal)
    if case.gone:
        yield PanelWarning("judge_gone", gone_detail(case.gone))
    if case.applied and not case.applied.is_provisional:
        yield from _conflicts_as_fitted(case.applied, seated)
    else:
        yield from _conflicts(seated)
        if case.applied:
            yield PanelWarning("calibration_provisional", PROMISES_NOTHING)
    yield from _unknown_families(case, seated)
    if len(seated) < len(intended):
        yield PanelWarning(
            "short_handed",
            f"Only {len(seated)} of {len(intended)} judges answered. The ballots say why.",
        )


def near_mark(case: Case, score: PanelVerdict | None) -> Iterator[PanelWarning]:
    """`confidence` is that a score is within tolerance, so it says nothing of a mark within it."""
    shape, mark = case.item.task.shape, case.pass_mark
    if mark is None or not isinstance(shape, Numeric) or not isinstance(score, int | float):
        return
    if max(score - shape.tolerance, shape.low) < mark <= score + shape.tolerance:
        yield PanelWarning(
            "near_pass_mark",
            "A score is within `tolerance` of `pass_mark`, so `confidence` does not cover "
            "`passed`. Narrow `tolerance`, or ask a `check`.",
        )


def gone_detail(judges: frozenset[str]) -> str:
    return (
        f"Retired, or no longer on the panel: {', '.join(sorted(judges))}. The calibration serves "
        "under a seating that its fit tested without them. Fit again when you can."
    )


def _withdrawn(withdrawal: Withdrawal) -> PanelWarning:
    if withdrawal.kind == "unfitted":
        detail = f"The calibration has no fit, and was not applied. {withdrawal.cause}"
        return PanelWarning("calibration_unfitted", detail)
    if withdrawal.kind == "stale":
        detail = f"The calibration is stale, and was not applied. {withdrawal.cause}"
        return PanelWarning("calibration_stale", detail)
    return PanelWarning("calibration_drifted", f"The calibration has drifted. {withdrawal.cause}")


def _conflicts_as_fitted(
    applied: AppliedCalibration, seated: Sequence[Seat]
) -> Iterator[PanelWarning]:
    if names := ", ".join(seat.judge.name for seat in seated if seat.sides):
        needed = f"The quorum needed judges of an author's family: {names}."
        if "self_preference" in applied.calibration.report.terms:
            yield PanelWarning("conflicted_judges", f"{needed} The fit offsets their preference.")
        else:
            detail = f"{needed} The labels showed no preference to offset. {_ADD_A_VENDOR}"
            yield PanelWarning("self_preference_uncorrected", detail)


def _conflicts(seated: Sequence[Seat]) -> Iterator[PanelWarning]:
    conflicted = [seat.judge for seat in seated if seat.sides]
    if not conflicted:
        return
    if len(conflicted) == len(seated) and all(judge.self_bias is None for judge in conflicted):
        yield PanelWarning(
            "self_preference_uncorrected",
            "Every seated judge is of an author's family and has no `self_bias`, so nothing "
            f"offsets a preference for its own kind. {_ADD_A_VENDOR}",
        )
    else:
        treated = ", ".join(f"{s.judge.name} ({_treatment(s)})" for s in seated if s.sides)
        yield PanelWarning(
            "conflicted_judges",
            f"The quorum needed judges of an author's family: {treated}. {_ADD_A_VENDOR}",
        )


def _treatment(seat: Seat) -> str:
    if seat.judge.self_bias is None:
        return "at half weight"
    return "related to both authors" if len(seat.sides) > 1 else "with its `self_bias` subtracted"


def _unknown_families(case: Case, seated: Sequence[Seat]) -> Iterator[PanelWarning]:
    unknown = [s.judge.name for s in seated if not s.judge.families and not s.sides]
    if case.has_unknown_author:
        yield PanelWarning(
            "unknown_family",
            "An author is of no known family, so no judge was recused for it. If it is built on "
            "another model, name that model in `author`.",
        )
    elif unknown and case.names_authors:
        yield PanelWarning(
            "unknown_family",
            f"The family of {', '.join(unknown)} is unknown, and may be an author's. "
            "Set `family` in the config.",
        )
