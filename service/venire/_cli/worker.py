"""`venire worker`."""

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


@click.command()
@config_option
@host_option
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8001,
    show_default=True,
    help="For /healthz, /readyz and /metrics. 0: any free.",
)
def worker(config: Path | None, host: str, port: int) -> None:
    """Work on batches, fits and audits, and serve no API.

    Give it the same judges and REDIS_URL as the replicas that accept them.
    """
    start_logging(has_console=False)
    settings = load_settings(config, os.environ)
    with bind(host, port, loopback_only=False) as listener:
        uvloop.run(_work(settings, listener))


async def _work(settings: Settings, listener: socket.socket) -> None:
    async with Venire._as_service(settings, keeps_history=True, expires_history=True) as venire:
        await run_service(venire, listener, probes_only=True)
