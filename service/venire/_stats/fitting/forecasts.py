"""What the panel would say on many rows at once. It mirrors `_panel.calibrated.forecast`."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from venire._panel.calibrated.forecast import VARIANCE_FLOOR
from venire._panel.tally import DIGITS
from venire._schema.api.calibration import LeadModel
from venire._stats.fitting.classes import log_chances
from venire._stats.fitting.evidence import CONVICTION, TIE, VOTE, Evidence
from venire._stats.fitting.features import Features
from venire._stats.fitting.regression import chances
from venire._stats.rates.intervals import Floats, Indexes, Mask

_STEPS = 100


class Forecasts(NamedTuple):
    leaning: Floats  # in the form of `Evidence.labels`; NaN where there is none
    confidence: Floats
    score: Floats  # a share of the scale; NaN where no seated judge voted

    def by_rank(self) -> Floats:
        """Return the confidences that the surest 1%, 2% and so on of the leanings reach."""
        confidences = np.sort(self.confidence[~np.isnan(self.leaning)])[::-1]
        steps = np.ceil(np.arange(1, _STEPS + 1) / _STEPS * len(confidences)).astype(np.intp) - 1
        return confidences[steps] if len(confidences) else np.ones(_STEPS)

    def at(self, thresholds: Floats) -> "Decisions":
        decided = (self.confidence >= thresholds[:, None]) & ~np.isnan(self.leaning)
        return Decisions(decided, self.leaning, self.confidence, decided & (self.leaning > 0))


class Decisions(NamedTuple):
    """Thresholds by rows; or rows alone, where the threshold makes no difference."""

    decided: Mask
    leaning: Floats
    confidence: Floats
    may_pass: Mask


@dataclass(frozen=True)
class FittedModel:
    coefficients: Floats
    ties: bool
    nearness: Floats | None
    lead_model: LeadModel | None = None  # for the early stop

    def forecast(self, features: Features, seated: Mask, rows: Indexes) -> Forecasts:
        evidence, design = features.evidence, features.design(seated, rows)
        voters = evidence.voted[rows] & seated[rows]
        lead, tie = logits(features, design, self.coefficients, ties=self.ties)
        if self.nearness is not None:
            leaning = score = np.clip(lead, 0, 1)
            near = clues(score, evidence.signals[rows], voters) @ self.nearness
            confidence = expit(near).round(DIGITS)
        elif evidence.classes:
            odds = np.exp(log_chances(features, design, self.coefficients, rows)).round(DIGITS)
            named = votes_by_class(evidence.choices[rows], voters, len(evidence.classes)) > 0
            leaning, confidence = leader(odds * named)
            score = confidence
        else:
            first, second, tied = (chance.round(DIGITS) for chance in chances(lead, tie))
            confidence, score = np.maximum(first, second), 0.5 + (first - second) / 2
            leaning = np.where(first == second, np.nan, np.sign(first - second))
            is_tie = (tied > confidence) & (evidence.signals[rows, :, TIE] * voters).any(axis=1)
            leaning[is_tie], confidence[is_tie] = 0, tied[is_tie]
        heard = voters.any(axis=1)
        return Forecasts(
            np.where(heard, leaning, np.nan), confidence * heard, np.where(heard, score, np.nan)
        )


def votes_by_class(choices: Indexes, voters: Mask, classes: int) -> Floats:
    named = (choices[:, :, None] == np.arange(classes)) & voters[:, :, None]
    return np.asarray(named.sum(axis=1), np.float64)


def leader(support: Floats) -> tuple[Floats, Floats]:
    """Return each row's best supported class, or NaN in a deadlock, and its support."""
    top = support.max(axis=1)
    alone = (support == top[:, None]).sum(axis=1) == 1
    return np.where(alone, support.argmax(axis=1), np.nan), top


def logits(
    features: Features, design: Floats, coefficients: Floats, *, ties: bool
) -> tuple[Floats, Floats | None]:
    """Return the lead and the logit of a tie, for one set of coefficients or a stack of them."""
    lead = (coefficients * ~features.is_tie) @ design.T
    return lead, (coefficients * features.is_tie) @ design.T if ties else None


def clues(shares: Floats, signals: Floats, voters: Mask) -> Floats:
    def mean(values: Floats) -> Floats:
        return np.asarray((values * voters).sum(1) / np.maximum(voters.sum(1), 1), np.float64)

    votes = signals[:, :, VOTE]
    spread = mean(np.abs(votes - mean(votes)[:, None]))
    conviction = mean(signals[:, :, CONVICTION])
    return np.column_stack([np.ones(len(shares)), deviation(shares), spread, conviction])


def deviation(shares: Floats) -> Floats:
    return np.sqrt(shares * (1 - shares) + VARIANCE_FLOOR)


def are_right(evidence: Evidence, leaning: Floats) -> Mask:
    """A side against a tie label is wrong, and so is a score that misses by over `tolerance`."""
    if evidence.ties_either:
        return np.asarray((leaning == evidence.labels) | (evidence.labels == 0))
    if not (scale := evidence.scoring):
        return np.asarray(leaning == evidence.labels)
    return np.abs(leaning - evidence.labels) <= scale.tolerance / (scale.high - scale.low) + 1e-9
