import time

import pytest

from tests.faults.rig import CALL_USD, HANG, Gate, Load, at_once, begin, failures, in_turn, warnings
from tests.support.redis_servers import wait_until
from tests.support.scripted_vendor import Reply
from tests.support.service import compare, fair

DOWN = Reply(status=503)
GIBBERISH = Reply("I like it.")


def test_two_of_five_vendors_down_lose_no_request(service, bench):
    with Load(service, lambda: bench.ask(5, compare)) as load:
        load.run_for(10)
        bench.scripts = {"gpt": DOWN, "claude": Reply(drop=True)}
        wait_until(lambda: all(bench.health(service, name)["last_error"] for name in bench.scripts))
        load.run_for(60)

    assert set(load.outcomes) == {"a"}
    for name in bench.scripts:
        service.wait_for_log("judge_down", judge=bench.judge(name), error="unavailable")


def test_one_deadline_covers_every_call_and_its_504_carries_the_ballots(service, bench):
    bench.scripts = {"gpt": HANG, "claude": in_turn(DOWN, HANG)}

    response = service.evaluate(bench.ask(3, timeout_seconds=1.5))

    assert (response.status_code, response.json()["code"]) == (504, "deadline_exceeded")
    assert failures(response) == {"gpt": "timeout", "claude": "timeout"}
    assert [ballot["outcome"] for ballot in response.json()["ballots"]].count("vote") == 1
    assert response.json()["usage"]["calls"] == len(bench.calls()) == 4


def test_a_passing_fault_is_retried_and_usage_counts_every_call(service, bench):
    bench.scripts = {"gpt": in_turn(DOWN, Reply(drop=True)), "claude": in_turn(GIBBERISH)}

    response = service.evaluate(bench.ask(3))

    assert (response.json()["verdict"], failures(response)) == ("pass", {})
    assert len(bench.calls()) == 6
    usage = response.json()["usage"]
    assert sum(each["calls"] for each in usage.pop("by_judge").values()) == 6
    assert usage == {
        "calls": 6,
        "input_tokens": 400,
        "output_tokens": 80,
        "cost_usd": pytest.approx(4 * CALL_USD),
    }


def test_too_few_answers_are_a_503_that_is_never_cached(service, bench):
    bench.scripts = {"gpt": DOWN, "claude": DOWN}
    request = bench.ask(3)

    response = service.evaluate(request)
    assert (response.status_code, response.json()["code"]) == (503, "no_quorum")
    assert int(response.headers["retry-after"]) >= 1
    assert len(bench.calls("gpt")) == 3

    bench.scripts = {}
    again = service.evaluate(request).json()
    assert (again["verdict"], again["usage"]["calls"]) == ("pass", 2)


@pytest.mark.parametrize("status", [429, 503])
def test_a_retry_comes_no_sooner_than_the_vendor_asked(service, bench, status):
    script, arrivals = in_turn(Reply(status=status, headers={"retry-after-ms": "400"})), []
    bench.scripts["gpt"] = lambda call: arrivals.append(time.monotonic()) or script(call)

    assert service.evaluate(bench.ask(1)).json()["verdict"] == "pass"
    assert arrivals[1] - arrivals[0] >= 0.39


def test_retries_stop_when_the_budget_is_spent(service, bench):
    seen = set()

    def fail_first_try(call):
        is_retry = call.user in seen
        seen.add(call.user)
        return fair(call) if is_retry else Reply(status=429, headers={"retry-after": "0"})

    bench.scripts["gpt"] = fail_first_try
    statuses = [r.status_code for r in at_once(service, [bench.ask(1) for _ in range(50)])]

    retries = len(bench.calls()) - 50
    assert 30 <= retries <= 30 + 50 / 5
    assert (statuses.count(200), statuses.count(503)) == (retries, 50 - retries)


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (Reply(status=401), "unauthorized"),
        (Reply(status=429, body={"error": {"code": "insufficient_quota"}}), "quota"),
        (Reply(status=404), "retired"),
    ],
)
def test_what_only_the_operator_can_mend_is_a_502_and_is_not_retried(service, bench, reply, error):
    bench.script_all(reply)

    response = service.evaluate(bench.ask(3))

    assert (response.status_code, response.json()["retryable"]) == (502, False)
    assert set(failures(response).values()) == {error}
    assert len(bench.calls()) == 3


