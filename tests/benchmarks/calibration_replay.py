"""Serves a whole file from one fit at once, as `deliberate` would serve it item by item.

`tests/stats/fitting/test_replay.py` holds the two to the same decisions.
"""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from venire._panel.calibrated.cascade import swing
from venire._panel.calibrated.certificate import Bounds, certified_step, certify
from venire._schema.api.calibration import SeatingFit
from venire._stats.fitting.cascade import judges_asked
from venire._stats.fitting.early_stop import Hearing
from venire._stats.fitting.features import Features
from venire._stats.fitting.fit import described_judges
from venire._stats.fitting.forecasts import Forecasts
from venire._stats.fitting.report import report_on
from venire._stats.fitting.seatings import (
    attendances,
    outages_of,
    try_outage,
    try_seating,
    usual_recusals,
)
from venire._stats.fitting.seats import seating, turns_of
from venire._stats.fitting.spending import Prices
from venire._stats.fitting.training import Attendance

MIN_CONFIDENCE = 0.7


class Served(NamedTuple):
    forecasts: Forecasts
    decided: np.ndarray
    usual: np.ndarray  # the rows that the usual bench heard
    asked: np.ndarray  # rows by judges


class Traffic:
    """Items to be served, with the seatings found for them so far, which many fits share."""

    def __init__(self, evidence):
        self.evidence = evidence
        self._calls, self._turns, self._under = {}, {}, {}

    def under(self, scope):
        if scope not in self._under:
            self._under[scope] = Traffic(self.evidence.under(scope))
        return self._under[scope]

    def turns(self, ranking, absent, *, recusing):
        """The whole pool is called, so a ranking matters only where an author's kin stand in."""
        key = (ranking if self.evidence.sides.any() else ranking is None, absent, recusing)
        if key not in self._turns:
            if len(self._turns) > 100:
                self._turns.clear()
            self._turns[key] = turns_of(self.evidence, ranking, absent=absent, recusing=recusing)
        return self._turns[key]

    def call(self, ranking, down, idle, *, recusing):
        """Return who sits on each item, and who was called but could not."""
        evidence = self.evidence
        whole_pool = evidence.panel.seats == len(evidence.names) and not evidence.sides.any()
        key = (None if whole_pool else ranking, down, idle, recusing)
        if key not in self._calls:
            unable = evidence.failed | (False if recusing else evidence.sides > 0)
            unable[:, list(down)] = True
            missed, seated = np.zeros_like(unable), np.zeros_like(unable)
            rows = np.arange(len(evidence))
            while len(rows):
                known = replace(evidence, failed=missed).take(rows)
                seated[rows] = seating(known, ranking, absent=idle, recusing=recusing)
                missed |= seated & unable
                rows = np.flatnonzero((seated & unable).any(axis=1))
            if len(self._calls) > 100:
                self._calls.clear()
            self._calls[key] = seated, missed
        return self._calls[key]


