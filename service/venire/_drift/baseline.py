"""What a fit found, in the form that later labels are held against."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from venire._contract.calibration import Calibration, Performance, Rung


class ErrorRate(Struct, frozen=True):
    error: float
    labels: float  # how many independent labels it is worth


class Baseline(Struct, frozen=True, kw_only=True):
    panel: ErrorRate | None  # None without a held-out label
    judges: dict[str, ErrorRate]
    kendall_tau: float | None


def baseline_of(calibration: Calibration) -> Baseline:
    """A judge that never sits cannot harm a verdict, so it is not watched."""
    report = calibration.report
    sitting = {name: j.performance for name, j in report.judges.items() if j.weight is not None}
    return baseline_from(report.panel, sitting, worth=label_worth(report.curve, report.held_out))


def baseline_from(
    panel: Performance, judges: Mapping[str, Performance], *, worth: float
) -> Baseline:
    rates = {name: _rate(performance, worth) for name, performance in judges.items()}
    return Baseline(
        panel=_rate(panel, worth),
        judges={name: rate for name, rate in rates.items() if rate},
        kendall_tau=panel.kendall_tau,
    )


def label_worth(curve: Sequence[Rung], held_out: int) -> float:
    """Return what one of the fit's labels counts for, since those of a group err together."""
    if not curve or not (decided := curve[-1].decided * held_out):
        return 1.0
    return min(curve[-1].effective_labels / decided, 1.0) or 1.0


def _rate(performance: Performance, worth: float) -> ErrorRate | None:
    if performance.accuracy is None:
        return None
    return ErrorRate(round(1 - performance.accuracy, 6), performance.n * worth)
