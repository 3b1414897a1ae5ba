"""`/v1/batches`."""

from litestar import Response, delete, get, post
from litestar.params import FromPath
from litestar.response import Stream
from msgspec.structs import replace

from venire._datafiles.conversion import ExportTask
from venire._http.context import ApiRequest, context_of
from venire._http.incoming import read_query
from venire._http.operation import ANY_FILE, FILE_TYPES, Content, Operation
from venire._http.outgoing import JSON_LINES, Reply, json_reply
from venire._http.uploads import read_upload
from venire._schema.api.batch import (
    Batch,
    BatchEstimate,
    BatchList,
    BatchResult,
    BatchRow,
    CreateQuery,
    DifferenceQuery,
    ListQuery,
    ReportQuery,
    ResultsQuery,
    RetryQuery,
)
from venire._schema.api.files import ExportQuery
from venire._schema.api.report import Difference, Report

_ONE = "/v1/batches/{id:str}"
_OF_ONE = ("not_found", "unknown_format", "store_unavailable")
_EXAMPLE = (
    '{"custom_id": "q1", "task": "check", "input": "What is 17 times 3?", '
    '"candidates": [{"output": "51"}], "label": "pass"}\n'
    '{"custom_id": "q2", "task": "check", "input": "What is 12 times 12?", '
    '"candidates": [{"output": "124"}]}\n'
)
_CREATE = Operation(
    body=Content(BatchRow, JSON_LINES, examples={"two checks": _EXAMPLE}, files=ANY_FILE),
    query=CreateQuery,
    headers={"Idempotency-Key": "The same key and body again give the batch that they first made."},
    replies={200: Content(BatchEstimate), 202: Content(Batch)},
    problems=("idempotency_key_reused", "store_unavailable"),
)
_LIST = Operation(
    query=ListQuery, replies={200: Content(BatchList)}, problems=("store_unavailable",)
)
_STATE = Operation(replies={200: Content(Batch)}, problems=_OF_ONE)
_RESULTS = Operation(
    query=ResultsQuery,
    replies={200: Content(BatchResult, JSON_LINES)},
    problems=(*_OF_ONE, "history_disabled"),
)
_TABLES = [FILE_TYPES[suffix] for suffix in (".csv", ".xlsx", ".parquet")]
_EXPORT = Operation(
    query=ExportQuery, replies={200: Content(dict, JSON_LINES, files=_TABLES)}, problems=_OF_ONE
)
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
    on. An upload with no good row is refused. Nothing is judged until the whole upload has arrived.
    A dry run answers 200.

    With a file's `Content-Type`, or as a multipart form, the body is read as `venire judge` reads
    a file, and the reply's `reading` says how.
    """
    context, query = context_of(request), read_query(request, CreateQuery)
    chunks, file = await read_upload(request, query, wanted="all", by_line=True)
    if query.dry_run:
        estimate = await context.parts.batches.estimate(context.tenant, chunks, faults=file.faults)
        return json_reply(replace(estimate, reading=file.reading))
    batch = await context.parts.batches.create(
        context.tenant,
        chunks,
        faults=file.faults,
        name=query.name or file.file_name,
        idempotency_key=context.headers.get(b"idempotency-key"),
    )
    batch = replace(batch, reading=file.reading)
    context.facts.update(batch_id=batch.id, rows=batch.counts.total)
    return json_reply(batch, status=202, headers={"Location": f"/v1/batches/{batch.id}"})


@get("/v1/batches", operation=_LIST)
async def list_batches(request: ApiRequest) -> Reply:
    """List batches, newest first."""
    context, query = context_of(request), read_query(request, ListQuery)
    page = await context.parts.batches.page(context.tenant, after=query.after, limit=query.limit)
    return json_reply(page)


@get(_ONE, operation=_STATE)
async def get_batch(request: ApiRequest, id: FromPath[str]) -> Reply:
    """See how far a batch has come."""
    context = context_of(request)
    return json_reply(await context.parts.batches.get(context.tenant, id))


@get(f"{_ONE}/results", operation=_RESULTS)
async def get_batch_results(request: ApiRequest, id: FromPath[str]) -> Stream:
    """Read a batch's results, in input order.

    Rows that have no result yet are left out. For the next page, pass the last `line` as `after`.
    """
    context, query = context_of(request), read_query(request, ResultsQuery)
    lines = await context.parts.batches.results(context.tenant, id, query)
    return Stream(lines, media_type=JSON_LINES)


@get(f"{_ONE}/export", operation=_EXPORT)
async def export_batch(request: ApiRequest, id: FromPath[str]) -> Stream:
    """Download the results so far as a file, which can be labelled and sent back.

    It is the file that `venire judge --output` writes. It has the text of the rows that
    history has.
    """
    context, suffix = context_of(request), f".{read_query(request, ExportQuery).format}"
    rows = context.parts.batches.judged_rows(context.tenant, id)
    _, file = await context.parts.files.convert(
        ExportTask(suffix), rows, tenant=context.tenant.name
    )
    saving = {"Content-Disposition": f'attachment; filename="{id}{suffix}"'}
    return Stream(file, media_type=FILE_TYPES.get(suffix, JSON_LINES), headers=saving)


@get(f"{_ONE}/report", operation=_REPORT)
async def get_batch_report(request: ApiRequest, id: FromPath[str]) -> Reply:
    """Get a batch's rate, with its interval, and more."""
    context, query = context_of(request), read_query(request, ReportQuery, lists=["by"])
    report = await context.parts.batches.report(
        context.tenant, id, by=query.by, confidence=query.confidence
    )
    return json_reply(report)


@get(f"{_ONE}/difference", operation=_DIFFERENCE)
async def get_batch_difference(request: ApiRequest, id: FromPath[str]) -> Reply:
    """Compare a batch with a baseline, on the `custom_id`s that they share."""
    context, query = context_of(request), read_query(request, DifferenceQuery)
    difference = await context.parts.batches.difference(
        context.tenant, id, baseline_id=query.baseline, confidence=query.confidence
    )
    return json_reply(difference)


@post(f"{_ONE}/cancel", operation=_STATE)
async def cancel_batch(request: ApiRequest, id: FromPath[str]) -> Reply:
    """Stop a batch, keeping its results.

    Rows that are with the judges still get theirs. A finished batch stays as it is.
    """
    context = context_of(request)
    return json_reply(await context.parts.batches.cancel(context.tenant, id))


@post(f"{_ONE}/retry", operation=_RETRY)
async def retry_batch(request: ApiRequest, id: FromPath[str]) -> Reply:
    """Judge a batch's failed rows again, and resume it if it was cancelled.

    Rows that were malformed when they were uploaded stay failed.
    """
    context, query = context_of(request), read_query(request, RetryQuery)
    batch = await context.parts.batches.retry(
        context.tenant, id, allow_new_judges=query.allow_new_judges
    )
    return json_reply(batch, status=202)


@delete(_ONE, operation=_DELETE, status_code=200)
async def delete_batch(request: ApiRequest, id: FromPath[str]) -> Reply:
    """Stop a batch, and erase its rows, in history too, its results and its `Idempotency-Key`."""
    context = context_of(request)
    await context.parts.batches.delete(context.tenant, id)
    return Response(b"", status_code=204)


ROUTES = [
    create_batch,
    list_batches,
    get_batch,
    get_batch_results,
    export_batch,
    get_batch_report,
    get_batch_difference,
    cancel_batch,
    retry_batch,
    delete_batch,
]
