"""The report of a fit."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import structs

from venire._panel.calibrated.cascade import asking_order
from venire._panel.calibrated.certificate import Bounds, certified_step, certify, more_labels
from venire._panel.calibrated.signals import conviction_of
from venire._panel.tasks.shapes import TwoSided
from venire._schema.api.calibration import (
    FitReport,
    FittedJudge,
    JudgeReport,
    Offer,
    PassOffer,
    PoolOption,
    SeatingFit,
    ThresholdTest,
)
from venire._stats.fitting.advice import advice_on
from venire._stats.fitting.cascade import judges_asked
from venire._stats.fitting.performance import (
    calibration_error,
    joint_vote,
    mean_of,
    performance_of,
    reliability_of,
    rounded,
    usual_label,
)
from venire._stats.fitting.pools import PoolTrial
from venire._stats.fitting.seatings import SeatingTrial
from venire._stats.fitting.seats import failure_rates
from venire._stats.fitting.self_preference import self_preference_of
from venire._stats.fitting.spending import Prices, Spend, rounds_asked
from venire._stats.fitting.training import Training
from venire._stats.rates.intervals import Mask

_OFFERED_ERRORS = (0.01, 0.02, 0.05, 0.1, 0.15, 0.2)
_OFFERED_FALSE_PASSES = (0.01, 0.02, 0.05, 0.1)


def report_on(
    training: Training,
    trial: SeatingTrial,
    seating_fit: SeatingFit,
    judges: Sequence[FittedJudge],
    *,
    prices: Prices,
    pools: Sequence[PoolTrial],
    served: Mapping[str, list[str]],
    min_confidence: float,
) -> FitReport:
    """`judges` are in the order of the pool."""
    evidence, forecasts, held_out = training.evidence, trial.held_out, training.checked
    random_labels, ladder = evidence.distinct(evidence.random), seating_fit.ladder
    bins = reliability_of(held_out, forecasts)
    had_quorum = training.seated(training.usual, training.served)[training.held_out].any(axis=1)
    decided = ~np.isnan(forecasts.leaning) & (forecasts.confidence >= min_confidence)

    def spend(threshold: float | None) -> Spend:
        if training.stops_early:
            bar = min_confidence if threshold is None else threshold
            rounds = rounds_asked(training, trial.model, training.usual, training.served, bar)
        else:
            rounds = _asked(training, trial, seating_fit, judges, threshold).astype(np.intp)
        return prices.spend(rounds, orders=_orders(training))

    def offer(max_error: float) -> Offer:
        passed = certify(ladder, max_error)
        spent = spend(passed.threshold if passed else None)
        return Offer(
            max_error=max_error,
            decided=passed.decided if passed else 0.0,
            more_labels=0 if passed else _more_labels(training, ladder, Bounds(max_error)),
            calls_per_item=spent.calls,
            cost_per_verdict_usd=spent.per_verdict_usd(passed.decided if passed else 0),
            asked=dict(zip(evidence.names, spent.asked, strict=True)) if passed else {},
            false_pass=passed.passes.false_pass if passed and passed.passes else None,
        )

    target, usual = training.scope.target_error, spend(min_confidence)
    offers = {each: offer(each) for each in sorted({*_OFFERED_ERRORS, *filter(None, [target])})}
    asked = offers[target].asked if target else {}
    report = FitReport(
        labels=evidence.distinct(),
        targeted=evidence.distinct() - random_labels,
        held_out=held_out.distinct(),
        panel=performance_of(held_out, forecasts, abstention_rate=mean_of(~decided[had_quorum])),
        majority=performance_of(held_out, joint_vote(held_out, np.ones(len(judges), dtype=bool))),
        constant=performance_of(held_out, usual_label(held_out)),
        judges={
            judge.name: structs.replace(
                _on_judge(training, seating_fit, index, served.get(judge.name, [])),
                call_cost_usd=judge.call_cost_usd,
                asked=asked.get(judge.name, usual.asked[index]),
            )
            for index, judge in enumerate(judges)
        },
        terms=list(training.recipes[training.served].terms),
        calibration_error=calibration_error(bins),
        reliability=bins,
        curve=ladder,
        lowest_error=seating_fit.lowest_error,
        offers=list(offers.values()),
        calls_per_item=usual.calls,
        cost_per_verdict_usd=usual.per_verdict_usd(mean_of(decided) or 0),
        advice=[],
        pass_offers=[
            _pass_offer(training, ladder, share, min_confidence)
            for share in _OFFERED_FALSE_PASSES
            if ladder and ladder[0].passes
        ],
        pools=[_pool_option(training, each, prices) for each in pools],
    )
    tie_share = mean_of(held_out.labels == 0) if held_out.shape.mirrors else None
    advice = advice_on(report, training.scope, tie_share=tie_share or 0)
    return structs.replace(report, advice=list(advice))


def _orders(training: Training) -> int:
    return 2 if training.evidence.shape.mirrors else 1


def _more_labels(training: Training, ladder: list[ThresholdTest], bounds: Bounds) -> int | None:
    labels = training.evidence.distinct(training.evidence.random)
    return more_labels(ladder, bounds, labels=labels, confidence=training.confidence)


def _pass_offer(
    training: Training, ladder: list[ThresholdTest], share: float, min_confidence: float
) -> PassOffer:
    bounds = Bounds(max_false_pass=share)
    if (step := certified_step(ladder, bounds)) is None:
        needed = _more_labels(training, ladder, bounds)
        return PassOffer(max_false_pass=share, good_passed=None, more_labels=needed)
    passing = [t.passes for t in ladder[: step + 1] if t.passes and t.threshold >= min_confidence]
    good_passed = passing[-1].good_passed if passing else 0.0
    return PassOffer(max_false_pass=share, good_passed=good_passed, more_labels=0)


def _pool_option(training: Training, trial: PoolTrial, prices: Prices) -> PoolOption:
    evidence, spent = training.evidence, prices.spend(trial.rounds, orders=_orders(training))
    pool = [j for j in range(len(evidence.names)) if j not in trial.dropped | evidence.untried]
    return PoolOption(
        judges=[evidence.names[judge] for judge in pool],
        chosen=pool == np.flatnonzero(training.pool(training.served)).tolist(),
        decided=round(trial.decided, 4),
        calls_per_item=spent.calls,
        cost_per_item_usd=spent.per_verdict_usd(1),
        rounds=spent.rounds,
        seconds=spent.seconds,
    )


def _on_judge(
    training: Training, seating_fit: SeatingFit, judge: int, served: list[str]
) -> JudgeReport:
    evidence = training.evidence
    held_out = training.checked
    alone = joint_vote(held_out, np.arange(len(evidence.names)) == judge)
    could_not_tell = ~held_out.voted[~held_out.failed[:, judge], judge]
    seated = training.seated(training.usual, training.served)[:, judge]
    stated = mean_of(held_out.stated[held_out.voted[:, judge], judge])
    weights = seating_fit.weights.judges[evidence.names[judge]]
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


def _asked(
    training: Training,
    trial: SeatingTrial,
    seating_fit: SeatingFit,
    judges: Sequence[FittedJudge],
    threshold: float | None,
) -> Mask:
    evidence, seated = training.evidence, training.seated(training.usual, training.served)
    if not (training.scope.cascade and isinstance(evidence.shape, TwoSided)) or threshold is None:
        return seated
    order = [evidence.names.index(name) for name in asking_order(seating_fit.weights, judges)]
    return judges_asked(training.features, trial.model, seated, order=order, threshold=threshold)
