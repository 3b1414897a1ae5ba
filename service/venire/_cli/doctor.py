"""`venire doctor`."""

import asyncio
import os
import sys
from pathlib import Path

import click

from venire._cli.options import config_option
from venire._engine.checkup import Finding, check_judge, check_panel, check_store
from venire._settings import Settings, load_settings
from venire._telemetry.logs import configure_logs
from venire._wiring import open_service

_COLOURS = {"ok": "green", "note": "yellow", "fault": "red"}


@click.command()
@config_option
def doctor(config: Path | None) -> None:
    """Call each judge once, check Redis, and say what to mend.

    The exit status is 1 where something is at fault.
    """
    configure_logs(sys.stderr)
    findings = asyncio.run(_examine(load_settings(config, os.environ)))
    for finding in findings:
        level = click.style(f"{finding.level:5}", fg=_COLOURS[finding.level])
        click.echo(f"{level} {finding.subject}: {finding.detail}")
    sys.exit(any(finding.level == "fault" for finding in findings))


async def _examine(settings: Settings) -> list[Finding]:
    async with open_service(settings) as service:
        await service.readiness.wait_until_warm()
        checks = [check_judge(setup, service.models[n]) for n, setup in settings.judges.items()]
        findings = await asyncio.gather(*checks, check_store(service.store))
    return [*findings, *map(check_panel, settings.panels.values())]
