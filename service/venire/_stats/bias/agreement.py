"""How often a judge answers, how well it agrees with the labels, and what its confidence tells."""

from collections.abc import Callable, Sequence
from statistics import fmean

import numpy as np
from scipy.stats import kendalltau

from venire._schema.api.audit import Figure
from venire._stats.bias.evidence import CardSection
from venire._stats.bias.figures import difference, jackknifed, rate, unmeasured
from venire._stats.bias.item_record import ItemRecord, Subject
from venire._stats.rates.intervals import Floats, Mask, number_groups

_NO_LABELS = "No item has both a vote and a `label` that is not `targeted`."


def attendance(records: Sequence[ItemRecord], subject: Subject) -> CardSection:
    outcomes = [(r.group, stance.outcome) for r in records if (stance := r.stance(subject))]
    failed = [(group, outcome == "failure") for group, outcome in outcomes]
    abstained = [(g, outcome == "abstention") for g, outcome in outcomes if outcome != "failure"]
    return CardSection(
        {
            "failure_rate": rate(failed, lacking="No item has been judged."),
            "abstention_rate": rate(abstained, lacking="No item got an answer."),
        }
    )


def agreement(records: Sequence[ItemRecord], subject: Subject) -> CardSection:
    """Each order of a pair is a vote of its own, so a judge that flips is right half the time."""
    right, excess, rows, names = [], [], [], []
    for record in records:
        if record.label is None or not (votes := record.votes(subject)):
            continue
        hits = [abs(vote.share - record.label) <= record.tolerance for vote in votes]
        right.append((record.group, fmean(hits)))
        excess.append((record.group, fmean([vote.confidence for vote in votes]) - fmean(hits)))
        rows += [(*vote, record.label, hit) for vote, hit in zip(votes, hits, strict=True)]
        names += [(record.group, record.task)] * len(votes)
    figures = {
        "accuracy": rate(right, lacking=_NO_LABELS),
        "overconfidence": difference(excess, lacking=_NO_LABELS),
    }
    if not rows:
        ranked = ("kappa", "kendall_tau", "confidence_auroc")
        return CardSection(figures | dict.fromkeys(ranked, unmeasured(_NO_LABELS)))

    shares, confidences, labels, is_right = np.array(rows, np.float64).T
    groups, tasks = (number_groups(column) for column in zip(*names, strict=True))
    strata = [tasks == task for task in np.unique(tasks)]
    n = len(right)

    def within_tasks(statistic: Callable[[Floats, Floats], float], undefined: str) -> Figure:
        # Pooled, a judge would get credit merely for telling one task from another.
        def averaged(kept: Mask) -> float:
            varied = [m for task in strata if (m := task & kept).any() and np.ptp(labels[m])]
            values = [(statistic(shares[m], labels[m]), int(m.sum())) for m in varied]
            defined = [pair for pair in values if not np.isnan(pair[0])]
            return fmean(*zip(*defined, strict=True)) if defined else np.nan

        return jackknifed(averaged, groups, n=n, worth=n, lowest=-1, undefined=undefined)

    figures["kappa"] = within_tasks(_kappa, "Every label is the same.")
    figures["kendall_tau"] = within_tasks(_tau, "Every label, or every vote, is the same.")
    figures["confidence_auroc"] = jackknifed(
        lambda kept: _auroc(confidences[kept], is_right[kept] > 0),
        groups,
        n=n,
        worth=min(sum(hit > 0 for _, hit in right), sum(hit < 1 for _, hit in right)),
        lowest=0,
        undefined="This needs both right and wrong votes.",
    )
    return CardSection(figures)


def _kappa(votes: Floats, labels: Floats) -> float:
    """Cohen's, with quadratic weights; for passes and fails, the plain one."""
    by_chance = votes.var() + labels.var() + (votes.mean() - labels.mean()) ** 2
    return float(1 - np.square(votes - labels).mean() / by_chance)


def _tau(votes: Floats, labels: Floats) -> float:
    # The p-value goes unused, and the exact one is slow.
    if len(votes) < 3 or not np.ptp(votes):
        return np.nan
    return float(kendalltau(votes, labels, method="asymptotic").statistic)


def _auroc(confidences: Floats, right: Mask) -> float:
    """The chance that a right vote is surer than a wrong one. Equals count half."""
    if right.all() or not right.any():
        return np.nan
    wrong = np.sort(confidences[~right])
    below = np.searchsorted(wrong, confidences[right], "left")
    not_above = np.searchsorted(wrong, confidences[right], "right")
    return float((below + not_above).mean() / (2 * len(wrong)))
