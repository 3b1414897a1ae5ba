"""Whether a reply may carry the guarantee, and if not, what would help."""

from collections.abc import Iterator, Sequence

from msgspec import UNSET

from venire._panel.calibrated.applied import AppliedCalibration
from venire._panel.calibrated.certificate import Bounds, certified_step, confidence_of, more_labels
from venire._panel.calibrated.measures import materials_of
from venire._panel.calibrated.seating_match import SeatingMatch
from venire._panel.case import Case
from venire._panel.seating import Seat
from venire._schema.api.ballots import Ballot
from venire._schema.api.calibration import GUARANTEE_CONFIDENCE, Guarantee
from venire._schema.api.evaluation import Abstention, PanelWarning


def departures(
    case: Case,
    applied: AppliedCalibration,
    seating: SeatingMatch,
    seated: Sequence[Seat],
    ballots: Sequence[Ballot],
) -> Iterator[PanelWarning]:
    """Yield each way in which this request differs from the labelled ones."""
    names = [seat.judge.name for seat in seated]
    causes = [seating.mismatch]
    if (materials := materials_of(case.item)) not in applied.calibration.materials:
        usual = ", or with ".join(map(_in_words, applied.calibration.materials))
        causes.append(f"This request has {_in_words(materials)}. The labels had {usual}.")
    if case.has_seat_key and applied.rotates:
        causes.append("`seat_key` fixes the seats, but the fit rotated them.")
    if unmeasured := [
        name for name in names if applied.judges[name].familiarity and name not in case.familiarity
    ]:
        causes.append(f"Familiarity could not be measured for {', '.join(unmeasured)}.")
    reports = applied.calibration.report.judges
    if changed := sorted({b.judge for b in ballots if _is_new(b, reports[b.judge].served_models)}):
        causes.append(f"Another model answered for {', '.join(changed)} than on most labels.")
    return (PanelWarning("unlike_labels", cause) for cause in causes if cause)


def guarantee_for(applied: AppliedCalibration, bounds: Bounds) -> Guarantee:
    calibration = applied.calibration
    return Guarantee(
        max_error=bounds.max_error,
        max_false_pass=bounds.max_false_pass or UNSET,
        ties="either" if calibration.scope.ties == "either" else UNSET,
        confidence=GUARANTEE_CONFIDENCE,
        method=calibration.scope.method,
        labels=calibration.report.held_out,
        calibration=calibration.name,
        version=calibration.version,
    )


def out_of_reach(applied: AppliedCalibration, seating: SeatingMatch, bounds: Bounds) -> Abstention:
    """Explain bounds that no threshold could be certified for."""
    seating_fit, report = seating.seating_fit, applied.calibration.report
    ladder, (max_error, max_false_pass) = seating_fit.ladder, bounds
    if max_false_pass and ladder and not ladder[0].passes:
        detail = "This version's fit did not count false passes. Fit again: ballots are cached."
        return Abstention("not_certified", None, detail)
    wanted = [f"error as low as {max_error:g}"] if max_error else []
    wanted += [f"share of false passes as low as {max_false_pass:g}"] if max_false_pass else []
    without = f" without {', '.join(seating_fit.absent)}" if seating_fit.absent else ""
    said = [
        f"{report.held_out} held-out labels certify no {' together with a '.join(wanted)}{without}."
    ]
    lowest = None if max_false_pass else seating_fit.lowest_error
    if lowest is not None:
        said.append(f"The lowest that they certify is {lowest:g}.")
    if ladder and ladder[0].passes and certified_step(ladder, Bounds(None, max_false_pass)) is None:
        said.append(
            f"Only those that are `fail` count: {ladder[0].passes.fail_labels:.0f} of them."
        )
    labels, level = report.labels - report.targeted, confidence_of(is_look=bool(report.look))
    needed = more_labels(ladder, bounds, labels=labels, confidence=level)
    if not ladder:
        said.append("Only random labels certify: add some, and fit again.")
    elif needed is None:
        hopeless = [a.detail for a in report.advice if a.code == "judges_cannot_do_this"]
        said += hopeless or ["More labels are unlikely to help. Try stronger judges."]
    else:
        said.append(f"About {needed} more random labels, and a new fit, should do.")
    return Abstention("not_certified", None, " ".join(said), lowest, needed)


def _in_words(materials: Sequence[str]) -> str:
    return " and ".join(f"`{name}`" for name in materials) or "only `candidates`"


def _is_new(ballot: Ballot, known: list[str]) -> bool:
    return bool(known and ballot.served_model and ballot.served_model not in known)
