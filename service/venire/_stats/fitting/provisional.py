"""From unlabelled items and their ballots to a version that weighs judges and certifies nothing."""

from collections.abc import Mapping, Sequence

import numpy as np

from venire._panel.calibrated.provisional import PROMISES_NOTHING
from venire._panel.calibrated.scope import settled
from venire._panel.panel import Panel
from venire._panel.tally import DIGITS
from venire._schema.api.calibration import (
    Advice,
    Calibration,
    FitReport,
    JudgeReport,
    JudgeWeights,
    Performance,
    Scope,
    SeatingFit,
    Weights,
)
from venire._stats.fitting.coverage import coverage_of
from venire._stats.fitting.evidence import Evidence, JudgedCase, gather
from venire._stats.fitting.features import spans_of
from venire._stats.fitting.fit import described_judges, refusal, require_within
from venire._stats.fitting.performance import mean_of, rounded
from venire._stats.fitting.seats import failure_rates, seating
from venire._stats.fitting.unlabelled import consistency_weights, score_offsets
from venire._stats.rates.intervals import Floats

MIN_ITEMS = 50

_UNMEASURED = Performance(n=0)


def fit_provisional(
    cases: Sequence[JudgedCase],
    *,
    name: str,
    version: int,
    scope: Scope,
    panel: Panel,
    fingerprints: Mapping[str, str],
    prompt: str,
    call_costs_usd: Mapping[str, float | None] | None = None,
) -> Calibration:
    """Take what `fit` takes, without labels. Raise `ProblemError` where the items are too few."""
    scope = settled(scope)
    require_within(cases, scope, panel)
    evidence = _judged(sorted(cases, key=lambda each: each.case.item.digest), panel)
    weights = consistency_weights(evidence).round(DIGITS)
    offsets = score_offsets(evidence).round(DIGITS) if evidence.scoring else np.zeros(len(weights))
    judges = described_judges(cases, evidence, panel, fingerprints, call_costs_usd or {})
    coverage, spans = coverage_of(cases), spans_of(evidence)
    costs = [judge.call_cost_usd for judge in judges]
    return Calibration(
        format=1,
        name=name,
        version=version,
        scope=scope,
        prompt=prompt,
        provisional=True,
        judges=[judges[index] for index in np.argsort(-weights, kind="stable")],
        seats=panel.seats,
        quorum=panel.quorum,
        materials=[list(mix) for mix in coverage.materials],
        recusals=[],
        seats_conflicted=False,
        measures=spans.measures,
        votes=spans.votes,
        benches=[_seating_fit(evidence, weights, offsets)],
        report=_report(evidence, weights, offsets, costs, coverage.served_models),
    )


def _judged(cases: Sequence[JudgedCase], panel: Panel) -> Evidence:
    judged = 0
    if cases:
        evidence = gather(cases, panel)
        seated = seating(evidence, None, absent=frozenset(), recusing=True)
        if (judged := evidence.distinct(evidence.heard(seated))) >= MIN_ITEMS:
            return evidence
    raise refusal(f"A fit without labels needs {MIN_ITEMS} judged items, and there are {judged}.")


def _seating_fit(evidence: Evidence, weights: Floats, offsets: Floats) -> SeatingFit:
    judges = zip(evidence.names, weights.tolist(), offsets.tolist(), strict=True)
    return SeatingFit(
        absent=[],
        recusing=False,
        weights=Weights(
            judges={name: JudgeWeights(vote=w, presence=-offset) for name, w, offset in judges},
            measures=(0, 0, 0, 0),
            intercept=0,
            nearness=(0, 0, 0, 0) if evidence.scoring else None,
            priors=dict.fromkeys(evidence.classes, 0.0) or None,
        ),
        ladder=[],
        lowest_error=None,
    )


def _report(
    evidence: Evidence,
    weights: Floats,
    offsets: Floats,
    costs: Sequence[float | None],
    served: Mapping[str, list[str]],
) -> FitReport:
    if np.ptp(weights):
        evidence = evidence.led_by(int(weights.argmax()))
    seated = seating(evidence, None, absent=frozenset(), recusing=True).mean(axis=0)
    scale, failed = evidence.scoring, failure_rates(evidence)
    judges = {
        name: JudgeReport(
            performance=_UNMEASURED,
            weight=None if judge in evidence.untried else rounded(weights[judge]),
            offset=rounded(offsets[judge] * (scale.high - scale.low)) if scale else None,
            seated=round(float(seated[judge]), 4),
            failure_rate=round(failed[judge], 4),
            stated_confidence=mean_of(evidence.stated[evidence.voted[:, judge], judge]),
            call_cost_usd=costs[judge],
            self_preference=None,
            served_models=served.get(name, []),
        )
        for judge, name in enumerate(evidence.names)
    }
    detail = f"{PROMISES_NOTHING} {_what_it_does(evidence)} Add labels, and fit again."
    return FitReport(
        labels=0,
        targeted=0,
        held_out=0,
        panel=_UNMEASURED,
        majority=_UNMEASURED,
        constant=_UNMEASURED,
        judges=judges,
        terms=[],
        calibration_error=None,
        reliability=[],
        curve=[],
        lowest_error=None,
        offers=[],
        calls_per_item=round(float(seated.sum()) * (2 if evidence.shape.mirrors else 1), 3),
        cost_per_verdict_usd=None,
        advice=[Advice(code="provisional", detail=detail)],
    )


def _what_it_does(evidence: Evidence) -> str:
    items = f"{evidence.distinct()} items"
    if evidence.shape.mirrors:
        return (
            f"It weighs each judge by how often its two orders agreed on {items}. A judge can be "
            "consistent and wrong."
        )
    if evidence.scoring:
        return f"It takes off how far above or below the others each judge scored on {items}."
    return "Without labels nothing tells a good judge of this task from a bad one: all weigh alike."
