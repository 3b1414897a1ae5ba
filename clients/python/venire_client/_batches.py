"""The methods that judge many items."""

import secrets
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from venire_client._batch_replies import (
    Batch,
    BatchEstimate,
    BatchList,
    BatchRun,
    Difference,
    Report,
)
from venire_client._connection import Connection
from venire_client._errors import UnfinishedError
from venire_client._outcomes import BatchResult
from venire_client._plans import Plan, operation
from venire_client._wire import JSON_LINES, decode, decode_lines, lines_body, segment

_Rows = Iterable[Mapping[str, Any]] | bytes
_Progress = Callable[[Batch], object] | None
_BATCHES = "/v1/batches"


class Batches:
    _connection: Connection

    @operation
    def run_batch(
        self,
        rows: _Rows,
        *,
        progress: _Progress = None,
        wait_seconds: float | None = None,
        idempotency_key: str | None = None,
    ) -> Plan[BatchRun]:
        """Upload rows, wait, and return one result for each, or raise `UnfinishedError`."""
        batch = yield from self._create(rows, idempotency_key)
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
    def create_batch(self, rows: _Rows, *, idempotency_key: str | None = None) -> Plan[Batch]:
        """Upload rows. Give a key of your own to make a rerun of your program safe too."""
        return self._create(rows, idempotency_key)

    @operation
    def estimate_batch(self, rows: _Rows) -> Plan[BatchEstimate]:
        """Count calls, cost and malformed rows. Nothing is stored or spent."""
        response = yield from self._connection.call(
            "POST", _BATCHES, query={"dry_run": True}, body=lines_body(rows), media_type=JSON_LINES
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
    def get_batch_results(self, id: str) -> Plan[list[BatchResult]]:
        """Read the results so far, in input order. Rows that have none yet are left out."""
        return self._results(id)

    @operation
    def get_batch_report(
        self, id: str, *, by: str | None = None, confidence: float | None = None
    ) -> Plan[Report]:
        """Get the rate with its interval, broken down `by` a metadata key."""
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
        return decode((yield from self._connection.call("POST", f"{_path(id)}/cancel")), Batch)

    @operation
    def retry_batch(self, id: str, *, allow_new_judges: bool = False) -> Plan[Batch]:
        """Judge the failed rows again, and resume a cancelled batch."""
        query = {"allow_new_judges": allow_new_judges}
        response = yield from self._connection.call("POST", f"{_path(id)}/retry", query=query)
        return decode(response, Batch)

    @operation
    def delete_batch(self, id: str) -> Plan[None]:
        """Stop a batch, and erase its rows and results."""
        yield from self._connection.call("DELETE", _path(id), is_repeatable=False)

    def _create(self, rows: _Rows, idempotency_key: str | None) -> Plan[Batch]:
        # Every attempt carries the same key, so a lost reply cannot double the batch.
        headers = {"Idempotency-Key": idempotency_key or secrets.token_hex(16)}
        response = yield from self._connection.call(
            "POST", _BATCHES, body=lines_body(rows), media_type=JSON_LINES, headers=headers
        )
        return decode(response, Batch)

    def _wait(self, id: str, progress: _Progress, wait_seconds: float | None) -> Plan[Batch]:
        return self._connection.poll(
            _path(id), Batch, until=_is_over, progress=progress, wait_seconds=wait_seconds
        )

    def _results(self, id: str) -> Plan[list[BatchResult]]:
        response = yield from self._connection.call("GET", f"{_path(id)}/results")
        return decode_lines(response, BatchResult)


def _path(id: str) -> str:
    return f"{_BATCHES}/{segment(id)}"


def _is_over(batch: Batch) -> bool:
    """`finished_at` settles a state that this client does not know."""
    return batch.state in ("done", "cancelled") or batch.finished_at is not None
