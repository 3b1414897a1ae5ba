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
from venire._cli.preflight import (
    GateMark,
    check_mark,
    check_max_error,
    check_pairs,
    check_saved,
    needs_judges,
    read_mark,
)
from venire._cli.remote import Remote, ServiceError, open_remote
from venire._cli.saved_run import SavedRun, difference_from
from venire._datafiles.read.data_file import DataFile
from venire._datafiles.read.options import ReadOptions
from venire._datafiles.read.reading import read_file
from venire._datafiles.read.results import read_results
from venire._datafiles.write.findings import Findings, JudgedRow
from venire._datafiles.write.gate import apply_gate
from venire._schema.api.batch import Batch, BatchResult
from venire._schema.errors import ProblemError

_STATUS_OF_GATE = {"passed": 0, "failed": 1, "undecided": 2}
_NO_COMPARISON = "There is no comparison with the baseline."
_NO_RATE = "`classify` and `rank` have no rate for `--baseline` to compare."
_NEW_FILE = click.Path(path_type=Path, dir_okay=False, readable=False)


@click.command()
@file_options
@click.option(
    "--fail-under",
    type=AsInACell("[criterion=]rate", read_mark),
    multiple=True,
    help="Exit with 1 unless the lower end of the 95% interval reaches this rate or score. "
    "Repeat it to give criteria their own marks.",
)
@click.option(
    "--fail-on-regression",
    is_flag=True,
    help="Exit with 1 if the whole, or any criterion, is worse than the baseline beyond chance.",
)
@click.option(
    "--by",
    metavar="COLUMN",
    multiple=True,
    help="Also give the rate for each value of this column. Repeat it, or use commas, for several.",
)
@click.option(
    "--baseline",
    metavar="FILE|ID",
    help="Compare, row by row, with a saved --output file, an earlier data file, or a batch "
    "at --url.",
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
@click.option(
    "--output",
    type=_NEW_FILE,
    help="Write each row and its result to a .csv, .jsonl, .xlsx or .parquet file.",
)
@click.option("--junit", type=_NEW_FILE, help="Write JUnit XML.")
@click.option("--html", type=_NEW_FILE, help="Write a report with plots, as one file.")
@click.option("--markdown", type=_NEW_FILE, help="Write a summary for a pull request.")
def judge(
    file: Path,
    url: str | None,
    config: Path | None,
    fail_under: tuple[GateMark, ...],
    fail_on_regression: bool,
    by: tuple[str, ...],
    baseline: str | None,
    dry_run: bool,
    timeout: float | None,
    format_: Format,
    output: Path | None,
    junit: Path | None,
    html: Path | None,
    markdown: Path | None,
    **reading: Any,
) -> None:
    """Judge every row of a CSV, TSV, JSON, JSON Lines, xlsx or Parquet file.

    FILE has the column output, or output_a and output_b. It may also have input, reference,
    context, author, persona, label, id and group. Common names for these, and the files of many
    other tools, are recognised. Give - to read standard input.

    Exit status: 0 if done; 1 if the gate fails; 2 if the command could not run, or rows that
    were not judged could change the outcome.
    """
    options = read_options(reading, by=",".join(by) or None)
    if fail_on_regression and not baseline:
        raise click.UsageError("`--fail-on-regression` needs a `--baseline` to compare with.")
    destinations = Destinations(
        format=format_, output=output, junit=junit, html=html, markdown=markdown
    )
    with orderly_ending(), ExitStack() as files:
        destinations.check(sources=[Path(path) for path in (file, baseline, config) if path])
        results = Path(files.enter_context(tempfile.TemporaryDirectory())) / "results.jsonl"
        with open_display() as display:
            data = _read(file, options, display, files)
            for mark in fail_under:
                check_mark(data, mark)
            is_comparable = any(measure.has_rate for measure in data.measures)
            earlier, no_difference = None, ""
            if baseline and is_comparable:
                earlier = _read_baseline(baseline, data, options, display, files)
            elif baseline and fail_on_regression:
                raise CannotRunError(_NO_RATE)
            elif baseline:
                display.warn(no_difference := f"{_NO_COMPARISON} {_NO_RATE}")
            with open_remote(
                url, config, display, needs_judges=needs_judges(data, earlier)
            ) as remote:
                check_max_error(data, remote, display)
                if dry_run:
                    sent = [data, earlier] if isinstance(earlier, DataFile) else [data]
                    estimates = [(each.name, batch_run.estimate(remote, each)) for each in sent]
                else:
                    until = timeout and time.monotonic() + timeout
                    findings = _judge(
                        remote, display, data, earlier, by=options.by, until=until, into=results
                    )
        if dry_run:
            for name, estimate in estimates:
                destinations.deliver_estimate(name, estimate)
            sys.exit(2 if any(each.malformed == each.rows for _, each in estimates) else 0)
        findings = replace(findings, no_difference=no_difference or findings.no_difference)
        rows = partial(batch_run.judged_rows, data, results)
        gate = apply_gate(
            findings.report,
            {mark.criterion: mark.value for mark in fail_under},
            on_regression=fail_on_regression,
            comparison=findings.difference or findings.no_difference or None,
        )
        findings = replace(findings, gate=gate, first_errors=_first_errors(rows()))
        destinations.deliver(findings, rows)
        sys.exit(_exit_status(findings))


def _read(path: Path, options: ReadOptions, display: Display, files: ExitStack) -> DataFile:
    display.status(f"Reading {path}")
    data = files.enter_context(read_file(path, options))
    display.tell_reading(data)
    return data


def _read_baseline(
    baseline: str, data: DataFile, options: ReadOptions, display: Display, files: ExitStack
) -> DataFile | SavedRun | str:
    """Return the earlier file, or else what must be a batch's id."""
    path = Path(baseline)
    if path.is_file() and (found := read_results(path)):
        saved = SavedRun(baseline, [JudgedRow(*row) for row in found])
        check_saved(data, saved, display)
        return saved
    earlier = _read(path, replace(options, by=None), display, files) if path.exists() else None
    check_pairs(data, earlier)
    return earlier or baseline


def _judge(
    remote: Remote,
    display: Display,
    data: DataFile,
    earlier: DataFile | SavedRun | str | None,
    *,
    by: str | None,
    until: float | None,
    into: Path,
) -> Findings:
    baseline = None
    if isinstance(earlier, DataFile):
        baseline = batch_run.judge_file(remote, earlier, display, until=until)
    elif isinstance(earlier, str):
        baseline = _baseline_batch(remote, earlier)
    batch = batch_run.judge_file(remote, data, display, until=until)
    display.status("Writing the report")
    report = batch_run.fetch_outcome(remote, batch, data, by=by, results=into)
    difference, no_difference = None, ""
    try:
        if isinstance(earlier, SavedRun):
            rows = partial(batch_run.judged_rows, data, into)
            difference = difference_from(earlier, data, rows, report)
        elif baseline:
            old = earlier if isinstance(earlier, DataFile) else None
            difference = batch_run.fetch_difference(remote, batch, baseline, file=data, earlier=old)
    except (ServiceError, ProblemError) as error:  # the rest is paid for, and still worth having
        no_difference = f"{_NO_COMPARISON} {error}"
        display.warn(no_difference)
    return Findings(
        file_name=data.name,
        batch_id=batch.id,
        report=report,
        baseline=earlier.name if isinstance(earlier, DataFile | SavedRun) else earlier,
        baseline_usage=baseline.usage if baseline and isinstance(earlier, DataFile) else None,
        difference=difference,
        no_difference=no_difference,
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
    if findings.no_difference:
        return 2
    if findings.gate:
        return _STATUS_OF_GATE[findings.gate.state]
    counts = findings.report.counts
    return 2 if counts.pending or counts.failed == counts.total else 0
