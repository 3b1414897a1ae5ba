"""`venire calibrate`."""

import os
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any, get_args

import click
import msgspec

from venire._cli import fit_run
from venire._cli.display import console_on, open_display
from venire._cli.ending import CannotRunError, orderly_ending
from venire._cli.file_options import (
    AsInACell,
    calibration_name,
    file_options,
    read_options,
    read_share,
)
from venire._cli.fit_summary import print_fit
from venire._cli.remote import open_remote
from venire._datafiles.read.label_file import LabelFile, split_columns
from venire._datafiles.read.reading import read_file
from venire._datafiles.write.summary import print_estimate
from venire._schema.api.calibration import Method, Seating, Ties
from venire._schema.api.labels import LabelSource
from venire._service.settings.api_keys import own_tenant

_FIT_OPTIONS = ("cascade", "early_stop", "method", "seating", "target_error", "ties", "familiarity")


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
    type=click.Choice(get_args(Seating)),
    help="By default the fit picks who sits. With escalating, two rotate and the rest are asked "
    "where needed.",
)
@click.option(
    "--early-stop/--no-early-stop",
    default=None,
    help="Ask the pool in turn, until the other votes are foreseeable.",
)
@click.option(
    "--target-error",
    type=AsInACell("share", read_share),
    help="Keep only the judges who are worth their price at this error rate.",
)
@click.option(
    "--ties",
    type=click.Choice(get_args(Ties)),
    help="For pairs: with either, only the opposite side is an error.",
)
@click.option(
    "--familiarity/--no-familiarity", default=None, help="Weigh perplexity too, which costs calls."
)
@click.option("--replace", is_flag=True, help="Let the file overrule labels that are stored.")
@click.option(
    "--source",
    type=click.Choice(get_args(LabelSource)),
    help="Who gave the file's labels. A model's train, and never certify. Default: human.",
)
@click.option(
    "--keep-labels", is_flag=True, help="Reword the criteria: the stored labels still hold."
)
@click.option(
    "--activate/--no-activate", default=True, help="Serve the new version at once, as by default."
)
@click.option("--dry-run", is_flag=True, help="Estimate the calls and the cost. Store nothing.")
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
    source: LabelSource | None,
    keep_labels: bool,
    activate: bool,
    dry_run: bool,
    export: Path | None,
    format_: str,
    **options: Any,
) -> None:
    """Store a file's labels, fit a calibration on them, and print its report.

    FILE is as for `venire judge`, with a label column. --column can also name a label's source,
    reviewer, note and count. Without --url, the labels and the version are stored where
    `venire serve` and `venire judge` find them.

    Exit status: 0 if a version was fitted, or a dry run priced one; else 2.
    """
    name = calibration_name(name, file, options)
    columns, label_columns = split_columns(options["column"])
    reading = read_options(options | {"calibration": None, "column": columns})
    choices = {key: options[key] for key in _FIT_OPTIONS}
    with orderly_ending(), ExitStack() as stack:
        _check_export(export, sources=[file, config])
        with open_display() as display:
            display.status(f"Reading {file}")
            data = stack.enter_context(read_file(file, reading))
            display.tell_reading(data)
            labels = LabelFile(data, columns=label_columns, source=source)
            if doubt := labels.doubt():
                display.warn(f"{data.name}: {doubt}")
            labels.require_labels()
            scope = fit_run.scope_in(labels.rows(), data.name)
            scope |= {k: v for k, v in choices.items() if v is not None}
            with open_remote(url, config, display, calibrates=True) as remote:
                if dry_run:
                    estimate = fit_run.estimate(
                        remote, name, labels, familiarity=choices["familiarity"]
                    )
                else:
                    fit_run.store_labels(
                        remote,
                        name,
                        scope,
                        labels,
                        display,
                        replace=replace,
                        keep_labels=keep_labels,
                    )
                    state = fit_run.fit(remote, name, display, activate=activate)
                    version = fit_run.fitted_version(remote, state)
                    if export:
                        fit_run.export(remote, version, into=export)
        if format_ == "json":
            click.echo(msgspec.json.encode(estimate if dry_run else state))
        elif dry_run:
            print_estimate(name, estimate, console_on(sys.stdout))
        else:
            print_fit(state, version, console_on(sys.stdout))
        if dry_run:
            sys.exit(2 if estimate.malformed == estimate.rows else 0)
        if not activate:
            path = f"/v1/calibrations/{name}/versions/{version.version}/activate"
            click.echo(f"It is staged. `POST {path}` makes it the active version.", err=True)
            name = f"{name}@{version.version}"
        click.echo(_how_to_use(name, is_local=url is None, export=export), err=True)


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
            f"It is stored for the tenant `{own_tenant(os.environ)}`, where `venire serve` finds "
            "it when run with these judges and the same REDIS_URL or VENIRE_DATA_DIR."
        )
    if export:
        told.append(f"Elsewhere, mount {export} as `file` in the config's [calibrations.NAME].")
    return "\n".join(told)
