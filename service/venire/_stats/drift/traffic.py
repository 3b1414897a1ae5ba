"""Monitors unlabelled traffic: which models answer, how they vote and how often they abstain."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from math import sqrt
from typing import Literal, NamedTuple

from msgspec import Struct

from venire._panel.calibrated.scope import stops_early
from venire._panel.case import Case, usual_confidence
from venire._panel.tasks import SHAPES
from venire._panel.tasks.shapes import Numeric
from venire._schema.api.ballots import Ballot, FailureBallot, Verdict
from venire._schema.api.calibration import Calibration
from venire._schema.api.evaluation import Evaluation
from venire._stats.drift.baseline import label_worth
from venire._stats.drift.observation import held_verdicts, leanings
from venire._stats.drift.state import Counts, DriftEvidence, Mix

BLOCK = 200
_MIN_SHIFT = 0.1
_Z = 4.5
_CALM_BLOCKS = 3
_USUALLY_SEATED = 0.95
_MAX_MODEL_LENGTH = 80
_MAX_MIXES = 200  # callers may use any number of thresholds


class Stream(NamedTuple):
    kind: Literal["votes", "abstentions"]
    judge: str | None
    threshold: str = ""  # under a cascade, the caller's threshold decides who meets which items

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.judge or ''}{self.threshold}"


class Traffic(Struct):
    """What one replica has seen since it last reported."""

    counts: dict[Stream, Counts] = {}
    new_models: dict[str, str] = {}

    def add_evaluation(self, case: Case, evaluation: Evaluation) -> None:
        assert case.applied, "a stale version is not monitored"
        self.new_models |= new_models(case.applied.calibration, evaluation.ballots)
        threshold = ""
        if cascades := case.applied.cascades or case.applied.stops_early:
            if not _is_fair_sample(evaluation):
                return
            threshold = f"@{case.max_error or ''}/{case.min_confidence}"
            if case.bounds and case.bounds.max_false_pass:
                threshold += f"/{case.bounds.max_false_pass}"
        for whose, outcome, weight in _outcomes(case, evaluation, cascades=cascades):
            stream = whose._replace(threshold=threshold)
            counts = self.counts.setdefault(stream, {})
            counts[outcome] = counts.get(outcome, 0) + weight


def new_models(calibration: Calibration, ballots: Iterable[Ballot]) -> dict[str, str]:
    """By judge that sits: a model that answered for it, but on few of the fit's labels or none."""
    found = {}
    for ballot in ballots:
        fitted, model = calibration.report.judges.get(ballot.judge), ballot.served_model
        known = fitted.served_models if fitted and fitted.weight is not None else []
        if model and known and model not in known:
            found[ballot.judge] = model[:_MAX_MODEL_LENGTH]
    return found


def count_traffic(
    monitor: DriftEvidence, calibration: Calibration, traffic: Traffic, *, now: datetime
) -> None:
    for judge, model in traffic.new_models.items():
        detail = (
            f"The judge `{judge}` is now served by {model}, which the fit rarely or never saw. "
            "Replies that use this model are not certified until you fit again."
        )
        monitor.alarm("served_model", judge, detail, now=now)
    for stream, counts in traffic.counts.items():
        mix = monitor.mixes[stream.key] = monitor.mixes.pop(stream.key, Mix())  # the latest last
        for outcome, count in counts.items():
            mix.block[outcome] = mix.block.get(outcome, 0) + count
        if sum(mix.block.values()) >= BLOCK:
            _test_block(monitor, stream, mix, calibration, now)
    monitor.mixes = dict(list(monitor.mixes.items())[-_MAX_MIXES:])


def _is_fair_sample(evaluation: Evaluation) -> bool:
    """Of items sent again with a stricter threshold, only the hard ones need a further call."""
    if evaluation.abstention and evaluation.abstention.reason == "not_certified":
        return False
    answered = sum(not isinstance(ballot, FailureBallot) for ballot in evaluation.ballots)
    return evaluation.usage.calls >= answered


