"""`/v1/audits`."""

from litestar import Response, delete, get, post
from litestar.params import FromPath

from venire._contract.audit import Audit, AuditEstimate, AuditList, AuditQuery, AuditRow
from venire._contract.batch import ListQuery
from venire._http.incoming import read_chunks, read_query
from venire._http.operation import Content, Operation
from venire._http.outgoing import JSON_LINES, Reply, json_reply
from venire._http.visit import ApiRequest, visit_of

_ONE = "/v1/audits/{id:str}"
_MAX_BYTES = 64 * 2**20  # the rows that the budget can reach are held in memory
_EXAMPLE = (
    '{"task": "compare", "input": "What is 17 times 3?", '
    '"candidates": [{"output": "It is 51."}, {"output": "It is 41."}], "label": "a"}\n'
)
_CREATE = Operation(
    body=Content(AuditRow, JSON_LINES, examples={"a labelled pair": _EXAMPLE}),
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

    One evaluation request on each line, with a `label` where it is known. A dry run answers 200
    with the plan and its cost.
    """
    visit, query = visit_of(request), read_query(request, AuditQuery)
    chunks = read_chunks(request, max_bytes=_MAX_BYTES, limit="max_audit_bytes")
    prepared = await visit.service.audits.prepare(visit.tenant, chunks, query)
    if query.dry_run:
        return json_reply(prepared.estimate)
    key = visit.headers.get(b"idempotency-key")
    audit = await visit.service.audits.start(visit.tenant, prepared, idempotency_key=key)
    visit.facts.update(audit_id=audit.id)
    return json_reply(audit, status=202, headers={"Location": f"/v1/audits/{audit.id}"})


@get("/v1/audits", operation=_LIST)
async def list_audits(request: ApiRequest) -> Reply:
    """List audits, newest first."""
    visit, query = visit_of(request), read_query(request, ListQuery)
    page = await visit.service.audits.page(visit.tenant, after=query.after, limit=query.limit)
    return json_reply(page)


@get(_ONE, operation=_STATE)
async def get_audit(request: ApiRequest, id: FromPath[str]) -> Reply:
    """See how far an audit has come, and its report cards once it is done."""
    visit = visit_of(request)
    return json_reply(await visit.service.audits.get(visit.tenant, id))


@post(f"{_ONE}/cancel", operation=_STATE)
async def cancel_audit(request: ApiRequest, id: FromPath[str]) -> Reply:
    """Stop an audit. It gets no report; its ballots stay cached for the next."""
    visit = visit_of(request)
    return json_reply(await visit.service.audits.cancel(visit.tenant, id))


@delete(_ONE, operation=_DELETE, status_code=200)
async def delete_audit(request: ApiRequest, id: FromPath[str]) -> Reply:
    """Stop an audit, and erase it."""
    visit = visit_of(request)
    await visit.service.audits.delete(visit.tenant, id)
    return Response(b"", status_code=204)


ROUTES = [create_audit, list_audits, get_audit, cancel_audit, delete_audit]
