"""Fits and certifies the panel as it usually sits, and as it would sit with judges absent."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from venire._calibration.bands import bands_of
from venire._calibration.forecasts import Forecasts, Model
from venire._calibration.ladder import ladder_of, lowest_error
from venire._calibration.training import Attendance, Training
from venire._contract.calibration import Band, Bench, Rung

_MAX_BENCHES = 32  # for each way of treating authors; the likeliest outages come first
_USUAL_RECUSAL = 0.01  # the share of the labels that must share a recusal for them to speak of it


@dataclass(frozen=True)
class Trial:
    attendance: Attendance
    model: Model
    held_out: Forecasts
    ladder: list[Rung]
    bands: list[Band]


def try_bench(training: Training, attendance: Attendance) -> Trial:
    models = training.models(attendance)
    forecasts = training.forecasts(models, attendance)
    # An erratic judge's outage looks like any other day, and under rotation an outage shows only
    # to the items that call the judge. The same weights and threshold then serve through it.
    hidden = training.erratic
    if training.ranking is None and not attendance.absent:
        hidden = frozenset(range(len(training.evidence.names)))
    outages = [
        training.forecasts(models, replace(attendance, absent=attendance.absent | {judge}))
        for judge in sorted(hidden & _ever_seated(training, attendance))
    ]
    unnoticed = [outage for outage in outages if not np.isnan(outage.leaning).all()]
    held_out = training.evidence.take(training.held_out)
    bands = bands_of(forecasts.score, held_out.labels) if held_out.scoring else []
    ladder = ladder_of(held_out, forecasts, unnoticed)
    return Trial(attendance, models[training.served], forecasts, ladder, bands)


def bench_of(training: Training, trial: Trial) -> Bench:
    names, model = training.evidence.names, trial.model
    return Bench(
        absent=sorted(names[judge] for judge in trial.attendance.absent),
        recusing=trial.attendance.recusing,
        weights=training.features.weights(model.coefficients, model.nearness, ties=model.ties),
        ladder=trial.ladder,
        lowest_error=lowest_error(trial.ladder),
        bands=trial.bands,
    )


def attendances(training: Training) -> list[Attendance]:
    """List the benches to fit, the usual one first."""
    found: list[Attendance] = []
    for everyone in dict.fromkeys([training.usual, Attendance()]):
        listed = {everyone: None}
        for attendance in _outages(training, everyone):
            if len(listed) < _MAX_BENCHES and _ever_seated(training, attendance):
                listed[attendance] = None
        found += listed
    return found


def usual_recusals(training: Training) -> list[list[str]]:
    evidence = training.evidence
    if not training.usual.recusing:
        return []
    patterns, counts = np.unique(evidence.sides[evidence.random] > 0, axis=0, return_counts=True)
    return [
        sorted(evidence.names[judge] for judge in np.flatnonzero(pattern))
        for pattern in patterns[counts >= _USUAL_RECUSAL * counts.sum()]
    ]


def _outages(training: Training, everyone: Attendance) -> Iterator[Attendance]:
    singles = list(_one_more(training, everyone))
    if training.ranking is None:
        return iter(singles)  # under rotation, no request sees the whole of a wider outage
    pairs = (pair for single in singles for pair in _one_more(training, single))
    return chain(singles, _families_out(training, everyone), pairs)


def _one_more(training: Training, attendance: Attendance) -> Iterator[Attendance]:
    seated = _ever_seated(training, attendance) - training.erratic
    for judge in training.ranking or sorted(seated):
        if judge in seated:
            yield replace(attendance, absent=attendance.absent | {judge})


def _families_out(training: Training, everyone: Attendance) -> Iterator[Attendance]:
    """A vendor's outage, or an author's recusal, takes a whole family, stand-ins and all."""
    pool = training.evidence.panel.pool
    for family in sorted({family for judge in pool for family in judge.kin}):
        members = {index for index, judge in enumerate(pool) if family in judge.kin}
        attendance = everyone
        while called := (members - training.erratic) & _ever_seated(training, attendance):
            attendance = replace(attendance, absent=attendance.absent | called)
            yield attendance


def _ever_seated(training: Training, attendance: Attendance) -> frozenset[int]:
    seated = training.seated(attendance, training.served)
    return frozenset(np.flatnonzero(seated.any(axis=0)).tolist())
