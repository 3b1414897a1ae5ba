"""Chooses seats, shrinkage and terms, and fits weights, without seeing the labels held out.

Every choice is made again for each held-out fold. Had one choice seen all the labels, the folds
would flatter it, and the guarantee with it.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import log

import numpy as np

from venire._panel.calibrated.certificate import confidence_of
from venire._panel.calibrated.scope import stops_early
from venire._panel.tally import DIGITS
from venire._panel.tasks.shapes import TwoSided
from venire._schema.api.calibration import Scope, Term
from venire._stats.fitting.classes import fit_classes, log_chances
from venire._stats.fitting.early_stop import Hearing, lead_model_of
from venire._stats.fitting.evidence import Evidence
from venire._stats.fitting.features import Features, Recipe, spans_of
from venire._stats.fitting.forecasts import (
    Decisions,
    FittedModel,
    Forecasts,
    are_right,
    clues,
    logits,
)
from venire._stats.fitting.regression import chances, fit_linear, fit_sides
from venire._stats.fitting.seats import (
    Ranking,
    Turns,
    best_first,
    erratic_judges,
    seating,
    turns_of,
)
from venire._stats.fitting.unlabelled import consistency_weights
from venire._stats.rates.intervals import Floats, Indexes, Mask

FOLDS = 5
LeftOut = frozenset[int]
_Sitting = tuple[Ranking, frozenset[int], bool]  # with the absent, and whether authors recuse

_RIDGE = 4.0  # the prior that judges' weights differ by about half a unit of log-odds
_SCORE_RIDGE = 32.0  # a score's votes are standardised, and its weights small
_RIDGE_STEP = 8.0
# In held-out log-likelihood, about a likelihood-ratio test at 95%. Smaller gains are mostly noise.
_WORTH_A_CHANGE = 2.0
# Few labels cannot show that these help, and their priors keep them from doing harm.
_ALWAYS_FOR_SIDES: tuple[Term, ...] = ("confidence", "length")
# Past the threshold that decides every item, these spend the errors still allowed on fewer calls.
_SAVING_THRESHOLDS = 1 / (1 + np.exp(np.arange(1, 33) / 4))
_NEARNESS_PENALTY = np.diag([0.01, 0.02, 0.02, 1.0])


@dataclass(frozen=True)
class Attendance:
    absent: frozenset[int] = frozenset()
    recusing: bool = False


@dataclass
class _Design:
    """The regression for one seating, with the fits made of it so far."""

    matrix: Floats
    heard: Mask
    fits: dict[Recipe, dict[LeftOut, Floats]] = field(default_factory=dict)


class Training:
    def __init__(
        self,
        evidence: Evidence,
        scope: Scope,
        *,
        certifying: bool = True,
        is_look: bool = False,
        costs: Floats | None = None,
        dropped: Mapping[LeftOut, frozenset[int]] | None = None,
    ) -> None:
        """`costs` are the judges' relative prices, and `dropped` those not worth theirs."""
        evidence = evidence.under(scope)
        self.evidence, self.scope, self.stops_early = evidence, scope, stops_early(scope)
        self.confidence = confidence_of(is_look=is_look)
        self.costs = np.ones(len(evidence.names)) if costs is None else costs
        self._dropped = dropped or {}
        self.folds = _folds(evidence, split=scope.method == "split")
        held_out = [FOLDS - 1] if scope.method == "split" else range(FOLDS)
        self.served: LeftOut = frozenset(held_out if scope.method == "split" else ())
        self._tested = [frozenset({fold}) for fold in held_out] if certifying else []
        self.held_out: Mask = evidence.random & np.isin(self.folds, held_out)
        training = evidence.take(self.kept(self.served))
        self._expected = consistency_weights(training)
        self.spans = spans_of(training)
        self.features = Features(evidence, self.spans)
        self.ties = evidence.shape.mirrors and bool((training.labels == 0).any())
        self.erratic = erratic_judges(training)
        self.usual = Attendance(recusing=bool(evidence.sides.any()))
        self._rankings = {out: self._rank(out) for out in (self.served, *self._tested)}
        self._seatings: dict[_Sitting, Mask] = {}
        self._turns: dict[_Sitting, Turns] = {}
        self._designs: dict[bytes, _Design] = {}

    @property
    def ranking(self) -> Ranking:
        return self._rankings[self.served]

    @cached_property
    def checked(self) -> Evidence:
        """The held-out rows, with the labels that certify."""
        held_out = self.evidence.take(self.held_out)
        return replace(held_out, labels=held_out.blind_labels)

    @cached_property
    def recipes(self) -> dict[LeftOut, Recipe]:
        return {left_out: self._choose(left_out) for left_out in self._rankings}

    @property
    def left_outs(self) -> list[LeftOut]:
        return list(self._rankings)

    def pool(self, left_out: LeftOut) -> Mask:
        """Return the judges who may sit at all."""
        idle = self.evidence.untried | self._dropped.get(left_out, frozenset())
        return ~np.isin(np.arange(len(self.evidence.names)), list(idle))

    def seated(self, attendance: Attendance, left_out: LeftOut) -> Mask:
        ranking, absent, recusing = key = self._sitting(attendance, left_out)
        if key not in self._seatings:
            self._seatings[key] = seating(self.evidence, ranking, absent=absent, recusing=recusing)
        return self._seatings[key]

    def hearing(
        self,
        model: FittedModel,
        attendance: Attendance,
        left_out: LeftOut,
        rows: Indexes,
        down: frozenset[int] = frozenset(),
    ) -> Hearing:
        ranking, absent, recusing = key = self._sitting(attendance, left_out)
        if key not in self._turns:
            self._turns[key] = turns_of(self.evidence, ranking, absent=absent, recusing=recusing)
        return Hearing(
            self.features, model, self._turns[key], rows, erratic=self.erratic, down=down
        )

    def models(self, attendance: Attendance) -> dict[LeftOut, FittedModel]:
        """Return the model to serve, and one for each held-out fold."""
        recipes = self.recipes
        designs = {left_out: self._design(attendance, left_out) for left_out in recipes}
        models = {}
        for left_out, design in designs.items():
            recipe = recipes[left_out]
            alike = [out for out in recipes if designs[out] is design and recipes[out] == recipe]
            self._fit(design, recipe, alike)
            models[left_out] = self._model(attendance, left_out, recipe)
        self._designs.clear()  # they are large, and no other attendance shares them
        return models

    def rough_model(self, attendance: Attendance, left_out: LeftOut) -> FittedModel:
        """Fit without a search for shrinkage and terms, which is enough to compare pools by."""
        model = self._model(attendance, left_out, self._usual_recipe(attendance, left_out))
        self._designs.clear()
        return model

    def thresholds(self, model: FittedModel, attendance: Attendance, left_out: LeftOut) -> Floats:
        """For the early stop each model has its own, by rank, since their confidences differ."""
        rows = np.flatnonzero(self.kept(self.served))
        whole = model.forecast(self.features, self.seated(attendance, left_out), rows)
        ranked = np.maximum(whole.by_rank() - 10.0**-DIGITS, 0)
        if np.delete(self.evidence.trained, list(self.evidence.untried)).any():
            ranked = np.append(ranked, np.minimum(_SAVING_THRESHOLDS, ranked[-1]))
        return ranked.round(DIGITS)

    def stops(
        self,
        models: dict[LeftOut, FittedModel],
        attendance: Attendance,
        down: frozenset[int] = frozenset(),
    ) -> Decisions:
        """Replay the early stop on each held-out label, by the model that never saw it."""
        folds = [(out, np.flatnonzero(self.held_out & ~self.kept(out))) for out in self._tested]
        by_fold = [
            self.hearing(models[out], attendance, out, rows, down)
            .stops(self.thresholds(models[out], attendance, out))
            .decisions
            for out, rows in folds
            if len(rows)
        ]
        order = np.argsort(np.concatenate([rows for _, rows in folds]))
        return Decisions(*(np.hstack(each)[:, order] for each in zip(*by_fold, strict=True)))

    def forecasts(self, models: dict[LeftOut, FittedModel], attendance: Attendance) -> Forecasts:
        """Forecast each held-out label, by the model that never saw it."""
        columns = np.full((len(Forecasts._fields), len(self.evidence)), np.nan)
        for left_out in self._tested:
            rows = np.flatnonzero(~self.kept(left_out))
            seated = self.seated(attendance, left_out)
            columns[:, rows] = models[left_out].forecast(self.features, seated, rows)
        return Forecasts(*columns[:, self.held_out])

    def kept(self, left_out: LeftOut) -> Mask:
        return np.array([fold not in left_out for fold in range(FOLDS)])[self.folds]

    def _rank(self, left_out: LeftOut) -> Ranking:
        if self.scope.seating != "chosen":
            return None
        return best_first(self.evidence, self.kept(left_out), trained_first=self.stops_early)

    def _design(self, attendance: Attendance, left_out: LeftOut) -> _Design:
        seated = self.seated(attendance, left_out)
        if (key := seated.tobytes()) not in self._designs:
            self._designs[key] = _Design(self.features.design(seated), self.evidence.heard(seated))
        return self._designs[key]

    def _sitting(self, attendance: Attendance, left_out: LeftOut) -> _Sitting:
        absent = attendance.absent | self._dropped.get(left_out, frozenset())
        return self._rankings[left_out], absent, attendance.recusing

    def _model(self, attendance: Attendance, left_out: LeftOut, recipe: Recipe) -> FittedModel:
        coefficients = self._fit(self._design(attendance, left_out), recipe, [left_out])[left_out]
        if self.evidence.scoring:
            return FittedModel(coefficients, False, self._nearness(attendance, left_out, recipe))
        if self.evidence.ties_either:  # the tie labels have shaped the weights, and that is all
            model = FittedModel(coefficients * ~self.features.is_tie, False, None)
        else:
            model = FittedModel(coefficients, self.ties, None)
        if not self.stops_early:
            return model
        sitting, pool = self.seated(attendance, left_out).sum(axis=0) > 0, self.pool(left_out)
        lead_model = lead_model_of(
            self.features, model, self.kept(left_out), pool=pool, sitting=sitting, costs=self.costs
        )
        return replace(model, lead_model=lead_model)

    def _usual_recipe(self, attendance: Attendance, left_out: LeftOut) -> Recipe:
        if not isinstance(self.evidence.shape, TwoSided):
            return Recipe(_SCORE_RIDGE if self.evidence.scoring else _RIDGE, ())
        offered = self.features.terms_on_offer(self._design(attendance, left_out).matrix)
        return Recipe(_RIDGE, tuple(term for term in offered if term in _ALWAYS_FOR_SIDES))

    def _choose(self, left_out: LeftOut) -> Recipe:
        design = self._design(self.usual, left_out)
        best = self._usual_recipe(self.usual, left_out)
        usual, kept = best
        loss = self._loss(design, best, left_out)

        def consider(recipe: Recipe) -> None:
            nonlocal best, loss
            if (lower := self._loss(design, recipe, left_out)) < loss - _WORTH_A_CHANGE:
                best, loss = recipe, lower

        consider(Recipe(usual / _RIDGE_STEP, kept))
        consider(Recipe(usual * _RIDGE_STEP, kept))
        for term in (
            each for each in self.features.terms_on_offer(design.matrix) if each not in kept
        ):
            consider(Recipe(best.ridge, (*best.terms, term)))
        return best

    def _loss(self, design: _Design, recipe: Recipe, left_out: LeftOut) -> float:
        """Return the negative log-likelihood, cross-validated within the folds that are kept."""
        if self.evidence.classes:
            return self._class_loss(design, recipe, left_out)
        rows, lead, tie = self._cross_validate(design, recipe, left_out)
        labels = self.evidence.labels[rows]
        if self.evidence.scoring:
            misses = np.square(np.clip(lead, 0, 1) - labels).sum()
            return len(rows) / 2 * log(misses + 1e-12)
        first, second, tied = chances(lead, tie)
        given = np.where(labels > 0, first, np.where(labels < 0, second, tied))
        return -float(np.log(np.maximum(given, 1e-12)).sum())

    def _class_loss(self, design: _Design, recipe: Recipe, left_out: LeftOut) -> float:
        loss = 0.0
        for fold in sorted(set(range(FOLDS)) - left_out):
            fitted = self._fit(design, recipe, [left_out | {fold}])[left_out | {fold}]
            rows = np.flatnonzero((self.folds == fold) & design.heard)
            logs = log_chances(self.features, design.matrix[rows], fitted, rows)
            loss -= logs[np.arange(len(rows)), self.evidence.labels[rows].astype(np.intp)].sum()
        return float(loss)

    def _cross_validate(
        self, design: _Design, recipe: Recipe, left_out: LeftOut
    ) -> tuple[Indexes, Floats, Floats | None]:
        # The other outer folds will mostly want the same recipe, so all are fitted in one batch.
        wanted = [out | {fold} for out in self._rankings for fold in range(FOLDS)]
        fits = self._fit(design, recipe, wanted)
        stack = np.array([fits[left_out | {fold}] for fold in range(FOLDS)])
        lead, tie = logits(self.features, design.matrix, stack, ties=self.ties)
        rows = np.flatnonzero(self.kept(left_out) & design.heard)
        own_fold = self.folds[rows], rows
        return rows, lead[own_fold], None if tie is None else tie[own_fold]

    def _fit(
        self, design: _Design, recipe: Recipe, wanted: Iterable[LeftOut]
    ) -> dict[LeftOut, Floats]:
        fits = design.fits.setdefault(recipe, {})
        if missing := [left_out for left_out in dict.fromkeys(wanted) if left_out not in fits]:
            features, labels = self.features, self.evidence.labels
            columns = features.columns(recipe, design.matrix, ties=self.ties)
            matrix = design.matrix[:, columns]
            penalty = features.penalty(recipe, columns, expected=self._expected)
            subsets = np.array([self.kept(out) & design.heard for out in missing], np.float64)
            if self.evidence.scoring:
                fitted = fit_linear(matrix, labels, subsets, penalty)
            elif self.evidence.classes:
                fitted = fit_classes(features, design.matrix, columns, subsets, penalty)
            else:
                is_tie = features.is_tie[columns]
                fitted = fit_sides(matrix, labels, subsets, penalty, is_tie=is_tie)
            fits.update(zip(missing, features.in_full(fitted, columns), strict=True))
        return fits

    def _nearness(self, attendance: Attendance, left_out: LeftOut, recipe: Recipe) -> Floats:
        """Learn when a score is within tolerance, from scores that never saw their own labels."""
        design = self._design(attendance, left_out)
        rows, lead, _ = self._cross_validate(design, recipe, left_out)
        evidence, shares = self.evidence.take(rows), np.clip(lead, 0, 1)
        voters = evidence.voted & self.seated(attendance, left_out)[rows]
        signs = np.where(are_right(evidence, shares), 1.0, -1.0)
        matrix = clues(shares, evidence.signals, voters)
        return np.array(fit_sides(matrix, signs, np.ones((1, len(rows))), _NEARNESS_PENALTY)[0])


def _folds(evidence: Evidence, *, split: bool) -> Indexes:
    """Deal whole groups out. A split holds out the last fold: half of those that can certify."""
    _, group = np.unique(evidence.groups, return_inverse=True)
    certifies = np.bincount(group, evidence.random) > 0
    shuffled = np.random.default_rng(0).permutation(len(certifies))
    turn = np.argsort(shuffled[np.argsort(~certifies[shuffled], kind="stable")])
    if not split:
        return turn[group] % FOLDS
    is_held_out = turn < certifies.sum() // 2
    return np.where(is_held_out, FOLDS - 1, turn % (FOLDS - 1))[group]
