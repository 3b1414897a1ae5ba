"""An evaluation's id starts with its time, so ids sort by age and a period is a range of them."""

import hashlib
import re
import secrets
import time
from datetime import UTC, datetime, timedelta

EVALUATION_ID = re.compile(r"ev_[0-9a-f]{24}")

_EPOCH = datetime.fromtimestamp(0, UTC)
_MICROSECOND = timedelta(microseconds=1)
_LATEST = 16**13 - 1


def new_evaluation_id() -> str:
    return f"ev_{time.time_ns() // 1000:013x}{secrets.randbits(44):011x}"


def id_of_batch_row(batch_id: str, created_at: datetime, line: int) -> str:
    """The same at every attempt, and in the order of the lines."""
    rest = hashlib.sha256(f"{batch_id}:{line}".encode()).hexdigest()[:11]
    return f"ev_{microseconds_at(created_at) + line:013x}{rest}"


def first_id_at(microseconds: int) -> str:
    return f"ev_{min(max(microseconds, 0), _LATEST):013x}{0:011x}"


def microseconds_of(evaluation_id: str) -> int:
    return int(evaluation_id[3:16], 16)


def moment_of(evaluation_id: str) -> datetime:
    return moment_at(microseconds_of(evaluation_id))


def moment_at(microseconds: int) -> datetime:
    return _EPOCH + microseconds * _MICROSECOND


def microseconds_at(moment: datetime) -> int:
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // _MICROSECOND
