"""`/v1/batches`."""

from litestar import Response, delete, get, post
from litestar.params import FromPath
from litestar.response import Stream

from venire._contract.batch import (
    Batch,
    BatchEstimate,
    BatchList,
    BatchResult,
    BatchRow,
    CreateQuery,
    DifferenceQuery,
    ListQuery,
    ReportQuery,
    RetryQuery,
)
from venire._contract.report import Difference, Report
from venire._http.incoming import read_chunks, read_query
from venire._http.operation import Content, Operation
from venire._http.outgoing import JSON_LINES, Reply, json_reply
from venire._http.visit import ApiRequest, visit_of

_ONE = "/v1/batches/{id:str}"
_OF_ONE = ("not_found", "unknown_format", "store_unavailable")
_EXAMPLE = (
    '{"custom_id": "q1", "task": "check", "input": "What is 17 times 3?", '
    '"candidates": [{"output": "51"}], "label": "pass"}\n'
    '{"custom_id": "q2", "task": "check", "input": "What is 12 times 12?", '
    '"candidates": [{"output": "124"}]}\n'
)
_CREATE = Operation(
    body=Content(BatchRow, JSON_LINES, examples={"two checks": _EXAMPLE}),
    query=CreateQuery,
    headers={"Idempotency-Key": "The same key and body again give the batch that they first made."},
    replies={200: Content(BatchEstimate), 202: Content(Batch)},
    problems=("idempotency_key_reused", "store_unavailable"),
)
_LIST = Operation(
    query=ListQuery, replies={200: Content(BatchList)}, problems=("store_unavailable",)
)
_STATE = Operation(replies={200: Content(Batch)}, problems=_OF_ONE)
_RESULTS = Operation(replies={200: Content(BatchResult, JSON_LINES)}, problems=_OF_ONE)
_REPORT = Operation(query=ReportQuery, replies={200: Content(Report)}, problems=_OF_ONE)
_DIFFERENCE = Operation(query=DifferenceQuery, replies={200: Content(Difference)}, problems=_OF_ONE)
_RETRY = Operation(
    query=RetryQuery, replies={202: Content(Batch)}, problems=(*_OF_ONE, "judges_changed")
)
_DELETE = Operation(replies={204: None}, problems=("not_found", "store_unavailable"))


@post("/v1/batches", operation=_CREATE)
async def create_batch(request: ApiRequest) -> Reply:
    """Upload rows to be judged in the background.

    One evaluation request on each line. A malformed row becomes a failed result, and the rest go
    on. Nothing is judged until the whole upload has arrived. A dry run answers 200.
    """
    visit = visit_of(request)
    max_bytes = visit.service.settings.config.limits.max_batch_bytes
    chunks = read_chunks(request, max_bytes=max_bytes, limit="max_batch_bytes")
    if read_query(request, CreateQuery).dry_run:
        return json_reply(await visit.service.batches.estimate(visit.tenant, chunks))
    key = visit.headers.get(b"idempotency-key")
    batch = await visit.service.batches.create(visit.tenant, chunks, idempotency_key=key)
    visit.facts.update(batch_id=batch.id, rows=batch.counts.total)
    return json_reply(batch, status=202, headers={"Location": f"/v1/batches/{batch.id}"})


@get("/v1/batches", operation=_LIST)
async def list_batches(request: ApiRequest) -> Reply:
    """List batches, newest first."""
    visit, query = visit_of(request), read_query(request, ListQuery)
    page = await visit.service.batches.page(visit.tenant, after=query.after, limit=query.limit)
    return json_reply(page)


@get(_ONE, operation=_STATE)
async def get_batch(request: ApiRequest, id: FromPath[str]) -> Reply:
    """See how far a batch has come."""
    visit = visit_of(request)
    return json_reply(await visit.service.batches.get(visit.tenant, id))


@get(f"{_ONE}/results", operation=_RESULTS)
async def get_batch_results(request: ApiRequest, id: FromPath[str]) -> Stream:
    """Read a batch's results, in input order.

    Rows that have no result yet are left out.
    """
    visit = visit_of(request)
    return Stream(await visit.service.batches.results(visit.tenant, id), media_type=JSON_LINES)


@get(f"{_ONE}/report", operation=_REPORT)
async def get_batch_report(request: ApiRequest, id: FromPath[str]) -> Reply:
    """Get a batch's rate, with its interval, and more."""
    visit, query = visit_of(request), read_query(request, ReportQuery)
    report = await visit.service.batches.report(
        visit.tenant, id, by=query.by, confidence=query.confidence
    )
    return json_reply(report)


@get(f"{_ONE}/difference", operation=_DIFFERENCE)
async def get_batch_difference(request: ApiRequest, id: FromPath[str]) -> Reply:
    """Compare a batch with a baseline, on the `custom_id`s that they share."""
    visit, query = visit_of(request), read_query(request, DifferenceQuery)
    difference = await visit.service.batches.difference(
        visit.tenant, id, baseline_id=query.baseline, confidence=query.confidence
    )
    return json_reply(difference)


@post(f"{_ONE}/cancel", operation=_STATE)
async def cancel_batch(request: ApiRequest, id: FromPath[str]) -> Reply:
    """Stop a batch, keeping its results.

    Rows that are with the judges still get theirs. A finished batch stays as it is.
    """
    visit = visit_of(request)
    return json_reply(await visit.service.batches.cancel(visit.tenant, id))


@post(f"{_ONE}/retry", operation=_RETRY)
async def retry_batch(request: ApiRequest, id: FromPath[str]) -> Reply:
    """Judge a batch's failed rows again, and resume it if it was cancelled.

    Rows that were malformed when they were uploaded stay failed.
    """
    visit, query = visit_of(request), read_query(request, RetryQuery)
    batch = await visit.service.batches.retry(
        visit.tenant, id, allow_new_judges=query.allow_new_judges
    )
    return json_reply(batch, status=202)


@delete(_ONE, operation=_DELETE, status_code=200)
async def delete_batch(request: ApiRequest, id: FromPath[str]) -> Reply:
    """Stop a batch, and erase its rows, its results and its `Idempotency-Key`."""
    visit = visit_of(request)
    await visit.service.batches.delete(visit.tenant, id)
    return Response(b"", status_code=204)


ROUTES = [
    create_batch,
    list_batches,
    get_batch,
    get_batch_results,
    get_batch_report,
    get_batch_difference,
    cancel_batch,
    retry_batch,
    delete_batch,
]
