"""Stored evaluations, their labels, and trends."""

from litestar import Response, delete, get, post, put
from litestar.params import FromPath
from litestar.response import Stream

from venire._http.context import ApiRequest, context_of
from venire._http.incoming import read_json, read_query
from venire._http.operation import Content, Operation
from venire._http.outgoing import JSON_LINES, Reply, json_reply
from venire._schema.api.batch import BatchRow
from venire._schema.api.history import (
    EvaluationList,
    HistoryQuery,
    LabelAnswer,
    Sample,
    SampleRequest,
    Selection,
    StoredEvaluation,
)
from venire._schema.api.trends import Trend, TrendQuery
from venire._workflows.history.export import exported_lines
from venire._workflows.history.location import required

_ONE = "/v1/evaluations/{id:str}"
_OF_ANY = ("history_disabled", "unknown_format", "store_unavailable")
_OF_ONE = ("not_found", *_OF_ANY)
_OF_CALIBRATION = ("unknown_calibration", "unknown_panel", "calibration_mounted")
_LIST = Operation(query=HistoryQuery, replies={200: Content(EvaluationList)}, problems=_OF_ANY)
_EXPORT = Operation(query=Selection, replies={200: Content(BatchRow, JSON_LINES)}, problems=_OF_ANY)
_GET = Operation(replies={200: Content(StoredEvaluation)}, problems=_OF_ONE)
_DELETE = Operation(replies={204: None}, problems=_OF_ONE)
_LABEL = Operation(
    body=Content(LabelAnswer, examples={"a complaint": {"label": "fail", "note": "It is 51."}}),
    replies={200: Content(StoredEvaluation)},
    problems=(*_OF_ONE, *_OF_CALIBRATION, "already_answered"),
)
_SAMPLE = Operation(
    body=Content(SampleRequest, examples={"a hundred": {"monitor": "support", "size": 100}}),
    replies={200: Content(Sample)},
    problems=(*_OF_ANY, *_OF_CALIBRATION),
)
_TRENDS = Operation(query=TrendQuery, replies={200: Content(Trend)}, problems=_OF_ANY)


@get("/v1/evaluations", operation=_LIST)
async def list_evaluations(request: ApiRequest) -> Reply:
    """List stored evaluations, newest first."""
    context, query = context_of(request), read_query(request, HistoryQuery)
    return json_reply(await required(context.parts.history).page(context.tenant, query))


@get("/v1/evaluations/export", operation=_EXPORT)
async def export_evaluations(request: ApiRequest) -> Stream:
    """Export stored requests and their labels, oldest first, as the rows of a batch."""
    context, selection = context_of(request), read_query(request, Selection)
    history = required(context.parts.history)
    is_even = await history.is_evenly_sampled(context.tenant, selection)
    pages = await history.selected(context.tenant, selection)
    lines = (exported_lines(page, is_evenly_sampled=is_even) async for page in pages if page)
    return Stream(lines, media_type=JSON_LINES)


@get(_ONE, operation=_GET)
async def get_evaluation(request: ApiRequest, id: FromPath[str]) -> Reply:
    """Get a stored request, with its result and its label."""
    context = context_of(request)
    return json_reply(await required(context.parts.history).get(context.tenant, id))


@delete(_ONE, operation=_DELETE, status_code=200)
async def delete_evaluation(request: ApiRequest, id: FromPath[str]) -> Reply:
    """Erase a stored evaluation, from trends too.

    A copy in a calibration or in the cache stays.
    """
    context = context_of(request)
    await required(context.parts.history).delete(context.tenant, id)
    return Response(b"", status_code=204)


@put(f"{_ONE}/label", operation=_LABEL)
async def label_evaluation(request: ApiRequest, id: FromPath[str]) -> Reply:
    """Attach the right answer to a stored evaluation.

    The label is `targeted`, unless Venire drew the item in a sample.
    """
    context, answer = context_of(request), await read_json(request, LabelAnswer)
    return json_reply(await required(context.parts.feedback).label(context.tenant, id, answer))


@post("/v1/samples", operation=_SAMPLE)
async def create_sample(request: ApiRequest) -> Reply:
    """Draw a random sample of a monitor's history, to be labelled.

    Its labels correct the monitor's rate.
    """
    context, asked = context_of(request), await read_json(request, SampleRequest)
    return json_reply(await required(context.parts.feedback).sample(context.tenant, asked))


@get("/v1/trends", operation=_TRENDS)
async def get_trends(request: ApiRequest) -> Reply:
    """Get rates, costs and judges' figures over time, and by metadata."""
    context, query = context_of(request), read_query(request, TrendQuery)
    return json_reply(await required(context.parts.history).trend(context.tenant, query))


ROUTES = [
    list_evaluations,
    export_evaluations,
    get_evaluation,
    delete_evaluation,
    label_evaluation,
    create_sample,
    get_trends,
]
