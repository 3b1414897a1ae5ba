"""Where jobs lie in Redis, and the scripts that change them.

Every key has the same hash tag, so that each change is one atomic script, on a cluster too. No key
has an expiry, since Redis may evict any that does.
"""

import asyncio
from functools import cache
from importlib.resources import files
from typing import Any

from venire._store import Argument, Store

_FORMAT = 1
_PREFIX = f"venire:{{jobs}}:{_FORMAT}:"

QUEUE, SWEEP, LISTING, IDEMPOTENCY = _SHARED = tuple(
    _PREFIX + name for name in ("queue", "sweep", "listing", "idempotency")
)
# In the order in which prelude.lua names them.
_PARTS = "head inputs results summaries todo later leases holders history failed"


def keys_of(job_id: str) -> list[str]:
    return [f"{_PREFIX}{job_id}:{part}" for part in _PARTS.split()]


def run_script(store: Store, name: str, job_id: str, *arguments: Argument) -> asyncio.Future[Any]:
    keys = [*_SHARED, *keys_of(job_id)]
    return store.run_durable("EVAL", _source(name), len(keys), *keys, job_id, *arguments)


@cache
def _source(name: str) -> bytes:
    folder = files(__package__) / "scripts"
    text = "".join((folder / f"{each}.lua").read_text() for each in ("prelude", name))
    # The text travels with every call.
    lines = (line.partition("--")[0].strip() for line in text.splitlines())
    return "\n".join(filter(None, lines)).encode()
