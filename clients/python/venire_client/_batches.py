"""The methods that judge many items."""

from collections.abc import Callable
from typing import Any, Literal, Unpack

from venire_client._batch_replies import (
    Batch,
    BatchEstimate,
    BatchList,
    BatchRun,
    Difference,
    Report,
)
from venire_client._connection import Connection, idempotency_header
from venire_client._errors import UnfinishedError
from venire_client._options import BatchOptions
from venire_client._outcomes import BatchResult
from venire_client._plans import Plan, operation
from venire_client._uploads import Upload, upload_of
from venire_client._wire import decode, decode_lines, segment

_Progress = Callable[[Batch], object] | None
_BATCHES = "/v1/batches"


class Batches:
    _connection: Connection

    @operation
    def run_batch(
        self,
        rows: Upload,
        *,
        progress: _Progress = None,
        wait_seconds: float | None = None,
        idempotency_key: str | None = None,
        **options: Unpack[BatchOptions],
    ) -> Plan[BatchRun]:
        """Upload rows, wait, and return one result for each, or raise `UnfinishedError`."""
        batch = yield from self._create(rows, idempotency_key, options)
        try:
            batch = yield from self._wait(batch.id, progress, wait_seconds)
            results = yield from self._results(batch.id)
            # A short list would pair results with the wrong rows.
            if len(results) != batch.counts.total:
                judged = f"{len(results)} of {batch.counts.total} rows have results"
                raise UnfinishedError(f"The batch is {batch.state}, and {judged}.")
        except BaseException as error:
            error.add_note(f"The service keeps the batch, as {batch.id}.")
            raise
        return BatchRun(batch=batch, results=results)

    @operation
    def create_batch(
        self, rows: Upload, *, idempotency_key: str | None = None, **options: Unpack[BatchOptions]
    ) -> Plan[Batch]:
        """Upload rows. Give a key of your own to make a rerun of your program safe too."""
        return self._create(rows, idempotency_key, options)

    @operation
    def estimate_batch(self, rows: Upload) -> Plan[BatchEstimate]:
        """Count calls, cost and malformed rows. Nothing is stored or spent."""
        response = yield from self._connection.call(
            "POST", _BATCHES, **upload_of(rows, {"dry_run": True})
        )
        return decode(response, BatchEstimate)

    @operation
    def wait_for_batch(
        self, id: str, *, progress: _Progress = None, wait_seconds: float | None = None
    ) -> Plan[Batch]:
        """Wait until a batch is done or cancelled. `progress` is called with each new state."""
        return self._wait(id, progress, wait_seconds)

    @operation
    def get_batch(self, id: str) -> Plan[Batch]:
        return self._connection.get(_path(id), Batch)

    @operation
    def list_batches(
        self, *, after: str | None = None, limit: int | None = None
    ) -> Plan[BatchList]:
        """List one page of batches, newest first. Pass its `next` as `after`."""
        return self._connection.get(_BATCHES, BatchList, after=after, limit=limit)

    @operation
    def get_batch_results(
        self,
        id: str,
        *,
        status: str | None = None,
        verdict: str | float | None = None,
        after: int | None = None,
        limit: int | None = None,
        include: Literal["request"] | None = None,
    ) -> Plan[list[BatchResult]]:
        """Read the results so far, in input order. Rows that have none yet are left out.

        For the next page, pass the last result's `line` as `after`.
        """
        return self._results(
            id, status=status, verdict=verdict, after=after, limit=limit, include=include
        )

    @operation
    def export_batch(
        self, id: str, *, format: Literal["csv", "jsonl", "xlsx", "parquet"] = "csv"
    ) -> Plan[bytes]:
        """Return the results so far as a file. It has the rows' text where history does."""
        path, query = f"{_path(id)}/export", {"format": format}
        return (yield from self._connection.call("GET", path, query=query)).content

    @operation
    def get_batch_report(
        self, id: str, *, by: str | None = None, confidence: float | None = None
    ) -> Plan[Report]:
        """Get the rate with its interval, broken down `by` metadata keys, as in `day,version`."""
        return self._connection.get(f"{_path(id)}/report", Report, by=by, confidence=confidence)

    @operation
    def get_batch_difference(
        self, id: str, *, baseline: str, confidence: float | None = None
    ) -> Plan[Difference]:
        """Compare a batch with the batch whose id is `baseline`."""
        path = f"{_path(id)}/difference"
        return self._connection.get(path, Difference, baseline=baseline, confidence=confidence)

    @operation
    def cancel_batch(self, id: str) -> Plan[Batch]:
        """Start no more rows, and keep the results."""
        return self._connection.post(f"{_path(id)}/cancel", Batch)

    @operation
    def retry_batch(self, id: str, *, allow_new_judges: bool = False) -> Plan[Batch]:
        """Judge the failed rows again, and resume a cancelled batch."""
        query = {"allow_new_judges": allow_new_judges}
        response = yield from self._connection.call("POST", f"{_path(id)}/retry", query=query)
        return decode(response, Batch)

    @operation
    def delete_batch(self, id: str) -> Plan[None]:
        """Stop a batch, and erase its rows and results."""
        return self._connection.delete(_path(id))

    def _create(
        self, rows: Upload, idempotency_key: str | None, query: BatchOptions
    ) -> Plan[Batch]:
        headers = idempotency_header(idempotency_key)
        response = yield from self._connection.call(
            "POST",
            _BATCHES,
            **upload_of(rows, query),
            headers=headers,
        )
        return decode(response, Batch)

    def _wait(self, id: str, progress: _Progress, wait_seconds: float | None) -> Plan[Batch]:
        return self._connection.poll(
            _path(id), Batch, until=_is_over, progress=progress, wait_seconds=wait_seconds
        )

    def _results(self, id: str, **query: Any) -> Plan[list[BatchResult]]:
        response = yield from self._connection.call("GET", f"{_path(id)}/results", query=query)
        return decode_lines(response, BatchResult)


def _path(id: str) -> str:
    return f"{_BATCHES}/{segment(id)}"


def _is_over(batch: Batch) -> bool:
    """A cancelled batch has no `finished_at` while calls are in flight and its cost still rises."""
    return batch.state == "done" or batch.finished_at is not None
