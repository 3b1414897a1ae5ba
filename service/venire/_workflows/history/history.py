"""Everything that can be kept in history, read from it or erased."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence

from venire._engine.evaluation_ids import EVALUATION_ID, microseconds_of, new_evaluation_id
from venire._engine.prepared_request import PreparedRequest
from venire._engine.tenants import Tenant
from venire._schema.api.evaluation import Evaluation
from venire._schema.api.history import (
    BatchPlace,
    EvaluationLabel,
    EvaluationList,
    HistoryQuery,
    SampleRequest,
    Selection,
    StoredEvaluation,
    TrafficQuery,
)
from venire._schema.api.problem import Problem
from venire._schema.api.request import EvaluationRequest
from venire._schema.api.trends import Trend, TrendQuery
from venire._schema.errors import ProblemError
from venire._workflows.history.records import no_such_evaluation, record_of
from venire._workflows.history.sql import labelling, reading, trends, writing
from venire._workflows.history.sql.database import Database, DatabaseUnavailableError
from venire._workflows.history.telemetry import HistoryTelemetry
from venire._workflows.history.writer import Writer

_ARRIVAL_SECONDS = 2  # within which another replica's write lands
_POLL_SECONDS = 0.1
_SWEEP_SECONDS = 60
_PAGE_ROWS = 500
_MAX_METADATA_FILTERS = 10


class History:
    def __init__(self, database: Database, writer: Writer, telemetry: HistoryTelemetry) -> None:
        self._database, self._writer, self._telemetry = database, writer, telemetry

    def on_evaluation(self, prepared: PreparedRequest, evaluation: Evaluation) -> None:
        if not prepared.background:  # a job knows which attempt is its last, and keeps that one
            self.keep(evaluation.id, prepared.tenant, prepared.request, evaluation, is_new=True)

    def on_failure(self, prepared: PreparedRequest, error: ProblemError) -> None:
        if not prepared.background and prepared.request.store:
            id = error.evaluation_id = new_evaluation_id()
            self.keep(id, prepared.tenant, prepared.request, error.problem, is_new=True)

    def keep(
        self,
        id: str,
        tenant: Tenant,
        request: EvaluationRequest,
        outcome: Evaluation | Problem | None,
        place: BatchPlace | None = None,
        *,
        is_new: bool = False,
    ) -> None:
        """Never waits and never raises. `outcome` is None for a request that is queued."""
        if not request.store:
            return
        try:
            self._writer.add(record_of(id, tenant, request, outcome, place, is_new=is_new))
        except Exception as error:  # noqa: BLE001 - history must not fail a verdict
            self._telemetry.crashed(error)
            self._telemetry.dropped.inc()

    async def keep_durably(
        self, id: str, tenant: Tenant, request: EvaluationRequest, outcome: Evaluation | Problem
    ) -> None:
        self._writer.add(record_of(id, tenant, request, outcome), past_limit=True)
        await self._writer.flush()

    async def flush(self) -> None:
        await self._writer.flush()

    async def is_settled(self, id: str) -> bool:
        return await self._database.read(reading.is_settled, id)

    async def require_up(self) -> None:
        """Call it before a stream starts, which could only break off."""
        await self.flush()
        await self.is_settled("")

    async def get(self, tenant: Tenant, id: str) -> StoredEvaluation:
        """A new one that this replica has yet to write needs no database."""
        if (waiting := self._writer.waiting(id)) and waiting.tenant == tenant.key:
            if waiting.is_new:
                return waiting.as_stored()
            await self.flush()  # only the database knows of a label, or a deletion
        return await self._read(tenant, id, patience_seconds=0)

    async def written(self, tenant: Tenant, id: str) -> StoredEvaluation:
        """Like `get`, before a change: wait until the database has it, from whichever replica."""
        await self.flush()
        return await self._read(tenant, id, patience_seconds=_ARRIVAL_SECONDS)

    async def each_of(
        self, tenant: Tenant, ids: Sequence[str], *, kept_by: float = 0
    ) -> AsyncIterator[tuple[str, StoredEvaluation | None]]:
        """In the order given, with None for one that is not kept.

        `kept_by` is a time by which some replica had all of them, and may have yet to write them.
        """
        await self.flush()
        due_at = min(kept_by, time.time()) + _ARRIVAL_SECONDS
        while ids:
            read = await self._database.read(reading.some_of, tenant.key, ids[:_PAGE_ROWS])
            if not all(read.values()) and time.time() < due_at:
                await asyncio.sleep(_POLL_SECONDS)
                continue
            for pair in read.items():
                yield pair
            ids = ids[len(read) :]

    async def page(self, tenant: Tenant, query: HistoryQuery) -> EvaluationList:
        if query.after is not None and not EVALUATION_ID.fullmatch(query.after):
            detail = "`after` must be the `next` of an earlier page."
            raise ProblemError("invalid_request", detail, field="after")
        return await self._page(tenant, query, query.after, query.limit, newest_first=True)

    async def selected(
        self, tenant: Tenant, selection: Selection
    ) -> AsyncIterator[list[StoredEvaluation]]:
        """Return pages of all that match, oldest first: for `batch`, in the order of its lines.

        A database that is down raises here, before any stream starts.
        """

        async def pages(page: EvaluationList) -> AsyncIterator[list[StoredEvaluation]]:
            yield page.items
            while page.next:
                page = await self._page(tenant, selection, page.next, _PAGE_ROWS)
                yield page.items

        return pages(await self._page(tenant, selection, None, _PAGE_ROWS))

    async def trend(self, tenant: Tenant, query: TrendQuery) -> Trend:
        _check_filters(query)
        await self.flush()
        return await self._database.scan(trends.trend, tenant.key, query)

    async def is_evenly_sampled(self, tenant: Tenant, selection: Selection) -> bool:
        """Whether its random labels are a random sample of all of it."""
        if not await self._database.read(labelling.coverage, tenant.key):
            return True
        traffic = {name: getattr(selection, name) for name in TrafficQuery.__struct_fields__}
        rows = (await self.trend(tenant, TrendQuery(**traffic))).rows
        notes = (note.code for row in rows for rate in row.rates for note in rate.notes)
        return "labels_uneven" not in notes

    async def put_label(self, tenant: Tenant, id: str, label: EvaluationLabel) -> EvaluationLabel:
        return await self._database.write(labelling.put_label, tenant.key, id, label)

    async def draw(self, tenant: Tenant, asked: SampleRequest) -> labelling.Draw:
        await self.flush()
        return await self._database.scan(labelling.draw, tenant.key, asked)

    async def keep_sample(self, tenant: Tenant, monitor: str, drawn: labelling.Draw) -> None:
        await self._database.write(labelling.keep_sample, tenant.key, monitor, drawn)

    async def delete(self, tenant: Tenant, id: str) -> None:
        await self.written(tenant, id)
        if not await self._database.erase(writing.erase_evaluation, tenant.key, id):
            raise no_such_evaluation()

    async def erase_batch(self, tenant: Tenant, batch_id: str, *, is_known: bool) -> bool:
        """Return whether it had rows. `is_known` vouches that the batch is this tenant's."""
        if not batch_id.isidentifier():
            return False
        if is_known:
            await self._database.write(writing.bar, batch_id)
            await self.flush()
        had_rows = False
        while await self._database.erase(writing.erase_some_of_batch, tenant.key, batch_id):
            had_rows = True
        return had_rows

    async def expire(self, retention_seconds: float) -> None:
        """Erase what is older, for as long as the service runs. Its first turn migrates."""
        while True:
            before, erased = int((time.time() - retention_seconds) * 1e6), 0
            try:
                erased = await self._database.erase(writing.erase_some_before, before)
                self._telemetry.succeeded()
            except DatabaseUnavailableError as error:
                self._telemetry.failed(error.cause)
            except Exception as error:  # noqa: BLE001 - text must not outstay its time unnoticed
                self._telemetry.crashed(error)
            has_more = erased == writing.ERASED_AT_ONCE
            pause = min(_SWEEP_SECONDS, max(retention_seconds, 1))
            await asyncio.sleep(_POLL_SECONDS if has_more else pause)

    async def _read(self, tenant: Tenant, id: str, *, patience_seconds: float) -> StoredEvaluation:
        """Patience is counted from when the evaluation was made."""
        if not EVALUATION_ID.fullmatch(id):
            raise no_such_evaluation()
        due_at = min(microseconds_of(id) / 1e6, time.time()) + patience_seconds
        while not (found := await self._database.read(reading.find, tenant.key, [id])):
            if time.time() >= due_at:
                raise no_such_evaluation()
            await asyncio.sleep(_POLL_SECONDS)
        return found[id]

    async def _page(
        self,
        tenant: Tenant,
        selection: Selection,
        after: str | None,
        limit: int,
        *,
        newest_first: bool = False,
    ) -> EvaluationList:
        _check_filters(selection)
        await self.flush()
        return await self._database.read(
            reading.page, tenant.key, selection, after=after, limit=limit, newest_first=newest_first
        )


def _check_filters(query: TrafficQuery) -> None:
    if len(query.metadata) > _MAX_METADATA_FILTERS:
        detail = f"A selection takes at most {_MAX_METADATA_FILTERS} metadata keys."
        raise ProblemError("invalid_request", detail, field="metadata")
