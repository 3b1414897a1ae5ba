"""Sets two judgings of the same labels side by side: a canary set's rounds, or two versions."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from math import comb
from typing import NamedTuple

from venire._contract.drift import CanaryRound
from venire._drift.observation import Observation
from venire._drift.state import Monitor

_CANARY_ALPHA = 0.001  # a round may be held every hour, for months


class Change(NamedTuple):
    n: int
    worse: int
    better: int


def change_in(losses: Iterable[tuple[float, float]]) -> Change:
    pairs = list(losses)
    return Change(
        n=len(pairs),
        worse=sum(after > before for before, after in pairs),
        better=sum(after < before for before, after in pairs),
    )


def count_canary(monitor: Monitor, seen: Mapping[str, Observation], *, now: datetime) -> None:
    """Hold a round against each label's first judging, by McNemar's exact test.

    The same labels come every time, so they are no sample of traffic and must not feed a CUSUM.
    """
    losses = {label: each.panel for label, each in seen.items() if each.panel is not None}
    first = monitor.canary_losses
    change = change_in((first.get(label, loss), loss) for label, loss in losses.items())
    monitor.canary_losses = losses | {label: first[label] for label in first.keys() & seen}
    monitor.canary = CanaryRound(at=now, **change._asdict())
    flips = change.worse + change.better
    if sum(comb(flips, k) for k in range(change.better + 1)) / 2**flips < _CANARY_ALPHA:
        detail = (
            f"Of {change.n} canary labels, the panel now gets {change.worse} wrong that it first "
            f"got right, and {change.better} the other way."
        )
        monitor.alarm("canary", None, detail, now=now)
