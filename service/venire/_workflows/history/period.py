"""Reads `since` and `until`."""

import re
from datetime import datetime
from typing import NamedTuple

from venire._engine.evaluation_ids import microseconds_at
from venire._schema.api.history import SampleRequest, TrafficQuery
from venire._schema.errors import ProblemError

HOUR_MICROSECONDS = 3600 * 10**6
_END_OF_TIME = 2**52
_LOST_PLUS = re.compile(r"(?<=:\d\d)([.\d]*) (?=\d\d:?\d\d$)")  # a URL's + reads as a space


class Period(NamedTuple):
    """In microseconds. It does not include `until`."""

    since: int
    until: int

    @property
    def first_hour(self) -> int:
        return self.since // HOUR_MICROSECONDS

    @property
    def last_hour(self) -> int:
        return (self.until - 1) // HOUR_MICROSECONDS


def period_of(asked: TrafficQuery | SampleRequest) -> Period:
    return Period(
        0 if asked.since is None else _microseconds(asked.since, "since"),
        _END_OF_TIME if asked.until is None else _microseconds(asked.until, "until"),
    )


def _microseconds(text: str, field: str) -> int:
    try:
        return microseconds_at(datetime.fromisoformat(_LOST_PLUS.sub(r"\1+", text[:64])))
    except ValueError:
        detail = f"`{field}` takes a date or a time, such as 2026-12-25 or 2026-12-25T09:00:00Z."
        raise ProblemError("invalid_request", detail, field=field) from None
