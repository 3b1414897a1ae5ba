"""How long a judge usually takes, and so when it counts as late."""

from collections import deque
from math import inf

from msgspec import Struct

_WINDOW = 200
_SAMPLES_TO_KNOW = 10
_LEAST_GUESS_SECONDS = 10.0
_GRACE_SECONDS = 1.0


class LatencyThresholds(Struct, frozen=True):
    """Seconds until a stand-in is asked, and until a quorum goes on without the judge."""

    late: float
    hung: float
    is_guess: bool = False

    def beside(self, peer_seconds: float | None) -> "LatencyThresholds":
        """Allow for the slowest answer so far on this item, which is None before the first.

        What held them up, be it a hard item, a queue or a stall here, holds this judge up too.
        """
        if not self.is_guess:
            return LatencyThresholds(
                self.late, max(self.hung, (peer_seconds or 0) + _GRACE_SECONDS)
            )
        seconds = inf if peer_seconds is None else max(self.hung, 3 * peer_seconds)
        return LatencyThresholds(seconds, seconds, is_guess=True)


class UsualLatency:
    def __init__(self) -> None:
        self._samples: deque[tuple[float, int]] = deque(maxlen=_WINDOW)
        self._unseen = 0
        self._item_size = 1.0
        self.p95_seconds: float | None = None

    def record(self, seconds: float, *, item_size: int) -> None:
        self._samples.append((seconds, item_size))
        self._unseen += 1
        if self._unseen >= _SAMPLES_TO_KNOW:
            self._unseen = 0
            count = len(self._samples)
            self.p95_seconds = sorted(taken for taken, _ in self._samples)[(count - 1) * 95 // 100]
            self._item_size = sum(size for _, size in self._samples) / count

    def thresholds(self, *, item_size: int) -> LatencyThresholds:
        if self.p95_seconds is None:
            slowest = max((taken for taken, _ in self._samples), default=0.0)
            seconds = max(_LEAST_GUESS_SECONDS, 3 * slowest)
            return LatencyThresholds(seconds, seconds, is_guess=True)
        # Without this, the longest and dearest items would always be paid for twice.
        usual = self.p95_seconds * max(1.0, item_size / self._item_size)
        # The floors keep a hiccup from changing who judges an item.
        return LatencyThresholds(late=max(1.0, 2 * usual), hung=max(3.0, 5 * usual))
