"""One file, judged as one batch. What comes back speaks of the file's own lines."""

import math
import secrets
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import msgspec
from msgspec.structs import replace

from venire._cli.display import Display
from venire._cli.ending import CannotRunError, DeferredInterrupt
from venire._cli.remote import Remote, ServiceError
from venire._datafiles.read.data_file import DataFile
from venire._datafiles.read.description import reading_of
from venire._datafiles.write.figures import outcomes
from venire._datafiles.write.findings import JudgedRow
from venire._schema.api.batch import Batch, BatchEstimate, BatchResult
from venire._schema.api.report import ChangedRow, Difference, PairedFigures, Report
from venire._schema.errors import ProblemError

_FIRST_POLL_SECONDS = 0.05
_LONGEST_POLL_SECONDS = 1.0
_LANDING_POLL_SECONDS = 0.2
_CHUNK_BYTES = 2**16
_MAX_FAULTS_SHOWN = 50
# A batch waits out an outage, but a CI job must end. One from the start is likelier a mistake.
_OUTAGE_SECONDS = 600
_OUTAGE_FROM_THE_START_SECONDS = 45


def estimate(remote: Remote, file: DataFile) -> BatchEstimate:
    found = remote.call(
        "POST",
        "/v1/batches",
        BatchEstimate,
        params={"dry_run": "true"},
        json_lines=lambda: _chunks(file),
    )
    errors = [row.result for row in _joined(file, iter(found.errors))]
    return replace(found, errors=errors, reading=reading_of(file))


def judge_file(remote: Remote, file: DataFile, display: Display, *, until: float | None) -> Batch:
    """Return the finished batch, or a cancelled one where time ran out. Never leave it running."""
    postponement = DeferredInterrupt()

    def body() -> Iterator[bytes]:
        yield from _chunks(file)
        # Once the upload is whole there is a batch, and only its id lets us cancel it.
        postponement.begin()

    display.status(f"Sending {file.name}")
    once = {"idempotency-key": secrets.token_hex(16)}
    named, batch = {"name": Path(file.name).name}, None
    try:
        batch = remote.call(
            "POST", "/v1/batches", Batch, params=named, headers=once, json_lines=body
        )
        postponement.end()
        return _follow(remote, batch, display, until=until)
    except BaseException as error:
        if batch:
            _abandon(remote, batch, display)
        postponement.end()
        if isinstance(error, ServiceError) and error.causes:
            raise CannotRunError(_refusal(file, error)) from None
        raise


def find_batch(remote: Remote, batch_id: str) -> Batch:
    return remote.call("GET", _path(batch_id), Batch)


def fetch_outcome(
    remote: Remote, batch: Batch, file: DataFile, *, by: str | None, results: Path
) -> Report:
    """Save the results, and return the report on exactly those."""
    params = {"by": by} if by else None
    while True:
        report = remote.call("GET", f"{_path(batch.id)}/report", Report, params=params)
        remote.download(f"{_path(batch.id)}/results", results)
        # In a cancelled batch, rows that were with the judges still come in.
        if batch.state == "done" or find_batch(remote, batch.id).counts == report.counts:
            break
    lines = [[file.lines[line - 1] for line in each] for each in report.duplicates.lines]
    return replace(report, duplicates=replace(report.duplicates, lines=lines))


def fetch_difference(
    remote: Remote, batch: Batch, baseline: Batch, *, file: DataFile, earlier: DataFile | None
) -> Difference:
    """The service numbers the rows as they were sent. Name their lines in the files instead."""

    def in_files(row: ChangedRow) -> ChangedRow:
        before = earlier.lines[row.baseline_line - 1] if earlier else row.baseline_line
        return replace(row, line=file.lines[row.line - 1], baseline_line=before)

    def changes(figures: PairedFigures) -> dict[str, list[ChangedRow]]:
        return {way: [*map(in_files, getattr(figures, way))] for way in ("worse", "better")}

    params = {"baseline": baseline.id}
    found = remote.call("GET", f"{_path(batch.id)}/difference", Difference, params=params)
    criteria = {name: replace(each, **changes(each)) for name, each in found.criteria.items()}
    return replace(found, criteria=criteria, **changes(found))


