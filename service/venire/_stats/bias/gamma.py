"""What a judge adds for an author, at equal labels (Spiliopoulou et al., "Play Favorites").

rating = a + b * label + gamma * [own], or [rest of the family], with an `a` and a `b` for each
task, so that one audit may mix them.
"""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from venire._panel.tasks import SHAPES
from venire._schema.api.audit import Figure
from venire._stats.bias.authorship import Kinship
from venire._stats.bias.evidence import Chance, chance_of_rise
from venire._stats.bias.figures import jackknifed, unmeasured
from venire._stats.bias.item_record import ItemRecord
from venire._stats.rates.intervals import Floats, Mask, number_groups


class Rating(NamedTuple):
    """An item as one judge, or the judges unrelated to it, voted on it."""

    record: ItemRecord
    kinships: tuple[Kinship, ...]
    leans: list[float]  # each vote's share less a half, so that 0 is a tie

    def side_of(self, kind: Kinship) -> int:
        """1 where such an author wrote the first candidate, -1 the second, 0 both or neither."""
        return (self.kinships[0] == kind) - (kind in self.kinships[1:])


class Gamma:
    def __init__(self, ratings: Sequence[Rating], kind: Kinship) -> None:
        # A bias meets the top of the scale, so no linear term could keep it out of the other gamma.
        other = "family" if kind == "own" else "own"
        labelled = [r for r in ratings if r.record.label is not None and other not in r.kinships]
        self._sides = np.array([rating.side_of(kind) for rating in labelled], np.float64)
        self._groups = [rating.record.group for rating in labelled]
        self._leans = np.array([fmean(rating.leans) for rating in labelled])
        self._all = np.ones(len(labelled), np.bool_)

        tasks = np.array([rating.record.task for rating in labelled])
        labels = np.array([rating.record.label for rating in labelled], np.float64) - 0.5
        columns = []
        for task in np.unique(tasks):
            columns.append((tasks == task) * labels)
            # Orders are averaged, so a pair has no first place for an intercept to stand for.
            if not SHAPES[task].mirrors:
                columns.append(tasks == task)
        self._controls = np.array(columns, np.float64).T

    @property
    def is_possible(self) -> bool:
        return bool(self._sides.any()) and not np.isnan(self.value())

    def value(self, kept: Mask | None = None) -> float:
        sides, leans = self._unexplained(self._all if kept is None else kept)
        spread = float(sides @ sides)
        return float(sides @ leans) / spread if spread > 1e-9 else np.nan

    def figure(self, lacking: str) -> Figure:
        if not self.is_possible:
            return unmeasured(lacking)
        n, groups = int(np.count_nonzero(self._sides)), number_groups(self._groups)
        return jackknifed(self.value, groups, n=n, worth=2 * n, lowest=-1, undefined=lacking)

    def chance(self) -> Chance:
        sides, leans = self._unexplained(self._all)
        return chance_of_rise(list(zip(self._groups, (sides * leans).tolist(), strict=True)))

    def _unexplained(self, kept: Mask) -> tuple[Floats, Floats]:
        both = np.column_stack([self._sides[kept], self._leans[kept]])
        controls = self._controls[kept]
        rest = both - controls @ np.linalg.lstsq(controls, both)[0]
        return rest[:, 0], rest[:, 1]