class Replay:
    def __init__(self, training, traffic):
        self.training, self.traffic = training, traffic.under(training.scope)
        self.features = Features(self.traffic.evidence, training.spans)
        self._trials, self._outages, self._hearings = {}, {}, {}
        self._idle = frozenset(np.flatnonzero(~training.pool(training.served)).tolist())

    def trial(self, attendance):
        if attendance not in self._trials:
            self._trials[attendance] = try_seating(self.training, attendance)
        return self._trials[attendance]

    def serve(self, max_error, *, max_false_pass=None, down=frozenset()):
        """Under `max_false_pass` alone, only the verdicts that are `pass` are a request's."""
        bounds, evidence = Bounds(max_error, max_false_pass), self.traffic.evidence
        served = Served(
            Forecasts(*np.full((len(Forecasts._fields), len(evidence)), np.nan)),
            *np.zeros((2, len(evidence)), dtype=bool),
            np.zeros_like(evidence.failed),
        )
        if self.training.stops_early:
            for recusing in np.unique(self._recusing).tolist():
                self._serve_in_turn(served, bounds, down, recusing=recusing)
            return served
        for attendance, seated, rows in self._sittings(down):
            if not self._is_fitted(attendance):
                continue
            trial = self.trial(attendance)
            said = trial.model.forecast(self.features, seated, rows)
            for column, values in zip(served.forecasts, said, strict=True):
                column[rows] = values
            served.usual[rows], served.asked[rows] = attendance == self.training.usual, seated[rows]
            if (step := certified_step(trial.tests, bounds)) is not None:
                served.decided[rows] = said.at(np.array([_bar(trial, step, bounds)])).decided[0]
        return served

    def report(self):
        training, evidence = self.training, self.training.evidence
        trial, blank = self.trial(training.usual), dict.fromkeys(evidence.names, "")
        weights = self.features.weights(trial.model.coefficients, None, ties=trial.model.ties)
        usual = SeatingFit(
            absent=[], recusing=False, weights=weights, ladder=trial.tests, lowest_error=None
        )
        judges, unknown = (
            described_judges([], evidence, evidence.panel, blank, {}),
            [None] * len(blank),
        )
        return report_on(
            training,
            trial,
            usual,
            judges,
            prices=Prices(unknown, unknown),
            pools=[],
            served={},
            min_confidence=MIN_CONFIDENCE,
        )

    def cascade(self, max_error):
        """Return who is asked, and the verdict that their votes alone give, with the whole pool."""
        trial, evidence = self.trial(self.training.usual), self.traffic.evidence
        asked = np.ones_like(evidence.failed)
        if not (rung := certify(trial.tests, max_error)):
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
        recusals = (evidence.sides > 0) & self.training.pool(self.training.served)
        for recused in usual_recusals(self.training):
            recusing |= (recusals == np.isin(evidence.names, recused)).all(axis=1)
        return recusing

    def _sittings(self, down):
        evidence = self.traffic.evidence
        judges = np.arange(len(evidence.names))
        failed = evidence.failed | np.isin(judges, list(down))
        excused = failed & np.isin(judges, list(self.training.erratic))
        excused &= self._recusing[:, None] | (evidence.sides == 0)
        for recusing in np.unique(self._recusing).tolist():
            seated, missed = self.traffic.call(
                self.training.ranking, down, self._idle, recusing=recusing
            )
            heard = (self._recusing == recusing) & seated.any(axis=1)
            for absent, rows in _by_pattern(missed & ~excused, np.flatnonzero(heard)):
                yield Attendance(absent, recusing), seated, rows

    def _is_fitted(self, attendance):
        return attendance == self.training.usual or attendance in self._fitted

    def _serve_in_turn(self, served, bounds, down, *, recusing):
        """Items move to the seating without its first judge, for as long as that one fails."""
        training, evidence = self.training, self.traffic.evidence
        judges = np.arange(len(evidence.names))
        is_down = (evidence.failed | np.isin(judges, list(down))) & ~np.isin(
            judges, list(training.erratic)
        )
        recused = (evidence.sides > 0) & (not recusing) & training.pool(training.served)
        waiting = list(_by_pattern(recused, np.flatnonzero(self._recusing == recusing)))
        while waiting:
            absent, rows = waiting.pop()
            if not (len(rows) and self._is_fitted(attendance := Attendance(absent, recusing))):
                continue
            trial = self.trial(attendance)
            turns = self.traffic.turns(training.ranking, absent | self._idle, recusing=recusing)
            if training.ranking is not None:
                first = evidence.names.index(trial.model.lead_model.order[0])
                moves = is_down[rows, first] & turns.called[rows, first]
                served.asked[rows[moves], first] = True
                waiting.append((absent | {first}, rows[moves]))
                rows = rows[~moves]
            if not len(rows) or (step := certified_step(trial.tests, bounds)) is None:
                continue
            if (key := (attendance, down, rows.tobytes())) not in self._hearings:
                self._hearings[key] = Hearing(
                    self.features, trial.model, turns, rows, erratic=training.erratic, down=down
                )
            hearing, bar = self._hearings[key], _bar(trial, step, bounds)
            decided, leaning, confidence, _ = (
                each[0] for each in hearing.stops(np.array([bar])).decisions
            )
            served.forecasts.leaning[rows], served.forecasts.confidence[rows] = leaning, confidence
            served.decided[rows] = decided
            served.asked[rows] |= hearing.rounds(bar, len(judges)) > 0
            for missed, meeting in _by_pattern(served.asked & is_down, rows):
                if missed - absent and not self._outage_holds(trial, missed - absent, step, bounds):
                    served.decided[meeting] = False

    def _outage_holds(self, trial, missed, step, bounds):
        covering = (each for each in outages_of(self.training, trial.attendance) if missed <= each)
        if (outage := min(covering, key=len, default=None)) is None:
            return False
        if (key := (trial.attendance, outage)) not in self._outages:
            self._outages[key] = try_outage(self.training, trial, outage)
        return bounds.hold_in(self._outages[key][step])


def _bar(trial, step, bounds):
    return max(trial.tests[step].threshold, 0 if bounds.max_error else MIN_CONFIDENCE)


def _by_pattern(judges, rows):
    """Yield each set of judges that some of the rows have, with those rows."""
    patterns = judges[rows] @ (1 << np.arange(judges.shape[1]))
    for pattern in np.unique(patterns):
        its = rows[patterns == pattern]
        yield frozenset(np.flatnonzero(judges[its[0]]).tolist()), its