def _outcomes(
    case: Case, evaluation: Evaluation, *, cascades: bool
) -> Iterator[tuple[Stream, str, float]]:
    abstention = evaluation.abstention
    if not cascades:
        # At the usual threshold, as the fit counted: callers' own would move the rate.
        no_leaning = abstention is not None and abstention.leaning is None
        abstained = no_leaning or evaluation.confidence < usual_confidence(case.item)
        yield Stream("abstentions", None), _answer(abstained), 1
    else:
        yield Stream("abstentions", None), _answer(abstention is not None), 1
    for judge, verdicts in held_verdicts(evaluation.ballots).items():
        if judge in evaluation.panel.seated:
            yield Stream("abstentions", judge), _answer(not verdicts), 1
            said = leanings(case, verdicts)
            yield from ((Stream("votes", judge), _named(case, v), 1 / len(said)) for v in said)


def _answer(abstained: bool) -> str:
    return "abstained" if abstained else "answered"


def _named(case: Case, verdict: Verdict) -> str:
    if not isinstance(shape := case.item.task.shape, Numeric):
        return str(verdict)
    return str(min(int(shape.share(verdict) * 5 + 1e-9), 4) + 1)


def _fitted(calibration: Calibration, stream: Stream) -> Counts | None:
    """The fit asked every judge on every label. A cascade, or a stand-in, meets other items."""
    report, scope = calibration.report, calibration.scope
    performance = report.panel
    if stream.judge is not None:
        judge = report.judges[stream.judge]
        if scope.seating == "chosen" and judge.seated < _USUALLY_SEATED:
            return None
        performance = judge.performance
    rate = performance.abstention_rate
    may_stop_early = scope.cascade and not isinstance(SHAPES[scope.task], Numeric)
    if may_stop_early or stops_early(scope) or rate is None or not performance.n:
        return None
    abstentions = {_answer(True): rate, _answer(False): 1 - rate}
    shares = performance.vote_shares if stream.kind == "votes" else abstentions
    labels = performance.n * label_worth(report.curve, report.held_out)
    return {outcome: share * labels for outcome, share in shares.items()}


def _test_block(
    monitor: DriftEvidence, stream: Stream, mix: Mix, calibration: Calibration, now: datetime
) -> None:
    """Traffic may change innocently, and change back, so these alarms also end by themselves."""
    block, mix.block = mix.block, {}
    fitted = _fitted(calibration, stream)
    if not (usual := fitted or mix.first_block):
        mix.first_block = block
        return
    outcomes = sorted(block.keys() | usual.keys()) if stream.kind == "votes" else [_answer(True)]
    shifts = [(_shift(usual, block, outcome), outcome) for outcome in outcomes]
    (size, before, after), outcome = max(shifts)
    mix.calm_blocks = mix.calm_blocks + 1 if size < 0.5 else 0
    if size >= 1:
        who = f"The judge `{stream.judge}`" if stream.judge else "The panel"
        did = "abstained"
        if stream.kind == "votes":
            is_fifth = isinstance(SHAPES[calibration.scope.task], Numeric)
            did = f"scored in fifth {outcome} of the scale" if is_fifth else f"voted `{outcome}`"
        detail = (
            f"{who} {did} on {after:.0%} of {sum(block.values()):.0f} recent items, against "
            f"{before:.0%} {'in the fit' if fitted else 'at first'}. It or the traffic has "
            "changed. Add new random labels to see whether errors have risen."
        )
        monitor.alarm(stream.kind, stream.judge, detail, now=now)
    elif mix.calm_blocks >= _CALM_BLOCKS:
        monitor.clear(stream.kind, stream.judge)


def _shift(usual: Counts, block: Counts, outcome: str) -> tuple[float, float, float]:
    """Return the shift in units of the least that alarms, then the share before and after."""
    earlier, later = sum(usual.values()), sum(block.values())
    before, after = usual.get(outcome, 0) / earlier, block.get(outcome, 0) / later
    pooled = (before * earlier + after * later) / (earlier + later)
    noise = sqrt(max(pooled * (1 - pooled), 0) * (1 / earlier + 1 / later))
    return abs(after - before) / max(_MIN_SHIFT, _Z * noise), before, after
