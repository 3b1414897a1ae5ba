"""`venire serve`."""

import os
import socket
from pathlib import Path

import click
import structlog
import uvloop

from venire._cli.options import config_option, host_option
from venire._cli.running import run_service
from venire._http.listener import bind
from venire._settings import Settings, load_settings
from venire._telemetry.logs import configure_logs
from venire._wiring import open_service


@click.command()
@config_option
@host_option
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0: any free."
)
@click.option(
    "--trust-gateway",
    is_flag=True,
    help="Only a gateway can reach this port: need no keys, and believe server.tenant_header.",
)
@click.option("--no-worker", is_flag=True, help="Accept batches, but leave them to other replicas.")
def serve(config: Path | None, host: str, port: int, trust_gateway: bool, no_worker: bool) -> None:
    """Run the service. Starting makes no paid call."""
    configure_logs()
    settings = load_settings(config, os.environ)
    if settings.config.server.tenant_header and not trust_gateway:
        detail = "server.tenant_header has no effect without --trust-gateway."
        structlog.get_logger().warning("tenant_header_ignored", detail=detail)
    is_guarded = trust_gateway or bool(settings.tenant_of_key)
    with bind(host, port, loopback_only=not is_guarded) as listener:
        uvloop.run(_serve(settings, listener, trust_gateway=trust_gateway, works=not no_worker))


async def _serve(
    settings: Settings, listener: socket.socket, *, trust_gateway: bool, works: bool
) -> None:
    async with open_service(settings) as service:
        await run_service(service, listener, trust_gateway=trust_gateway, works=works)
