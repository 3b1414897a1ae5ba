"""`venire judge`."""

import sys
import tempfile
import time
from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, get_args

import click
from msgspec.structs import replace

from venire._cli import batch_run
from venire._cli.destinations import Destinations, Format
from venire._cli.display import Display, open_display
from venire._cli.ending import CannotRunError, orderly_ending
from venire._cli.file_options import AsInACell, file_options, read_options
from venire._cli.preflight import Mark, check_mark, check_pairs, read_mark
from venire._cli.remote import Remote, ServiceError, open_remote
from venire._contract.batch import Batch, BatchResult
from venire._export.findings import Findings, JudgedRow
from venire._export.gate import apply_gate
from venire._files.data_file import DataFile
from venire._files.reading import ReadOptions, read_file

_STATUS_OF_GATE = {"passed": 0, "failed": 1, "undecided": 2}
_NEW_FILE = click.Path(path_type=Path, dir_okay=False, readable=False)


@click.command()
@file_options
@click.option(
    "--fail-under",
    type=AsInACell("rate", read_mark),
    help="Exit with 1 unless the lower end of the 95% interval reaches this rate or score.",
)
@click.option("--by", metavar="COLUMN", help="Also give the rate for each value of this column.")
@click.option(
    "--baseline",
    metavar="FILE|ID",
    help="Compare, row by row, with an earlier file, or a batch at --url.",
)
@click.option("--dry-run", is_flag=True, help="Estimate the calls and the cost. Spend nothing.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help="Stop judging after this long, and report on what is done.",
)
@click.option(
    "--format",
    "format_",
    type=click.Choice(get_args(Format)),
    default="text",
    help="What standard output gets: the summary, each row's result, or the report.",
)
@click.option("--output", type=_NEW_FILE, help="Write each row's result to a .csv or .jsonl file.")
@click.option("--junit", type=_NEW_FILE, help="Write JUnit XML.")
@click.option("--html", type=_NEW_FILE, help="Write a report with plots, as one file.")
def judge(
    file: Path,
    url: str | None,
    config: Path | None,
    fail_under: Mark | None,
    by: str | None,
    baseline: str | None,
    dry_run: bool,
    timeout: float | None,
    format_: Format,
    output: Path | None,
    junit: Path | None,
    html: Path | None,
    **reading: Any,
) -> None:
    """Judge every row of a CSV, TSV, JSON or JSON Lines file.

    FILE has the column output, or output_a and output_b. It may also have input, reference,
    context, author, persona, label, id and group. Give - to read standard input.

    Exit status: 0 if done; 1 if the gate fails; 2 if the command could not run, or rows that
    were not judged could change the outcome.
    """
    options = read_options(reading, by=by)
    destinations = Destinations(format=format_, output=output, junit=junit, html=html)
    with orderly_ending(), ExitStack() as files:
        destinations.check(sources=[Path(path) for path in (file, baseline, config) if path])
        results = Path(files.enter_context(tempfile.TemporaryDirectory())) / "results.jsonl"
        with open_display() as display:
            data = _read(file, options, display, files)
            check_mark(data, fail_under)
            earlier = _read_baseline(baseline, data, options, display, files)
            with open_remote(url, config, display) as remote:
                if dry_run:
                    sent = [data, earlier] if isinstance(earlier, DataFile) else [data]
                    estimates = [(each.name, batch_run.estimate(remote, each)) for each in sent]
                else:
                    until = timeout and time.monotonic() + timeout
                    findings = _judge(
                        remote, display, data, earlier, by=by, until=until, into=results
                    )
        if dry_run:
            for name, estimate in estimates:
                destinations.deliver_estimate(name, estimate)
            sys.exit(2 if any(each.malformed == each.rows for _, each in estimates) else 0)
        rows = partial(batch_run.judged_rows, data, results)
        gate = None if fail_under is None else apply_gate(findings.report, fail_under.value)
        findings = replace(findings, gate=gate, first_errors=_first_errors(rows()))
        destinations.deliver(findings, rows)
        sys.exit(_exit_status(findings))


def _read(path: Path, options: ReadOptions, display: Display, files: ExitStack) -> DataFile:
    display.status(f"Reading {path}")
    data = files.enter_context(read_file(path, options))
    for warning in data.warnings:
        display.warn(f"{data.name}: {warning}")
    return data


def _read_baseline(
    baseline: str | None, data: DataFile, options: ReadOptions, display: Display, files: ExitStack
) -> DataFile | str | None:
    """Return the earlier file, or else what must be a batch's id."""
    if baseline is None:
        return None
    earlier = None
    if Path(baseline).exists():
        earlier = _read(Path(baseline), replace(options, by=None), display, files)
    check_pairs(data, earlier)
    return earlier or baseline


def _judge(
    remote: Remote,
    display: Display,
    data: DataFile,
    earlier: DataFile | str | None,
    *,
    by: str | None,
    until: float | None,
    into: Path,
) -> Findings:
    baseline = None
    if isinstance(earlier, DataFile):
        baseline = batch_run.judge_file(remote, earlier, display, until=until)
    elif earlier is not None:
        baseline = _baseline_batch(remote, earlier)
    batch = batch_run.judge_file(remote, data, display, until=until)
    display.status("Writing the report")
    report = batch_run.fetch_outcome(remote, batch, data, by=by, results=into)
    difference = None
    try:
        difference = batch_run.fetch_difference(remote, batch, baseline) if baseline else None
    except ServiceError as error:  # the rest is paid for, and still worth having
        display.warn(f"There is no comparison with the baseline. {error}")
    return Findings(
        file_name=data.name,
        batch_id=batch.id,
        report=report,
        baseline=earlier.name if isinstance(earlier, DataFile) else earlier,
        difference=difference,
        metadata_keys=list(data.metadata_keys),
        warnings=data.warnings,
    )


def _baseline_batch(remote: Remote, batch_id: str) -> Batch:
    try:
        return batch_run.find_batch(remote, batch_id)
    except ServiceError as error:
        if error.code != "not_found":
            raise
        raise CannotRunError(f"`--baseline`: there is no file or batch named {batch_id}.") from None


def _first_errors(rows: Iterable[JudgedRow]) -> dict[str, BatchResult]:
    first: dict[str, BatchResult] = {}
    for row in rows:
        if row.result.error:
            first.setdefault(row.result.error.code, row.result)
    return first


def _exit_status(findings: Findings) -> int:
    if findings.baseline and not findings.difference:
        return 2
    if findings.gate:
        return _STATUS_OF_GATE[findings.gate.state]
    counts = findings.report.counts
    return 2 if counts.pending or counts.failed == counts.total else 0
