"""`venire doctor`."""

import asyncio
import os
import sys
from pathlib import Path

import click

from venire._cli.options import config_option
from venire._service.doctor import Diagnosis, check_judge, check_panel, check_store
from venire._service.settings import Settings, load_settings
from venire._service.venire import Venire
from venire._telemetry.logs import configure_logs

_COLOURS = {"ok": "green", "note": "yellow", "fault": "red"}


@click.command()
@config_option
def doctor(config: Path | None) -> None:
    """Call each judge once, check Redis, and say what to fix.

    The exit status is 1 where something is at fault.
    """
    configure_logs(sys.stderr)
    findings = asyncio.run(_examine(load_settings(config, os.environ)))
    for finding in findings:
        level = click.style(f"{finding.level:5}", fg=_COLOURS[finding.level])
        click.echo(f"{level} {finding.subject}: {finding.detail}")
    sys.exit(any(finding.level == "fault" for finding in findings))


async def _examine(settings: Settings) -> list[Diagnosis]:
    async with Venire._as_service(settings) as venire:
        parts = venire._parts
        await parts.readiness.wait_until_warm()
        checks = [check_judge(j.setup, j.backend) for j in parts.evaluator.judges.values()]
        findings = await asyncio.gather(*checks, check_store(parts.store))
    return [*findings, *map(check_panel, settings.panels.values())]
