"""Lays the signals out as the columns of a regression, and its coefficients out as `Weights`.

The columns are each judge's `Signals` in turn, the measures, the two intercepts, and for a
categorical verdict one for each label.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from venire._panel.calibrated.signals import Signals
from venire._schema.api.calibration import JudgeWeights, Span, Term, Weights
from venire._stats.fitting.evidence import (
    CONVICTION,
    FAMILIARITY,
    FAMILY,
    OWN,
    PRESENCE,
    TIE,
    VOTE,
    Evidence,
)
from venire._stats.rates.intervals import Floats, Indexes, Mask

_PER_JUDGE = len(Signals._fields)
_LENGTH, _HEADINGS, _LISTS, _BOLD, _INTERCEPT, _TIE_INTERCEPT = range(_PER_JUDGE, _PER_JUDGE + 6)
_PRIOR = _TIE_INTERCEPT + 1
_KINDS_OF_TERM: dict[Term, tuple[int, ...]] = {
    "confidence": (CONVICTION,),
    "leniency": (PRESENCE,),
    "self_preference": (OWN, FAMILY),
    "length": (_LENGTH,),
    "style": (_HEADINGS, _LISTS, _BOLD),
    "familiarity": (FAMILIARITY,),
}
_MEASURED_ENOUGH = 0.9  # the share of a judge's votes that must come with familiarity

# Precisions of normal priors, in log-odds for one vote or one standard deviation.
_MEAN_VOTE_PRECISION = 0.25
_MEAN_PRECISION = 1.0
_MEASURE_PRECISION = 4.0
_INTERCEPT_PRECISION = 0.01


class Recipe(NamedTuple):
    ridge: float  # how hard judges are pulled toward equal weights
    terms: tuple[Term, ...]


@dataclass(frozen=True)
class Spans:
    measures: tuple[Span, Span, Span, Span]
    votes: Span
    familiarity: list[Span | None]


def spans_of(evidence: Evidence) -> Spans:
    mirrored, voted = evidence.shape.mirrors, evidence.voted
    length, headings, lists, bold = (_span(m, mirrored=mirrored) for m in evidence.measures.T)
    votes = Span(centre=0, spread=1, low=-1, high=1)
    if evidence.scoring:
        given = _span(evidence.signals[:, :, VOTE][voted], mirrored=False)
        votes = Span(centre=given.centre, spread=given.spread, low=0, high=1)
    familiarity: list[Span | None] = []
    for values, asked in zip(evidence.familiarity.T, voted.T, strict=True):
        measured = values[asked & ~np.isnan(values)]
        enough = len(measured) >= max(_MEASURED_ENOUGH * asked.sum(), 1)
        familiarity.append(_span(measured, mirrored=mirrored) if enough else None)
    return Spans((length, headings, lists, bold), votes, familiarity)


class Features:
    def __init__(self, evidence: Evidence, spans: Spans) -> None:
        self.evidence = evidence
        signals = evidence.signals.copy()
        signals[:, :, VOTE] = _standardise(signals[:, :, VOTE], spans.votes)
        for judge, span in enumerate(spans.familiarity):
            if span:
                known = _standardise(evidence.familiarity[:, judge], span)
                signals[:, judge, FAMILIARITY] = np.nan_to_num(known)
        self.signals = signals * evidence.voted[:, :, None]
        measures = map(_standardise, evidence.measures.T, spans.measures)
        self._item = np.column_stack(
            [*measures, np.ones((len(evidence), 2 + len(evidence.classes)))]
        )
        judges = len(evidence.panel.pool)
        self.kinds = np.r_[np.tile(np.arange(_PER_JUDGE), judges), _LENGTH : _TIE_INTERCEPT + 1]
        self.kinds = np.r_[self.kinds, np.full(len(evidence.classes), _PRIOR)]
        self.judge_columns = judges * _PER_JUDGE
        self.is_tie: Mask = (self.kinds == TIE) | (self.kinds == _TIE_INTERCEPT)

    def design(self, seated: Mask, rows: Indexes | slice = slice(None)) -> Floats:
        """Return the given rows, in which a judge that does not sit counts for nothing."""
        signals = self.signals[rows] * seated[rows, :, None]
        return np.hstack(
            [signals.reshape(len(signals), seated.shape[1] * _PER_JUDGE), self._item[rows]]
        )

    def terms_on_offer(self, design: Floats) -> list[Term]:
        """Return the terms whose columns could tell anything that the votes do not."""
        offered = {t for t, kinds in _KINDS_OF_TERM.items() if design[:, self._of(kinds)].any()}
        stated = self.evidence.stated[self.evidence.voted]
        if stated.min() == stated.max():
            offered.discard("confidence")
        if self.evidence.shape.mirrors:
            offered.discard("leniency")  # a lean toward `a` would not mirror
        if self.evidence.classes:
            offered &= {"confidence"}  # the rest favour a side, and labels have none
        return [term for term in _KINDS_OF_TERM if term in offered]

    def columns(self, recipe: Recipe, design: Floats, *, ties: bool) -> Indexes:
        kinds = [VOTE, *(kind for term in recipe.terms for kind in _KINDS_OF_TERM[term])]
        kinds += [TIE, _TIE_INTERCEPT] if ties else []
        if not self.evidence.shape.mirrors:
            kinds.append(_PRIOR if self.evidence.classes else _INTERCEPT)
        return np.flatnonzero(self._of(tuple(kinds)) & design.any(axis=0))

    def penalty(self, recipe: Recipe, columns: Indexes, *, expected: Floats) -> Floats:
        """Pull judges toward their common mean, and that mean only lightly toward nothing.

        Their votes are pulled toward weights in the `expected` proportions.
        """
        kinds = self.kinds[columns]
        alike = kinds[:, None] == kinds
        shares = np.ones(len(kinds))
        if (votes := kinds == VOTE).any():
            shares[votes] = expected[columns[votes] // _PER_JUDGE]
            shares[votes] /= shares[votes].mean()
        alike = alike * np.outer(shares, shares)
        count = (kinds[:, None] == kinds) @ np.square(shares)
        of_mean = np.select(
            [kinds == VOTE, kinds < _LENGTH, kinds < _INTERCEPT],
            [_MEAN_VOTE_PRECISION, _MEAN_PRECISION, _MEASURE_PRECISION],
            _INTERCEPT_PRECISION,
        )
        spread = np.eye(len(kinds)) - alike / count
        return np.asarray(recipe.ridge * spread + alike * of_mean / count**2, np.float64)

    def in_full(self, fitted: Floats, columns: Indexes) -> Floats:
        """Return every coefficient. A judge that never sat gets the others' mean weight."""
        full = np.zeros((len(fitted), len(self.kinds)))
        if (votes := self.kinds[columns] == VOTE).any():
            full[:, self.kinds == VOTE] = np.maximum(fitted[:, votes].mean(1, keepdims=True), 0)
        full[:, columns] = fitted
        return full

    def weights(self, coefficients: Floats, nearness: Floats | None, *, ties: bool) -> Weights:
        of_item = coefficients[self.judge_columns :].tolist()
        length, headings, lists, bold, intercept, tie_intercept, *priors = of_item
        by_judge = coefficients[self.kinds < _LENGTH].reshape(-1, _PER_JUDGE).tolist()
        return Weights(
            judges={
                name: JudgeWeights(**dict(zip(Signals._fields, values, strict=True)))
                for name, values in zip(self.evidence.names, by_judge, strict=True)
            },
            measures=(length, headings, lists, bold),
            intercept=intercept,
            tie_intercept=tie_intercept if ties else None,
            nearness=None if nearness is None else tuple(nearness.tolist()),
            priors=dict(zip(self.evidence.classes, priors, strict=True)) or None,
        )

    def _of(self, kinds: tuple[int, ...]) -> Mask:
        wanted = np.zeros(_PRIOR + 1, dtype=bool)
        wanted[list(kinds)] = True
        return wanted[self.kinds]


def _span(values: Floats, *, mirrored: bool) -> Span:
    if mirrored:
        values = np.r_[values, -values]
    low, high = float(values.min()), float(values.max())
    if high - low < 1e-9:
        return Span(centre=low, spread=1, low=low, high=low)
    centre = 0.0 if mirrored else float(values.mean())
    return Span(centre=centre, spread=float(values.std()), low=low, high=high)


def _standardise(values: Floats, span: Span) -> Floats:
    return (np.clip(values, span.low, span.high) - span.centre) / span.spread
