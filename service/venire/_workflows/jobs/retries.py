"""Whether a row with a retryable failure is tried again, and when."""

from msgspec import Struct

from venire._workflows.jobs.job import RetryableFailure, Row

_MAX_BACKOFF_SECONDS = 15
_MAX_HINT_SECONDS = 60  # a longer wait may be lifted early, and asking again is free
_USED_UP = 1 - 1e-9


class Postponement(Struct, frozen=True):
    reason: str
    seconds: float
    attempts_used: float


def is_last_attempt(row: Row, retryable: RetryableFailure | None) -> bool:
    return postponement(row, retryable) is None


def postponement(row: Row, retryable: RetryableFailure | None) -> Postponement | None:
    """None where the outcome stands."""
    if retryable is None:
        return None
    attempts_used = row.attempts_used + (1 / retryable.attempts if retryable.attempts else 0)
    if attempts_used >= _USED_UP:
        return None
    backoff = min(2 ** min(row.retries, 10), _MAX_BACKOFF_SECONDS)
    hint = min(retryable.retry_after_seconds, _MAX_HINT_SECONDS)
    return Postponement(retryable.reason, max(backoff, hint), attempts_used)
