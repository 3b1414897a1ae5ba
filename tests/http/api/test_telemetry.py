"""What a request leaves in the log and in the metrics."""

import pytest

from tests.support.service import check, compare, vote

TRACE_ID = "4bf92f3577b34da6a3ce929d0e0e4736"


def test_a_request_leaves_one_line_with_its_ids(service):
    headers = {"X-Request-ID": "mine-1", "traceparent": f"00-{TRACE_ID}-00f067aa0ba902b7-01"}
    response = service.evaluate(check(), headers=headers)
    line = service.wait_for_log("request", request_id="mine-1")

    assert response.headers["x-request-id"] == "mine-1"
    assert (line["trace_id"], line["evaluation_id"]) == (TRACE_ID, response.json()["id"])
    assert (line["status"], line["outcome"], line["calls"]) == (200, "decided", 3)
    assert service.output.count("mine-1") == 1


@pytest.mark.parametrize("given", ['a "quoted" id', "x" * 500, b"\xff"])
def test_an_unfit_request_id_is_replaced(service, given):
    made = service.client.get("/healthz", headers={"X-Request-ID": given}).headers["x-request-id"]

    assert made.isalnum()
    assert service.wait_for_log("request", request_id=made)["route"] == "/healthz"


def test_no_caller_text_reaches_the_log_or_the_metrics(service):
    word = "zeugma"
    candidates = [{"output": word, "author": word}]
    service.evaluate(check(candidates=candidates, criteria=word, metadata={word: word}))
    for wrong in ({"task": word}, {"panel": word}, {"cache": word}):
        assert word not in service.evaluate(check(**wrong)).text
    service.evaluate(check(**{word: 1}))
    service.client.get(f"/v1/{word}?{word}", headers={"X-Request-ID": "last-1"})
    service.wait_for_log("request", request_id="last-1")

    assert word not in service.output + service.client.get("/metrics").text


def test_an_evaluation_is_counted_in_every_way(service, vendor):
    expected = [
        ("venire_requests_total", {"route": "/v1/evaluations", "status": "200"}, 2),
        ("venire_evaluations_total", {"task": "compare", "status": "abstained"}, 2),
        ("venire_abstentions_total", {"reason": "position_inconsistent"}, 2),
        ("venire_confidence_count", {"task": "compare"}, 2),
        ("venire_judge_calls_total", {"judge": "gpt"}, 2),
        ("venire_judge_latency_seconds_count", {"judge": "gpt"}, 2),
        ("venire_judge_tokens_total", {"judge": "gpt", "direction": "output"}, 40),
        ("venire_judge_cost_usd_total", {"judge": "gpt"}, 0.0004),
        ("venire_judge_position_flips_total", {"judge": "gpt"}, 1),
        ("venire_cache_lookups_total", {"cache": "reply", "result": "miss"}, 1),
        ("venire_cache_lookups_total", {"cache": "reply"}, 2),
    ]
    before = [service.metric(name, **labels) for name, labels, _ in expected]
    vendor.script, asked = vote("A"), compare()
    service.evaluate(asked)
    service.evaluate(asked)

    for (name, labels, rise), earlier in zip(expected, before, strict=True):
        assert service.metric(name, **labels) - earlier == pytest.approx(rise), name


def test_every_metric_is_named_for_the_service(service):
    lines = service.client.get("/metrics").text.splitlines()
    assert {line.partition("_")[0] for line in lines if not line.startswith("#")} == {"venire"}
