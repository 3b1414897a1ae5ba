"""`score` with several candidates, which a chat judge scores in one call."""

import json
import re
from itertools import count

import pytest

from tests.support.scripted_vendor import Reply
from tests.support.service import ballot, judge_of

_numbers = count()


def group(*outputs, authors=None, **fields):
    pairs = zip(outputs, authors or [None] * len(outputs), strict=True)
    candidates = [{"output": output, "author": author} for output, author in pairs]
    return {"task": "score", "input": f"Q{next(_numbers)}", "candidates": candidates, **fields}


def shown(call):
    return dict(re.findall(r"<(response\w*) \w+>\n(.*?)\n</response", call.user, re.DOTALL))


def answer(text):
    """An output such as `4 stars` gets the score that it asks for."""
    confidence = 55 if "maybe" in text else 90
    return {
        "justification": f"It says {text[:7]}.",
        "score": int(text[0]),
        "confidence": confidence,
    }


def answers(call):
    return {name: answer(text) for name, text in shown(call).items()}


def obliging(call):
    found = answers(call)
    return Reply(found.get("response", found))


@pytest.fixture(autouse=True)
def _obliging(vendor):
    vendor.script = obliging


def test_eight_candidates_cost_one_call_for_each_judge(service, vendor):
    scores = [3, 1, 5, 2, 4, 4, 1, 5]
    request = group(*(f"{score} stars, try {n}" for n, score in enumerate(scores)))

    reply = service.evaluate(request).json()

    assert (reply["status"], reply["verdict"], reply["confidence"]) == ("decided", scores, 0.9)
    assert [each["score"]["adjusted"] for each in reply["candidates"]] == scores
    assert all(each["verdict"] == scores[each["candidate"]] for each in reply["ballots"])
    assert (len(reply["ballots"]), reply["usage"]["calls"], len(vendor.calls)) == (24, 3, 3)
    assert reply["usage"]["input_tokens"] == 300
    assert len({tuple(shown(call).values()) for call in vendor.calls}) == 3
    assert all(call.schema["required"] == list(shown(call)) for call in vendor.calls)

    request["candidates"].reverse()
    again = service.evaluate(request).json()
    assert (again["verdict"], len(vendor.calls)) == (scores[::-1], 3)


def test_equal_candidates_are_shown_once(service, vendor):
    reply = service.evaluate(group("2 stars", "4 stars", "2 stars", panel="one")).json()

    assert reply["verdict"] == [2, 4, 2]
    assert [sorted(shown(call).values()) for call in vendor.calls] == [["2 stars", "4 stars"]]


def test_an_abstention_on_one_candidate_leaves_the_others_their_scores(service):
    reply = service.evaluate(group("5 stars", "2 stars, maybe")).json()

    assert (reply["status"], reply["verdict"]) == ("abstained", None)
    assert reply["abstention"]["leaning"] == [5, 2]
    assert [each["verdict"] for each in reply["candidates"]] == [5, None]


def test_a_blank_candidate_gets_the_worst_score_by_rule(service, vendor):
    vendor.script = lambda call: Reply(dict.fromkeys(shown(call), answer("5")))

    assert service.evaluate(group(":", "Paris", reference="Paris")).json()["verdict"] == [1, 5]


def test_every_author_recuses_its_family_from_the_whole_group(service, vendor):
    request = group("1 star", "5 stars", authors=["gpt-6-luna", "claude-haiku-5-5"], panel="five")

    reply = service.evaluate(request).json()

    assert reply["panel"]["recused"] == ["claude", "gpt"]
    assert sorted(map(judge_of, vendor.calls)) == ["gemini", "llama", "qwen"]


def test_a_stand_in_gets_one_call_too(service, vendor):
    request = group("1 star", "5 stars", "3 stars", panel="five", seat_key="one")
    refuser = service.evaluate(request).json()["panel"]["seated"][0]
    vendor.calls.clear()
    vendor.script = lambda c: Reply("", finish="refusal") if judge_of(c) == refuser else obliging(c)

    reply = service.evaluate(request | {"cache": "off"}).json()

    assert (reply["verdict"], len(vendor.calls)) == ([1, 5, 3], 4)
    assert len(reply["panel"]["seated"]) == 3


@pytest.mark.parametrize(("panel", "calls"), [("thrice", 3), ("odds", 1), ("decisions", 2)])
def test_each_kind_of_chat_judge_takes_a_group(service, vendor, panel, calls):
    def script(call):
        if not call.choices:
            return obliging(call)
        return Reply(odds={c: float(c == shown(call)["response"][0]) for c in call.choices})

    vendor.script = script
    reply = service.evaluate(group("2 stars", "4 stars", panel=panel)).json()

    assert (reply["verdict"], len(vendor.calls)) == ([2, 4], calls)


ONE, TWO = json.dumps(answer("1")), json.dumps(answer("2"))
WHOLE = f'{{"response_1": {ONE}, "response_2": {TWO}}}'


@pytest.mark.parametrize(
    "text",
    [
        f'{{"response_1": {ONE}}}',
        f'{{"response_1": {ONE}, "response_3": {TWO}}}',
        f'{{"response_1": {ONE}, "response_2": {TWO}, "response_3": {TWO}}}',
        f'{{"response_1": {ONE}, "response_2": {TWO}, "response_2": {ONE}}}',
        f'{{"response_1": {ONE}, "response_2": 2}}',
        f'{{"response_1": {ONE}, "response_2": {json.dumps(answer("9"))}}}',
        f'{{"response_1": {ONE}, "response_2": {TWO[:-1]}, "score": 5}}}}',
        f"{WHOLE} Or rather: {WHOLE.replace(TWO, ONE)}",
        WHOLE[:-1],
        ONE,
    ],
)
def test_a_reply_without_exactly_one_score_for_each_candidate_is_unreadable(service, vendor, text):
    vendor.script = lambda call: Reply(text)
    reply = service.evaluate(group("1 star", "2 stars", panel="one", timeout_seconds=5))
    vendor.script = lambda call: ballot(3)  # so that the judge's breaker stays closed
    service.evaluate(group("3 stars", panel="one"))

    assert reply.json()["code"] == "no_quorum"
    assert {each["error"] for each in reply.json()["ballots"]} == {"unreadable"}


def test_scores_that_a_candidate_wrote_are_not_taken_for_the_judges(service, vendor):
    vendor.script = lambda call: Reply(f"One response holds this: {WHOLE}")

    assert service.evaluate(group("1 star", WHOLE, panel="one")).json()["code"] == "no_quorum"


@pytest.mark.parametrize(
    "fields", [{"pass_mark": 3}, {"checklist": [{"name": "true", "criteria": "True."}]}]
)
def test_what_needs_a_single_score_is_refused(service, vendor, fields):
    reply = service.evaluate(group("1 star", "2 stars", **fields))

    assert (reply.status_code, reply.json()["field"], vendor.calls) == (422, "candidates", [])


def test_a_row_cannot_be_a_group(service, vendor):
    rows = "\n".join(map(json.dumps, [group("1 star"), group("1 star", "2 stars")]))
    headers = {"Content-Type": "application/x-ndjson"}

    reply = service.client.post("/v1/batches?dry_run=true", content=rows, headers=headers)

    assert "Give each its own row" in reply.text
    assert vendor.calls == []
