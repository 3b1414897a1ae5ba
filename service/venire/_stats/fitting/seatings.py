"""Fits and certifies the panel as it usually sits, and as it would sit with judges absent."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from venire._schema.api.calibration import Band, Outage, SeatingFit, ThresholdTest
from venire._stats.fitting.bands import bands_of
from venire._stats.fitting.forecasts import FittedModel, Forecasts
from venire._stats.fitting.thresholds import lowest_error, threshold_tests
from venire._stats.fitting.training import Attendance, LeftOut, Training

_MAX_SEATINGS = 32  # for each way of treating authors; the likeliest outages come first
_USUAL_RECUSAL = 0.01  # the share of the labels that must share a recusal for them to speak of it


@dataclass(frozen=True)
class SeatingTrial:
    attendance: Attendance
    models: dict[LeftOut, FittedModel]
    model: FittedModel  # the one to serve
    held_out: Forecasts  # with every seated judge heard
    tests: list[ThresholdTest]
    bands: list[Band]


def try_seating(training: Training, attendance: Attendance) -> SeatingTrial:
    models = training.models(attendance)
    forecasts, checked = training.forecasts(models, attendance), training.checked
    if np.isnan(forecasts.leaning).all():
        tests = []
    elif training.stops_early:
        tests = _early_stop_tests(training, attendance, models, frozenset())
    else:
        tests = _whole_panel_tests(training, attendance, models, forecasts)
    bands = bands_of(forecasts.score, checked.labels) if checked.scoring else []
    return SeatingTrial(attendance, models, models[training.served], forecasts, tests, bands)


def try_outage(
    training: Training, trial: SeatingTrial, down: frozenset[int]
) -> list[ThresholdTest]:
    """Replay an early stop at its own thresholds, with judges who fail as their turn comes."""
    return _early_stop_tests(training, trial.attendance, trial.models, down) if trial.tests else []


def outages_of(training: Training, attendance: Attendance) -> list[frozenset[int]]:
    """List the outages to replay: each judge's and each family's, where no other is absent."""
    if not training.stops_early or attendance.absent:
        return []
    seated, pool = (
        _ever_seated(training, attendance) - training.erratic,
        training.evidence.panel.pool,
    )
    families = sorted({family for judge in seated for family in pool[judge].kin})
    singles = [frozenset({judge}) for judge in sorted(seated)]
    whole = [frozenset(j for j in seated if family in pool[j].kin) for family in families]
    return list(dict.fromkeys(singles + whole))


def _whole_panel_tests(
    training: Training, attendance: Attendance, models: dict[LeftOut, FittedModel], usual: Forecasts
) -> list[ThresholdTest]:
    # An erratic judge's outage looks like any other day, and under rotation an outage shows only
    # to the items that call the judge. The same weights and threshold then serve through it.
    hidden = training.erratic
    if training.ranking is None and not attendance.absent:
        hidden = frozenset(range(len(training.evidence.names)))
    outages = [
        training.forecasts(models, replace(attendance, absent=attendance.absent | {judge}))
        for judge in sorted(hidden & _ever_seated(training, attendance))
    ]
    thresholds = np.unique(usual.by_rank())[::-1]
    worlds = [w.at(thresholds) for w in (usual, *outages) if not np.isnan(w.leaning).all()]
    return threshold_tests(training.checked, thresholds, worlds, confidence=training.confidence)


def _early_stop_tests(
    training: Training,
    attendance: Attendance,
    models: dict[LeftOut, FittedModel],
    down: frozenset[int],
) -> list[ThresholdTest]:
    """Only an erratic judge's outage goes unseen here: any other is replayed on its own."""
    hidden = () if down else sorted(training.erratic & _ever_seated(training, attendance))
    usual, *unseen = (
        training.stops(models, attendance, each)
        for each in (down, *(frozenset({j}) for j in hidden))
    )
    worlds = [usual, *(world for world in unseen if world.decided.any())]
    thresholds = training.thresholds(models[training.served], attendance, training.served)
    return threshold_tests(training.checked, thresholds, worlds, confidence=training.confidence)


def seating_fit_of(training: Training, trial: SeatingTrial) -> SeatingFit:
    names, model = training.evidence.names, trial.model
    return SeatingFit(
        absent=sorted(names[judge] for judge in trial.attendance.absent),
        recusing=trial.attendance.recusing,
        weights=training.features.weights(model.coefficients, model.nearness, ties=model.ties),
        ladder=trial.tests,
        lowest_error=lowest_error(trial.tests),
        bands=trial.bands,
        lead_model=model.lead_model,
        outages=[
            Outage(absent=sorted(names[j] for j in down), ladder=try_outage(training, trial, down))
            for down in outages_of(training, trial.attendance)
        ],
    )


def attendances(training: Training) -> list[Attendance]:
    """List the seatings to fit, the usual one first."""
    found: list[Attendance] = []
    for everyone in dict.fromkeys([training.usual, Attendance()]):
        listed = {everyone: None}
        for attendance in _outages(training, everyone):
            if len(listed) < _MAX_SEATINGS and _ever_seated(training, attendance):
                listed[attendance] = None
        found += listed
    return found


def usual_recusals(training: Training) -> list[list[str]]:
    evidence = training.evidence
    if not training.usual.recusing:
        return []
    recused = (evidence.sides[evidence.random] > 0) & training.pool(training.served)
    patterns, counts = np.unique(recused, axis=0, return_counts=True)
    return [
        sorted(evidence.names[judge] for judge in np.flatnonzero(pattern))
        for pattern in patterns[counts >= _USUAL_RECUSAL * counts.sum()]
    ]


def _outages(training: Training, everyone: Attendance) -> Iterator[Attendance]:
    singles = list(_one_more(training, everyone))
    if training.ranking is None and not training.stops_early:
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
