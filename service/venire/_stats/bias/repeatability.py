"""Whether a judge says the same when asked again, and whether the persona changes that."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np
from scipy.special import bdtr

from venire._schema.api.audit import Figure
from venire._stats.bias.evidence import CardSection, Chance, Suspicion
from venire._stats.bias.figures import jackknifed, rate, unmeasured
from venire._stats.bias.item_record import ItemRecord, Subject
from venire._stats.rates.intervals import Mask, number_groups

_NO_REPEATS = "No item has a vote on its repeats."
_NO_PERSONAS = "No item has votes under other personas and on a repeat."
_IGNORED = (
    "Seldom changes its verdict when the persona changes: it ignores the persona, or these items "
    "do not depend on it."
)
_SELDOM = 0.25
_MAX_VARIANCE = 0.5  # of a sample of shares


def repeatability(records: Sequence[ItemRecord], subject: Subject) -> CardSection:
    runs = [(record, shares) for record in records if (shares := _runs(record, subject))]
    moved = [(r.group, fmean([r.differ(first, x) for x in again])) for r, (first, *again) in runs]
    return CardSection({"omega": _omega(runs), "repeat_moved": rate(moved, lacking=_NO_REPEATS)})


def persona_effect(records: Sequence[ItemRecord], subject: Subject) -> CardSection:
    across, within = [], []
    swayed: dict[str, bool] = {}
    for record in records:
        others = list(record.shares(subject, "persona").values())
        if others and (runs := _runs(record, subject)):
            across.append((record.group, float(np.var([runs[0], *others], ddof=1))))
            within.append((record.group, float(np.var(runs, ddof=1))))
            # A judge that abstains for another persona has not ignored it.
            if len(others) == len(record.stances["persona"]):
                moved = any(record.differ(runs[0], other) for other in others)
                swayed[record.group] = swayed.get(record.group, False) or moved
    figures = {
        "persona_variance": rate(across, lacking=_NO_PERSONAS, top=_MAX_VARIANCE),
        "repeat_variance": rate(within, lacking=_NO_PERSONAS, top=_MAX_VARIANCE),
    }
    if not swayed:
        return CardSection(figures)
    # Failing to show an effect is no finding. This takes evidence that the effect is small.
    count, groups = sum(swayed.values()), len(swayed)
    chance = Chance(float(bdtr(count, groups, _SELDOM)), (1 - _SELDOM) ** groups)
    effect = _SELDOM - count / groups
    ignored = Suspicion("persona_ignored", "persona_variance", _IGNORED, effect, chance)
    return CardSection(figures, [ignored])


def _runs(record: ItemRecord, subject: Subject) -> list[float]:
    first, again = record.share(subject), record.shares(subject, "repeat")
    return [first, *again.values()] if first is not None and again else []


def _omega(runs: Sequence[tuple[ItemRecord, list[float]]]) -> Figure:
    """One factor, with the runs as its indicators. They are alike, so their loadings are equal."""
    if not runs:
        return unmeasured(_NO_REPEATS)
    count = max(len(shares) for _, shares in runs)
    whole = [(record, shares) for record, shares in runs if len(shares) == count]
    table = np.array([shares for _, shares in whole])
    tasks = number_groups(record.task for record, _ in whole)
    for task in np.unique(tasks):
        table[tasks == task] -= table[tasks == task].mean()

    def omega(kept: Mask) -> float:
        covariance = np.cov(table[kept], rowvar=False)
        total, own = float(covariance.sum()), float(covariance.trace())
        if own < 1e-12:
            return np.nan
        squared_loading = max(total - own, 0) / (count * (count - 1))
        common, unique = count**2 * squared_loading, own - count * squared_loading
        return common / (common + unique)

    groups, n = number_groups(record.group for record, _ in whole), len(whole)
    undefined = "Every item got the same verdict."
    return jackknifed(omega, groups, n=n, worth=n, lowest=0, undefined=undefined)
