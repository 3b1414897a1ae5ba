"""`POST /v1/evaluations`."""

import random
import re

from litestar import Response, post
from litestar.types import ASGIApp

from venire._http import examples
from venire._http.context import ApiRequest, RequestContext, context_of
from venire._http.incoming import read_json
from venire._http.operation import Content, Operation
from venire._http.outgoing import Reply, fast_json_reply, json_reply
from venire._schema.api.evaluation import Evaluation
from venire._schema.api.history import QueuedEvaluation
from venire._schema.api.request import EvaluationRequest
from venire._schema.errors import ProblemError
from venire._workflows.history.location import required

JUDGING_PROBLEMS = (
    "unknown_calibration",
    "unknown_panel",
    "unknown_rubric",
    "unknown_format",
    "item_rejected",
    "spend_cap_reached",
    "judges_misconfigured",
    "no_quorum",
    "store_unavailable",
    "warming_up",
    "deadline_exceeded",
)
_CREATE = Operation(
    body=Content(EvaluationRequest, examples=examples.EVALUATION_REQUESTS),
    headers={"Prefer": "`respond-async`: answer 202 at once, and put the result in history."},
    replies={
        200: Content(Evaluation, examples=examples.EVALUATIONS),
        202: Content(QueuedEvaluation),
        204: None,
    },
    problems=(*JUDGING_PROBLEMS, "history_disabled"),
)
_RESPOND_ASYNC = re.compile(rb"(?:^|,)[ \t]*respond-async[ \t]*(?:$|[,;])", re.IGNORECASE)


@post("/v1/evaluations", operation=_CREATE)
async def create_evaluation(request: ApiRequest) -> ASGIApp:
    """Have a panel judge one item.

    A verdict and an abstention are both 200: look at `status`. Where too few judges answer, the
    reply is an error, with their ballots attached. A request that `sample_rate` passes over gets
    204.
    """
    context, asked = context_of(request), await read_json(request, EvaluationRequest)
    is_async = b"prefer" in context.headers and any(
        name == b"prefer" and _RESPOND_ASYNC.search(value)
        for name, value in request.scope["headers"]
    )
    if is_async and not asked.store:
        detail = "With `respond-async` the result arrives in history, so `store` must be true."
        raise ProblemError("invalid_request", detail, field="store")
    if asked.sample_rate is not None and random.random() >= asked.sample_rate:
        return Response(b"", status_code=204).to_asgi_response(None, request)
    if is_async:
        return (await _queue(context, asked)).to_asgi_response(None, request)
    return fast_json_reply(await judge(context, asked))


async def _queue(context: RequestContext, asked: EvaluationRequest) -> Reply:
    queued = await required(context.parts.queued).accept(asked, context.tenant)
    context.facts.update(evaluation_id=queued.id, outcome=queued.state)
    headers = {"Location": f"/v1/evaluations/{queued.id}", "Preference-Applied": "respond-async"}
    return json_reply(queued, status=202, headers=headers)


async def judge(context: RequestContext, asked: EvaluationRequest) -> Evaluation:
    evaluation = await context.venire._evaluate(asked, context.tenant)
    context.facts.update(
        evaluation_id=evaluation.id,
        task=evaluation.task,
        outcome=evaluation.status,
        cached=evaluation.cached,
        calls=evaluation.usage.calls,
    )
    return evaluation


ROUTES = [create_evaluation]
