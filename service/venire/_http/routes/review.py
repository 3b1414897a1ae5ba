"""A calibration's review queue, and its labels as training data."""

from litestar import Response, delete, get, post
from litestar.params import FromPath
from litestar.response import Stream

from venire._contract.review import (
    ReviewAnswer,
    Reviewed,
    ReviewQuery,
    ReviewQueue,
    TrainingExample,
)
from venire._http.incoming import read_json, read_query
from venire._http.operation import Content, Operation
from venire._http.outgoing import JSON_LINES, Reply, json_reply
from venire._http.visit import ApiRequest, visit_of

_CALIBRATION = "/v1/calibrations/{name:str}"
_ITEM = f"{_CALIBRATION}/review/{{id:str}}"
_PROBLEMS = (
    "not_found",
    "invalid_request",
    "unknown_format",
    "calibration_mounted",
    "store_unavailable",
)
_LIST = Operation(query=ReviewQuery, replies={200: Content(ReviewQueue)}, problems=_PROBLEMS)
_ANSWER = Operation(
    body=Content(ReviewAnswer, examples={"a pass": {"label": "pass"}}),
    replies={200: Content(Reviewed)},
    problems=(*_PROBLEMS, "already_answered", "unknown_panel"),
)
_SET_ASIDE = Operation(replies={204: None}, problems=(*_PROBLEMS, "already_answered"))
_EXPORT = Operation(
    replies={200: Content(TrainingExample, JSON_LINES)}, problems=(*_PROBLEMS, "unknown_panel")
)


@get(f"{_CALIBRATION}/review", operation=_LIST)
async def list_review(request: ApiRequest, name: FromPath[str]) -> Reply:
    """List the items that wait for a person's label, without what the panel said."""
    visit, query = visit_of(request), read_query(request, ReviewQuery)
    return json_reply(await visit.service.desk.waiting(visit.tenant, name, limit=query.limit))


@post(_ITEM, operation=_ANSWER)
async def answer_review(request: ApiRequest, name: FromPath[str], id: FromPath[str]) -> Reply:
    """Label a waiting item, and see what the panel said.

    The first answer stands. It is safe to repeat.
    """
    visit, answer = visit_of(request), await read_json(request, ReviewAnswer)
    return json_reply(await visit.service.desk.answer(visit.tenant, name, id, answer))


@post(f"{_ITEM}/skip", operation=_SET_ASIDE, status_code=200)
async def skip_review(request: ApiRequest, name: FromPath[str], id: FromPath[str]) -> Reply:
    """Send a waiting item to the back of the queue."""
    visit = visit_of(request)
    await visit.service.desk.skip(visit.tenant, name, id)
    return Response(b"", status_code=204)


@delete(_ITEM, operation=_SET_ASIDE, status_code=200)
async def discard_review(request: ApiRequest, name: FromPath[str], id: FromPath[str]) -> Reply:
    """Erase a waiting item, without a label."""
    visit = visit_of(request)
    await visit.service.desk.discard(visit.tenant, name, id)
    return Response(b"", status_code=204)


@get(f"{_CALIBRATION}/fine-tuning", operation=_EXPORT)
async def export_fine_tuning(request: ApiRequest, name: FromPath[str]) -> Stream:
    """Export the labels as chat examples for training a judge, in both orders for a pair."""
    visit = visit_of(request)
    return Stream(await visit.service.desk.fine_tuning(visit.tenant, name), media_type=JSON_LINES)


ROUTES = [list_review, answer_review, skip_review, discard_review, export_fine_tuning]
