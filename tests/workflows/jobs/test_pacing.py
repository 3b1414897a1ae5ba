import asyncio
import math
import time

import pytest

from venire._workflows.jobs import pacing


async def keep_busy(turns):
    for _ in turns:
        until = time.thread_time() + 0.001
        while time.thread_time() < until:
            pass
        await asyncio.sleep(0)


@pytest.mark.parametrize(("last_live_at", "waits"), [(-math.inf, False), (math.inf, True)])
async def test_a_row_waits_for_a_busy_loop_only_beside_live_requests(
    monkeypatch, last_live_at, waits
):
    monkeypatch.setattr(pacing, "_MAX_WAIT_SECONDS", math.inf)
    busy = asyncio.create_task(keep_busy(range(20)))
    await pacing.give_way(last_live_at=last_live_at)
    assert busy.done() == waits
    await busy


async def test_a_loop_that_is_never_idle_does_not_stop_a_batch():
    waiting = asyncio.create_task(pacing.give_way(last_live_at=math.inf))
    await keep_busy(turn for turn in range(2000) if not waiting.done())
    assert waiting.done()
