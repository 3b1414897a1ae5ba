"""Who would have sat on each label, and which judges are best seated first."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from venire._panel.calibrated.early_stop import OPENING_SEATS
from venire._panel.panel import JudgeInfo, Panel
from venire._panel.seating import Seat, fill_seats
from venire._stats.fitting.evidence import VOTE, Evidence
from venire._stats.rates.intervals import Floats, Mask

Ranking = tuple[int, ...] | None  # None where seats rotate

# A judge that fails this often is part of the panel's usual state, not an outage.
_ERRATIC_FAILURE_RATE = 0.25
_RIDGE_LABELS = 4.0


def seating(
    evidence: Evidence, ranking: Ranking, *, absent: frozenset[int], recusing: bool
) -> Mask:
    """Return rows by judges. A row is empty where there is no quorum."""
    panel = evidence.panel
    able = ~evidence.failed
    able[:, list(absent | evidence.untried)] = False
    sides = evidence.sides if recusing else np.zeros_like(evidence.sides)
    seated: Mask = able & (sides == 0)
    is_short = seated.sum(axis=1) < panel.quorum
    if ranking is None:
        seated = _distinct_first(evidence, seated, panel.seats)
    else:
        seated[:, list(ranking)] &= seated[:, list(ranking)].cumsum(axis=1) <= panel.seats
    seated[is_short] = False
    for row in np.flatnonzero(is_short & (able.sum(axis=1) >= panel.quorum)):
        can, kin = able[row].tolist(), sides[row].tolist()
        turns = ranking or evidence.rotation[row].tolist()
        seated[row, _with_conflicted(panel, tuple((j, kin[j]) for j in turns if can[j]))] = True
    return seated


class Turns(NamedTuple):
    """Rows by judges, for an early stop, which is seated before any judge has failed."""

    called: Mask
    opening: Mask  # those who rotate, and are asked first


def turns_of(
    evidence: Evidence, ranking: Ranking, *, absent: frozenset[int], recusing: bool
) -> Turns:
    unfailing = replace(evidence, failed=np.zeros_like(evidence.failed))
    called = seating(unfailing, ranking, absent=absent, recusing=recusing)
    if ranking is not None:
        return Turns(called, np.zeros_like(called))
    impartial = called & (evidence.sides == 0) if recusing else called
    return Turns(called, _distinct_first(evidence, impartial, OPENING_SEATS))


def vote_regression(evidence: Evidence, rows: Mask) -> tuple[Floats, Floats]:
    """Return the normal equations of a ridge regression of the labels on the votes."""
    voted, labels = evidence.voted[rows], evidence.labels[rows]
    votes = evidence.signals[rows, :, VOTE]
    if evidence.classes:  # a vote then stands for how far it agrees with the label
        is_right = evidence.choices[rows] == labels[:, None]
        votes = np.where(is_right, 1, -1 / (len(evidence.classes) - 1)) * voted
        labels = np.ones(len(labels))
    elif not evidence.shape.mirrors:
        votes = (votes - votes.sum(axis=0) / np.maximum(voted.sum(axis=0), 1)) * voted
        labels = labels - labels.mean()
    gram = votes.T @ votes
    gram += np.eye(len(gram)) * (_RIDGE_LABELS * np.square(votes).mean() + 1e-9)
    return gram, votes.T @ labels


def best_first(evidence: Evidence, rows: Mask, *, trained_first: bool) -> tuple[int, ...]:
    """Rank the judges by forward selection: each adds the most to those before it."""
    gram, fit = vote_regression(evidence, rows)
    order: list[int] = []
    trained = evidence.trained & trained_first
    for _ in range(len(gram)):
        gains = np.square(fit) / np.maximum(np.diag(gram), 1e-12)
        gains[order] = -1
        if len(order) < trained.sum():
            gains[~trained] = -1
        order.append(best := int(gains.argmax()))
        explained = gram[:, best] / gram[best, best]
        fit, gram = fit - explained * fit[best], gram - np.outer(explained, gram[best])
    return tuple(order)


def failure_rates(evidence: Evidence) -> list[float]:
    """A judge that was recused, and so perhaps not asked, has not failed."""
    asked = (evidence.sides == 0) | ~evidence.failed
    rates: list[float] = ((evidence.failed & asked).sum(0) / np.maximum(asked.sum(0), 1)).tolist()
    return rates


def erratic_judges(evidence: Evidence) -> frozenset[int]:
    rates = failure_rates(evidence)
    return frozenset(judge for judge, rate in enumerate(rates) if rate >= _ERRATIC_FAILURE_RATE)


def _distinct_first(evidence: Evidence, impartial: Mask, seats: int) -> Mask:
    """Seat in rotation, giving no family a second turn before each has had its first."""
    pool, rows = evidence.panel.pool, np.arange(len(evidence))
    related = _related(pool)
    turns = np.argsort(evidence.rotation, axis=1)
    waiting, this_round = impartial.copy(), impartial.copy()
    for _ in range(seats):
        this_round |= waiting & ~this_round.any(axis=1, keepdims=True)
        judges = np.where(this_round, turns, len(pool)).argmin(axis=1)
        waiting[rows, judges] = False
        this_round &= ~related[judges]
    return impartial & ~waiting


@lru_cache(maxsize=16)
def _related(pool: tuple[JudgeInfo, ...]) -> Mask:
    return np.array([[not one.kin.isdisjoint(other.kin) for other in pool] for one in pool])


@lru_cache(maxsize=2**12)
def _with_conflicted(panel: Panel, ranked: tuple[tuple[int, int], ...]) -> list[int]:
    seats = {
        Seat(panel.pool[judge], frozenset(side for side in (0, 1) if kin >> side & 1)): judge
        for judge, kin in ranked
    }
    seated = fill_seats(list(seats), seats=panel.seats, quorum=panel.quorum, allows_conflicts=True)
    return [seats[seat] for seat in seated]
