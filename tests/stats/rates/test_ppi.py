import warnings

import numpy as np
import pytest

from tests.stats.rates.batches import batch, row, width
from venire._stats.rates.report import build_report


@pytest.fixture(scope="module")
def reference():
    # Importing it takes seconds, and turns off every warning in the process.
    with warnings.catch_warnings():
        import ppi_py
    return ppi_py


@pytest.mark.parametrize("noise", [0.2, 0.4, 0.8])
def test_estimates_and_intervals_agree_with_ppi_python(reference, noise):
    random = np.random.default_rng(0)
    truth = (random.random(5000) < 0.7).astype(float)
    scores = np.clip(truth + random.normal(0, noise, 5000), 0, 1)
    labels = ["pass" if each else "fail" for each in truth[:1000]] + [None] * 4000
    outcomes = np.select([scores > 0.7, scores < 0.3], ["pass", "fail"], "abstained").tolist()
    rows = [
        (1, row(outcome, score=score, label=label))
        for outcome, score, label in zip(outcomes, scores.tolist(), labels, strict=True)
    ]
    rate = build_report(batch(*rows)).rate

    samples = truth[:1000], scores[:1000], scores[1000:]
    theirs = [end.item() for end in reference.ppi_mean_ci(*samples, alpha=0.05)]
    assert rate.method == "ppi++"
    assert rate.corrected == pytest.approx(reference.ppi_mean_pointestimate(*samples).item())
    assert rate.interval == pytest.approx(theirs, abs=0.002)
    assert width(theirs) * 0.99 < width(rate.interval) < width(theirs) * 1.05
