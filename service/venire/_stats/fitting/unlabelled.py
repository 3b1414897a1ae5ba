"""What the ballots alone tell of the judges."""

import numpy as np

from venire._stats.fitting.evidence import VOTE, Evidence
from venire._stats.rates.intervals import Floats

_PRIOR_ITEMS = 10  # pulls a judge with few votes toward the others
_LEAST = 0.02
_MOST_WEIGHT = 10.0
_CANNOT_FLIP = 0.01
_OFFSET_ROUNDS = 10


def consistency_weights(evidence: Evidence) -> Floats:
    """Weigh each judge by how its two orders agree. The mean is 1, as is each without two orders.

    Consistent is not correct: a judge that always picks the longer answer weighs much.
    """
    voted = evidence.voted
    votes, count = evidence.signals[:, :, VOTE], voted.sum(axis=0)
    noise = (np.square(evidence.flips) * voted).sum(axis=0)
    # A reward model scores each candidate alone, so its consistency shows nothing.
    can_flip = noise >= _CANNOT_FLIP * np.maximum(count, 1)
    if not can_flip.any():
        return np.ones(len(count))

    def shrunk(sums: Floats, *, plus: float = 0) -> Floats:
        prior = _PRIOR_ITEMS * sums.sum() / count.sum()
        return np.asarray(np.maximum((sums + prior + plus) / (count + _PRIOR_ITEMS), _LEAST))

    signal = np.square(votes).sum(axis=0) - noise  # the product of the two orders' votes
    weights = np.minimum(shrunk(signal) / shrunk(noise, plus=0.5), _MOST_WEIGHT)
    weights[~can_flip] = np.median(weights[can_flip])
    return np.asarray(weights / weights.mean())


def score_offsets(evidence: Evidence) -> Floats:
    """Return how far above the others each judge scores, as a share of the scale."""
    voted, scores = evidence.voted, evidence.signals[:, :, VOTE]
    offsets, has_voted = np.zeros(voted.shape[1]), voted.any(axis=0)
    for _ in range(_OFFSET_ROUNDS):
        items = ((scores - offsets) * voted).sum(axis=1) / np.maximum(voted.sum(axis=1), 1)
        offsets = ((scores - items[:, None]) * voted).sum(axis=0) / (voted.sum(0) + _PRIOR_ITEMS)
        offsets -= offsets[has_voted].mean() * has_voted
    return offsets
