"""How every command that runs the service starts it."""

import socket
from contextlib import nullcontext

from venire._cli.process import tune_process
from venire._http.app import create_app
from venire._http.server import run_server
from venire._wiring import Service


async def run_service(
    service: Service,
    listener: socket.socket,
    *,
    trust_gateway: bool = False,
    works: bool = True,
    probes_only: bool = False,
) -> None:
    async with service.worker.running() if works else nullcontext():
        app = create_app(service, trust_gateway=trust_gateway, probes_only=probes_only)
        tune_process()
        await run_server(app, listener, service)