@pytest.mark.parametrize(
    ("reply", "error", "calls"),
    [
        (GIBBERISH, "unreadable", 2),
        (Reply("x" * 3 * 2**20), "unreadable", 1),
        (Reply(finish="refusal"), "refused", 1),
        (Reply(finish="length"), "truncated", 1),
        (Reply(status=400), "unavailable", 1),
    ],
    ids=["unreadable", "oversized", "refused", "truncated", "rejected"],
)
def test_an_items_own_fault_gets_its_tries_and_never_opens_the_breaker(
    service, bench, reply, error, calls
):
    bench.scripts["gpt"] = reply

    for _ in range(6):
        assert failures(service.evaluate(bench.ask(1))) == {"gpt": error}

    assert len(bench.calls()) == 6 * calls
    assert bench.health(service, "gpt")["breaker"] == "closed"


def test_the_breaker_opens_probes_and_closes(service, bench):
    judge = bench.judge("gpt")
    bench.scripts["gpt"] = Reply(status=401)
    for _ in range(6):
        response = service.evaluate(bench.ask(3))
    assert (response.json()["verdict"], failures(response)) == ("pass", {"gpt": "unauthorized"})
    assert len(bench.calls("gpt")) == 5
    assert service.metric("venire_judge_breaker_open", judge=judge) == 1

    bench.scripts["gpt"] = gate = Gate()
    wait_until(lambda: bench.health(service, "gpt")["breaker"] == "probing")
    probe = begin(service, bench.ask(3, compare))
    gate.wait_for(2)
    assert warnings(service.evaluate(bench.ask(3))) == ["short_handed"]
    gate.open()

    assert (warnings(probe.result()), gate.peak) == ([], 2)
    assert warnings(service.evaluate(bench.ask(3))) == []
    events = [line["event"] for line in service.logs() if line.get("judge") == judge]
    assert events == ["judge_down", "judge_up"]


@pytest.mark.parametrize("status", [429, 400])
def test_a_call_that_is_turned_away_is_no_sign_of_health(service, bench, status):
    turned_away = Reply(status=status, headers={"retry-after": "0", "x-should-retry": "false"})
    bench.scripts["gpt"] = in_turn(*[Reply(status=404)] * 4, turned_away, Reply(status=404))

    for _ in range(6):
        service.evaluate(bench.ask(1))

    assert service.metric("venire_judge_breaker_open", judge=bench.judge("gpt")) == 1


def test_calls_that_queued_are_not_sent_once_the_breaker_opens(service, benches):
    bench = benches["single"]
    bench.scripts["gpt"] = Reply(status=401, delay=0.05)

    responses = at_once(service, [bench.ask(1) for _ in range(15)])

    assert {response.status_code for response in responses} == {502}
    assert len(bench.calls()) == 5


def test_a_short_handed_reply_is_not_cached_as_whole(replicas, bench):
    first, second = replicas
    bench.scripts["gpt"] = Reply(status=401)
    request = bench.ask(3)
    for _ in range(6):  # by the last, the breaker is open, so that no call is made at all
        short = first.evaluate(request)
        assert (warnings(short), short.json()["cached"]) == (["short_handed"], False)
    assert short.json()["usage"]["calls"] == 0

    bench.scripts = {}
    whole = second.evaluate(request)
    assert (warnings(whole), len(whole.json()["panel"]["seated"])) == ([], 3)
    assert whole.json()["usage"]["calls"] == 1
