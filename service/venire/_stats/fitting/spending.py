"""What an item takes: calls, dollars and time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from venire._stats.fitting.forecasts import FittedModel
from venire._stats.fitting.training import Attendance, LeftOut, Training
from venire._stats.rates.intervals import Floats, Indexes

_NEARLY_FREE = 1e-6  # of the dearest judge's price


class Spend(NamedTuple):
    """On average. A figure is None where it is unknown for a judge that is asked."""

    asked: list[float]  # each judge's share of the items
    calls: float
    rounds: float
    cost_usd: float | None
    seconds: float | None

    def per_verdict_usd(self, decided: float) -> float | None:
        return round(self.cost_usd / decided, 9) if self.cost_usd is not None and decided else None


@dataclass(frozen=True)
class Prices:
    """Of one call to each judge of the pool. None where unknown."""

    usd: Sequence[float | None]
    seconds: Sequence[float | None]

    @property
    def relative(self) -> Floats:
        """A judge of unknown price counts as the dearest, so that a free one still comes first."""
        dearest = max((usd or 0 for usd in self.usd), default=0) or 1.0
        return np.array([1.0 if usd is None else usd / dearest + _NEARLY_FREE for usd in self.usd])

    def spend(self, rounds: Indexes, *, orders: int) -> Spend:
        asked = (rounds > 0).mean(axis=0)
        usd, seconds = (
            np.where(asked > 0, np.array(each, np.float64), 0) for each in (self.usd, self.seconds)
        )
        cost = float(asked @ usd * orders)
        # A round lasts as long as its slowest judge.
        waits = [((rounds == n) * seconds).max(axis=1).mean() for n in range(1, rounds.max() + 1)]
        return Spend(
            asked=asked.round(4).tolist(),
            calls=round(float(asked.sum() * orders), 3),
            rounds=round(float(rounds.max(axis=1).mean()), 2),
            cost_usd=None if np.isnan(cost) else cost,
            seconds=None if np.isnan(seconds).any() else round(float(sum(waits)), 2),
        )


def rounds_asked(
    training: Training,
    model: FittedModel,
    attendance: Attendance,
    left_out: LeftOut,
    threshold: float,
) -> Indexes:
    """Return rows by judges: the round in which each is asked, from 1, or 0 if in none."""
    evidence = training.evidence
    if model.lead_model is None:
        return training.seated(attendance, left_out).astype(np.intp)
    hearing = training.hearing(model, attendance, left_out, np.arange(len(evidence)))
    return hearing.rounds(threshold, len(evidence.names))
