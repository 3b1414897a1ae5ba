"""`venire serve`."""

import os
import socket
from pathlib import Path

import click
import uvloop

from venire._cli.options import config_option, host_option
from venire._cli.running import run_service
from venire._cli.terminal import start_logging
from venire._http.listener import bind
from venire._service.settings import Settings, load_settings
from venire._service.venire import Venire
from venire._telemetry.logs import get_logger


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
    start_logging(has_console=True)
    settings = load_settings(config, os.environ)
    _warn_of_idle_settings(settings, trust_gateway=trust_gateway)
    is_guarded = trust_gateway or bool(settings.tenant_of_key)
    with bind(host, port, loopback_only=not is_guarded) as listener:
        uvloop.run(_serve(settings, listener, trust_gateway=trust_gateway, works=not no_worker))


def _warn_of_idle_settings(settings: Settings, *, trust_gateway: bool) -> None:
    """Not errors: one file may serve several set-ups, and a key may be revoked for a while."""
    log = get_logger()
    if settings.config.server.tenant_header:
        if trust_gateway:
            return
        detail = "server.tenant_header has no effect without --trust-gateway."
        log.warning("tenant_header_ignored", detail=detail)
    callers = {"*", *(settings.tenant_of_key.values() or ["default"])}
    for name in sorted(settings.config.tenants.keys() - callers):
        detail = f"No key is this tenant's, so [tenants.{name}] limits nobody. Is it misspelt?"
        log.warning("tenant_unused", detail=detail)


async def _serve(
    settings: Settings, listener: socket.socket, *, trust_gateway: bool, works: bool
) -> None:
    async with Venire._as_service(settings, keeps_history=True, expires_history=True) as venire:
        await run_service(venire, listener, trust_gateway=trust_gateway, works=works)
