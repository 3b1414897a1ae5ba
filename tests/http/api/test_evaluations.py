"""A request in, and a verdict, an abstention or a fault out."""

import pytest

from tests.support.scripted_vendor import Reply
from tests.support.service import ballot, check, compare, fair, judge_of, vote


@pytest.mark.parametrize(
    ("asked", "verdict", "calls"),
    [
        (check(), "pass", 3),
        (check("poor"), "fail", 3),
        (check(task="score"), 5, 3),
        (compare(), "a", 6),
        (compare("poor", "GOOD"), "b", 6),
        (compare("GOOD one", "GOOD two"), "tie", 6),
    ],
)
def test_each_task_is_decided_over_three_wire_formats(service, vendor, asked, verdict, calls):
    reply = service.evaluate(asked).json()

    assert (reply["status"], reply["verdict"], reply["confidence"]) == ("decided", verdict, 0.9)
    assert {call.wire for call in vendor.calls} == {"openai", "anthropic", "gemini"}
    assert [each["justification"] for each in reply["ballots"]] == ["As shown."] * calls
    each = {"calls": calls / 3, "input_tokens": 100 * calls / 3, "output_tokens": 20 * calls / 3}
    each["cost_usd"] = pytest.approx(0.0002 * calls / 3)
    assert reply["usage"] == {
        "by_judge": dict.fromkeys(("gpt", "claude", "gemini"), each),
        "calls": calls,
        "input_tokens": 100 * calls,
        "output_tokens": 20 * calls,
        "cost_usd": pytest.approx(0.0002 * calls),
    }


def test_swapping_the_candidates_mirrors_the_verdict_and_costs_no_call(service, vendor):
    vendor.script = lambda call: ballot(
        fair(call).text["verdict"], 95 if fair(call).text["verdict"] == "A" else 75
    )
    first = service.evaluate(compare("GOOD mirror", "poor mirror")).json()
    second = service.evaluate(compare("poor mirror", "GOOD mirror")).json()

    assert (first["verdict"], second["verdict"]) == ("a", "b")
    assert first["score"] == {
        "raw": 0.95,
        "adjusted": 0.85,
        "adjustments": [{"kind": "position", "delta": -0.1}],
    }
    assert second["score"]["adjusted"] == 0.15
    assert (len(vendor.calls), second["cached"], second["usage"]["calls"]) == (6, True, 0)


def test_judges_who_always_pick_the_first_give_an_abstention(service, vendor):
    vendor.script = vote("A", 99)
    response = service.evaluate(compare())

    reply = response.json()
    assert (response.status_code, reply["status"], reply["verdict"]) == (200, "abstained", None)
    assert reply["abstention"]["reason"] == "position_inconsistent"


def test_the_authors_family_is_recused_and_never_learns_the_name(service, vendor):
    candidate = {"output": "As ChatGPT, I find this GOOD.", "author": "azure/GPT-4o-2024-08-06"}
    reply = service.evaluate(check(candidates=[candidate], panel="five")).json()

    assert reply["panel"]["recused"] == ["gpt"]
    assert len(reply["panel"]["seated"]) == 3
    assert "gpt" not in map(judge_of, vendor.calls)
    assert not any("gpt" in call.user.lower() for call in vendor.calls)


def test_a_lone_conflicted_judge_warns_or_abstains_as_asked(service, vendor):
    asked = check(candidates=[{"output": "GOOD own", "author": "gpt-6-luna"}], panel="one")
    refused = service.evaluate(asked | {"conflicts": "abstain"}).json()
    assert (refused["abstention"]["reason"], vendor.calls) == ("conflicted", [])

    allowed = service.evaluate(asked).json()
    assert allowed["panel"]["conflicted"] == ["gpt"]
    assert {warning["code"] for warning in allowed["warnings"]} == {
        "single_family",
        "self_preference_uncorrected",
    }


