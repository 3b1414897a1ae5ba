"""Gathers records in memory, and writes them many at a time, so that no verdict waits for one."""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import suppress

from venire._workflows.history.records import Record
from venire._workflows.history.sql import writing
from venire._workflows.history.sql.database import Database, DatabaseUnavailableError
from venire._workflows.history.telemetry import HistoryTelemetry

_GATHER_SECONDS = 0.5
_RETRY_SECONDS = 0.5
_CLOSING_SECONDS = 5
_RECORDS_AT_ONCE = 500
_BYTES_AT_ONCE = 4 * 2**20


class Writer:
    def __init__(self, database: Database, telemetry: HistoryTelemetry, *, max_bytes: int) -> None:
        self._database, self._telemetry, self._max_bytes = database, telemetry, max_bytes
        self._waiting: dict[str, Record] = {}  # until the database has it
        self._bytes = 0
        self._has_work, self._is_urgent = asyncio.Event(), asyncio.Event()
        self._next_round = asyncio.Event()  # set when the round that has yet to start has ended
        self._failure: str | None = None
        telemetry.buffered_bytes.set_function(lambda: self._bytes)

    def add(self, record: Record, *, past_limit: bool = False) -> None:
        """Drop it where the buffer is full, unless the caller bounds its records itself."""
        if self._bytes + record.size > self._max_bytes and not past_limit:
            self._telemetry.dropped.inc()
            return
        if record.is_new and record.id in self._waiting:
            return  # a worker was quicker with the result than the route with its 202
        self._forget(record.id)
        self._waiting[record.id] = record
        self._bytes += record.size
        self._has_work.set()
        if self._bytes > min(_BYTES_AT_ONCE, self._max_bytes // 2):
            self._is_urgent.set()

    def waiting(self, id: str) -> Record | None:
        return self._waiting.get(id)

    async def flush(self) -> None:
        """Return once the database has all that was added so far, or raise."""
        if self._waiting and self._failure is None:
            self._has_work.set()
            self._is_urgent.set()
            await self._next_round.wait()
        if self._waiting and self._failure is not None:
            raise DatabaseUnavailableError(self._failure)

    async def run(self) -> None:
        while True:
            await self._has_work.wait()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._is_urgent.wait(), _GATHER_SECONDS)
            self._has_work.clear()
            self._is_urgent.clear()
            this_round, self._next_round = self._next_round, asyncio.Event()
            await self._write_all()
            this_round.set()
            if self._failure is not None:
                self._next_round.set()  # nobody is to wait for a second failure
                self._next_round = asyncio.Event()
                await asyncio.sleep(_RETRY_SECONDS)
                self._has_work.set()
                self._is_urgent.set()

    async def close(self) -> None:
        """Call it once `run` has been cancelled."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._write_all(), _CLOSING_SECONDS)
        if self._waiting:
            self._telemetry.abandoned(len(self._waiting))

    async def _write_all(self) -> None:
        for records in _in_lots(list(self._waiting.values())):
            try:
                await self._database.write(writing.add, records)
            except DatabaseUnavailableError as error:
                self._failure = error.cause
                self._telemetry.failed(error.cause)
                return
            except Exception as error:  # noqa: BLE001 - one bad lot must not hold up all later ones
                self._telemetry.crashed(error)
                self._telemetry.dropped.inc(len(records))
            else:
                self._telemetry.written.inc(len(records))
                self._telemetry.succeeded()
            for record in records:
                if self._waiting.get(record.id) is record:
                    self._forget(record.id)
        self._failure = None

    def _forget(self, id: str) -> None:
        if record := self._waiting.pop(id, None):
            self._bytes -= record.size


def _in_lots(records: Iterable[Record]) -> Iterator[list[Record]]:
    lot, size = [], 0
    for record in records:
        lot.append(record)
        size += record.size
        if len(lot) >= _RECORDS_AT_ONCE or size >= _BYTES_AT_ONCE:
            yield lot
            lot, size = [], 0
    if lot:
        yield lot
