"""`venire label`."""

import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click
import httpx
import msgspec
import uvloop

from venire._cli import fit_run
from venire._cli.display import Display, console_on, open_display
from venire._cli.ending import CannotRunError, orderly_ending
from venire._cli.file_options import (
    AsInACell,
    calibration_name,
    file_options,
    read_options,
    read_share,
)
from venire._cli.remote import Remote, Reply, open_remote
from venire._datafiles.read.data_file import DataFile
from venire._datafiles.read.reading import read_file
from venire._datafiles.write.figures import count
from venire._datafiles.write.summary import print_estimate
from venire._http.listener import bind, url_of
from venire._panel.calibrated.looks import planned_looks
from venire._panel.calibrated.scope import USUAL_TARGET, best_defaults
from venire._schema.api.batch import BatchEstimate
from venire._schema.api.labels import CalibrationState
from venire._schema.api.review import MAX_SUPPLIED, ReviewReceipt


@click.command()
@file_options
@click.option("--name", help="The calibration to make or add to. Default: the file's name.")
@click.option(
    "--target-error",
    type=AsInACell("share", read_share),
    help=f"The error to certify. Default: {USUAL_TARGET:.0%}.",
)
@click.option(
    "--size",
    type=click.IntRange(1, MAX_SUPPLIED),
    help="Of more items, take this many at random. Default: as many as the target can need.",
)
@click.option("--dry-run", is_flag=True, help="Estimate the calls and the cost. Store nothing.")
@click.option("--yes", is_flag=True, help="Accept the cost without being asked.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="Where to serve the console, without --url. 0: any free.",
)
@click.option("--browser/--no-browser", default=True, help="Open the page, as by default.")
def label(
    file: Path,
    url: str | None,
    config: Path | None,
    name: str | None,
    target_error: float | None,
    size: int | None,
    dry_run: bool,
    yes: bool,
    port: int,
    browser: bool,
    **options: Any,
) -> None:
    """Queue a file's items, and open the console to label them.

    FILE is as for `venire judge`. The judges read the items while you label, and Venire says when
    the labels are enough. Without --url, this serves the console until Ctrl-C, and stores all where
    `venire serve` finds it. Run it again to go on where you stopped.
    """
    name = calibration_name(name, file, options)
    reading = read_options(options | {"calibration": None})
    with orderly_ending(), ExitStack() as stack:
        serves = url is None and not dry_run
        listener = (
            stack.enter_context(bind("127.0.0.1", port, loopback_only=True)) if serves else None
        )
        with open_display() as display:
            display.status(f"Reading {file}")
            data = stack.enter_context(read_file(file, reading))
            display.tell_reading(data)
            with open_remote(url, config, display, calibrates=True) as remote:
                items = _Items(remote, name, data, names_task=options["task"] is not None)
                scope = items.scope(target_error)
                size = size or _most_needed(scope)
                estimate = items.estimate(size)
                if not dry_run:
                    display.tell_estimate(data.name, estimate)
                    if estimate.usage.calls and not yes:
                        _require_consent(display)
                    _tell(items.queue(scope, size), display)
        if dry_run:
            print_estimate(data.name, estimate, console_on(sys.stdout))
            return
        page = _page(url_of(listener) if listener else str(url), name)
        click.echo(f"Label them at {page}")
        if browser:  # on a thread, since one that runs in the terminal returns only at its end
            threading.Thread(target=webbrowser.open, args=[page], daemon=serves).start()
        if listener:
            click.echo("Ctrl-C stops Venire. Each answer is saved as you give it.", err=True)
            _serve(config, listener)


class _Items:
    """A file's rows, on their way to one calibration."""

    def __init__(self, remote: Remote, name: str, data: DataFile, *, names_task: bool) -> None:
        self._remote, self._name, self._data = remote, name, data
        self._known: CalibrationState | None = fit_run.find(remote, name)
        # A task that was only guessed from the columns must not contradict the calibration's.
        self._unsaid = ("task",) if self._known and not names_task else ()

    def scope(self, target_error: float | None) -> dict[str, Any]:
        """A calibration that exists keeps what the command leaves out."""
        target = {} if target_error is None else {"target_error": target_error}
        if self._known:
            return dict(msgspec.to_builtins(self._known.scope)) | target
        rows = (row for row in self._data.rows() if not row.fault)
        question = fit_run.scope_in(rows, self._data.name)
        return question | best_defaults(question["task"]) | target

    def estimate(self, size: int) -> BatchEstimate:
        found = self._post(BatchEstimate, {"size": str(size), "dry_run": "true"})
        return fit_run.with_lines(found, self._data.lines)

    def queue(self, scope: dict[str, Any], size: int) -> ReviewReceipt:
        self._remote.call("PUT", fit_run.path_of(self._name), CalibrationState, json=scope)
        return self._post(ReviewReceipt, {"size": str(size)})

    def _post(self, reply: type[Reply], params: dict[str, str]) -> Reply:
        path = f"{fit_run.path_of(self._name)}/review"
        return self._remote.call("POST", path, reply, params=params, json_lines=self._lines)

    def _lines(self) -> Iterator[bytes]:
        for row in self._data.rows():
            said = {field: v for field, v in row.request.items() if field not in self._unsaid}
            yield msgspec.json.encode(said) + b"\n"


def _most_needed(scope: dict[str, Any]) -> int:
    """Each item is paid for, so take those of the last planned fit, and a tenth more to skip."""
    labels = planned_looks(scope.get("target_error") or USUAL_TARGET)[-1]
    return min(labels + labels // 10, MAX_SUPPLIED)


def _require_consent(display: Display) -> None:
    if not sys.stdin.isatty():
        raise CannotRunError("Nothing was stored or spent. To accept this cost, add `--yes`.")
    if not display.confirm("Have the judges read these items?"):
        raise CannotRunError("Nothing was stored or spent.")


def _tell(receipt: ReviewReceipt, display: Display) -> None:
    if receipt.ignored_labels:
        display.warn(
            f"Passed over the label of {count(receipt.ignored_labels, 'row')}. "
            "`venire calibrate` stores a file's labels."
        )
    if receipt.left_out:
        display.say(f"Drew at random, and left out {receipt.left_out:,}. `--size` takes more.")
    display.say(
        f"Items: {receipt.added:,} added, {receipt.known:,} already known, "
        f"{receipt.malformed:,} refused; {receipt.waiting:,} to label."
    )


def _page(url: str, name: str) -> str:
    root = str(httpx.URL(url).copy_with(userinfo=b"", query=None)).rstrip("/")
    return f"{root.removesuffix('/v1')}/#/review/{name}"


def _serve(config: Path | None, listener: socket.socket) -> None:
    """Its logs go where those of the upload went, so only warnings are shown."""
    from venire._cli.running import run_service  # slow, and `--url` does not need these
    from venire._service.settings import load_settings
    from venire._service.venire import Venire

    async def serve() -> None:
        settings = load_settings(config, os.environ)
        async with Venire._as_service(settings, keeps_history=True) as venire:
            await run_service(venire, listener)

    uvloop.run(serve())
