"""Which suspicions become findings, corrected for how many an audit tests."""

from collections import defaultdict
from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from venire._schema.api.audit import Figure, FindingCode
from venire._stats.bias.figures import Sample

_FALSE_ALARM_RATE = 0.01  # for a whole audit: a finding is an accusation, and audits get rerun
_MIN_EFFECT = 0.05  # of the scale; with enough items, any trifle is significant
_MAX_EXACT_GROUPS = 200
_SIZES = 16


class Chance(NamedTuple):
    p_value: float
    least: float  # the smallest p-value that these items could have given


class Suspicion(NamedTuple):
    code: FindingCode
    figure: str
    detail: str
    effect: float
    chance: Chance


class CardSection(NamedTuple):
    """A part of one card."""

    figures: dict[str, Figure]
    suspicions: Sequence[Suspicion] = ()


def chance_of_rise(sample: Sample) -> Chance:
    """A sign-flip test: were the judge fair, each group's sum were as likely to be negative."""
    sums: dict[str, float] = defaultdict(float)
    for group, value in sample:
        sums[group] += value
    moves = np.array([total for total in sums.values() if abs(total) > 1e-9])
    least = 0.5 ** len(moves)
    if not len(moves):
        return Chance(1.0, least)
    if len(moves) > _MAX_EXACT_GROUPS:
        return Chance(float(ndtr(-moves.sum() / sqrt(np.square(moves).sum()))), least)
    # Whole sizes let every pattern of signs be counted. Rounding sizes keeps the test exact.
    sizes = np.ceil(np.abs(moves) / np.abs(moves).max() * _SIZES - 1e-9).clip(1).astype(np.intp)
    odds = np.zeros(sizes.sum() + 1)
    odds[0] = 1
    for size in sizes:
        odds[size:] = odds[size:] + odds[:-size]
    return Chance(float(odds[sizes[moves > 0].sum() :].sum() * least), least)


def mean_of(sample: Sample) -> float:
    return sum(value for _, value in sample) / len(sample) if sample else 0.0


def adjusted_p_values(suspicions: Sequence[Suspicion]) -> list[float | None]:
    """Return a p-value for each suspicion that stands, and None for the others.

    This is Tarone's form of Bonferroni's correction: a test that could not have passed, such as
    a probe that moved nothing, does not count against the others.
    """
    floors = [suspicion.chance.least for suspicion in suspicions]
    tests = 1
    while sum(floor * tests <= _FALSE_ALARM_RATE for floor in floors) > tests:
        tests += 1
    adjusted = ((s.chance.p_value * tests, s.effect) for s in suspicions)
    return [p if p <= _FALSE_ALARM_RATE and size >= _MIN_EFFECT else None for p, size in adjusted]
