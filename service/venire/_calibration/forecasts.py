"""What the panel would say on many rows at once. It mirrors `_judging.calibrated.forecast`."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from venire._calibration.classes import log_chances
from venire._calibration.evidence import CONVICTION, TIE, VOTE, Evidence
from venire._calibration.features import Features
from venire._calibration.regression import chances
from venire._judging.calibrated.forecast import DOUBT_FLOOR
from venire._judging.tally import DIGITS
from venire._reports.intervals import Floats, Indexes, Mask


class Forecasts(NamedTuple):
    leaning: Floats  # in the form of `Evidence.labels`; NaN where there is none
    confidence: Floats
    score: Floats  # a share of the scale; NaN where no seated judge voted


@dataclass(frozen=True)
class Model:
    coefficients: Floats
    ties: bool
    nearness: Floats | None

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
    return np.column_stack([np.ones(len(shares)), doubt(shares), spread, conviction])


def doubt(shares: Floats) -> Floats:
    return np.sqrt(shares * (1 - shares) + DOUBT_FLOOR)


def are_right(evidence: Evidence, leaning: Floats) -> Mask:
    """A side against a tie label is wrong, and so is a score that misses by over `tolerance`."""
    if not (task := evidence.scoring):
        return np.asarray(leaning == evidence.labels)
    return np.abs(leaning - evidence.labels) <= task.tolerance / (task.high - task.low) + 1e-9
