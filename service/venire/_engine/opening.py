"""Opens a case without holding up the event loop."""

import asyncio

import msgspec

from venire._contract.request import EvaluationRequest
from venire._engine.standing import Standing
from venire._judging.case import Case, open_case
from venire._judging.panel import Panel

_LARGE_BYTES = 100_000  # masking takes up to a microsecond for each character


async def opened(
    request: EvaluationRequest, panel: Panel, standing: Standing | None = None
) -> Case:
    def open_it() -> Case:
        if standing is None:
            return open_case(request, panel)
        return open_case(
            request, panel, calibration=standing.calibration, withdrawal=standing.withdrawal
        )

    is_large = len(msgspec.json.encode(request)) > _LARGE_BYTES
    return await asyncio.to_thread(open_it) if is_large else open_it()
