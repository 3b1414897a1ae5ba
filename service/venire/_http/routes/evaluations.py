"""`POST /v1/evaluations`."""

import msgspec
from litestar import post
from litestar.response.base import ASGIResponse

from venire._contract.evaluation import Evaluation
from venire._contract.request import EvaluationRequest
from venire._http import examples
from venire._http.incoming import read_json
from venire._http.operation import Content, Operation
from venire._http.outgoing import JSON
from venire._http.visit import ApiRequest, Visit, visit_of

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
    replies={200: Content(Evaluation, examples=examples.EVALUATIONS)},
    problems=JUDGING_PROBLEMS,
)


@post("/v1/evaluations", operation=_CREATE)
async def create_evaluation(request: ApiRequest) -> ASGIResponse:
    """Have a panel judge one item.

    A verdict and an abstention are both 200: look at `status`. Where too few judges answer, the
    reply is an error, with their ballots attached.
    """
    evaluation = await judge(visit_of(request), await read_json(request, EvaluationRequest))
    # Litestar would build this from a `Response`, which shows in the cost of a cache hit.
    return ASGIResponse(body=msgspec.json.encode(evaluation), media_type=JSON)


async def judge(visit: Visit, asked: EvaluationRequest) -> Evaluation:
    visit.service.readiness.require_warm()
    evaluation = await visit.service.evaluator.evaluate(asked, visit.tenant)
    visit.facts.update(
        evaluation_id=evaluation.id,
        task=evaluation.task,
        outcome=evaluation.status,
        cached=evaluation.cached,
        calls=evaluation.usage.calls,
    )
    return evaluation


ROUTES = [create_evaluation]
