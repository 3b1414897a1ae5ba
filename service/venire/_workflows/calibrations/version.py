"""From judged labels to a version, with what its owner should know of the judging."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Any

from msgspec import structs

from venire._judges.llm.fingerprint import prompt_fingerprint
from venire._panel.case import open_case
from venire._panel.no_quorum import needs_operator
from venire._panel.panel import Panel
from venire._panel.tasks import read_label
from venire._schema.api.ballots import FailureBallot
from venire._schema.api.calibration import Advice, Calibration, Scope
from venire._schema.api.labels import CalibrationWarning
from venire._schema.errors import ProblemError
from venire._stats.fitting.evidence import JudgedCase, LabelledCase, served_models
from venire._stats.fitting.fit import fit
from venire._stats.fitting.provisional import fit_provisional
from venire._workflows.calibrations.labels.entries import labelled_request
from venire._workflows.calibrations.question import plain_scope
from venire._workflows.calibrations.records import FitSpec, JudgedLabel
from venire._workflows.calibrations.staleness import StalenessChecker

_TOLERATED_SHARE = 0.05  # of the labels: a few faults may be the items' doing


def fit_version(
    judged: Sequence[JudgedLabel],
    spec: FitSpec,
    pool: StalenessChecker,
    *,
    labels: int,
    call_costs_usd: Mapping[str, float | None],
    call_seconds: Mapping[str, float | None],
    earlier_fits: int,
    deleted_disputes: int,
) -> tuple[Calibration, list[CalibrationWarning]]:
    """Raise `ProblemError` where the labels or the judges cannot support a fit."""
    scope, panel = plain_scope(spec.scope), pool.panel(spec.scope.panel)
    retired = _retired(judged, panel)
    judged = [_without(retired, each) for each in judged]
    faults = _operators_faults(judged, ignoring=retired)
    said = [
        f"The judge `{judge}` failed as `{kind}` on {n} of {labels} labels."
        for (judge, kind), n in faults.items()
    ]
    if max(faults.values(), default=0) > _TOLERATED_SHARE * labels:
        hint = "`venire doctor` says what to fix. The other ballots are cached for the next fit."
        raise ProblemError("judges_misconfigured", " ".join([*said, hint]))
    said += [f"The judge `{judge}` is retired, so the fit leaves it out." for judge in retired]
    if len(judged) < labels:
        said.append(f"{labels - len(judged)} of {labels} labels could not be judged.")
    if spec.scope.familiarity:
        said += _unmeasured(judged, panel)
    cases = [_case(each, scope, panel) for each in judged]
    said += [
        f"{len(models)} models answered for `{judge}`. If its vendor just switched, fit again."
        for judge, models in served_models(cases).items()
        if len(models) > 1
    ]
    terms: dict[str, Any] = {
        "name": spec.name,
        "version": 1,  # it is numbered as it is stored
        "scope": scope,
        "panel": panel,
        "fingerprints": spec.fingerprints,
        "prompt": prompt_fingerprint(scope, panel.rubrics, local_layout=spec.local_layout),
        "call_costs_usd": call_costs_usd,
    }
    if spec.provisional:
        version = fit_provisional(cases, **terms)
    else:
        labelled = [each for each in cases if isinstance(each, LabelledCase)]
        version = fit(labelled, look=spec.look, call_seconds=call_seconds, **terms)
    advice = list(version.report.advice)
    if earlier_fits:
        advice.append(_repeated_fit(earlier_fits + 1))
    if deleted_disputes:
        advice.append(_disputes_deleted(deleted_disputes))
    report = structs.replace(version.report, advice=advice)
    version = structs.replace(version, report=report, local_layout=spec.local_layout)
    return pool.signed(version), [CalibrationWarning("incomplete_fit", each) for each in said]


def _repeated_fit(number: int) -> Advice:
    return Advice(
        code="repeated_fit",
        detail=f"This is fit {number} of the calibration. Fitting again until a bound passes picks "
        "a lucky fit, and breaks the guarantee. Choose beforehand at how many labels to fit.",
    )


def _disputes_deleted(labels: int) -> Advice:
    return Advice(
        code="disputes_deleted",
        detail=f"Random labels deleted while the panel disputed them: {labels:,}. Without them a "
        "fit counts too few errors, so its guarantee may not hold. To be sure again, delete all "
        "the labels, post a whole random sample, and fit.",
    )


def _retired(judged: Sequence[JudgedLabel], panel: Panel) -> dict[str, FailureBallot]:
    """Return the judges to leave out: none, where too few would be left."""
    failures = (b for each in judged for b in each.ballots if isinstance(b, FailureBallot))
    retired = {ballot.judge: ballot for ballot in failures if ballot.error == "retired"}
    return retired if len(panel.pool) - len(retired) >= panel.quorum else {}


def _without(retired: Mapping[str, FailureBallot], judged: JudgedLabel) -> JudgedLabel:
    """Their cached ballots would win them a seat that they can no longer take."""
    ballots = [
        structs.replace(retired[b.judge], order=b.order) if b.judge in retired else b
        for b in judged.ballots
    ]
    return structs.replace(judged, ballots=ballots)


def _case(judged: JudgedLabel, scope: Scope, panel: Panel) -> JudgedCase:
    request, row = labelled_request(judged.label, scope)
    case = open_case(request, panel, familiarity=judged.familiarity)
    if row.label is None:
        return JudgedCase(case=case, ballots=judged.ballots)
    return LabelledCase(
        case=case,
        ballots=judged.ballots,
        label=read_label(row.label, request),
        blind_label=None if row.blind_label is None else read_label(row.blind_label, request),
        group=None if row.group is None else str(row.group),
        sampling=row.sampling,
        count=row.count,
    )


def _operators_faults(
    judged: Sequence[JudgedLabel], *, ignoring: Container[str]
) -> Counter[tuple[str, str]]:
    faults: Counter[tuple[str, str]] = Counter()
    for each in judged:
        failures = (ballot for ballot in each.ballots if isinstance(ballot, FailureBallot))
        faults.update(
            {(b.judge, b.error) for b in failures if needs_operator(b) and b.judge not in ignoring}
        )
    return faults


def _unmeasured(judged: Sequence[JudgedLabel], panel: Panel) -> Iterator[str]:
    for judge in panel.pool:
        if missing := sum(judge.name not in each.familiarity for each in judged):
            yield f"Familiarity under `{judge.name}` is unknown for {missing} labels."
