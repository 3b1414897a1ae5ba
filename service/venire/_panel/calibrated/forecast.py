"""Weighs the signals into a leaning, its chance of being right, and an itemised score."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from math import exp, fsum, sqrt
from typing import NamedTuple

from msgspec import structs

from venire._panel.calibrated.early_stop import Outlook
from venire._panel.calibrated.signals import Signals
from venire._panel.tally import DIGITS, Tally, itemise, mean
from venire._panel.tasks.shapes import Numeric
from venire._schema.api.calibration import Band, JudgeWeights, SeatingFit, Span, Weights
from venire._schema.api.evaluation import AdjustmentKind, Score

Heard = Mapping[str, Signals]
VARIANCE_FLOOR = 0.01

_KINDS: tuple[AdjustmentKind, ...] = (
    "calibration",
    "self_preference",
    "length",
    "style",
    "familiarity",
)


class Chances(NamedTuple):
    first: float
    second: float
    tie: float


def chances(lead: float, tie: float | None) -> Chances:
    """Davidson's model: `lead` is the log-odds of the first side over the second."""
    logits = (lead / 2, -lead / 2) if tie is None else (lead / 2, -lead / 2, tie)
    top = max(logits)
    odds = [exp(logit - top) for logit in logits]
    total = fsum(odds)
    first, second, *tied = (round(share / total, DIGITS) for share in odds)
    return Chances(first, second, tied[0] if tied else 0.0)


def parts(weights: Weights, heard: Heard, measures: Sequence[float]) -> list[float]:
    """Return the weighted sum in parts, one for each kind of adjustment."""
    pairs = [(weights.judges[judge], signals) for judge, signals in heard.items()]
    votes = [
        w.vote * s.vote + w.conviction * s.conviction + w.presence * s.presence for w, s in pairs
    ]
    length, *style = (w * m for w, m in zip(weights.measures, measures, strict=True))
    return [
        fsum((weights.intercept, *votes)),
        fsum(w.own * s.own + w.family * s.family for w, s in pairs),
        length,
        fsum(style),
        fsum(w.familiarity * s.familiarity for w, s in pairs),
    ]


def own_part(weights: Weights, measures: Sequence[float]) -> float:
    """Return what the item adds to the lead, whatever the judges say."""
    return fsum(parts(weights, {}, measures))


def judge_part(weights: JudgeWeights, signals: Signals) -> float:
    return fsum(
        getattr(weights, name) * x for name, x in signals._asdict().items() if name != "tie"
    )


def tie_logit(weights: Weights, heard: Heard) -> float | None:
    if weights.tie_intercept is None:
        return None
    return fsum((weights.tie_intercept, *(weights.judges[j].tie * s.tie for j, s in heard.items())))


def weigh_sides(
    plain: Tally,
    weights: Weights,
    heard: Heard,
    measures: Sequence[float],
    sides: tuple[str, str],
    outlook: Outlook | None,
) -> Tally:
    """`plain` is the tally without a calibration, from whose score this one's is itemised.

    `outlook` is that of an early stop, with judges still unheard.
    """
    tie, (votes, *others) = tie_logit(weights, heard), parts(weights, heard, measures)
    if outlook:
        tie, votes = outlook.tie, outlook.lead - fsum(others)
    stages = [chances(lead, tie) for lead in accumulate((votes, *others))]
    first, second, tied = stages[-1]
    leaning = None if first == second else sides[first < second]
    confidence = max(first, second)
    if not outlook and tied > confidence and any(signals.tie for signals in heard.values()):
        leaning, confidence = "tie", tied
    scores = [0.5 + round((stage.first - stage.second) / 2, DIGITS) for stage in stages]
    return structs.replace(
        plain, leaning=leaning, confidence=confidence, score=itemised(plain, scores)
    )


def weigh_score(
    plain: Tally,
    seating_fit: SeatingFit,
    heard: Heard,
    measures: Sequence[float],
    scale: Numeric,
    votes: Span,
) -> Tally:
    weights, width = seating_fit.weights, scale.high - scale.low
    voters = {judge: signals for judge, signals in heard.items() if signals.presence}
    standard = {j: s._replace(vote=votes.standardise(s.vote)) for j, s in voters.items()}
    shares = [_on_scale(share) for share in accumulate(parts(weights, standard, measures))]
    score = itemised(plain, [scale.low + share * width for share in shares])
    if seating_fit.bands:
        low, high = (scale.low + end * width for end in _interval(shares[-1], seating_fit.bands))
        score = structs.replace(score, interval=(round(low, DIGITS), round(high, DIGITS)))
    clues = _clues(shares[-1], list(voters.values()))
    near = fsum(w * clue for w, clue in zip(weights.nearness or (), clues, strict=True))
    return structs.replace(
        plain, leaning=score.adjusted, confidence=chances(near, None).first, score=score
    )


def _clues(share: float, voters: Sequence[Signals]) -> tuple[float, float, float, float]:
    """Predictors of a score's accuracy: its deviation, the judges' spread and their conviction."""
    centre = mean(signals.vote for signals in voters)
    spread = mean(abs(signals.vote - centre) for signals in voters)
    return 1.0, _deviation(share), spread, mean(signals.conviction for signals in voters)


def _deviation(share: float) -> float:
    """A label whose mean lies at an end of the scale cannot vary; in the middle it varies most."""
    return sqrt(share * (1 - share) + VARIANCE_FLOOR)


def _interval(share: float, bands: Sequence[Band]) -> tuple[float, float]:
    band = bands[bisect_right(bands, round(share, DIGITS), key=lambda band: band.start) - 1]
    reach = band.reach * _deviation(share)
    return _on_scale(share - reach), _on_scale(share + reach)


def _on_scale(share: float) -> float:
    return min(max(share, 0.0), 1.0)


def itemised(plain: Tally, values: Sequence[float]) -> Score:
    """`values` are the score after each kind of adjustment in turn, from the first."""
    assert plain.score, "only a tally with votes is weighed"
    return itemise(plain.score.raw, [*_stages(plain.score), *zip(_KINDS, values, strict=False)])


def _stages(score: Score) -> Iterator[tuple[AdjustmentKind, float]]:
    value = score.raw
    for adjustment in score.adjustments:
        value += adjustment.delta
        yield adjustment.kind, value