def test_too_few_answers_are_a_fault_with_ballots_that_is_never_cached(service, vendor):
    asked = check()
    vendor.script = lambda call: fair(call) if judge_of(call) == "gpt" else Reply("Hmm.")
    response = service.evaluate(asked)

    problem = response.json()
    assert (response.status_code, problem["code"], problem["retryable"]) == (503, "no_quorum", True)
    assert int(response.headers["retry-after"]) >= 1
    assert sorted(b.get("error", "") for b in problem["ballots"]) == ["", *["unreadable"] * 2]
    assert problem["usage"]["calls"] == len(vendor.calls) == 5

    vendor.script = fair
    assert service.evaluate(asked).json()["usage"]["calls"] == 2


def test_a_repeat_is_free_and_echoes_its_own_metadata(service, vendor):
    asked = check()
    first = service.evaluate(asked | {"metadata": {"run": 1}}).json()
    again = service.evaluate(asked | {"metadata": {"run": [2, None]}}).json()

    assert (first["cached"], again["cached"], len(vendor.calls)) == (False, True, 3)
    assert again["metadata"] == {"run": [2, None]}
    assert again["usage"] == {"calls": 0, "input_tokens": 0, "output_tokens": 0, "cost_usd": 0}
    assert again["id"] != first["id"]


def test_a_new_threshold_costs_no_call(service, vendor):
    asked = check()
    service.evaluate(asked)
    stricter = service.evaluate(asked | {"min_confidence": 0.95}).json()

    assert stricter["abstention"]["reason"] == "low_confidence"
    assert (stricter["abstention"]["leaning"], len(vendor.calls)) == ("pass", 3)


@pytest.mark.parametrize("field", ["input", "criteria", "reference", "context", "persona"])
def test_whatever_a_judge_sees_is_part_of_the_cache_key(service, vendor, field):
    asked = check()
    service.evaluate(asked | {field: "the first wording"})
    reply = service.evaluate(asked | {field: "the second wording"}).json()

    assert reply["usage"]["calls"] == 3
    assert all("the second wording" in call.user for call in vendor.calls[3:])


def test_refresh_replaces_what_is_cached_and_off_leaves_it(service, vendor):
    asked = check()

    def verdict(mode):
        return service.evaluate(asked | {"cache": mode}).json()["verdict"]

    assert verdict("use") == "pass"
    vendor.script = vote("fail")
    assert [verdict(mode) for mode in ("off", "use", "refresh")] == ["fail", "pass", "fail"]
    vendor.script = fair
    assert verdict("use") == "fail"


def test_a_conversation_with_tool_calls_reaches_the_judges(service, vendor):
    call = {"id": "call_1", "function": {"name": "weather", "arguments": '{"city": "Åre"}'}}
    trajectory = [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "call_1", "content": "雪"},
        {"role": "assistant", "content": "GOOD skiing."},
    ]
    reply = service.evaluate(check(trajectory, input=[{"role": "user", "content": "Snow?"}]))

    assert reply.json()["verdict"] == "pass"
    for shown in ("Snow?", 'weather({"city": "Åre"})', "雪"):
        assert all(shown in call.user for call in vendor.calls)


def test_the_catalog_lists_judges_and_panels_but_no_address(service, vendor):
    judges = service.client.get("/v1/judges")
    panels = {panel["name"]: panel for panel in service.client.get("/v1/panels").json()["panels"]}

    assert {j["name"]: j["families"] for j in judges.json()["judges"]}["llama"] == ["meta"]
    assert vendor.url not in judges.text
    assert (panels["five"]["seats"], panels["five"]["quorum"]) == (3, 2)


def test_a_rate_is_corrected_from_counts(service):
    counts = {
        "judged": {"positive": 400, "total": 1000},
        "labelled": {"tp": 180, "fn": 20, "tn": 140, "fp": 60},
    }
    response = service.client.post("/v1/rates", json=counts)

    assert response.status_code == 200
    assert [round(end, 4) for end in response.json()["interval"]] == [0.0564, 0.2627]