def judged_rows(file: DataFile, results: Path) -> Iterator[JudgedRow]:
    with results.open("rb") as lines:
        yield from _joined(file, map(msgspec.json.Decoder(BatchResult).decode, lines))


def _joined(file: DataFile, results: Iterator[BatchResult]) -> Iterator[JudgedRow]:
    """Both come in the order of the upload, but rows that were never reached have no result."""
    rows = enumerate(file.rows(), 1)
    for result in results:
        row = next((row for number, row in rows if number == result.line), None)
        if row is None:
            raise CannotRunError("The service's results do not match the rows that were sent.")
        error = ProblemError("invalid_request", row.fault).problem if row.fault else result.error
        yield JudgedRow(row.request, replace(result, line=row.line, error=error))


def _refusal(file: DataFile, error: ServiceError) -> str:
    """Of a row that could not be read, only the file knows the cause."""
    faults = {row.line: row.fault for row in file.rows() if row.fault}
    first_line = {fault: line for line, fault in reversed(faults.items())}
    causes = [
        (first_line[fault], rows, "invalid_request", fault)
        for fault, rows in Counter(faults.values()).most_common(_MAX_FAULTS_SHOWN)
    ]
    causes += [
        (line, cause.rows, cause.code, cause.detail)
        for cause in error.causes
        if (line := file.lines[cause.line - 1]) not in faults
    ]
    told = (
        f"  Line {line}{f' and {rows - 1:,} more' if rows > 1 else ''} ({code}): {detail}"
        for line, rows, code, detail in sorted(causes)
    )
    why = "no row that can be judged"
    if error.code == "limit_exceeded":
        why = "more malformed rows than the service's max_malformed_rows allows"
    return "\n".join([f"{file.name} has {why}.", *told])


def _follow(remote: Remote, batch: Batch, display: Display, *, until: float | None) -> Batch:
    pause, judged, judged_at = _FIRST_POLL_SECONDS, 0, time.monotonic()
    while batch.state in ("queued", "running"):
        counts, now = batch.counts, time.monotonic()
        if counts.decided + counts.abstained > judged:
            judged, judged_at = counts.decided + counts.abstained, now
        patience = _OUTAGE_SECONDS if judged else _OUTAGE_FROM_THE_START_SECONDS
        give_up_at = until or (judged_at + patience if batch.waiting else math.inf)
        waiting = f" Waiting: {batch.waiting}" if batch.waiting else ""
        if now > give_up_at:
            cause = "The time is up" if until else f"No row was judged for {patience} seconds"
            display.warn(f"{cause}, so the rest is cancelled.{waiting}")
            return _landed(remote, _cancel(remote, batch), display)
        done = counts.total - counts.pending
        told = f"{done:,} of {counts.total:,}: {outcomes(replace(counts, pending=0))}."
        display.status(told + waiting, done=done, total=counts.total)
        time.sleep(pause)
        pause = min(1.2 * pause, _LONGEST_POLL_SECONDS)
        batch = find_batch(remote, batch.id)
    return _landed(remote, batch, display)


def _landed(remote: Remote, batch: Batch, display: Display) -> Batch:
    """A cancelled batch's calls in flight are paid for, so their cost and verdicts count."""
    while batch.state == "cancelled" and batch.finished_at is None:
        display.status("Waiting for the calls that are with the judges")
        time.sleep(_LANDING_POLL_SECONDS)
        batch = find_batch(remote, batch.id)
    return batch


def _abandon(remote: Remote, batch: Batch, display: Display) -> None:
    try:
        _cancel(remote, batch)
        told = f"Cancelled batch {batch.id}. Run the command again to judge what is left."
    except CannotRunError:
        told = f"Batch {batch.id} could not be cancelled, and may still be running."
    with suppress(OSError):  # the terminal may be what went away
        display.say(told)


def _cancel(remote: Remote, batch: Batch) -> Batch:
    return remote.call("POST", f"{_path(batch.id)}/cancel", Batch)


def _path(batch_id: str) -> str:
    return f"/v1/batches/{quote(batch_id, safe='')}"


def _chunks(file: DataFile) -> Iterator[bytes]:
    chunk = bytearray()
    for line in file.json_lines():
        chunk += line
        if len(chunk) >= _CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    if chunk:
        yield bytes(chunk)
