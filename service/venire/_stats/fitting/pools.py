"""Chooses the judges who are worth their price at `target_error`, inside each fold.

No fold's choice sees the labels that it holds out, so the one policy that is certified is not
flattered by the search for it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import log
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from venire._schema.api.calibration import Scope
from venire._stats.fitting.evidence import Evidence
from venire._stats.fitting.seats import vote_regression
from venire._stats.fitting.spending import Prices, rounds_asked
from venire._stats.fitting.training import LeftOut, Training
from venire._stats.rates.intervals import Floats, Indexes

# A pool that costs half as much may decide a tenth fewer, but none a quarter fewer than the best.
_WORTH_OF_DECIDING = log(2) / -log(0.9)
_LEAST_OF_BEST = 0.75
_OUT_OF_REACH = 0.05  # where no pool decides this share, none is dropped for its price


class PoolTrial(NamedTuple):
    dropped: frozenset[int]
    decided: float  # as the pool's own confidences predict
    rounds: Indexes  # rows by judges: the round in which each is asked, or 0


def train(
    evidence: Evidence, scope: Scope, prices: Prices, *, is_look: bool = False
) -> tuple[Training, list[PoolTrial]]:
    """Return the training, and the pools that were tried for the version to serve."""
    whole = Training(evidence, scope, costs=prices.relative, is_look=is_look)
    if scope.target_error is None:
        return whole, []
    trials = {out: _trials(whole, out, scope.target_error) for out in whole.left_outs}
    dropped = {out: _best(its, prices.relative).dropped for out, its in trials.items()}
    chosen = Training(evidence, scope, costs=prices.relative, is_look=is_look, dropped=dropped)
    return chosen, trials[whole.served]


def _trials(training: Training, left_out: LeftOut, target: float) -> list[PoolTrial]:
    evidence, kept = training.evidence, training.kept(left_out)
    rows = np.flatnonzero(kept & evidence.random if (kept & evidence.random).any() else kept)
    # A wrong side is no error where the label is a tie, which no confidence allows for.
    counted = 1 - (evidence.labels[rows] == 0).mean() if evidence.ties_either else 1.0
    trials = []
    for dropped in _thinning(training, left_out):
        attendance = replace(training.usual, absent=dropped)
        seated = training.seated(attendance, left_out)
        if not evidence.heard(seated)[kept].any():
            break
        model = training.rough_model(attendance, left_out)
        confidences = np.sort(model.forecast(training.features, seated, rows).confidence)[::-1]
        passes = _chances_to_pass(training, counted * (1 - confidences), target) * (confidences > 0)
        likeliest = int((passes * np.arange(1, len(rows) + 1)).argmax())
        rounds = rounds_asked(training, model, attendance, left_out, confidences[likeliest] - 1e-6)
        # A row is decided if the threshold at it passes, or any looser one.
        decided = np.maximum.accumulate(passes[::-1]).mean()
        trials.append(PoolTrial(dropped, float(decided), rounds[rows]))
    return trials or [PoolTrial(frozenset(), 0.0, np.zeros((1, len(evidence.names)), np.intp))]


def _chances_to_pass(training: Training, doubts: Floats, target: float) -> Floats:
    """Return the chance that the surest row is certified, the surest two, and so on."""
    counts = np.arange(1, len(doubts) + 1)
    labels = counts / len(doubts) * max(training.held_out.sum(), 1)
    room = (target - doubts.cumsum() / counts) * np.sqrt(labels / (target * (1 - target)))
    return np.asarray(ndtr(room - ndtri(training.confidence)))


def _thinning(training: Training, left_out: LeftOut) -> Iterator[frozenset[int]]:
    """Drop judges one by one, each time the one that explains least for its price."""
    evidence = training.evidence
    gram, fit = vote_regression(evidence, training.kept(left_out))
    everyone = frozenset(range(len(fit))) - evidence.untried
    pool = sorted(everyone)
    while True:
        yield everyone.difference(pool)
        if len(pool) <= evidence.panel.quorum:
            return
        inverse = np.linalg.inv(gram[np.ix_(pool, pool)])
        explained = np.square(inverse @ fit[pool]) / np.diag(inverse)
        del pool[int((explained / training.costs[pool]).argmin())]


def _best(trials: Sequence[PoolTrial], costs: Floats) -> PoolTrial:
    """Of equals the largest wins, as it has most stand-ins."""
    if (most := max(trial.decided for trial in trials)) < _OUT_OF_REACH:
        return trials[0]

    def worth(trial: PoolTrial) -> float:
        cost = (trial.rounds > 0).mean(axis=0) @ costs
        return _WORTH_OF_DECIDING * log(trial.decided) - log(cost)

    return max((each for each in trials if each.decided >= _LEAST_OF_BEST * most), key=worth)
