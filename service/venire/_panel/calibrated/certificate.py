"""Learn then Test: from a series of held-out tests to the loosest certified threshold."""

from collections.abc import Sequence
from itertools import takewhile
from math import ceil, inf, log, sqrt
from statistics import NormalDist
from typing import NamedTuple

from venire._schema.api.calibration import GUARANTEE_CONFIDENCE, ThresholdTest

# Pocock's level for four evenly spaced looks: 90% confidence over all of them together.
LOOK_CONFIDENCE = 0.96

_WORTH_DECIDING = 0.1  # no labels are recommended for the sake of a smaller share of the items
_HOPELESS_LABELS = 1_000_000


class Bounds(NamedTuple):
    """What a request wants certified: one or both. Where both, they share the risk."""

    max_error: float | None = None
    max_false_pass: float | None = None

    def hold_in(self, test: ThresholdTest) -> bool:
        return self.bound_error(test) and self.bound_false_passes(test)

    def bound_error(self, test: ThresholdTest) -> bool:
        if self.max_error is None:
            return True
        shares_risk = test.passes and self.max_false_pass is not None
        bound = test.passes.shared_error_bound if test.passes and shares_risk else test.bound
        return bound <= self.max_error

    def bound_false_passes(self, test: ThresholdTest) -> bool:
        if self.max_false_pass is None or test.passes is None:
            return self.max_false_pass is None
        bound = test.passes.bound if self.max_error is None else test.passes.shared_bound
        return bound <= self.max_false_pass


def certified_step(tests: Sequence[ThresholdTest], bounds: Bounds) -> int | None:
    """Walk from strict to loose, and return the place of the last threshold before one that fails.

    For the error, the walk starts where the fit's own predictions make a pass likeliest, since the
    strictest thresholds keep so few labels that they fail by chance. Observed errors never set
    the start. False passes are counted over all the `fail` labels, so that walk starts at the top.
    """
    if bounds.max_false_pass is not None:
        tests = list(takewhile(bounds.bound_false_passes, tests))
    if not tests or bounds.max_error is None:
        return len(tests) - 1 if tests else None
    margins = [(bounds.max_error - t.predicted_error) * sqrt(t.effective_labels) for t in tests]
    start = margins.index(max(margins))
    passed = len(list(takewhile(bounds.bound_error, tests[start:])))
    return start + passed - 1 if passed else None


def certify(tests: Sequence[ThresholdTest], max_error: float) -> ThresholdTest | None:
    step = certified_step(tests, Bounds(max_error))
    return None if step is None else tests[step]


def more_labels(
    tests: Sequence[ThresholdTest], bounds: Bounds, *, labels: int, confidence: float
) -> int | None:
    """Estimate how many to add to the `labels` behind the tests; None if none would do."""
    worthwhile = (each for each in tests if each.decided >= _WORTH_DECIDING)
    growth = min((growth_needed(each, bounds, confidence) for each in worthwhile), default=inf)
    if growth * max(labels, 1) > _HOPELESS_LABELS:
        return None
    return 10 * ceil(labels * max(growth - 1, 0.25) / 10)


def growth_needed(test: ThresholdTest, bounds: Bounds, confidence: float) -> float:
    """Estimate how many times the labels behind a test it would take to pass it."""
    if None not in bounds:
        confidence = shared(confidence)
    growth = 0.0
    if bounds.max_error is not None:
        # The best observed error is partly luck. The predicted error is not.
        expected = (test.error + test.predicted_error) / 2
        growth = _growth(bounds.max_error, expected, test.effective_labels, confidence)
    if bounds.max_false_pass is not None:
        share, labels = (test.passes.false_pass, test.passes.fail_labels) if test.passes else (1, 0)
        growth = max(growth, _growth(bounds.max_false_pass, share, labels, confidence))
    return growth


def confidence_of(*, is_look: bool) -> float:
    """Return the level at which a fit takes its bounds."""
    return LOOK_CONFIDENCE if is_look else GUARANTEE_CONFIDENCE


def shared(confidence: float) -> float:
    """Return the level for each of two bounds that must hold together."""
    return (1 + confidence) / 2


def _growth(most: float, expected: float, labels: float, confidence: float) -> float:
    if (room := most - expected) <= 1e-9 or not labels:
        return inf
    spotless = log(1 - confidence) / log(1 - most)
    needed = NormalDist().inv_cdf(confidence) ** 2 * most * (1 - most) / room**2 + 1 / room
    return max(needed, spotless) / labels
