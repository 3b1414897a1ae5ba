"""Whether to send a request again, and after how long."""

import random
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx
from msgspec import Struct

from venire_client._errors import ProblemError, UnreachableError

_FIRST_WAIT_SECONDS = 0.5
_MAX_DOUBLINGS = 5
_TURNED_AWAY = ("rate_limited", "overloaded", "warming_up")


class Retries(Struct, frozen=True, kw_only=True):
    """At most `attempts` in all, none of which starts later than `within_seconds` after the first.

    `Retry-After` is never cut short: where it asks for more time than is left, the error is raised.
    """

    attempts: int = 4
    within_seconds: float = 120

    def __post_init__(self) -> None:
        if self.attempts < 1 or not self.within_seconds >= 0:
            raise ValueError("`attempts` must be at least 1, and `within_seconds` at least 0.")


def may_retry(error: ProblemError | UnreachableError, *, is_repeatable: bool) -> bool:
    """What is not safe to do twice goes again only where it surely was not done."""
    if isinstance(error, ProblemError):
        return error.retryable and (is_repeatable or error.code in _TURNED_AWAY)
    return is_repeatable or isinstance(error.__cause__, httpx.ConnectError | httpx.ConnectTimeout)


def wait_seconds(
    retries: Retries, *, attempts_made: int, elapsed_seconds: float, asked_seconds: float | None
) -> float | None:
    """Return None where no attempt is left."""
    backoff = _FIRST_WAIT_SECONDS * 2.0 ** min(attempts_made - 1, _MAX_DOUBLINGS)
    least = backoff if asked_seconds is None else asked_seconds
    left = retries.within_seconds - elapsed_seconds
    if attempts_made >= retries.attempts or least > left:
        return None
    # Its own generator: a trainer seeds the global one, alike in every worker.
    return min(least * random.SystemRandom().uniform(1, 1.25), left)


def retry_after_seconds(header: str) -> float | None:
    if header.isascii() and header.isdigit():
        return float(header)
    try:
        return max(0, (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds())
    except (TypeError, ValueError):
        return None
