"""How long a vendor asks us to wait, in each of the ways that vendors say it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

# A cool-down is shared by replicas, so one extreme hint must not pause a judge for long.
MAX_WAIT_SECONDS = 300.0
_UNIT_SECONDS = {"h": 3600, "m": 60, "s": 1, "ms": 0.001}
_DURATION_PART = r"(\d{1,12}(?:\.\d{1,12})?)(ms|h|m|s)"
_ALLOWANCES = [
    *(f"x-ratelimit-{{}}-{unit}" for unit in ("requests", "tokens")),
    *(
        f"anthropic-ratelimit-{unit}-{{}}"
        for unit in ("requests", "tokens", "input-tokens", "output-tokens")
    ),
]


def retry_after_seconds(headers: Mapping[str, str], body_delays: Iterable[str]) -> float | None:
    """Return the most exact hint that makes sense."""
    for seconds in _hints(headers, body_delays):
        if seconds is not None and 0 <= seconds < float("inf"):
            return min(seconds, MAX_WAIT_SECONDS)
    return None


def _hints(headers: Mapping[str, str], body_delays: Iterable[str]) -> Iterator[float | None]:
    for in_milliseconds in ("retry-after-ms", "x-amz-retry-after"):
        with suppress(ValueError):
            yield float(headers.get(in_milliseconds, "")) / 1000
    yield _seconds(headers.get("retry-after", ""))
    yield from map(_seconds, body_delays)
    resets = (
        _seconds(headers.get(allowance.format("reset"), ""))
        for allowance in _ALLOWANCES
        if headers.get(allowance.format("remaining")) == "0"
    )
    yield max(filter(None, resets), default=None)


def _seconds(text: str) -> float | None:
    """Read a number, a duration such as `6m0s`, or a moment in HTTP's form or RFC 3339's."""
    with suppress(ValueError):
        return float(text)
    if re.fullmatch(f"(?:{_DURATION_PART}){{1,4}}", text):
        parts = re.findall(_DURATION_PART, text)
        return sum(float(amount) * _UNIT_SECONDS[unit] for amount, unit in parts)
    for parse in (parsedate_to_datetime, datetime.fromisoformat):
        with suppress(ValueError, OverflowError):
            moment = parse(text)
            moment = moment.replace(tzinfo=moment.tzinfo or UTC)
            return max(0, (moment - datetime.now(UTC)).total_seconds())
    return None
