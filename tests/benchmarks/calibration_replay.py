"""Serves a whole file from one fit at once, as `deliberate` would serve it item by item.

`tests/calibration/test_replay.py` holds the two to the same decisions.
"""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from venire._calibration.benches import attendances, try_bench, usual_recusals
from venire._calibration.cascade import judges_asked
from venire._calibration.features import Features
from venire._calibration.forecasts import Forecasts
from venire._calibration.seats import seating
from venire._calibration.training import Attendance
from venire._judging.calibrated.cascade import swing
from venire._judging.calibrated.certificate import certify


class Served(NamedTuple):
    forecasts: Forecasts
    decided: np.ndarray
    usual: np.ndarray  # the rows that the usual bench heard


class Traffic:
    """Items to be served, with the seatings found for them so far, which many fits share."""

    def __init__(self, evidence):
        self.evidence = evidence
        self._calls = {}

    def call(self, ranking, down, *, recusing):
        """Return who sits on each item, and who was called but could not."""
        evidence = self.evidence
        whole_pool = evidence.panel.seats == len(evidence.names) and not evidence.sides.any()
        key = (None if whole_pool else ranking, down, recusing)
        if key not in self._calls:
            unable = evidence.failed | (False if recusing else evidence.sides > 0)
            unable[:, list(down)] = True
            missed, seated = np.zeros_like(unable), np.zeros_like(unable)
            rows = np.arange(len(evidence))
            while len(rows):
                known = replace(evidence, failed=missed).take(rows)
                seated[rows] = seating(known, ranking, absent=frozenset(), recusing=recusing)
                missed |= seated & unable
                rows = np.flatnonzero((seated & unable).any(axis=1))
            if len(self._calls) > 100:
                self._calls.clear()
            self._calls[key] = seated, missed
        return self._calls[key]


class Replay:
    def __init__(self, training, traffic):
        self.training, self.traffic = training, traffic
        self.features = Features(traffic.evidence, training.spans)
        self._trials = {}

    def trial(self, attendance):
        if attendance not in self._trials:
            self._trials[attendance] = try_bench(self.training, attendance)
        return self._trials[attendance]

    def serve(self, max_error, *, down=frozenset()):
        size = len(self.traffic.evidence)
        columns = np.full((len(Forecasts._fields), size), np.nan)
        decided, usual = np.zeros(size, dtype=bool), np.zeros(size, dtype=bool)
        for attendance, seated, rows in self._sittings(down):
            if attendance != self.training.usual and attendance not in self._fitted:
                continue
            trial = self.trial(attendance)
            columns[:, rows] = said = trial.model.forecast(self.features, seated, rows)
            usual[rows] = attendance == self.training.usual
            if rung := certify(trial.ladder, max_error):
                decided[rows] = ~np.isnan(said.leaning) & (said.confidence >= rung.threshold)
        return Served(Forecasts(*columns), decided, usual)

    def cascade(self, max_error):
        """Return who is asked, and the verdict that their votes alone give, with the whole pool."""
        trial, evidence = self.trial(self.training.usual), self.traffic.evidence
        asked = np.ones_like(evidence.failed)
        if not (rung := certify(trial.ladder, max_error)):
            return asked, np.full(len(evidence), np.nan)
        weights = self.features.weights(trial.model.coefficients, None, ties=trial.model.ties)
        names = evidence.names
        order = sorted(
            range(len(names)), key=lambda j: (-swing(weights.judges[names[j]]), names[j])
        )
        asked = judges_asked(
            self.features, trial.model, asked, order=order, threshold=rung.threshold
        )
        said = trial.model.forecast(self.features, asked, np.arange(len(evidence)))
        return asked, np.where(said.confidence >= rung.threshold, said.leaning, np.nan)

    @cached_property
    def _fitted(self):
        return set(attendances(self.training))

    @cached_property
    def _recusing(self):
        evidence = self.traffic.evidence
        recusing = np.zeros(len(evidence), dtype=bool)
        for recused in usual_recusals(self.training):
            recusing |= ((evidence.sides > 0) == np.isin(evidence.names, recused)).all(axis=1)
        return recusing

    def _sittings(self, down):
        evidence = self.traffic.evidence
        judges = np.arange(len(evidence.names))
        failed = evidence.failed | np.isin(judges, list(down))
        excused = failed & np.isin(judges, list(self.training.erratic))
        excused &= self._recusing[:, None] | (evidence.sides == 0)
        for recusing in np.unique(self._recusing).tolist():
            seated, missed = self.traffic.call(self.training.ranking, down, recusing=recusing)
            heard = (self._recusing == recusing) & seated.any(axis=1)
            patterns = (missed & ~excused) @ (1 << judges)
            for pattern in np.unique(patterns[heard]):
                absent = frozenset(np.flatnonzero(pattern >> judges & 1).tolist())
                rows = np.flatnonzero(heard & (patterns == pattern))
                yield Attendance(absent, recusing), seated, rows
