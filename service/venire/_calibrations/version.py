"""From judged labels to a version, with what its owner should know of the judging."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from venire._calibration.evidence import LabelledCase, served_models
from venire._calibration.fit import fit
from venire._calibrations.entries import labelled_request
from venire._calibrations.pool import Pool
from venire._calibrations.question import plain_scope
from venire._calibrations.records import FitTerms, Judged
from venire._contract.ballots import FailureBallot
from venire._contract.calibration import Calibration, Scope
from venire._contract.labels import CalibrationWarning
from venire._errors import ProblemError
from venire._judging.case import open_case
from venire._judging.no_quorum import NEEDS_OPERATOR
from venire._judging.panel import Panel
from venire._reports.rows import read_label

_TOLERATED_SHARE = 0.05  # of the labels: a few faults may be the items' doing


def fit_version(
    judged: Sequence[Judged],
    terms: FitTerms,
    pool: Pool,
    *,
    labels: int,
    call_costs_usd: Mapping[str, float | None],
) -> tuple[Calibration, list[CalibrationWarning]]:
    """Raise `ProblemError` where the labels or the judges cannot support a fit."""
    scope, panel = plain_scope(terms.scope), pool.panel(terms.scope.panel)
    faults = _operators_faults(judged)
    said = [
        f"The judge `{judge}` failed as `{kind}` on {n} of {labels} labels."
        for (judge, kind), n in faults.items()
    ]
    if max(faults.values(), default=0) > _TOLERATED_SHARE * labels:
        mend = "`venire doctor` says what to mend. The other ballots are cached for the next fit."
        raise ProblemError("judges_misconfigured", " ".join([*said, mend]))
    if len(judged) < labels:
        said.append(f"{labels - len(judged)} of {labels} labels could not be put to the judges.")
    if terms.scope.familiarity:
        said += _unmeasured(judged, panel)
    cases = [_case(each, scope, panel) for each in judged]
    said += [
        f"{len(models)} models answered for `{judge}`. If its vendor was changing over, fit again."
        for judge, models in served_models(cases).items()
        if len(models) > 1
    ]
    version = fit(
        cases,
        name=terms.name,
        version=1,  # it is numbered as it is stored
        scope=scope,
        panel=panel,
        fingerprints=terms.fingerprints,
        call_costs_usd=call_costs_usd,
    )
    return pool.signed(version), [CalibrationWarning("incomplete_fit", each) for each in said]


def _case(judged: Judged, scope: Scope, panel: Panel) -> LabelledCase:
    request, row = labelled_request(judged.label, scope)
    return LabelledCase(
        case=open_case(request, panel, familiarity=judged.familiarity),
        ballots=judged.ballots,
        label=read_label(row.label, request),
        group=None if row.group is None else str(row.group),
        sampling=row.sampling,
        count=row.count,
    )


def _operators_faults(judged: Sequence[Judged]) -> Counter[tuple[str, str]]:
    faults: Counter[tuple[str, str]] = Counter()
    for each in judged:
        failures = (ballot for ballot in each.ballots if isinstance(ballot, FailureBallot))
        faults.update({(b.judge, b.error) for b in failures if b.error in NEEDS_OPERATOR})
    return faults


def _unmeasured(judged: Sequence[Judged], panel: Panel) -> Iterator[str]:
    for judge in panel.pool:
        if missing := sum(judge.name not in each.familiarity for each in judged):
            yield f"Familiarity under `{judge.name}` is unknown for {missing} labels."
