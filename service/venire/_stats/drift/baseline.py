"""What a fit found, in the form that later labels are held against."""

from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct, structs

from venire._panel.calibrated.seating_match import seating_without
from venire._schema.api.calibration import Calibration, Performance, ThresholdTest


class ErrorRate(Struct, frozen=True):
    error: float
    labels: float  # how many independent labels it is worth


class Baseline(Struct, frozen=True, kw_only=True):
    panel: ErrorRate | None  # None without a held-out label
    judges: dict[str, ErrorRate]
    kendall_tau: float | None
    first_judge: str | None = None  # of an early stop, whose verdicts may rest on it alone
    false_passes: ErrorRate | None = None  # where the fit could certify a bound on them


def baseline_of(calibration: Calibration, gone: Collection[str] = ()) -> Baseline:
    """A judge that never sits cannot harm a verdict, so it is not monitored."""
    report = calibration.report
    seated = {name: j.performance for name, j in report.judges.items() if j.weight is not None}
    baseline = baseline_from(report.panel, seated, curve=report.curve, held_out=report.held_out)
    seating = seating_without(calibration, gone)
    if seating and seating.lead_model:
        first = next(name for name in seating.lead_model.order if name not in gone)
        baseline = structs.replace(baseline, first_judge=first)
    if not (seating and seating.absent and seating.ladder):
        return baseline
    # The judges that are left are held to what the fit found of them.
    whole = widest(seating.ladder)
    panel = ErrorRate(whole.error, whole.effective_labels)
    return structs.replace(
        baseline, panel=panel, false_passes=_false_passes(seating.ladder), kendall_tau=None
    )


def baseline_from(
    panel: Performance,
    judges: Mapping[str, Performance],
    *,
    curve: Sequence[ThresholdTest],
    held_out: int,
) -> Baseline:
    worth = label_worth(curve, held_out)
    rates = {name: _rate(performance, worth) for name, performance in judges.items()}
    return Baseline(
        panel=_rate(panel, worth),
        judges={name: rate for name, rate in rates.items() if rate},
        kendall_tau=panel.kendall_tau,
        false_passes=_false_passes(curve, panel),
    )


def widest(tests: Sequence[ThresholdTest]) -> ThresholdTest:
    """Return the test over all items. Any later one only stops sooner, and errs more for it."""
    return max(tests, key=lambda test: test.decided)


def label_worth(curve: Sequence[ThresholdTest], held_out: int) -> float:
    """Return what one of the fit's labels counts for, since those of a group err together."""
    if not curve or not (decided := curve[-1].decided * held_out):
        return 1.0
    return min(curve[-1].effective_labels / decided, 1.0) or 1.0


def _false_passes(
    tests: Sequence[ThresholdTest], panel: Performance | None = None
) -> ErrorRate | None:
    """The whole `panel`'s where it is known: the tests may be those of an early stop."""
    passes = widest(tests).passes if tests else None
    if not (passes and passes.fail_labels):
        return None
    tnr = panel.tnr if panel else None
    return ErrorRate(passes.false_pass if tnr is None else round(1 - tnr, 6), passes.fail_labels)


def _rate(performance: Performance, worth: float) -> ErrorRate | None:
    if performance.accuracy is None:
        return None
    return ErrorRate(round(1 - performance.accuracy, 6), performance.n * worth)
