"""A calibration's review queue, and its labels as training data."""

from litestar import Response, delete, get, post
from litestar.params import FromPath
from litestar.response import Stream
from msgspec.structs import replace

from venire._http.context import ApiRequest, context_of
from venire._http.incoming import read_json, read_query
from venire._http.operation import ANY_FILE, Content, Operation
from venire._http.outgoing import JSON_LINES, Reply, json_reply
from venire._http.uploads import read_upload, scope_defaults
from venire._schema.api.batch import BatchEstimate, BatchRow
from venire._schema.api.review import (
    DisputeList,
    ReviewAnswer,
    Reviewed,
    ReviewQuery,
    ReviewQueue,
    ReviewReceipt,
    SupplyQuery,
    TrainingExample,
)
from venire._schema.errors import ProblemError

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
_ITEMS = {"one item": '{"input": "17 times 3?", "candidates": [{"output": "51"}]}\n'}
_SUPPLY = Operation(
    body=Content(BatchRow, JSON_LINES, examples=_ITEMS, files=ANY_FILE),
    body_required=False,
    query=SupplyQuery,
    replies={202: Content(ReviewReceipt), 200: Content(BatchEstimate)},
    problems=(*_PROBLEMS, "unknown_panel", "history_disabled"),
)
_CLEAR = Operation(replies={204: None}, problems=_PROBLEMS)
_DISPUTES = Operation(replies={200: Content(DisputeList)}, problems=_PROBLEMS)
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
    context, query = context_of(request), read_query(request, ReviewQuery)
    return json_reply(await context.parts.reviews.waiting(context.tenant, name, query))


@post(f"{_CALIBRATION}/review", operation=_SUPPLY)
async def queue_review(request: ApiRequest, name: FromPath[str]) -> Reply:
    """Queue unlabelled items in a random order, and start judging them.

    The body is JSON Lines of requests, or a file as for a batch. Every judge of the panel is asked
    about every item. A dry run answers 200 with the price of that. It is safe to repeat.
    """
    context, query = context_of(request), read_query(request, SupplyQuery)
    defaults = await scope_defaults(request, name)
    chunks, file = await read_upload(request, query, wanted="readable", defaults=defaults)
    if query.batch:
        if any([chunk async for chunk in chunks]):
            detail = "Send either a body or `batch`, and not both."
            raise ProblemError("invalid_request", detail, field="batch")
        chunks = await context.parts.batches.items(context.tenant, query.batch)
    supplies = context.parts.supplies
    if query.dry_run:
        estimate = await supplies.estimate(context.tenant, name, chunks, size=query.size)
        return json_reply(replace(estimate, reading=file.reading))
    receipt = await supplies.add(context.tenant, name, chunks, size=query.size)
    return json_reply(replace(receipt, reading=file.reading), status=202)


@delete(f"{_CALIBRATION}/review", operation=_CLEAR, status_code=200)
async def clear_review(request: ApiRequest, name: FromPath[str]) -> Reply:
    """Erase every item that waits, and stop judging them. Labels stay."""
    context = context_of(request)
    await context.parts.supplies.clear(context.tenant, name)
    return Response(b"", status_code=204)


@post(_ITEM, operation=_ANSWER)
async def answer_review(request: ApiRequest, name: FromPath[str], id: FromPath[str]) -> Reply:
    """Label a waiting item, and see what the panel said.

    The first answer stands. It is safe to repeat.
    """
    context, answer = context_of(request), await read_json(request, ReviewAnswer)
    return json_reply(await context.parts.reviews.answer(context.tenant, name, id, answer))


@post(f"{_ITEM}/skip", operation=_SET_ASIDE, status_code=200)
async def skip_review(request: ApiRequest, name: FromPath[str], id: FromPath[str]) -> Reply:
    """Send a waiting item to the back of the queue."""
    context = context_of(request)
    await context.parts.reviews.skip(context.tenant, name, id)
    return Response(b"", status_code=204)


@delete(_ITEM, operation=_SET_ASIDE, status_code=200)
async def discard_review(request: ApiRequest, name: FromPath[str], id: FromPath[str]) -> Reply:
    """Erase a waiting item, without a label."""
    context = context_of(request)
    await context.parts.reviews.discard(context.tenant, name, id)
    return Response(b"", status_code=204)


@get(f"{_CALIBRATION}/disputes", operation=_DISPUTES)
async def list_disputes(request: ApiRequest, name: FromPath[str]) -> Reply:
    """List the labels that the latest fit's panel is confident are wrong.

    Correcting only these would flatter the panel. So from now on each certifies as it stands, and
    a correction only trains.
    """
    context = context_of(request)
    return json_reply(await context.parts.reviews.disputes(context.tenant, name))


@get(f"{_CALIBRATION}/fine-tuning", operation=_EXPORT)
async def export_fine_tuning(request: ApiRequest, name: FromPath[str]) -> Stream:
    """Export the labels as chat examples for training a judge, in both orders for a pair."""
    context = context_of(request)
    return Stream(
        await context.parts.reviews.fine_tuning(context.tenant, name), media_type=JSON_LINES
    )


ROUTES = [
    list_review,
    queue_review,
    clear_review,
    answer_review,
    skip_review,
    discard_review,
    list_disputes,
    export_fine_tuning,
]
