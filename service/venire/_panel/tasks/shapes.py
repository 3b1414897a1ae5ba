"""The shapes that a verdict can have. Statistics branch on these, never on a task's name."""

from typing import ClassVar

from msgspec import Struct

from venire._panel.reply_text import plain
from venire._panel.tally import DIGITS
from venire._schema.api.ballots import Verdict

TIE = "tie"


class TwoSided(Struct, frozen=True):
    """One of two words. A rate is the share of the first."""

    sides: tuple[str, str]
    # The sides are two candidates: swapping them swaps the verdict, and they may tie.
    mirrors: bool = False

    @property
    def verdicts(self) -> tuple[str, ...]:
        return (*self.sides, TIE) if self.mirrors else self.sides

    @property
    def worst(self) -> str | None:
        return None if self.mirrors else self.sides[1]

    def sign(self, verdict: Verdict) -> float:
        """Return 1 for the first side, -1 for the second, and 0 for a tie."""
        return 0.0 if verdict == TIE else (1.0, -1.0)[self.sides.index(verdict)]

    def share(self, verdict: Verdict) -> float:
        return (self.sign(verdict) + 1) / 2

    def agree(self, one: Verdict, other: Verdict) -> bool:
        return one == other


class Numeric(Struct, frozen=True):
    """A number on a scale. Two numbers agree if they are within `tolerance`."""

    mirrors: ClassVar[bool] = False

    low: float
    high: float
    tolerance: float

    @property
    def worst(self) -> float:
        return self.low

    def share(self, verdict: Verdict) -> float:
        return (float(verdict) - self.low) / (self.high - self.low)

    def agree(self, one: Verdict, other: Verdict) -> bool:
        return abs(float(one) - float(other)) <= self.tolerance + 10.0**-DIGITS


class Categorical(Struct, frozen=True):
    """One of several labels. They have no order, so there is no rate and no worst one."""

    mirrors: ClassVar[bool] = False
    worst: ClassVar[None] = None

    labels: tuple[str, ...] = ()

    def named(self, value: object) -> str | None:
        """Return the label that a caller or a judge spelled out, whatever its letter case."""
        word = plain(str(value))
        return next((each for each in self.labels if plain(each) == word), None)

    def agree(self, one: Verdict, other: Verdict) -> bool:
        return one == other


Shape = TwoSided | Numeric | Categorical


def labels_of(shape: Shape) -> tuple[str, ...]:
    return shape.labels if isinstance(shape, Categorical) else ()
