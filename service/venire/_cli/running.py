"""How `venire serve` and `venire worker` run."""

import socket
from contextlib import nullcontext

from venire._cli.process import tune_process
from venire._cli.terminal import loading_bars
from venire._http.app import create_app
from venire._http.server import run_server
from venire._service.venire import Venire


async def run_service(
    venire: Venire,
    listener: socket.socket,
    *,
    trust_gateway: bool = False,
    works: bool = True,
    probes_only: bool = False,
) -> None:
    async with venire._parts.worker.running() if works else nullcontext():
        app = create_app(venire, trust_gateway=trust_gateway, probes_only=probes_only)
        tune_process()
        async with loading_bars(venire._parts.readiness):
            await run_server(app, listener, venire._parts)
