"""The exact cascade: stop once the judges not yet heard could not change the outcome."""

from collections.abc import Iterable, Mapping, Sequence
from math import fsum
from typing import NamedTuple

from venire._panel.calibrated.forecast import Chances, Heard, chances, parts, tie_logit
from venire._panel.calibrated.signals import CONVICTIONS, Signals
from venire._schema.api.calibration import FittedJudge, JudgeWeights, Weights

_NEARLY_FREE_USD = 1e-9


class Range(NamedTuple):
    """The least and the most that the lead, and the logit of a tie, can come to."""

    low: float
    high: float
    tie_low: float
    tie_high: float


class Stop(NamedTuple):
    """The lowest chance that each outcome still has."""

    floor: Chances


def swing(weights: JudgeWeights) -> float:
    """Return the most that one judge's votes can move the lead, either way."""
    return max(abs(weights.vote + weights.conviction * end) for end in CONVICTIONS)


def asking_order(weights: Weights, judges: Sequence[FittedJudge]) -> list[str]:
    """Most weight for the money first; by weight alone where any price is unknown."""
    priced = all(judge.call_cost_usd is not None for judge in judges)

    def worth(judge: FittedJudge) -> float:
        cost = max(judge.call_cost_usd or 0, _NEARLY_FREE_USD) if priced else 1.0
        return swing(weights.judges[judge.name]) / cost

    return [judge.name for judge in sorted(judges, key=lambda j: (-worth(j), j.name))]


def next_step(
    weights: Weights,
    *,
    heard: Heard,
    unheard: Mapping[str, Signals],
    measures: Sequence[float],
    thresholds: tuple[float, float],
) -> Stop | list[str]:
    """Stop, or name the judges to ask. `unheard` is in asking order, with what is known of each.

    Judges after whom no stop is possible are asked together with the next, which saves time.
    `thresholds` are for the first side, and the one no higher for any other verdict.
    """
    first_threshold, threshold = thresholds
    lead, tie = fsum(parts(weights, heard, measures)), tie_logit(weights, heard)
    ranges = [_range(weights.judges[judge], known) for judge, known in unheard.items()]
    outlook = _total([Range(lead, lead, tie or 0.0, tie or 0.0), *ranges])

    def at(lead: float, tie_at: float) -> Chances:
        return chances(lead, None if tie is None else tie_at)

    low, high, tie_low, tie_high = outlook
    worst, best = at(low, tie_high), at(high, tie_high)
    if any(signals.presence for signals in heard.values()):
        tie_ceiling = at(min(max(low, 0.0), high), tie_high).tie
        ceiling = max(at(high, tie_low).first, at(low, tie_low).second, tie_ceiling)
        if (
            ceiling < threshold
            or _wins(worst.first, worst.second, worst.tie, first_threshold)
            or _wins(best.second, best.first, best.tie, threshold)
        ):
            return Stop(Chances(worst.first, best.second, at(max(-low, high), tie_low).tie))

    count = 1
    while count < len(ranges):
        rest = _total(ranges[count:])
        width = rest.high - rest.low
        may_decide = at(max(high, -low) - width, tie_low).first >= threshold
        if may_decide or at(width / 2, tie_high).first < threshold:
            break
        count += 1
    return list(unheard)[:count]


def _wins(side: float, other: float, tie: float, threshold: float) -> bool:
    return side >= threshold and side > other and side >= tie


def _range(weights: JudgeWeights, known: Signals) -> Range:
    """The judge may also give no vote, which adds nothing."""
    offset = (
        weights.presence
        + weights.own * known.own
        + weights.family * known.family
        + weights.familiarity * known.familiarity
    )
    reach = swing(weights)
    return Range(
        min(offset - reach, 0.0), max(offset + reach, 0.0), min(weights.tie, 0), max(weights.tie, 0)
    )


def _total(ranges: Iterable[Range]) -> Range:
    return Range(*map(fsum, zip(*ranges, strict=True)))
