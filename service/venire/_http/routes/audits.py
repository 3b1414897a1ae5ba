"""`/v1/audits`."""

from litestar import Response, delete, get, post
from litestar.params import FromPath
from msgspec.structs import replace

from venire._datafiles.read.options import SizeLimits
from venire._http.context import ApiRequest, context_of
from venire._http.incoming import read_query
from venire._http.operation import ANY_FILE, Content, Operation
from venire._http.outgoing import JSON_LINES, Reply, json_reply
from venire._http.uploads import read_upload
from venire._schema.api.audit import Audit, AuditEstimate, AuditList, AuditQuery, AuditRow
from venire._schema.api.batch import ListQuery

_ONE = "/v1/audits/{id:str}"
# The rows that the budget can reach are held in memory.
_LIMITS = SizeLimits(max_bytes=64 * 2**20, name="max_audit_bytes")
_EXAMPLE = (
    '{"task": "compare", "input": "What is 17 times 3?", '
    '"candidates": [{"output": "It is 51."}, {"output": "It is 41."}], "label": "a"}\n'
)
_CREATE = Operation(
    body=Content(AuditRow, JSON_LINES, examples={"a labelled pair": _EXAMPLE}, files=ANY_FILE),
    query=AuditQuery,
    headers={"Idempotency-Key": "The same key and rows again give the audit that they first made."},
    replies={200: Content(AuditEstimate), 202: Content(Audit)},
    problems=("idempotency_key_reused", "store_unavailable"),
)
_LIST = Operation(
    query=ListQuery, replies={200: Content(AuditList)}, problems=("store_unavailable",)
)
_STATE = Operation(
    replies={200: Content(Audit)}, problems=("not_found", "unknown_format", "store_unavailable")
)
_DELETE = Operation(replies={204: None}, problems=("not_found", "store_unavailable"))


@post("/v1/audits", operation=_CREATE)
async def create_audit(request: ApiRequest) -> Reply:
    """Audit a panel's judges on these rows, within a budget of calls.

    One evaluation request on each line, with a `label` where it is known, or a file as for a
    batch. A dry run answers 200 with the plan and its cost.
    """
    context, query = context_of(request), read_query(request, AuditQuery)
    chunks, file = await read_upload(
        request, query, wanted="readable", limits=_LIMITS, own=["panel"]
    )
    prepared = await context.parts.audits.prepare(context.tenant, chunks, query)
    if query.dry_run:
        return json_reply(replace(prepared.estimate, reading=file.reading))
    key = context.headers.get(b"idempotency-key")
    audit = await context.parts.audits.start(context.tenant, prepared, idempotency_key=key)
    audit = replace(audit, estimate=replace(audit.estimate, reading=file.reading))
    context.facts.update(audit_id=audit.id)
    return json_reply(audit, status=202, headers={"Location": f"/v1/audits/{audit.id}"})


@get("/v1/audits", operation=_LIST)
async def list_audits(request: ApiRequest) -> Reply:
    """List audits, newest first."""
    context, query = context_of(request), read_query(request, ListQuery)
    page = await context.parts.audits.page(context.tenant, after=query.after, limit=query.limit)
    return json_reply(page)


@get(_ONE, operation=_STATE)
async def get_audit(request: ApiRequest, id: FromPath[str]) -> Reply:
    """See how far an audit has come, and its report cards once it is done."""
    context = context_of(request)
    return json_reply(await context.parts.audits.get(context.tenant, id))


@post(f"{_ONE}/cancel", operation=_STATE)
async def cancel_audit(request: ApiRequest, id: FromPath[str]) -> Reply:
    """Stop an audit. It gets no report; its ballots stay cached for the next."""
    context = context_of(request)
    return json_reply(await context.parts.audits.cancel(context.tenant, id))


@delete(_ONE, operation=_DELETE, status_code=200)
async def delete_audit(request: ApiRequest, id: FromPath[str]) -> Reply:
    """Stop an audit, and erase it."""
    context = context_of(request)
    await context.parts.audits.delete(context.tenant, id)
    return Response(b"", status_code=204)


ROUTES = [create_audit, list_audits, get_audit, cancel_audit, delete_audit]
