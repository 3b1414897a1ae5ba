"""Has background work give way to live requests on the same event loop."""

import asyncio
import time

_LIVE_SECONDS = 5.0  # after a live request, the next is expected for this long
_QUIET_SECONDS = 0.002
_QUIET_CPU_SECONDS = 0.0004
_MAX_WAIT_SECONDS = 0.05  # so that live traffic slows a batch, and never stops it


async def give_way(*, last_live_at: float) -> None:
    """Beside live traffic, wait until the loop has had a moment with nothing to do.

    A request takes dozens of turns of the loop, and each turn serves every row that is ready. So
    rows start only as fast as they leave the loop idle. Rows that wait for a judge cost nothing.
    """
    started = time.monotonic()
    if started - last_live_at > _LIVE_SECONDS:
        return
    while time.monotonic() - started < _MAX_WAIT_SECONDS:
        cpu_before = time.thread_time()
        await asyncio.sleep(_QUIET_SECONDS)
        if time.thread_time() - cpu_before < _QUIET_CPU_SECONDS:
            return
