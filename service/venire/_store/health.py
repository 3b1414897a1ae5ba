"""Whether Redis is up, and the log lines that report a change."""

import math
import time
from collections.abc import Callable

from venire._store import faults
from venire._store.faults import StoreFault
from venire._telemetry.logs import get_logger

_QUIET_SECONDS = 60.0
_REPEAT_FAILURE_SECONDS = 10.0
_FIRST_BACKOFF_SECONDS = 0.25
_LONGEST_BACKOFF_SECONDS = 4.0


class StoreHealth:
    """`fault` is None while Redis can serve requests."""

    def __init__(self, on_change: Callable[[bool], None]) -> None:
        self.fault: StoreFault | None = faults.STARTING
        self.fault_overrides: dict[StoreFault, StoreFault] = {}
        self._on_change = on_change
        self._log = get_logger()
        self._recovered_at = -math.inf
        self._backoff_seconds = 0.0
        self._failed_at = -math.inf
        self._outage_logged = False
        self._outage_logged_at = -math.inf
        self._refused_at: dict[str, float] = {}

    @property
    def answers(self) -> bool:
        return self.fault is None or self.fault == faults.SLOW

    def fail(self, fault: StoreFault) -> None:
        now = time.monotonic()
        fault = self.fault_overrides.get(fault, fault)
        before, self.fault = self.fault, fault
        if before is None:
            self._failed_at = now
            self._backoff_seconds = self._next_backoff_seconds(now)
        # An outage soon after another is logged only if it outlasts the quiet time.
        if not self._outage_logged and now - self._outage_logged_at > _QUIET_SECONDS:
            self._outage_logged, self._outage_logged_at = True, now
            self._log.warning("redis_down", fault=fault.fault, mend=fault.hint)
        if before is None or before == faults.STARTING:
            self._on_change(False)

    def recover(self) -> None:
        now = time.monotonic()
        if self.fault is None:
            return
        if now - self._failed_at < self._backoff_seconds:
            self.fault = faults.SLOW
            return
        self.fault, self._recovered_at = None, now
        if self._outage_logged:
            self._outage_logged = False
            self._log.info("redis_up")
        self._on_change(True)

    def close(self) -> None:
        self.fault = faults.CLOSED

    def note_refused_write(self, code: str) -> None:
        now = time.monotonic()
        if now - self._refused_at.get(code, -math.inf) > _QUIET_SECONDS:
            fault = faults.WRITE_REFUSALS[code]
            self._log.warning("redis_refuses_writes", fault=fault.fault, mend=fault.hint)
        self._refused_at[code] = now

    def _next_backoff_seconds(self, now: float) -> float:
        """Each failure makes requests wait, so a Redis that keeps failing is skipped for longer."""
        if now - self._recovered_at > _REPEAT_FAILURE_SECONDS:
            return 0.0
        doubled = max(2 * self._backoff_seconds, _FIRST_BACKOFF_SECONDS)
        return min(doubled, _LONGEST_BACKOFF_SECONDS)
