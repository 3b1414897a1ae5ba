"""Prepares this process to start quickly, and to hold thousands of calls in flight."""

import gc
import resource
from contextlib import suppress

_WANTED_OPEN_FILES = 65_536
_COLLECTION_THRESHOLDS = (20_000, 10, 10)


def collect_garbage_seldom() -> None:
    """Modules live for good, and a call's objects as long as the call. Collections rescan both."""
    gc.set_threshold(*_COLLECTION_THRESHOLDS)


def tune_process() -> None:
    """Call once everything long-lived has been built."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _WANTED_OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _WANTED_OPEN_FILES)
    with suppress(OSError, ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    gc.freeze()
