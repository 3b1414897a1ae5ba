"""Stops calling a judge that keeps failing, and finds out when it is back."""

from collections import Counter
from typing import Literal

from venire._panel.no_quorum import NEEDS_OPERATOR
from venire._schema.errors import JudgeError

_FAULTS_TO_OPEN = 5
_FAULTS_FROM_ONE_TENANT = 3  # the most that count against other tenants
_FIRST_WAIT_SECONDS = 2.0
_MAX_WAIT_SECONDS = 16.0
_FRESH_SECONDS = 0.5


def evidence_of(error: JudgeError) -> Literal["up", "down", "none"]:
    """What a failed call shows about the judge, as opposed to the item."""
    if error.kind in ("refused", "truncated", "unreadable"):
        return "up"
    if error.kind in ("timeout", "unavailable") and error.retry == "later":
        return "down"
    # A 429 or a rejected request comes from the vendor's front door, whatever lies behind it.
    return "down" if error.kind in NEEDS_OPERATOR else "none"


class Breaker:
    """One tenant's faults may be its items' doing, so they hold back that tenant alone.

    The others' calls then settle it: an answer closes the breaker, and faults open it for all.
    """

    def __init__(self) -> None:
        self.last_fault: JudgeError | None = None
        self._faults_in_a_row = 0
        self._faults_of: Counter[str] = Counter()  # by tenant, until it is open for all
        self._wait_seconds = _FIRST_WAIT_SECONDS
        self._next_probe_at = self._faulted_at = 0.0
        self._prober: object = None

    @property
    def is_open(self) -> bool:
        return self._faults_in_a_row >= _FAULTS_TO_OPEN

    def is_open_for(self, tenant: str) -> bool:
        return self.is_open and (
            self._faults_of[tenant] > _FAULTS_FROM_ONE_TENANT or self._is_open_for_all
        )

    @property
    def _is_open_for_all(self) -> bool:
        counted = (min(faults, _FAULTS_FROM_ONE_TENANT) for faults in self._faults_of.values())
        return sum(counted) >= _FAULTS_TO_OPEN

    def state(self, *, now: float) -> Literal["closed", "open", "probing"]:
        if not self.is_open:
            return "closed"
        return "open" if now < self._next_probe_at and self._prober is None else "probing"

    def seconds_to_probe(self, *, now: float) -> float:
        return max(0.0, self._next_probe_at - now) if self.is_open else 0.0

    def admits(self, run: object, *, now: float) -> bool:
        """A probe is a whole request, since a judge counts only with both orders answered."""
        if not self.is_open or run is self._prober:
            return True
        if now < self._next_probe_at:
            return False
        self._prober = run
        self._wait_seconds = min(2 * self._wait_seconds, _MAX_WAIT_SECONDS)
        self._next_probe_at = now + self._wait_seconds
        return True

    def awaits_probe(self, run: object, *, now: float) -> bool:
        """For work that a bad key fails for good, and so must not hear of one that has been fixed.

        Where the news is old, this brings the next probe forward.
        """
        if not (self.is_open and self.last_fault and self.last_fault.kind in NEEDS_OPERATOR):
            return False
        if self._prober is None and now - self._faulted_at > _FRESH_SECONDS:
            self._next_probe_at = now
        return self._prober not in (None, run) and now < self._next_probe_at

    def record_answer(self) -> None:
        self._faults_in_a_row = 0
        self._faults_of.clear()
        self._prober = self.last_fault = None

    def record_nothing(self) -> None:
        self._prober = None

    def record_fault(self, fault: JudgeError, *, tenant: str, now: float) -> None:
        if not self._is_open_for_all:
            self._faults_of[tenant] += 1
        self.last_fault, self._faulted_at = fault, now
        self._prober = None
        self._faults_in_a_row += 1
        if self._faults_in_a_row == _FAULTS_TO_OPEN:
            self._wait_seconds = _FIRST_WAIT_SECONDS
            self._next_probe_at = now + self._wait_seconds
