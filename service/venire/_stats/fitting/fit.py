"""From labelled cases and their ballots to a version of a calibration."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import structs

from venire._panel.calibrated.looks import look_at
from venire._panel.calibrated.scope import settled
from venire._panel.calibrated.seating_match import declining
from venire._panel.case import Case, usual_confidence
from venire._panel.item.criteria import standard_of
from venire._panel.panel import Panel
from venire._panel.tasks.shapes import Categorical, Numeric, labels_of
from venire._schema.api.calibration import Calibration, FittedJudge, Scope
from venire._schema.errors import ProblemError
from venire._stats.fitting.coverage import coverage_of
from venire._stats.fitting.evidence import (
    Evidence,
    JudgedCase,
    LabelledCase,
    gather,
    served_families,
    served_models,
)
from venire._stats.fitting.pools import train
from venire._stats.fitting.report import report_on
from venire._stats.fitting.seatings import attendances, seating_fit_of, try_seating, usual_recusals
from venire._stats.fitting.seats import seating
from venire._stats.fitting.spending import Prices
from venire._stats.fitting.training import FOLDS

MIN_LABELS = 20
_MIN_GROUPS = 2 * FOLDS
_MIN_OF_A_CLASS = 2
_MAX_REPEATS = 100_000  # each becomes a row in memory
_USUAL_DECLINING = 0.01  # the share of the labels that a judge must decline for them to speak of it


def fit(
    cases: Sequence[LabelledCase],
    *,
    name: str,
    version: int,
    scope: Scope,
    panel: Panel,
    fingerprints: Mapping[str, str],
    prompt: str,
    call_costs_usd: Mapping[str, float | None] | None = None,
    call_seconds: Mapping[str, float | None] | None = None,
    look: int | None = None,
) -> Calibration:
    """Raise `ProblemError` where the labels cannot support a fit.

    The same labels give the same version, in whichever order they come. `call_costs_usd` is what
    one call to each judge costs on average; it orders and chooses judges, and prices a verdict.
    `call_seconds` is only reported. `look` is the number of a planned fit toward `target_error`,
    which takes only its share of the risk.
    """
    scope = settled(scope)
    if len(cases) < MIN_LABELS:
        raise refusal(f"A fit needs at least {MIN_LABELS} labels, and there are {len(cases)}.")
    require_within(cases, scope, panel)
    cases = sorted(cases, key=_identity)
    coverage = coverage_of(cases)
    cases = [coverage.applied(labelled) for labelled in cases]
    evidence = gather(cases, panel)
    _check(evidence)
    evidence = _with_repeats(evidence, [labelled.count for labelled in cases])

    prices = Prices(
        usd=[(call_costs_usd or {}).get(judge) for judge in evidence.names],
        seconds=[(call_seconds or {}).get(judge) for judge in evidence.names],
    )
    training, pools = train(evidence, scope, prices, is_look=look is not None)
    sits = training.pool(training.served).tolist()
    trials = [try_seating(training, attendance) for attendance in attendances(training)]
    seating_fits = [seating_fit_of(training, trial) for trial in trials]
    declines = _often_declining(cases)
    weighs_familiarity = "familiarity" in training.recipes[training.served].terms
    described = described_judges(cases, evidence, panel, fingerprints, call_costs_usd or {})
    judges = [
        structs.replace(
            judge,
            sits=sits[index],
            erratic=index in training.erratic,
            declines=judge.name in declines,
            familiarity=training.spans.familiarity[index] if weighs_familiarity else None,
        )
        for index, judge in enumerate(described)
    ]
    seated = training.seated(training.usual, training.served)
    min_confidence = max(usual_confidence(labelled.case.item) for labelled in cases)
    report = report_on(
        training,
        trials[0],
        seating_fits[0],
        judges,
        prices=prices,
        pools=pools,
        served=coverage.served_models,
        min_confidence=min_confidence,
    )
    if look is not None:
        assert scope.target_error, "only a target has looks"
        report = structs.replace(report, look=look_at(report, scope.target_error, number=look))
    return Calibration(
        format=1,
        name=name,
        version=version,
        scope=scope,
        prompt=prompt,
        judges=[judges[index] for index in training.ranking or range(len(judges))],
        seats=panel.seats,
        quorum=panel.quorum,
        materials=[list(mix) for mix in coverage.materials],
        recusals=usual_recusals(training),
        seats_conflicted=bool((seated & (evidence.sides > 0)).any()),
        measures=training.spans.measures,
        votes=training.spans.votes,
        benches=seating_fits,
        report=report,
    )


def described_judges(
    cases: Sequence[JudgedCase],
    evidence: Evidence,
    panel: Panel,
    fingerprints: Mapping[str, str],
    call_costs_usd: Mapping[str, float | None],
) -> list[FittedJudge]:
    """Return what is known of each judge without a label, in the order of the pool."""
    learned = served_families(panel, served_models(cases))
    return [
        FittedJudge(
            name=judge.name,
            model=judge.model,
            fingerprint=fingerprints[judge.name],
            families=sorted(judge.families),
            served_families=learned[judge.name],
            sits=index not in evidence.untried,
            erratic=False,
            declines=False,
            call_cost_usd=call_costs_usd.get(judge.name),
            familiarity=None,
        )
        for index, judge in enumerate(panel.pool)
    ]


def require_within(cases: Sequence[JudgedCase], scope: Scope, panel: Panel) -> None:
    if not all(_is_within(judged.case, scope, panel) for judged in cases):
        raise refusal("Some labels were judged outside the calibration's scope.")


def _is_within(case: Case, scope: Scope, panel: Panel) -> bool:
    shape = case.item.task.shape
    measure = (
        ((shape.low, shape.high), shape.tolerance) if isinstance(shape, Numeric) else (None, None)
    )
    rubric = panel.rubrics.find(scope.rubric) if scope.rubric else None
    return (
        case.task_name == scope.task
        and standard_of(scope.task, scope.criteria, rubric).criteria in ("", case.item.criteria)
        and scope.labels == (labels_of(shape) or None)
        and measure == (scope.scale, scope.tolerance)
    )


def _identity(labelled: LabelledCase) -> tuple[object, ...]:
    case = labelled.case
    return case.item.digest, case.authors, labelled.group or "", str(labelled.label)


def _with_repeats(evidence: Evidence, counts: list[int]) -> Evidence:
    """Give an item a row for each time that it was drawn. They share its group, and so a fold."""
    if (repeats := sum(counts) - len(counts)) > _MAX_REPEATS:
        raise refusal(
            f"A fit takes at most {_MAX_REPEATS:,} repeats of items, and the labels' `count`s come "
            f"to {repeats:,}. Delete the labels, and send a smaller sample."
        )
    return evidence.take(np.repeat(np.arange(len(counts)), counts)) if repeats else evidence


def _often_declining(cases: Sequence[LabelledCase]) -> set[str]:
    certifying = [labelled for labelled in cases if labelled.sampling == "random"]
    declined = Counter(judge for labelled in certifying for judge in declining(labelled.ballots))
    return {judge for judge, n in declined.items() if n >= _USUAL_DECLINING * len(certifying)}


def _check(evidence: Evidence) -> None:
    everyone = tuple(range(len(evidence.names)))
    seated = seating(evidence, everyone, absent=frozenset(), recusing=True)
    judged = evidence.take(evidence.heard(seated))
    if len(judged) < MIN_LABELS:
        raise refusal(
            f"A fit needs at least {MIN_LABELS} judged labels. On {len(evidence) - len(judged)} "
            f"of the {len(evidence)}, too few judges answered or none could tell."
        )
    if (groups := len(np.unique(judged.groups))) < _MIN_GROUPS:
        raise refusal(
            f"A fit needs labels from at least {_MIN_GROUPS} groups or distinct items, and these "
            f"come from {groups}. Labels that share a `group` cannot check each other."
        )
    _check_variety(judged)


def _check_variety(judged: Evidence) -> None:
    shape = judged.shape
    if isinstance(shape, Numeric):
        if np.ptp(judged.labels) == 0:
            raise refusal("Every label gives the same score. Add some better or worse items.")
        return
    if isinstance(shape, Categorical):
        if np.ptp(judged.labels) == 0:
            raise refusal("Every label names the same class. Add some items of the others.")
        return
    if shape.mirrors:  # the model mirrors, so it may always be `a` that wins
        if np.count_nonzero(judged.labels) < 2 * _MIN_OF_A_CLASS:
            raise refusal("Nearly every label is a tie. Add some pairs that have a winner.")
        return
    for side, sign in zip(shape.sides, (1, -1), strict=True):
        if (count := int((judged.labels == sign).sum())) < _MIN_OF_A_CLASS:
            raise refusal(
                f"A fit needs labels of both classes, at least {_MIN_OF_A_CLASS} of each, and "
                f"{count} of these say `{side}`. Add some."
            )


def refusal(detail: str) -> ProblemError:
    return ProblemError("invalid_request", detail, field="labels")
