"""Compares two results on the same labels: two canary rounds, or two versions."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from math import comb, sqrt

from venire._schema.api.drift import CanaryRound
from venire._stats.drift.baseline import ErrorRate
from venire._stats.drift.observation import Observation
from venire._stats.drift.state import DriftEvidence

_CANARY_ALPHA = 0.001  # a round may be held every hour, for months
_MIN_HELD_OUT = 20
_Z = 1.645


def count_canary(
    monitor: DriftEvidence,
    seen: Mapping[str, Observation],
    *,
    now: datetime,
    first_judge: str | None = None,
) -> None:
    """Compare a canary round with each label's first result, by McNemar's exact test.

    The same labels come every time, so they are no sample of traffic and must not feed a CUSUM.
    An early stop may hear only its `first_judge`, so that one's errors count as the panel's too.
    """
    losses = {
        label: max(each.panel, each.judges.get(first_judge or "", 0))
        for label, each in seen.items()
        if each.panel is not None
    }
    first = monitor.canary_losses
    changes = [loss - first.get(label, loss) for label, loss in losses.items()]
    worse, better = sum(c > 0 for c in changes), sum(c < 0 for c in changes)
    monitor.canary_losses = losses | first
    monitor.canary = CanaryRound(at=now, n=len(changes), worse=worse, better=better)
    flips = worse + better
    if sum(comb(flips, k) for k in range(better + 1)) / 2**flips < _CANARY_ALPHA:
        who = f"the panel, or its first judge `{first_judge}`," if first_judge else "the panel"
        detail = (
            f"Of {len(changes)} canary labels, {who} now gets {worse} wrong that it first "
            f"got right, and {better} the other way."
        )
        monitor.alarm("canary", None, detail, now=now)


def objection_to(losses: Sequence[tuple[float, float]], *, fitted: ErrorRate | None) -> str | None:
    """Say why a refit must not serve, given the old and the new loss on each held-out label.

    Where the items have grown harder, both do badly, and the new one is no worse. But its guarantee
    rests mostly on the old labels, so it must also do as well here as its own report says.
    """
    if (n := len(losses)) < _MIN_HELD_OUT or fitted is None:
        return f"Only {n} labels could be held out, and {_MIN_HELD_OUT} are needed."
    old, new = (sum(each) / n for each in zip(*losses, strict=True))
    said = f"The refit was wrong on {new:.0%} of {n} held-out labels"
    if new > old:
        return f"{said}, and this version on {old:.0%}."
    pooled = (new * n + fitted.error * fitted.labels) / (n + fitted.labels)
    if new - fitted.error > _Z * sqrt(pooled * (1 - pooled) * (1 / n + 1 / fitted.labels)):
        return (
            f"{said}, against {fitted.error:.0%} in its own fit. The new labels are unlike the "
            "old: delete those that no longer represent the traffic, and fit again."
        )
    return None
