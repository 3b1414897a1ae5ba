"""Bradley-Terry standings of the authors in `compare` rows."""

from collections.abc import Sequence
from math import log

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.sparse.csgraph import connected_components

from venire._schema.api.report import Estimate, Standing
from venire._stats.rates.intervals import Floats, Indexes, number_groups
from venire._stats.rates.logistic import LogisticFit, fit_logistic
from venire._stats.rates.rate import shares
from venire._stats.rates.rows import COMPARISON, ReportRow
from venire._stats.rates.style_control import mean_chance, spans_equal_style, style_gaps

_MEAN_RATING = 1000
_POINTS_PER_LOGIT = 400 / log(10)


def rank_authors(
    rows: Sequence[ReportRow], authors: Sequence[str], confidence: float
) -> list[Standing]:
    """Every row must name two different `authors`."""
    number: dict[str | None, int] = {author: index for index, author in enumerate(authors)}
    sides = np.array([(number[row.author_a], number[row.author_b]) for row in rows], np.intp)
    outcomes = shares((row.verdict for row in rows), COMPARISON)
    is_decided = ~np.isnan(outcomes)
    undecided = np.bincount(sides[~is_decided].ravel(), minlength=len(authors))
    decided = [row for row in rows if row.verdict is not None]
    sides, outcomes, gaps = sides[is_decided], outcomes[is_decided], style_gaps(decided)

    meetings = np.zeros((len(authors), len(authors)))
    np.add.at(meetings, (sides.ravel(), sides[:, ::-1].ravel()), 1)
    components = _components(meetings)
    groups = number_groups(row.group for row in decided)
    fits = _fit(sides, outcomes, gaps, groups, meetings.sum(axis=1)) if decided else None

    standings = []
    for index, author in enumerate(authors):
        as_a, as_b = sides[:, 0] == index, sides[:, 1] == index
        results = np.concatenate([outcomes[as_a], 1 - outcomes[as_b]])
        rating = controlled = None
        if fits and len(results):
            plain, styled = fits
            rating = _rating(plain, index, confidence)
            if spans_equal_style(np.concatenate([gaps[as_a], -gaps[as_b]])):
                identity = np.eye(len(authors), len(styled.coefficients))
                matchups = identity[index] - identity
                controlled = mean_chance(styled, matchups, meetings[index], confidence)
        standings.append(
            Standing(
                author=author,
                component=int(components[index]),
                rating=rating,
                win_rate=float(results.mean()) if len(results) else None,
                controlled_win_rate=controlled,
                wins=int(np.sum(results == 1)),
                ties=int(np.sum(results == 0.5)),
                losses=int(np.sum(results == 0)),
                undecided=int(undecided[index]),
            )
        )
    return sorted(
        standings, key=lambda each: (each.component, -each.rating.value if each.rating else 0)
    )


def _components(meetings: Floats) -> Indexes:
    """Number the sets of authors that decided rows link, largest first."""
    _, found = connected_components(csr_array(meetings), directed=False)
    largest_first = np.argsort(-np.bincount(found), kind="stable")
    return np.asarray(np.argsort(largest_first)[found], np.intp)


def _fit(
    sides: Indexes, outcomes: Floats, gaps: Floats, groups: Indexes, played: Floats
) -> tuple[LogisticFit, LogisticFit]:
    """Fit the authors' strengths alone, and beside the effects of style."""
    rows = len(sides)
    design = csr_array(
        (np.tile([1.0, -1.0], rows), (np.repeat(np.arange(rows), 2), sides.ravel())),
        shape=(rows, len(played)),
    )
    # About one tie for each author, spread over its rows.
    ties = 1 / played[sides].min(axis=1)
    with_style = csr_array(hstack([design, csr_array(gaps)]))
    return (
        fit_logistic(design, outcomes, groups, virtual_ties=ties),
        fit_logistic(with_style, outcomes, groups, virtual_ties=ties),
    )


def _rating(fit: LogisticFit, author: int, confidence: float) -> Estimate:
    rating = _MEAN_RATING + _POINTS_PER_LOGIT * float(fit.coefficients[author])
    margin = _POINTS_PER_LOGIT * fit.margin(fit.projection[author], confidence)
    return Estimate(round(rating, 2), (round(rating - margin, 2), round(rating + margin, 2)))
