"""The report of a fit."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import structs

from venire._calibration.advice import advice_on
from venire._calibration.benches import Trial
from venire._calibration.cascade import judges_asked
from venire._calibration.performance import (
    calibration_error,
    joint_vote,
    mean_of,
    performance_of,
    reliability_of,
    rounded,
    usual_label,
)
from venire._calibration.seats import failure_rates
from venire._calibration.self_preference import self_preference_of
from venire._calibration.training import Training
from venire._contract.calibration import Bench, FitReport, FittedJudge, JudgeReport, Offer
from venire._judging.calibrated.cascade import asking_order
from venire._judging.calibrated.certificate import certify, more_labels
from venire._judging.calibrated.signals import SIDES, conviction_of

_OFFERED_ERRORS = (0.01, 0.02, 0.05, 0.1, 0.15, 0.2)


def report_on(
    training: Training,
    trial: Trial,
    bench: Bench,
    judges: Sequence[FittedJudge],
    *,
    served: Mapping[str, list[str]],
    min_confidence: float,
) -> FitReport:
    """`judges` are in the order of the pool."""
    evidence, forecasts = training.evidence, trial.held_out
    held_out = evidence.take(training.held_out)
    bins = reliability_of(held_out, forecasts)
    had_quorum = training.seated(training.usual, training.served)[training.held_out].any(axis=1)
    decided = ~np.isnan(forecasts.leaning) & (forecasts.confidence >= min_confidence)

    def spend(threshold: float | None, share: float) -> tuple[float, float | None]:
        calls, cost = _spend(training, trial, bench, judges, threshold)
        return calls, round(cost / share, 9) if cost is not None and share else None

    def offer(max_error: float) -> Offer:
        rung, labels = certify(bench.ladder, max_error), int(evidence.random.sum())
        calls, cost = spend(rung.threshold, rung.decided) if rung else spend(None, 0)
        return Offer(
            max_error=max_error,
            decided=rung.decided if rung else 0.0,
            more_labels=0 if rung else more_labels(bench.ladder, max_error, labels=labels),
            calls_per_item=calls,
            cost_per_verdict_usd=cost,
        )

    calls, cost = spend(min_confidence, mean_of(decided) or 0)
    report = FitReport(
        labels=len(evidence),
        targeted=int((~evidence.random).sum()),
        held_out=len(held_out),
        panel=performance_of(held_out, forecasts, abstention_rate=mean_of(~decided[had_quorum])),
        majority=performance_of(held_out, joint_vote(held_out, np.ones(len(judges), dtype=bool))),
        constant=performance_of(held_out, usual_label(held_out)),
        judges={
            judge.name: _on_judge(training, bench, index, served.get(judge.name, []))
            for index, judge in enumerate(judges)
        },
        terms=list(training.recipes[training.served].terms),
        calibration_error=calibration_error(bins),
        reliability=bins,
        curve=bench.ladder,
        lowest_error=bench.lowest_error,
        offers=[offer(max_error) for max_error in _OFFERED_ERRORS],
        calls_per_item=calls,
        cost_per_verdict_usd=cost,
        advice=[],
    )
    return structs.replace(report, advice=list(advice_on(report, training.scope)))


def _on_judge(training: Training, bench: Bench, judge: int, served: list[str]) -> JudgeReport:
    evidence = training.evidence
    held_out = evidence.take(training.held_out)
    alone = joint_vote(held_out, np.arange(len(evidence.names)) == judge)
    could_not_tell = ~held_out.voted[~held_out.failed[:, judge], judge]
    seated = training.seated(training.usual, training.served)[:, judge]
    stated = mean_of(held_out.stated[held_out.voted[:, judge], judge])
    weights = bench.weights.judges[evidence.names[judge]]
    conviction = conviction_of(stated) if stated and stated > 0.5 and not evidence.scoring else 0
    return JudgeReport(
        performance=performance_of(held_out, alone, abstention_rate=mean_of(could_not_tell)),
        weight=rounded(weights.vote + weights.conviction * conviction) if seated.any() else None,
        seated=mean_of(seated) or 0.0,
        failure_rate=round(failure_rates(evidence)[judge], 4),
        stated_confidence=stated,
        self_preference=self_preference_of(evidence.take(evidence.random), judge),
        served_models=served,
    )


def _spend(
    training: Training,
    trial: Trial,
    bench: Bench,
    judges: Sequence[FittedJudge],
    threshold: float | None,
) -> tuple[float, float | None]:
    """Return the calls and the dollars that one item takes, on average."""
    evidence = training.evidence
    asked = training.seated(training.usual, training.served)
    if training.scope.cascade and evidence.task in SIDES and threshold is not None:
        order = [evidence.names.index(name) for name in asking_order(bench.weights, judges)]
        asked = judges_asked(
            training.features, trial.model, asked, order=order, threshold=threshold
        )
    calls = asked.mean(axis=0) * (2 if evidence.task == "compare" else 1)
    costs = [(judge.call_cost_usd, count) for judge, count in zip(judges, calls, strict=True)]
    if any(count and cost is None for cost, count in costs):
        return round(float(calls.sum()), 3), None
    return round(float(calls.sum()), 3), float(sum((cost or 0) * count for cost, count in costs))
