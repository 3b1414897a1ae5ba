"""Fits the early stop's model of the lead, and replays its rule on many rows at once.

The rule is `_panel.calibrated.early_stop`. The turns mirror `_panel.calibrated.hearing`.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from venire._panel.calibrated.early_stop import OWN_PART, LeadForecaster, Outlook
from venire._schema.api.calibration import LeadModel
from venire._stats.fitting.evidence import TIE
from venire._stats.fitting.features import Features
from venire._stats.fitting.forecasts import Decisions, FittedModel
from venire._stats.fitting.seats import Turns
from venire._stats.rates.intervals import Floats, Indexes, Mask

_SHRINKAGE = 0.02  # added to each variance, so that no part is ever forecast exactly
_LEAST_VARIANCE = 1e-9


def lead_model_of(
    features: Features, model: FittedModel, rows: Mask, *, pool: Mask, sitting: Mask, costs: Floats
) -> LeadModel:
    """Model the lead's parts, which takes no label. Those of the `pool` not `sitting` come last."""
    leads, ties = _parts(features, model, np.flatnonzero(rows))
    # Swapping two candidates negates every part, and the forecast must mirror with them.
    mean = np.zeros(leads.shape[1]) if features.evidence.shape.mirrors else leads.mean(axis=0)
    covariance = (leads - mean).T @ (leads - mean) / len(leads)
    covariance += np.diag(_SHRINKAGE * np.diag(covariance) + _LEAST_VARIANCE)
    asked = _most_for_the_money(covariance, sitting, costs, first=features.evidence.trained)
    order = [*asked, *np.flatnonzero(pool & ~sitting)]
    parts = [0, *(judge + 1 for judge in order)]
    return LeadModel(
        order=[features.evidence.names[judge] for judge in order],
        mean=mean[parts].tolist(),
        covariance=covariance[np.ix_(parts, parts)].tolist(),
        tie_mean=[0.0, *ties.mean(axis=0)[parts[1:]].tolist()],
    )


class Stops(NamedTuple):
    """Thresholds by rows, as `decisions` are."""

    decisions: Decisions
    turns: Indexes  # how many judges were asked


class Hearing:
    """Each row's outlook after each of its judges. All arrays are rows by turns."""

    def __init__(
        self,
        features: Features,
        model: FittedModel,
        turns: Turns,
        rows: Indexes,
        *,
        erratic: Collection[int],
        down: Collection[int] = (),
    ) -> None:
        evidence, lead_model = features.evidence, model.lead_model
        assert lead_model, "only a model that stops early has turns"
        order = np.array([evidence.names.index(name) for name in lead_model.order])
        called, opening = turns.called[rows], turns.opening[rows]
        places = np.argsort(np.where(opening, 0, 2 - called)[:, order], axis=1, kind="stable")
        self.judges: Indexes = order[places]
        self.opening: Indexes = np.maximum(opening.sum(axis=1), 1)

        def in_turn(by_judge: Mask) -> Mask:
            return np.take_along_axis(by_judge, self.judges, axis=1)

        everyone = np.arange(len(evidence.names))
        answers = turns.called & ~evidence.failed & ~np.isin(everyone, list(down))
        sits, answered = in_turn(called), in_turn(answers[rows])
        self.missed: Mask = sits & ~answered
        settled = answered | (sits & np.isin(self.judges, list(erratic)))
        leads, ties = _parts(features, model, rows)
        lead, spread, usual_tie = _forecast(
            lead_model,
            leads[:, [0, *order + 1]],
            places,
            sits=sits,
            answered=answered,
            settled=settled,
        )
        heard_tie = (np.take_along_axis(ties[:, 1:], self.judges, axis=1) * answered).cumsum(1)
        tie = ties[:, :1] + heard_tie + usual_tie if model.ties else None
        self._outlook = Outlook(lead, spread, tie)

        turn, seats = np.arange(len(order)), sits.sum(axis=1, keepdims=True)
        ends_round = turn >= self.opening[:, None] - 1
        has_quorum = seats - self.missed.cumsum(axis=1) >= evidence.panel.quorum
        has_vote = np.logical_or.accumulate(in_turn(evidence.voted[rows]) & answered, axis=1)
        self._may_stop = ends_round & has_quorum & has_vote & (turn < seats)
        self._must_stop = ends_round & (~has_quorum | (turn >= seats - 1))
        self._seats = seats[:, 0]

        # With nothing left in doubt the verdict is the whole pool's, which may be a tie.
        whole, is_whole = model.forecast(features, answers, rows), settled.cumsum(axis=1) == seats
        sign = np.where(lead == 0, np.nan, np.sign(lead))
        self._leaning = np.where(is_whole, whole.leaning[:, None], sign)
        self._confidence = np.where(is_whole, whole.confidence[:, None], self._outlook.confidence)
        self._last_floor = np.where(is_whole, self._confidence, self._outlook.floor)

    def stops(self, thresholds: Floats) -> Stops:
        outlook, bars = self._outlook, thresholds[:, None, None]
        is_last = self._must_stop & ~np.isnan(self._leaning)
        decides = np.where(
            self._must_stop,
            is_last & (self._last_floor >= bars),
            outlook.decides(bars, is_tested=True),
        )
        decides &= self._may_stop
        turn = (decides | (self._may_stop & outlook.gives_up(bars)) | self._must_stop).argmax(
            axis=2
        )
        rows = np.arange(turn.shape[1])
        decisions = Decisions(
            decided=np.take_along_axis(decides, turn[:, :, None], axis=2)[:, :, 0],
            leaning=self._leaning[rows, turn],
            confidence=self._confidence[rows, turn],
            # At any turn, so that it holds whatever threshold a request sets for `fail`.
            may_pass=(decides & (self._leaning > 0)).any(axis=2),
        )
        return Stops(decisions, np.minimum(turn + 1, self._seats))

    def rounds(self, threshold: float, judges: int) -> Indexes:
        """Return rows by judges: the round in which each is asked, from 1, or 0 if in none."""
        turn, asked = np.arange(self.judges.shape[1]), self.stops(np.array([threshold])).turns.T
        in_turn = np.maximum(turn + 2 - self.opening[:, None], 1) * (turn < asked)
        rounds = np.zeros((len(asked), judges), np.intp)
        np.put_along_axis(rounds, self.judges, in_turn, axis=1)
        return rounds


