"""`POST /v1/integrations/promptfoo`."""

from typing import Any, assert_never

import msgspec
from litestar import post
from msgspec import structs

from venire._http.context import ApiRequest, context_of
from venire._http.incoming import read_json, read_query
from venire._http.operation import Content, Operation
from venire._http.outgoing import Reply, json_reply
from venire._http.routes.evaluations import JUDGING_PROBLEMS, judge
from venire._panel.claims.wording import claims_to_fix
from venire._schema.api.ballots import AbstentionBallot, Ballot, FailureBallot, VoteBallot
from venire._schema.api.evaluation import Evaluation
from venire._schema.api.promptfoo import PromptfooGrade, PromptfooQuery, PromptfooRequest
from venire._schema.api.request import EvaluationRequest
from venire._schema.decoding import invalid
from venire._schema.errors import ProblemError

_EXAMPLE = {"output": "Jupiter.", "context": {"prompt": "Which planet is largest?", "vars": {}}}
_ABSTAINED = 409
_GRADE = Operation(
    body=Content(PromptfooRequest, examples={"a webhook call": _EXAMPLE}),
    query=PromptfooQuery,
    replies={200: Content(PromptfooGrade), _ABSTAINED: Content(PromptfooGrade)},
    problems=JUDGING_PROBLEMS,
)


@post("/v1/integrations/promptfoo", operation=_GRADE)
async def grade_for_promptfoo(request: ApiRequest) -> Reply:
    """Check an output for promptfoo's `webhook` assertion.

    Only a verdict of `pass` passes. Where too few judges answer, the reply is an error. An
    abstention has the status 409, since `not-webhook` would turn any 200 without a pass into one.
    """
    context, query = context_of(request), read_query(request, PromptfooQuery)
    asked = _check_of(await read_json(request, PromptfooRequest), query)
    grade = _grade_of(await judge(context, asked))
    return json_reply(grade, status=200 if grade.status == "decided" else _ABSTAINED)


def _check_of(call: PromptfooRequest, query: PromptfooQuery) -> EvaluationRequest:
    fields = {name: value for name, value in structs.asdict(query).items() if value is not None}
    for field in ("reference", "context"):
        if name := fields.pop(f"{field}_var", None):
            fields[field] = _var(call, name, parameter=f"{field}_var")
    fields |= {"task": "check", "input": call.context.prompt}
    fields["candidates"] = [{"output": call.output, "author": fields.pop("author", None)}]
    try:
        return msgspec.convert(fields, EvaluationRequest)
    except msgspec.ValidationError as error:
        raise invalid(EvaluationRequest, error) from None


def _var(call: PromptfooRequest, name: str, *, parameter: str) -> Any:
    """Judging without it would answer another question than the one asked."""
    if (value := call.context.vars.get(name)) in (None, ""):
        detail = f"The test has no value for the var that `{parameter}` names."
        raise ProblemError("invalid_request", detail, field=parameter)
    return value


def _grade_of(evaluation: Evaluation) -> PromptfooGrade:
    if abstention := evaluation.abstention:
        headline = f"Abstained ({abstention.reason}): {abstention.detail}"
    else:
        headline = f"Verdict: {evaluation.verdict}, with confidence {evaluation.confidence:.2f}."
    warnings = (f"Warning ({warning.code}): {warning.detail}" for warning in evaluation.warnings)
    passes = evaluation.verdict == "pass"
    return PromptfooGrade(
        passes=passes,
        # Not the probability: a test's `threshold` overrides `pass`, and could let a fail through.
        score=float(passes),
        reason="\n".join(
            [headline, *claims_to_fix(evaluation), *map(_line_of, evaluation.ballots), *warnings]
        ),
        status=evaluation.status,
        evaluation_id=evaluation.id,
    )


def _line_of(ballot: Ballot) -> str:
    match ballot:
        case VoteBallot():
            said = f"{ballot.verdict}, {ballot.confidence:.0%} sure. {ballot.justification or ''}"
        case AbstentionBallot():
            said = f"abstention. {ballot.justification or ''}"
        case FailureBallot():
            said = f"failure, {ballot.error}. {ballot.detail}"
        case _:
            assert_never(ballot)
    return f"{ballot.judge}: {said}".rstrip()


ROUTES = [grade_for_promptfoo]
