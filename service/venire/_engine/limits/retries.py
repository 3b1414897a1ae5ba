"""When a failed call is worth another, and how long to wait for it."""

from random import Random

from venire._schema.errors import JudgeError

_MAX_RETRIES = {"passing": 2, "unreadable": 1, "adapted": 8}
_FIRST_BACKOFF_SECONDS = 0.2
_BUDGET_CAP = 30.0
_BUDGET_PER_CALL = 0.2


class RetryBudget:
    """Lets retries add a fifth to a judge's load at most, so that they cannot deepen an outage."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._balance = _BUDGET_CAP

    def deposit(self) -> None:
        self._balance = min(self._balance + _BUDGET_PER_CALL, _BUDGET_CAP)

    def wait_before_retry(self, error: JudgeError, tries: dict[str, int]) -> float | None:
        """Return seconds, or None to give up. `tries` counts one ballot's retries by cause."""
        if error.retry == "never":
            return None
        if error.retry == "now":
            cause = "adapted"
        else:
            cause = "unreadable" if error.kind == "unreadable" else "passing"
        made = tries.get(cause, 0)
        if made == _MAX_RETRIES[cause]:
            return None
        tries[cause] = made + 1
        if cause != "passing":
            return 0.0
        if self._balance < 1:
            return None
        self._balance -= 1
        jitter = self._random.uniform(0, _FIRST_BACKOFF_SECONDS * 2**made)
        return (error.retry_after_seconds or 0.0) + jitter
