"""How long a judge usually takes, and so when it counts as late."""

from collections import deque

from msgspec import Struct

_WINDOW = 200
_SAMPLES_TO_KNOW = 10


class Patience(Struct, frozen=True):
    """Seconds until a stand-in is asked, and until a quorum goes on without the judge."""

    late: float
    hung: float


class UsualLatency:
    def __init__(self) -> None:
        self._samples: deque[tuple[float, int]] = deque(maxlen=_WINDOW)
        self._unseen = 0
        self._prompt_size = 1.0
        self.p95_seconds: float | None = None

    def record(self, seconds: float, *, prompt_size: int) -> None:
        self._samples.append((seconds, prompt_size))
        self._unseen += 1
        if self._unseen >= _SAMPLES_TO_KNOW:
            self._unseen = 0
            count = len(self._samples)
            self.p95_seconds = sorted(taken for taken, _ in self._samples)[(count - 1) * 95 // 100]
            self._prompt_size = sum(size for _, size in self._samples) / count

    def patience(self, *, prompt_size: int) -> Patience | None:
        if self.p95_seconds is None:
            return None
        # Without this, the longest and dearest items would always be paid for twice.
        usual = self.p95_seconds * max(1.0, prompt_size / self._prompt_size)
        # The floors keep a hiccup from changing who judges an item.
        return Patience(late=max(1.0, 2 * usual), hung=max(3.0, 5 * usual))
