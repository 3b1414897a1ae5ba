"""Whether a row that met a setback is tried again, and when."""

from msgspec import Struct

from venire._jobs.job import Row, Setback

_MAX_BACKOFF_SECONDS = 15
_MAX_HINT_SECONDS = 60  # a longer wait may be lifted early, and asking again is free
_WORN_OUT = 1 - 1e-9


class Postponement(Struct, frozen=True):
    reason: str
    seconds: float
    wear: float


def postponement(row: Row, setback: Setback | None) -> Postponement | None:
    """None where the outcome stands."""
    if setback is None:
        return None
    wear = row.wear + (1 / setback.attempts if setback.attempts else 0)
    if wear >= _WORN_OUT:
        return None
    backoff = min(2 ** min(row.setbacks, 10), _MAX_BACKOFF_SECONDS)
    hint = min(setback.retry_after_seconds, _MAX_HINT_SECONDS)
    return Postponement(setback.reason, max(backoff, hint), wear)
