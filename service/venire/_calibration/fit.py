"""From labelled cases and their ballots to a version of a calibration."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from venire._calibration.benches import attendances, bench_of, try_bench, usual_recusals
from venire._calibration.coverage import coverage_of
from venire._calibration.evidence import (
    Evidence,
    LabelledCase,
    gather,
    served_families,
    served_models,
)
from venire._calibration.report import report_on
from venire._calibration.seats import seating
from venire._calibration.training import FOLDS, Training
from venire._contract.calibration import Calibration, FittedJudge, Scope
from venire._errors import ProblemError
from venire._judging.calibrated.scope import prompt_fingerprint, settled
from venire._judging.calibrated.signals import SIDES
from venire._judging.calibrated.sitting import declining
from venire._judging.case import Case, usual_confidence
from venire._judging.panel import Panel
from venire._judging.standard import standard_of
from venire._judging.tasks.classify import Classify
from venire._judging.tasks.score import Scoring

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
    call_costs_usd: Mapping[str, float | None] | None = None,
) -> Calibration:
    """Raise `ProblemError` where the labels cannot support a fit.

    The same labels give the same version, in whichever order they come. `call_costs_usd` is what
    one call to each judge costs on average; it orders the cascade and prices a verdict.
    """
    scope = settled(scope)
    if len(cases) < MIN_LABELS:
        raise _refusal(f"A fit needs at least {MIN_LABELS} labels, and there are {len(cases)}.")
    if not all(_is_within(labelled.case, scope, panel) for labelled in cases):
        raise _refusal("Some labels were judged outside the calibration's scope.")
    cases = sorted(cases, key=_identity)
    coverage = coverage_of(cases)
    cases = [coverage.applied(labelled) for labelled in cases]
    evidence = gather(cases, panel)
    _check(evidence)
    evidence = _with_repeats(evidence, [labelled.count for labelled in cases])

    training = Training(evidence, scope)
    trials = [try_bench(training, attendance) for attendance in attendances(training)]
    benches = [bench_of(training, trial) for trial in trials]
    learned, declines = served_families(panel, served_models(cases)), _often_declining(cases)
    weighs_familiarity = "familiarity" in training.recipes[training.served].terms
    judges = [
        FittedJudge(
            name=judge.name,
            model=judge.model,
            fingerprint=fingerprints[judge.name],
            families=sorted(judge.families),
            served_families=learned[judge.name],
            sits=index not in evidence.untried,
            erratic=index in training.erratic,
            declines=judge.name in declines,
            call_cost_usd=(call_costs_usd or {}).get(judge.name),
            familiarity=training.spans.familiarity[index] if weighs_familiarity else None,
        )
        for index, judge in enumerate(panel.pool)
    ]
    seated = training.seated(training.usual, training.served)
    min_confidence = max(usual_confidence(labelled.case.item) for labelled in cases)
    return Calibration(
        format=1,
        name=name,
        version=version,
        scope=scope,
        prompt=prompt_fingerprint(scope, panel.rubrics),
        judges=[judges[index] for index in training.ranking or range(len(judges))],
        seats=panel.seats,
        quorum=panel.quorum,
        materials=[list(mix) for mix in coverage.materials],
        recusals=usual_recusals(training),
        seats_conflicted=bool((seated & (evidence.sides > 0)).any()),
        measures=training.spans.measures,
        votes=training.spans.votes,
        benches=benches,
        report=report_on(
            training,
            trials[0],
            benches[0],
            judges,
            served=coverage.served_models,
            min_confidence=min_confidence,
        ),
    )


def _is_within(case: Case, scope: Scope, panel: Panel) -> bool:
    task = case.item.task
    measure = ((task.low, task.high), task.tolerance) if isinstance(task, Scoring) else (None, None)
    rubric = panel.rubrics.find(scope.rubric) if scope.rubric else None
    return (
        case.task_name == scope.task
        and standard_of(scope.task, scope.criteria, rubric).criteria in ("", case.item.criteria)
        and scope.labels == (task.labels if isinstance(task, Classify) else None)
        and measure == (scope.scale, scope.tolerance)
    )


def _identity(labelled: LabelledCase) -> tuple[object, ...]:
    case = labelled.case
    return case.item.digest, case.authors, labelled.group or "", str(labelled.label)


def _with_repeats(evidence: Evidence, counts: list[int]) -> Evidence:
    """Give an item a row for each time that it was drawn. They share its group, and so a fold."""
    if (repeats := sum(counts) - len(counts)) > _MAX_REPEATS:
        raise _refusal(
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
        raise _refusal(
            f"A fit needs at least {MIN_LABELS} judged labels. On {len(evidence) - len(judged)} "
            f"of the {len(evidence)}, too few judges answered or none could tell."
        )
    if (groups := len(np.unique(judged.groups))) < _MIN_GROUPS:
        raise _refusal(
            f"A fit needs labels from at least {_MIN_GROUPS} groups or distinct items, and these "
            f"come from {groups}. Labels that share a `group` cannot check each other."
        )
    _check_variety(judged)


def _check_variety(judged: Evidence) -> None:
    if judged.scoring:
        if np.ptp(judged.labels) == 0:
            raise _refusal("Every label gives the same score. Add some better or worse items.")
        return
    if judged.classes:
        if np.ptp(judged.labels) == 0:
            raise _refusal("Every label names the same class. Add some items of the others.")
        return
    if judged.task == "compare":  # the model mirrors, so it may always be `a` that wins
        if np.count_nonzero(judged.labels) < 2 * _MIN_OF_A_CLASS:
            raise _refusal("Nearly every label is a tie. Add some pairs that have a winner.")
        return
    for side, sign in zip(SIDES[judged.task], (1, -1), strict=True):
        if (count := int((judged.labels == sign).sum())) < _MIN_OF_A_CLASS:
            raise _refusal(
                f"A fit needs labels of both classes, at least {_MIN_OF_A_CLASS} of each, and "
                f"{count} of these say `{side}`. Add some."
            )


def _refusal(detail: str) -> ProblemError:
    return ProblemError("invalid_request", detail, field="labels")
