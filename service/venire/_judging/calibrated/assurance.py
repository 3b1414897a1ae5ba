"""Whether a reply may carry the guarantee, and if not, what would help."""

from collections.abc import Iterator, Sequence

from venire._contract.ballots import Ballot
from venire._contract.calibration import GUARANTEE_CONFIDENCE, Guarantee
from venire._contract.evaluation import Abstention, PanelWarning
from venire._judging.calibrated.certificate import more_labels
from venire._judging.calibrated.measures import materials_of
from venire._judging.calibrated.sitting import Sitting
from venire._judging.calibrated.terms import Terms
from venire._judging.case import Case
from venire._judging.seating import Seat


def departures(
    case: Case, terms: Terms, sitting: Sitting, seated: Sequence[Seat], ballots: Sequence[Ballot]
) -> Iterator[PanelWarning]:
    """Yield each way in which this hearing differs from those of the labels."""
    names = [seat.judge.name for seat in seated]
    causes = [sitting.mismatch]
    if (materials := materials_of(case.item)) not in terms.calibration.materials:
        usual = ", or with ".join(map(_in_words, terms.calibration.materials))
        causes.append(f"This came with {_in_words(materials)}, but the labels with {usual}.")
    if case.has_seat_key and terms.rotates:
        causes.append("`seat_key` pins seats that were fitted in rotation.")
    if unmeasured := [
        name for name in names if terms.judges[name].familiarity and name not in case.familiarity
    ]:
        causes.append(f"Familiarity could not be measured for {', '.join(unmeasured)}.")
    reports = terms.calibration.report.judges
    if changed := sorted({b.judge for b in ballots if _is_new(b, reports[b.judge].served_models)}):
        causes.append(f"Another model answered for {', '.join(changed)} than on most labels.")
    return (PanelWarning("unlike_labels", cause) for cause in causes if cause)


def guarantee_for(terms: Terms, max_error: float) -> Guarantee:
    calibration = terms.calibration
    return Guarantee(
        max_error=max_error,
        confidence=GUARANTEE_CONFIDENCE,
        method=calibration.scope.method,
        labels=calibration.report.held_out,
        calibration=calibration.name,
        version=calibration.version,
    )


def out_of_reach(terms: Terms, sitting: Sitting, max_error: float) -> Abstention:
    """Explain a `max_error` that no threshold could be certified for."""
    bench, report = sitting.bench, terms.calibration.report
    without = f" without {', '.join(bench.absent)}" if bench.absent else ""
    said = [f"{report.held_out} held-out labels certify no error as low as {max_error:g}{without}."]
    if bench.lowest_error is not None:
        said.append(f"The lowest that they certify is {bench.lowest_error:g}.")
    needed = more_labels(bench.ladder, max_error, labels=report.labels - report.targeted)
    if not bench.ladder:
        said.append("Only random labels certify: add some, and fit again.")
    elif needed is None:
        hopeless = [a.detail for a in report.advice if a.code == "judges_cannot_do_this"]
        said += hopeless or ["More labels are unlikely to do; stronger judges might."]
    else:
        said.append(f"About {needed} more random labels, and a new fit, should do.")
    return Abstention("not_certified", None, " ".join(said), bench.lowest_error, needed)


def _in_words(materials: Sequence[str]) -> str:
    return " and ".join(f"`{name}`" for name in materials) or "only `candidates`"


def _is_new(ballot: Ballot, known: list[str]) -> bool:
    return bool(known and ballot.served_model and ballot.served_model not in known)
