"""How far each two judges agree."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from venire._panel.tasks import SHAPES
from venire._schema.api.report import Agreement
from venire._schema.api.request import TaskName
from venire._stats.rates.intervals import Floats
from venire._stats.rates.rows import ReportRow

# As a share of the scale. A hair over a quarter, lest rounding part scores just that far apart.
_TOLERANCE = 0.25 + 1e-9


def judge_agreement(rows: Sequence[ReportRow]) -> list[Agreement]:
    tasks = sorted({row.task for row in rows if row.task})
    return [
        agreement
        for task in tasks
        for agreement in _within_task([row for row in rows if row.task == task], task)
    ]


def _within_task(rows: Sequence[ReportRow], task: TaskName) -> list[Agreement]:
    # Plain arrays: a tenth of the memory of lists, and quicker than NumPy to fill one by one.
    cast: dict[str, array[float]] = defaultdict(lambda: array("d", [np.nan]) * len(rows))
    for index, row in enumerate(rows):
        for judge, vote in row.votes.items():
            cast[judge][index] = vote
    votes = {judge: np.asarray(cast[judge], np.float64) for judge in sorted(cast)}
    if SHAPES[task].mirrors:
        # A judge whose two orders cancel leans neither way, like one that votes a tie.
        votes = {judge: np.sign(column - 0.5) for judge, column in votes.items()}

    agreements = []
    for (one, first), (other, second) in combinations(votes.items(), 2):
        both = ~np.isnan(first + second)
        if both.any():
            agreements.append(
                Agreement(
                    judges=(one, other),
                    task=task,
                    n=int(both.sum()),
                    agreement=float(np.mean(np.abs(first[both] - second[both]) <= _TOLERANCE)),
                    kappa=_kappa(first[both], second[both]),
                )
            )
    return agreements


def _kappa(first: Floats, second: Floats) -> float | None:
    """Return Cohen's kappa with quadratic weights; for passes and fails, the plain one."""
    by_chance = first.var() + second.var() + (first.mean() - second.mean()) ** 2
    if by_chance < 1e-18:
        return None
    return round(float(1 - np.square(first - second).mean() / by_chance), 12)