def _parts(features: Features, model: FittedModel, rows: Indexes) -> tuple[Floats, Floats]:
    """Return the parts of the lead and of a tie's logit: the item's own, then each judge's."""
    signals = features.signals[rows]
    terms = features.design(np.ones_like(features.evidence.failed), rows) * model.coefficients
    by_judge = terms[:, : features.judge_columns].reshape(signals.shape)
    own, is_tie = terms[:, features.judge_columns :], features.is_tie[features.judge_columns :]
    return (
        np.column_stack([own[:, ~is_tie].sum(axis=1), by_judge[:, :, :TIE].sum(axis=2)]),
        np.column_stack([own[:, is_tie].sum(axis=1), by_judge[:, :, TIE]]),
    )


def _most_for_the_money(
    covariance: Floats, sitting: Mask, costs: Floats, *, first: Mask
) -> list[int]:
    """Take next the judge that tells most of the whole lead, given those before it."""
    order: list[int] = []
    left, part, waiting = covariance, 0, sitting.copy()
    while waiting.any():
        left = left - np.outer(left[part], left[part]) / left[part, part]
        told = np.square(left[1:, 1:] @ waiting) / np.maximum(np.diag(left)[1:], _LEAST_VARIANCE)
        due = waiting & first if (waiting & first).any() else waiting
        order.append(judge := int(np.where(due, told / costs, -1).argmax()))
        waiting[judge], part = False, judge + 1
    return order


def _forecast(
    model: LeadModel, parts: Floats, places: Indexes, *, sits: Mask, answered: Mask, settled: Mask
) -> tuple[Floats, Floats, Floats]:
    """Return the lead, its spread and the usual rest of a tie's logit, for each row and turn."""
    courses = np.ascontiguousarray(8 * places + 4 * sits + 2 * answered + settled)
    _, distinct, alike = np.unique(  # most rows hear the same judges in the same order
        courses.view(f"V{courses[0].nbytes}").ravel(), return_index=True, return_inverse=True
    )
    bits = 2 << places[distinct].astype(object)  # a pool may have more judges than a word has bits
    heard = OWN_PART + (bits * answered[distinct]).cumsum(axis=1)
    waiting = (bits * sits[distinct]).sum(1, keepdims=True) - (bits * settled[distinct]).cumsum(1)
    patterns: dict[tuple[int, int], int] = {}
    pairs = zip(heard.ravel().tolist(), waiting.ravel().tolist(), strict=True)
    which = np.array([patterns.setdefault(pair, len(patterns)) for pair in pairs], np.intp)
    forecaster = LeadForecaster(model)
    lines = [forecaster.line(*pattern) for pattern in patterns]
    base, slopes, spread, tie = (
        np.array(column)[which.reshape(heard.shape)[alike]] for column in zip(*lines, strict=True)
    )
    return base + np.einsum("rtp,rp->rt", slopes, parts), spread, tie
