"""What a person should do about a fit, in plain words."""

from collections.abc import Iterator
from math import sqrt

from venire._panel.calibrated.scope import stops_early
from venire._panel.tasks import SHAPES
from venire._panel.tasks.shapes import Categorical, Numeric
from venire._schema.api.calibration import Advice, FitReport, JudgeReport, Performance, Scope

_SLIGHT_KAPPA = 0.2
_SLIGHT_WEIGHT = 0.1  # of the heaviest judge's
_OVERCONFIDENT = 0.15
_NO_GAIN = 0.005
_OFTEN_ABSENT = 0.1
_ENOUGH_TO_SAY = 30
_MANY_TIES = 0.1


def advice_on(report: FitReport, scope: Scope, *, tie_share: float) -> Iterator[Advice]:
    if report.held_out:
        detail = (
            f"The guarantee takes the {report.labels - report.targeted} labels marked `random` to "
            "be a random sample of the items to come. Mark those chosen on purpose as `targeted`."
        )
        yield Advice(code="assumes_random_labels", detail=detail)
    if _is_hopeless(report):
        detail = (
            f"These judges cannot do this task: the fitted panel's κ is {report.panel.kappa:.2f}, "
            "where 0 is chance. Try stronger judges or sharper criteria, and check the labels."
        )
        yield Advice(code="judges_cannot_do_this", detail=detail)
    else:
        yield from _on_labels(report)
        yield from _on_weights(report)
    for name, judge in report.judges.items():
        yield from _on_judge(name, judge)
    if tie_share >= _MANY_TIES and scope.ties == "strict":
        detail = (
            f"{tie_share:.0%} of the labels are ties, and either side counts as wrong "
            'on them. With `"ties": "either"` it does not: a weaker promise, on more verdicts.'
        )
        yield Advice(code="tie_labels", detail=detail)
    yield from _on_unused_options(scope)


def _on_unused_options(scope: Scope) -> Iterator[Advice]:
    if scope.early_stop and not stops_early(scope):
        detail = f"`{scope.task}` has no early stop: every seat is asked."
        yield Advice(code="early_stop_unused", detail=detail)
    if scope.cascade and stops_early(scope):
        yield Advice(code="cascade_unused", detail="The early stop takes the place of `cascade`.")
    if scope.cascade and isinstance(SHAPES[scope.task], Numeric):
        detail = "`cascade` saves no calls on a score, because every vote changes it."
        yield Advice(code="cascade_unused", detail=detail)
    if scope.cascade and isinstance(SHAPES[scope.task], Categorical):
        detail = f"`{scope.task}` has no cascade: every seat is asked."
        yield Advice(code="cascade_unused", detail=detail)


def _is_hopeless(report: FitReport) -> bool:
    kappas = [report.panel.kappa, *(judge.performance.kappa for judge in report.judges.values())]
    if report.panel.n < _ENOUGH_TO_SAY or report.panel.kappa is None:
        return False
    return report.panel.kappa < _SLIGHT_KAPPA and all((k or 0) < 2 * _SLIGHT_KAPPA for k in kappas)


def _on_labels(report: FitReport) -> Iterator[Advice]:
    if not report.held_out:
        detail = (
            "No random label is held out, so nothing is certified or checked, and confidence "
            "reflects how the labels were chosen. Add people's labels of items drawn at random."
        )
        yield Advice(code="more_labels", detail=detail)
    elif within_reach := [offer for offer in report.offers if offer.more_labels]:
        offer = within_reach[-1]
        detail = (
            f"About {offer.more_labels} more random labels should certify a `max_error` of "
            f"{offer.max_error:g}."
        )
        yield Advice(code="more_labels", detail=detail)


def _on_weights(report: FitReport) -> Iterator[Advice]:
    weights = {name: j.weight for name, j in report.judges.items() if j.weight is not None}
    if len(weights) < 2 or report.panel.n < _ENOUGH_TO_SAY:
        return
    best = max(weights, key=lambda name: abs(weights[name]))
    for name, weight in weights.items():
        is_noise = _is_near_chance(report.judges[name].performance)
        if name != best and abs(weight) < _SLIGHT_WEIGHT * (1 + is_noise) * abs(weights[best]):
            detail = f"Drop this judge: {name} adds next to nothing to the others."
            yield Advice(code="drop_judge", detail=detail, judge=name)
    for name, judge in report.judges.items():
        if name not in weights and _is_near_chance(judge.performance):
            detail = f"Drop this judge: {name} does no better than chance, even as a stand-in."
            yield Advice(code="drop_judge", detail=detail, judge=name)
    alone = report.judges[best].performance
    is_as_right = (alone.accuracy or 0) >= (report.panel.accuracy or 0) - _NO_GAIN
    if is_as_right and alone.rmse is None and alone.n >= 0.9 * report.panel.n:
        detail = f"{best} alone is as accurate as the panel. The others only refine confidence."
        yield Advice(code="one_judge_is_enough", detail=detail, judge=best)


def _on_judge(name: str, judge: JudgeReport) -> Iterator[Advice]:
    shown = judge.performance
    if shown.n >= _ENOUGH_TO_SAY and shown.accuracy is not None:
        if (shown.kappa or 0) < 0 and not _is_near_chance(shown):
            detail = f"{name} does worse than chance: something in these items misleads it."
            yield Advice(code="judge_inverted", detail=detail, judge=name)
        if (stated := judge.stated_confidence or 0) - shown.accuracy > _OVERCONFIDENT:
            detail = f"{name} states {stated:.0%} on average, and is right {shown.accuracy:.0%}."
            yield Advice(code="judge_overconfident", detail=detail, judge=name)
    if judge.failure_rate >= _OFTEN_ABSENT:
        detail = (
            f"{name} gave no answer on {judge.failure_rate:.0%} of the labels. If that was an "
            "outage, fit again."
        )
        yield Advice(code="judge_often_absent", detail=detail, judge=name)
    if (bias := judge.self_preference) and bias.own:
        merit = max(bias.unrelated.value, 0) if bias.unrelated else 0
        if bias.own.interval[0] > merit:
            detail = f"{name} favours its own outputs. Name each `author`, so that it is recused."
            yield Advice(code="self_preference", detail=detail, judge=name)


def _is_near_chance(shown: Performance) -> bool:
    """κ's standard error under chance is at most about one over the root of n."""
    return shown.kappa is not None and abs(shown.kappa) < 2 / sqrt(shown.n)
