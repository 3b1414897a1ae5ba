"""`POST /v1/integrations/promptfoo`, called as promptfoo's webhook calls it."""

import pytest

from tests.clients.panel import DOUBTFUL, QUESTION, REFUSED, RIGHT, WRONG


def grade(service, output, variables=None, **query):
    body = {"output": output, "context": {"prompt": QUESTION, "vars": variables or {}}, "new": 1}
    return service.client.post("/v1/integrations/promptfoo", json=body, params=query)


@pytest.mark.parametrize(
    ("output", "passes", "status", "reason"),
    [
        (RIGHT, True, "decided", "Verdict: pass"),
        (WRONG, False, "decided", "Verdict: fail"),
        (DOUBTFUL, False, "abstained", "Abstained (low_confidence)"),
    ],
)
def test_only_a_verdict_of_pass_passes(service, output, passes, status, reason):
    reply = grade(service, output).json()

    assert (reply["pass"], reply["score"], reply["status"]) == (passes, float(passes), status)
    assert reply["reason"].startswith(reason)
    assert "sure. As shown." in reply["reason"]


def test_only_a_verdict_gets_a_status_that_promptfoo_can_invert(service):
    statuses = [grade(service, output).status_code for output in (RIGHT, WRONG, DOUBTFUL)]

    assert statuses == [200, 200, 409]


def test_the_reason_names_each_unsupported_claim(service):
    variables = {"docs": ["Mars is red."]}
    reply = grade(service, "Mars is red. It is big.", variables, context_var="docs", claims=True)

    assert reply.json()["reason"].splitlines()[1] == "Unsupported: “It is big.”"


def test_a_failure_is_an_error_and_no_grade(service):
    reply = grade(service, REFUSED)

    assert (reply.status_code, reply.json()["code"]) == (422, "item_rejected")


def test_judges_see_the_prompt_the_criteria_and_only_the_vars_that_are_named(service):
    variables = {"gold": "THE-GOLD", "docs": ["THE-SOURCE"], "token": "THE-SECRET"}
    query = {"criteria": "Short & true?", "reference_var": "gold", "context_var": "docs"}

    reply = grade(service, {"planet": RIGHT}, variables, author="gpt-6-luna", **query)

    shown = "".join(call.system + call.user for call in service.vendor.calls)
    assert reply.json()["pass"]
    assert all(text in shown for text in (QUESTION, "Short & true?", "THE-GOLD", "THE-SOURCE"))
    assert "THE-SECRET" not in shown
    assert "gpt-6-luna" not in {call.model for call in service.vendor.calls}


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ({"critera": "It is true."}, "critera"),
        ({"min_confidence": "2"}, "min_confidence"),
        ({"reference_var": "absent"}, "reference_var"),
        ({"context_var": "number"}, "context"),
        ({"rubric": "absent"}, "rubric"),
        ({"panel": "absent"}, "panel"),
    ],
)
def test_a_mistake_in_the_query_is_named_and_pays_no_judge(service, query, field):
    reply = grade(service, RIGHT, {"number": 7}, **query)

    assert (reply.status_code, reply.json()["field"]) == (422, field)
    assert service.vendor.calls == []
