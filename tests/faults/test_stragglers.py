import pytest

from tests.faults.rig import HANG, NAMES, Gate, at_once, begin, failures, in_turn, warnings
from tests.support.redis_servers import wait_until
from tests.support.scripted_vendor import Reply
from tests.support.service import compare, fair

# Longer than a test may run, so that a reply cannot be the deadline's doing, nor half time's.
NO_HURRY = {"timeout_seconds": 600}


@pytest.fixture(scope="module", autouse=True)
def cold_requests(running, unused_benches):
    """Each takes ten seconds, so they run beside this module's other tests."""
    futures = {}
    for size, hung in [(3, NAMES[:1]), (5, NAMES[:2])]:
        bench = next(unused_benches)
        request, seated = seat(running[1], bench, size, cache="off")
        bench.scripts = dict.fromkeys(seated[: len(hung)], HANG)
        futures[size] = set(bench.scripts), begin(running[0], request)
    return futures


def seat(service, bench, size, *build, **fields):
    """Return a new request, and who will sit on it."""
    fields |= {"seat_key": "the same judges", **NO_HURRY}
    seated = service.evaluate(bench.ask(size, *build, **fields)).json()["panel"]["seated"]
    return bench.ask(size, *build, **fields), [name.rpartition("-")[2] for name in seated]


def learn_latency(service, bench, size, name):
    wait_until(
        lambda: (
            service.evaluate(bench.ask(size)) and bench.health(service, name)["p95_latency_seconds"]
        )
    )


def test_a_straggler_is_hedged_and_its_late_answer_is_kept(service, bench):
    request, (slow, *_) = seat(service, bench, 5)
    learn_latency(service, bench, 5, slow)
    bench.scripts[slow] = gate = Gate()

    hedged = service.evaluate(request)

    assert gate.held == 1
    assert (hedged.json()["verdict"], hedged.json()["usage"]["calls"]) == ("pass", 4)
    assert (len(hedged.json()["panel"]["seated"]), warnings(hedged)) == (3, [])
    assert bench.judge(slow) not in hedged.json()["panel"]["seated"]
    assert bench.health(service, slow)["last_error"] is None

    answered = service.metric("venire_judge_calls_total", judge=bench.judge(slow))
    gate.open()
    wait_until(
        lambda: service.metric("venire_judge_calls_total", judge=bench.judge(slow)) > answered
    )
    again = service.evaluate(request | {"min_confidence": 0.6}).json()
    assert bench.judge(slow) in again["panel"]["seated"]
    assert again["usage"]["calls"] == 0


def test_a_hung_judge_never_costs_the_verdict_and_is_soon_left_out(service, bench):
    learn_latency(service, bench, 3, "gpt")
    bench.scripts["gpt"] = HANG

    for response in at_once(service, [bench.ask(3, **NO_HURRY) for _ in range(5)]):
        assert (response.json()["verdict"], failures(response)) == ("pass", {"gpt": "timeout"})
        assert warnings(response) == ["short_handed"]

    service.wait_for_log("judge_down", judge=bench.judge("gpt"), error="timeout")


def test_a_quorum_decides_at_the_deadline_and_haste_is_not_held_against_a_judge(service, bench):
    bench.scripts["gpt"] = HANG

    for response in at_once(service, [bench.ask(3, timeout_seconds=1.5) for _ in range(6)]):
        assert (response.json()["verdict"], failures(response)) == ("pass", {"gpt": "timeout"})

    assert bench.health(service, "gpt")["last_error"] is None


def test_a_delay_that_every_judge_shares_unseats_none(service, bench):
    learn_latency(service, bench, 3, "gpt")
    bench.script_all(lambda call: fair(call, delay=3.2))
    bench.scripts["gpt"] = lambda call: fair(call, delay=3.4)

    response = service.evaluate(bench.ask(3))

    assert (len(response.json()["panel"]["seated"]), failures(response)) == (3, {})


def test_a_failed_judges_other_order_is_not_waited_for(service, bench):
    request, (failing, *_) = seat(service, bench, 5, compare)
    bench.scripts[failing] = in_turn(HANG, Reply(status=400))

    response = begin(service, request).result(timeout=9)  # sooner than it would count as hung

    assert (response.json()["verdict"], warnings(response)) == ("a", [])
    assert failing in failures(response)


@pytest.mark.parametrize(("size", "seated"), [(3, 2), (5, 3)])
def test_a_judge_that_has_never_answered_is_not_waited_for_long(cold_requests, size, seated):
    hung, future = cold_requests[size]

    response = future.result(timeout=25)

    assert (response.json()["verdict"], len(response.json()["panel"]["seated"])) == ("pass", seated)
    assert failures(response) == dict.fromkeys(hung, "timeout")
