"""The early stop: forecast the whole pool's lead from the judges heard, and stop once it is clear.

Requests run this on floats. Fits and benchmarks run it on arrays, with a value for each item, so
it uses operators alone.
"""

from math import e, fsum, pi, sqrt
from typing import Any, NamedTuple

from venire._schema.api.calibration import LeadModel

Values = Any  # a float or a bool, or an array of them
Parts = int  # a set of the lead's parts: bit 0 is the item's own, and bit 1 the first judge's

OWN_PART: Parts = 1
OPENING_SEATS = 2  # where seats rotate, these are asked together before any stop

# In standard deviations of the lead still unheard. Stopping as soon as the forecast reaches the
# threshold would spend the allowed errors on marginal items, and decide fewer.
_MARGIN_TO_DECIDE = 2.0
_MARGIN_TO_GIVE_UP = 1.0
_LARGEST_LOGIT = 60.0
_LEAST_VARIANCE = 1e-12


class Line(NamedTuple):
    """The whole lead is `base` plus each part times its slope, give or take `spread`."""

    base: float
    slopes: list[float]
    spread: float
    tie: float  # what the judges still to be heard usually add to the logit of a tie


class LeadForecaster:
    """The parts are taken to be jointly normal, so one model serves any set of judges heard."""

    def __init__(self, model: LeadModel) -> None:
        self._model = model
        self._swept: dict[Parts, list[list[float]]] = {0: model.covariance}

    def line(self, heard: Parts, waiting: Parts) -> Line:
        mean, swept = self._model.mean, self._sweep(heard)
        rest = [part for part in range(len(mean)) if waiting >> part & 1]
        sums = [fsum(column) for column in zip(*(swept[part] for part in rest), strict=True)]
        sums = sums or [0.0] * len(mean)
        gains = [total if heard >> part & 1 else 0.0 for part, total in enumerate(sums)]
        return Line(
            base=fsum(mean[part] for part in rest) - fsum(map(float.__mul__, gains, mean)),
            slopes=[gain + (heard >> part & 1) for part, gain in enumerate(gains)],
            spread=sqrt(max(fsum(sums[part] for part in rest), 0)),
            tie=fsum(self._model.tie_mean[part] for part in rest),
        )

    def _sweep(self, heard: Parts) -> list[list[float]]:
        """An unheard part's row has its slopes on the heard, and its covariances given them."""
        if heard not in self._swept:
            last = heard.bit_length() - 1
            before = self._sweep(heard ^ (1 << last))
            pivot, rows = before[last], []
            for part, row in enumerate(before):
                if not heard >> part & 1:
                    slope = row[last] / max(pivot[last], _LEAST_VARIANCE)
                    row = [value - slope * other for value, other in zip(row, pivot, strict=True)]
                    row[last] = slope
                rows.append(row)
            self._swept[heard] = rows
        return self._swept[heard]


class Outlook:
    """What the whole pool's verdict may be. `tie` is its logit, or None where there are no ties."""

    def __init__(self, lead: Values, spread: Values, tie: Values | None) -> None:
        size = abs(lead)
        least, most = size - _MARGIN_TO_DECIDE * spread, size + _MARGIN_TO_GIVE_UP * spread
        self.tie = tie
        # The lead that has the same chance of being right, once nothing is left in doubt.
        self.lead = lead / (1 + pi * spread**2 / 8) ** 0.5
        self.is_clear = least > 0
        self.floor, self._ceiling = _side_chance(least, tie), _side_chance(most, tie)
        nearest = size - _MARGIN_TO_GIVE_UP * spread
        self._tie_ceiling = 0.0 if tie is None else _tie_chance((nearest > 0) * nearest, tie)

    @property
    def confidence(self) -> Values:
        return _side_chance(abs(self.lead), self.tie)

    def decides(self, threshold: Values, *, is_tested: bool = False) -> Values:
        """A tested threshold may be under a half, and so stop while the side could still change."""
        has_side = self.lead != 0 if is_tested and self.tie is None else self.is_clear
        return has_side & (self.floor >= threshold)

    def gives_up(self, threshold: Values) -> Values:
        return (self._ceiling < threshold) & (self._tie_ceiling < threshold)


def _side_chance(lead: Values, tie: Values | None) -> Values:
    return 1 / (1 + _exp(-lead) + (0 if tie is None else _exp(tie - lead / 2)))


def _tie_chance(lead: Values, tie: Values) -> Values:
    return 1 / (1 + _exp(lead / 2 - tie) + _exp(-lead / 2 - tie))


def _exp(logit: Values) -> Values:
    is_large = logit > _LARGEST_LOGIT
    return e ** (logit - is_large * (logit - _LARGEST_LOGIT))
