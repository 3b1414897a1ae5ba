"""How well a judge, a majority or the fitted panel agrees with the labels."""

import numpy as np
from scipy.stats import kendalltau

from venire._panel.tasks.shapes import Categorical, Numeric, TwoSided
from venire._schema.api.calibration import Bin, Performance
from venire._stats.fitting.evidence import TIE, VOTE, Evidence
from venire._stats.fitting.forecasts import Forecasts, are_right, leader, votes_by_class
from venire._stats.rates.intervals import Floats, Mask

_DIGITS = 4
_LOPSIDED = 0.5  # the winners' mean sign, where one side wins three pairs of four
_SIGNS = np.array([1.0, -1.0, 0.0])


def joint_vote(evidence: Evidence, judges: Mask) -> Forecasts:
    """Return the plain majority of the judges, or the mean of their scores. One may vote alone."""
    voters = (evidence.voted & judges).sum(axis=1)
    if classes := len(evidence.classes):
        leaning, _ = leader(votes_by_class(evidence.choices, evidence.voted & judges, classes))
        return Forecasts(leaning, np.ones(len(voters)), np.where(voters, 1, np.nan))
    signals = evidence.signals * judges[..., None]
    mean = signals[:, :, VOTE].sum(axis=1) / np.where(voters, voters, np.nan)
    if evidence.scoring:
        return Forecasts(mean, np.ones(len(mean)), mean)
    leaning = np.where(mean == 0, np.nan, np.sign(mean))
    # Where a tie cannot be the one right answer, a tie vote is only a deadlock.
    if (evidence.labels == 0).any() and not evidence.ties_either:
        leaning[signals[:, :, TIE].sum(axis=1) > voters / 2] = 0
    return Forecasts(leaning, np.ones(len(mean)), (mean + 1) / 2)


def usual_label(evidence: Evidence) -> Forecasts:
    labels, ones = evidence.labels, np.ones(len(evidence))
    if evidence.scoring:
        return Forecasts(ones * labels.sum() / max(len(labels), 1), ones, ones)
    if evidence.classes:
        return Forecasts(
            ones * np.bincount(labels.astype(np.intp), minlength=1).argmax(), ones, ones
        )
    if evidence.shape.mirrors:  # which side comes first is chance, so this is a deadlock
        return Forecasts(ones * np.nan, ones, ones)
    return Forecasts(ones * (1 if labels.sum() >= 0 else -1), ones, ones)


def credit(evidence: Evidence, forecasts: Forecasts) -> Floats:
    """Return 1 where right and 0 where wrong. A deadlock is a toss of a coin between the sides."""
    has_sides = isinstance(evidence.shape, TwoSided)
    tossed = np.isnan(forecasts.leaning) & (evidence.labels != 0) & has_sides
    return np.where(tossed, 0.5, are_right(evidence, forecasts.leaning))


def performance_of(
    evidence: Evidence, forecasts: Forecasts, *, abstention_rate: float | None = None
) -> Performance:
    voted = ~np.isnan(forecasts.score)
    if not voted.any():
        return Performance(n=0, abstention_rate=rounded(abstention_rate))
    earned = credit(evidence, forecasts)[voted]
    labels, leaning, score = (
        evidence.labels[voted],
        forecasts.leaning[voted],
        forecasts.score[voted],
    )
    varies = not evidence.classes and np.ptp(labels) > 0 and np.ptp(score) > 0
    tau = kendalltau(score, labels).statistic if varies else None
    count, rmse = len(labels), None
    if _is_lopsided(evidence):  # which side comes first says nothing, so take each pair both ways
        labels, leaning = np.r_[labels, -labels], np.r_[leaning, -leaning]
        earned = np.r_[earned, earned]
    if isinstance(shape := evidence.shape, Numeric):
        fifths = np.bincount(np.minimum(leaning * 5 + 1e-9, 4).astype(np.intp), minlength=5)
        shares = {str(fifth + 1): n / count for fifth, n in enumerate(fifths)}
        missed = np.square(leaning - labels).mean()
        by_chance = leaning.var() + labels.var() + (leaning.mean() - labels.mean()) ** 2
        rmse = np.sqrt(missed) * (shape.high - shape.low)
    elif isinstance(shape, Categorical):
        indexes = np.arange(len(evidence.classes))
        given = (leaning[:, None] == indexes).mean(axis=0)
        shares = dict(zip(evidence.classes, given, strict=True))
        missed = 1 - earned.mean()
        by_chance = 1 - given @ (labels[:, None] == indexes).mean(axis=0)
    else:
        given = (leaning[:, None] == _SIGNS).mean(axis=0)
        given[:2] += np.isnan(leaning).mean() / 2
        shares = dict(zip(shape.verdicts, given, strict=False))
        missed = 1 - earned.mean()
        by_chance = 1 - given @ (labels[:, None] == _SIGNS).mean(axis=0)
        by_chance -= evidence.ties_either * (labels == 0).mean()
    has_sides = isinstance(evidence.shape, TwoSided)
    return Performance(
        n=evidence.distinct(voted),
        accuracy=rounded(earned.mean()),
        kappa=rounded(1 - missed / by_chance) if by_chance > 1e-12 else None,
        kendall_tau=rounded(tau),
        tpr=mean_of(earned[labels > 0]) if has_sides else None,
        tnr=mean_of(earned[labels < 0]) if has_sides else None,
        rmse=rounded(rmse),
        vote_shares={verdict: round(float(share), _DIGITS) for verdict, share in shares.items()},
        abstention_rate=rounded(abstention_rate),
    )


def _is_lopsided(evidence: Evidence) -> bool:
    """Chosen and rejected outputs mostly come with the winner first."""
    lean, winners = abs(evidence.labels.sum()), np.count_nonzero(evidence.labels)
    return evidence.shape.mirrors and bool(lean > _LOPSIDED * winners)


def reliability_of(evidence: Evidence, forecasts: Forecasts) -> list[Bin]:
    """Set confidence beside accuracy, in tenths of confidence."""
    leans = ~np.isnan(forecasts.leaning)
    confidence, right = forecasts.confidence[leans], are_right(evidence, forecasts.leaning)[leans]
    tenths = np.minimum(confidence * 10, 9).astype(np.intp)
    return [
        Bin(
            confidence=round(float(confidence[rows].mean()), _DIGITS),
            accuracy=round(float(right[rows].mean()), _DIGITS),
            n=int(rows.sum()),
        )
        for rows in (tenths == tenth for tenth in np.unique(tenths))
    ]


def calibration_error(bins: list[Bin]) -> float | None:
    total = sum(b.n for b in bins)
    return (
        rounded(sum(abs(b.confidence - b.accuracy) * b.n for b in bins) / total) if bins else None
    )


def mean_of(values: Floats | Mask) -> float | None:
    return rounded(values.mean()) if len(values) else None


def rounded(value: float | np.floating | None) -> float | None:
    return None if value is None else round(float(value), _DIGITS)
