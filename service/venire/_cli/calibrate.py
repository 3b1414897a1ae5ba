"""`venire calibrate`."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any, get_args

import click
import httpx
import msgspec

from venire._cli import fit_run
from venire._cli.display import Display, console_on, open_display
from venire._cli.ending import CannotRunError, orderly_ending
from venire._cli.file_options import file_options, read_options
from venire._cli.fit_summary import print_fit
from venire._cli.own_service import own_tenant, start_own_service
from venire._cli.remote import Remote, open_remote
from venire._contract.calibration import Method
from venire._contract.labels import CALIBRATION_NAME
from venire._files.reading import STANDARD_INPUT, read_file

_TIMEOUT_SECONDS = 300


@click.command()
@file_options
@click.option("--name", help="The calibration to make or add to. Default: the file's name.")
@click.option("--cascade/--no-cascade", default=None, help="Stop asking once a verdict is settled.")
@click.option(
    "--method",
    type=click.Choice(get_args(get_args(Method)[0])),
    help="split is exact; cross_fit, the default, decides more.",
)
@click.option(
    "--seating",
    type=click.Choice(["chosen", "rotating"]),
    help="Whether the fit picks the judges who sit, as by default.",
)
@click.option(
    "--familiarity/--no-familiarity", default=None, help="Weigh perplexity too, which costs calls."
)
@click.option("--replace", is_flag=True, help="Let the file overrule labels that are stored.")
@click.option(
    "--export",
    type=click.Path(path_type=Path, dir_okay=False, readable=False),
    help="Write the new version to this file, to import or mount elsewhere.",
)
@click.option(
    "--format",
    "format_",
    type=click.Choice(["text", "json"]),
    default="text",
    help="What standard output gets: the report to read, or the calibration's state.",
)
def calibrate(
    file: Path,
    url: str | None,
    config: Path | None,
    name: str | None,
    replace: bool,
    export: Path | None,
    format_: str,
    **options: Any,
) -> None:
    """Store a file's labels, fit a calibration on them, and print its report.

    FILE is as for `venire judge`, with a label column. Without --url, the labels and the version
    are stored where `venire serve` and `venire judge` find them.

    Exit status: 0 if a version was fitted; else 2.
    """
    name = _name(name or options.get("calibration"), file)
    for unused in ("min_confidence", "max_error", "cache"):
        if options.get(unused) is not None:
            flag = unused.replace("_", "-")
            raise click.UsageError(f"`--{flag}` is for judging, and has no effect on a fit.")
    reading = read_options(options | {"calibration": None})
    choices = {key: options[key] for key in ("cascade", "method", "seating", "familiarity")}
    with orderly_ending(), ExitStack() as stack:
        _check_export(export, sources=[file, config])
        with open_display() as display:
            display.status(f"Reading {file}")
            data = stack.enter_context(read_file(file, reading))
            for warning in data.warnings:
                display.warn(f"{data.name}: {warning}")
            scope = fit_run.scope_in(data) | {k: v for k, v in choices.items() if v is not None}
            with ExitStack() as service:
                remote = _connect(url, config, display, service)
                fit_run.store_labels(remote, name, scope, data, display, replace=replace)
                state = fit_run.fit(remote, name, display)
                if export:
                    fit_run.export(remote, state, into=export)
        if format_ == "json":
            click.echo(msgspec.json.encode(state))
        else:
            print_fit(state, console_on(sys.stdout))
        click.echo(_how_to_use(name, is_local=url is None, export=export), err=True)


def _connect(url: str | None, config: Path | None, display: Display, stack: ExitStack) -> Remote:
    if url is not None:
        return stack.enter_context(open_remote(url, config, display))
    display.status("Starting the service")
    own = stack.enter_context(start_own_service(config, display, calibrates=True))
    headers = {"authorization": f"Bearer {own.key}"}
    http = httpx.Client(
        base_url=own.url, headers=headers, timeout=_TIMEOUT_SECONDS, trust_env=False
    )
    remote = Remote(stack.enter_context(http), display, own)
    remote.wait_until_ready()
    return remote


def _name(given: str | None, file: Path) -> str:
    if given is None and file == STANDARD_INPUT:
        raise click.UsageError(
            "Standard input has no name: give the calibration one with `--name`."
        )
    name = "-".join(file.stem.split()) if given is None else given
    if not CALIBRATION_NAME.fullmatch(name):
        raise click.UsageError("Give `--name` up to 128 letters, digits and _ . -.")
    return name


def _check_export(export: Path | None, *, sources: list[Path | None]) -> None:
    if export is None:
        return
    if not export.absolute().parent.is_dir():
        raise CannotRunError(f"`--export`: there is no folder {export.parent}.")
    if export.exists() and any(
        each and each.exists() and export.samefile(each) for each in sources
    ):
        raise CannotRunError(f"`--export` would overwrite {export}, which this command reads.")


def _how_to_use(name: str, *, is_local: bool, export: Path | None) -> str:
    told = [f'Use it with "calibration": "{name}" in a request, or `--calibration {name}`.']
    if is_local:
        told.append(
            f"It is stored for the tenant `{own_tenant()}`, where `venire serve` finds it when run "
            "with these judges and the same REDIS_URL or VENIRE_DATA_DIR."
        )
    if export:
        told.append(f"Elsewhere, mount {export} as `file` in the config's [calibrations.NAME].")
    return "\n".join(told)
