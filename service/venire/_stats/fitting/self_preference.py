"""How much a judge adds for its own outputs and its family's, at equal labels.

The model is that of Spiliopoulou et al., "Play Favorites", fitted for each judge:
rating = a + b * label + gamma * [own] + lambda * [rest of the family].
"""

from math import sqrt

import numpy as np
from scipy.special import stdtrit

from venire._schema.api.calibration import Bias, SelfPreference
from venire._stats.fitting.evidence import FAMILY, OWN, VOTE, Evidence
from venire._stats.rates.intervals import Floats, Indexes

_MIN_GROUPS = 5  # with, and without, the judge's kin as an author
_QUANTILE = 0.975


def self_preference_of(evidence: Evidence, judge: int) -> SelfPreference | None:
    """Return None where the judge met too few outputs of its kin, or too few of anyone else."""
    evidence = evidence.take(evidence.voted[:, judge])
    ratings, labels = evidence.signals[:, :, VOTE], evidence.labels
    if not evidence.scoring:
        ratings, labels = (ratings + 1) / 2, (labels + 1) / 2
    kinship = evidence.signals[:, judge, [OWN, FAMILY]]
    own, family = _effects(ratings[:, judge], labels, kinship, evidence.groups)
    if own is None and family is None:
        return None

    # Labels miss some of an author's merit, which unrelated judges reward as well.
    pool = evidence.panel.pool
    peers = evidence.voted & np.array([pool[judge].kin.isdisjoint(peer.kin) for peer in pool])
    peers &= evidence.sides == 0
    rows = peers.any(axis=1)
    consensus = (ratings * peers)[rows].sum(axis=1) / peers[rows].sum(axis=1)
    unrelated, _ = _effects(consensus, labels[rows], kinship[rows], evidence.groups[rows])
    return SelfPreference(own=own, family=family, unrelated=unrelated)


def _effects(
    ratings: Floats, labels: Floats, kinship: Floats, groups: Indexes
) -> list[Bias | None]:
    met = [len(np.unique(groups[column != 0])) for column in kinship.T]
    if max(met) < _MIN_GROUPS:
        return [None, None]
    design = np.column_stack([kinship, np.ones(len(labels)), labels])
    gram = design.T @ design
    inverse = np.linalg.pinv(gram, rtol=1e-10, hermitian=True)
    shares = design @ inverse  # of each rating in each coefficient
    fitted = ratings @ shares
    residuals = ratings - design @ fitted
    effects: list[Bias | None] = []
    for column, count in enumerate(met):
        is_told_apart = abs((inverse @ gram)[column, column] - 1) < 1e-6
        if count < _MIN_GROUPS or not is_told_apart:
            effects.append(None)
            continue
        # Clustered by group, but never less than the plain variance: a few outputs that all got
        # top marks would otherwise seem to be known exactly.
        influence = np.bincount(groups, shares[:, column] * residuals)
        clustered = np.square(influence).sum() * count / (count - 1)
        plain = inverse[column, column] * np.square(residuals).sum() / max(len(labels) - 4, 1)
        margin = float(stdtrit(count - 1, _QUANTILE)) * sqrt(max(clustered, plain))
        value, n = float(fitted[column]), int(np.count_nonzero(kinship[:, column]))
        interval = round(value - margin, 4), round(value + margin, 4)
        effects.append(Bias(value=round(value, 4), interval=interval, n=n))
    return effects
