"""`venire audit`."""

import secrets
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from venire._cli.audit_summary import describe_estimate, print_audit
from venire._cli.destinations import check_writable, created
from venire._cli.display import Display, console_on, open_display
from venire._cli.ending import CannotRunError, DeferredInterrupt, orderly_ending
from venire._cli.file_options import file_options, read_options
from venire._cli.remote import Remote, open_remote
from venire._datafiles.read.data_file import DataFile
from venire._datafiles.read.reading import read_file
from venire._datafiles.write.audit_report import write_audit_html
from venire._datafiles.write.text import json_line
from venire._schema.api.audit import PROBE_NAMES, Audit, AuditEstimate, AuditOptions

_USUAL = AuditOptions()
_POLL_SECONDS = 0.25
_OUTAGE_SECONDS = 120  # the service would wait an outage out, but a command must end

Body = Callable[[], Iterable[bytes]] | None


@click.command()
@file_options
@click.option(
    "--call-budget",
    type=click.IntRange(1),
    default=_USUAL.call_budget,
    show_default=True,
    help="The most ballots to ask for, over all judges.",
)
@click.option(
    "--repeats",
    type=click.IntRange(0),
    default=_USUAL.repeats,
    show_default=True,
    help="How many more times an item is asked, uncached.",
)
@click.option(
    "--probe", type=click.Choice(PROBE_NAMES), multiple=True, help="Only this. May be repeated."
)
@click.option("--dry-run", is_flag=True, help="State the cost. Spend nothing.")
@click.option("--format", "format_", type=click.Choice(["text", "json"]), default="text")
@click.option(
    "--html",
    type=click.Path(path_type=Path, dir_okay=False, readable=False),
    help="Write the report cards and findings, as one file.",
)
def audit(
    file: Path | None,
    url: str | None,
    config: Path | None,
    call_budget: int,
    repeats: int,
    probe: tuple[str, ...],
    dry_run: bool,
    format_: str,
    html: Path | None,
    **reading: Any,
) -> None:
    """Measure each judge's accuracy, steadiness and biases.

    FILE is as for `venire judge`. Without one, 30 built-in items that a model labelled are used.
    """
    options = read_options(reading)
    if file is None and options.defaults.keys() - {"panel"}:
        raise click.UsageError("The built-in items have their own tasks and criteria: give a FILE.")
    query = {"call_budget": str(call_budget), "repeats": str(repeats)}
    query |= {"probes": ",".join(probe)} if probe else {}
    query |= {"panel": reading["panel"]} if reading["panel"] else {}
    with orderly_ending(), ExitStack() as files:
        check_writable([html], sources=filter(None, (file, config)))
        with open_display() as display:
            data = files.enter_context(read_file(file, options)) if file else None
            if data:
                display.tell_reading(data)
            body = data.json_lines if data else None
            query |= {} if data else {"built_in": "true"}
            with open_remote(url, config, display) as remote:
                estimate = _estimate(remote, query, body, data)
                for line in describe_estimate(estimate):
                    display.say(line)
                done = None if dry_run else _at_file_lines(_run(remote, query, body, display), data)
        if done and html:
            with created(html) as out:
                write_audit_html(done, out)
        if format_ == "json":
            sys.stdout.buffer.write(json_line(done or estimate))
        elif done:
            print_audit(done, console_on(sys.stdout))


audit.params[0].required = False  # FILE


def _estimate(
    remote: Remote, query: dict[str, str], body: Body, data: DataFile | None
) -> AuditEstimate:
    params = query | {"dry_run": "true"}
    found = remote.call("POST", "/v1/audits", AuditEstimate, params=params, json_lines=body)
    return replace(found, errors=[_at_file_line(each, data) for each in found.errors])


def _run(remote: Remote, query: dict[str, str], body: Body, display: Display) -> Audit:
    once = {"idempotency-key": secrets.token_hex(16)}
    postponement, state = DeferredInterrupt(), None
    try:
        postponement.begin()  # only its id lets us cancel it
        state = remote.call(
            "POST", "/v1/audits", Audit, params=query, headers=once, json_lines=body
        )
        postponement.end()
        return _follow(remote, state, display)
    except BaseException:
        if state:
            with suppress(CannotRunError):
                remote.call("POST", f"/v1/audits/{state.id}/cancel", Audit)
        postponement.end()
        raise


def _follow(remote: Remote, state: Audit, display: Display) -> Audit:
    done, done_at = 0, time.monotonic()
    while state.state in ("queued", "running"):
        if state.trials_heard > done:
            done, done_at = state.trials_heard, time.monotonic()
        if state.waiting and time.monotonic() > done_at + _OUTAGE_SECONDS:
            raise CannotRunError(f"The audit is held up, and so is cancelled. {state.waiting}")
        told = f"{done:,} of {state.trials:,} trials. {state.waiting or ''}"
        display.status(told, done=done, total=state.trials)
        time.sleep(_POLL_SECONDS)
        state = remote.call("GET", f"/v1/audits/{state.id}", Audit)
    if state.error or not state.judges:
        raise CannotRunError(state.error.detail if state.error else "The audit was cancelled.")
    return state


def _at_file_lines(done: Audit, data: DataFile | None) -> Audit:
    return replace(done, disputes=[_at_file_line(each, data) for each in done.disputes])


def _at_file_line(record: Any, data: DataFile | None) -> Any:
    return replace(record, line=data.lines[record.line - 1]) if data else record
