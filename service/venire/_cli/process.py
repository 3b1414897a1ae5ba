"""Prepares this process to hold thousands of calls in flight."""

import gc
import resource
from contextlib import suppress

_WANTED_OPEN_FILES = 65_536
# A call's objects live for the length of the call, so frequent young collections only rescan them.
_COLLECTION_THRESHOLDS = (20_000, 10, 10)


def tune_process() -> None:
    """Call once everything long-lived has been built."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _WANTED_OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _WANTED_OPEN_FILES)
    with suppress(OSError, ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    gc.collect()
    gc.freeze()
    gc.set_threshold(*_COLLECTION_THRESHOLDS)
