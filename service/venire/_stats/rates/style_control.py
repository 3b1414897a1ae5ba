"""Win rates at equal length and formatting, after AlpacaEval and Arena-Hard."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, logit

from venire._schema.api.report import Estimate
from venire._stats.rates.intervals import Floats, Indexes
from venire._stats.rates.logistic import LogisticFit, fit_logistic
from venire._stats.rates.rows import ReportRow
from venire._stats.rates.style import STYLE_FORMAT, STYLE_MEASURES

MIN_COMPARISONS = 10


def style_gaps(rows: Sequence[ReportRow]) -> Floats:
    """Return (a - b) / (a + b) for each row and measure of style; 0 where both have none."""
    packed = np.frombuffer(b"".join(row.packed_style for row in rows), STYLE_FORMAT)
    a, b = packed.reshape(len(rows), 2, STYLE_MEASURES).astype(np.float64).swapaxes(0, 1)
    return np.asarray((a - b) / np.maximum(a + b, 1))


def spans_equal_style(gaps: Floats) -> bool:
    """Whether equal style lies within what was seen, so that a fit need not extrapolate."""
    return len(gaps) >= MIN_COMPARISONS and bool(
        np.all((gaps.min(axis=0) <= 0) & (gaps.max(axis=0) >= 0))
    )


def controlled_side(
    gaps: Floats, outcomes: Floats, groups: Indexes, confidence: float
) -> Estimate | None:
    """Return the win rate of `a` at equal style, or None where style and side go together."""
    if not spans_equal_style(gaps):
        return None
    design = csr_array(np.column_stack([np.ones(len(gaps)), gaps]))
    fit = fit_logistic(design, outcomes, groups, virtual_ties=np.full(len(gaps), 1 / len(gaps)))
    intercept = np.eye(1, design.shape[1])
    return mean_chance(fit, intercept, np.ones(1), confidence)


def mean_chance(
    fit: LogisticFit, matchups: Floats, meetings: Floats, confidence: float
) -> Estimate | None:
    """Return the chance of a win over rows of a design, each weighted by its meetings."""
    chances, weights = expit(matchups @ fit.coefficients), meetings / meetings.sum()
    chance = float(np.clip(weights @ chances, 1e-12, 1 - 1e-12))
    if not fit.identifies(weights @ matchups):
        return None
    # The delta method, in log-odds so that the interval stays between 0 and 1.
    gradient = (weights * chances * (1 - chances)) @ matchups / (chance * (1 - chance))
    margin = fit.margin(gradient, confidence)
    low, high = expit(logit(chance) + np.array([-margin, margin])).tolist()
    return Estimate(round(chance, 12), (round(low, 12), round(high, 12)))
