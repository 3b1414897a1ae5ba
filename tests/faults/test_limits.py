import pytest

from tests.faults.rig import HANG, Gate, at_once, begin, failures, wait_for_redis, wait_for_requests
from tests.support.redis_servers import wait_until
from tests.support.scripted_vendor import Reply
from tests.support.service import check


def statuses(services, make_request, headers=None):
    return [service.evaluate(make_request(), headers=headers).status_code for service in services]


def wait_for_spend(redis_server, usd):
    client = redis_server.client()

    def totals():
        return [sum(map(float, client.hvals(key))) for key in client.keys("venire:spend:*")]

    wait_until(lambda: pytest.approx(usd) in totals())


def test_a_429s_cool_down_is_shared_by_replicas(replicas, bench):
    first, second = replicas
    bench.scripts["gpt"] = Reply(status=429, headers={"retry-after": "60"})
    assert failures(first.evaluate(bench.ask(3))) == {"gpt": "rate_limited"}

    response = second.evaluate(bench.ask(1))

    assert (response.status_code, failures(response)) == (503, {"gpt": "rate_limited"})
    assert 30 < int(response.headers["retry-after"]) <= 60
    assert len(bench.calls("gpt")) == 1


def test_a_judge_never_has_more_than_its_concurrency(service, benches):
    bench = benches["narrow"]
    bench.scripts["gpt"] = gate = Gate()
    futures = [begin(service, bench.ask(1)) for _ in range(8)]
    gate.wait_for(2)
    wait_for_requests(service, in_flight=8)
    gate.open()

    assert [future.result().status_code for future in futures] == [200] * 8
    assert gate.peak == 2


def test_the_pool_is_whole_after_a_burst_of_cancellations(service, benches):
    bench = benches["pooled"]
    bench.scripts["gpt"] = stuck = Gate()
    cut = at_once(service, [bench.ask(1, timeout_seconds=0.7) for _ in range(40)])
    assert ({response.status_code for response in cut}, stuck.peak >= 10) == ({504}, True)
    stuck.wait_for(0)  # the vendor saw every connection close

    bench.scripts["gpt"] = gate = Gate()
    futures = [begin(service, bench.ask(1)) for _ in range(10)]
    gate.wait_for(10)
    gate.open()
    assert [future.result().status_code for future in futures] == [200] * 10


@pytest.mark.parametrize(
    ("name", "words", "allowed", "limit"),
    [("paced", 1, 3, "requests_per_minute"), ("metered", 1000, 2, "tokens_per_minute")],
)
def test_a_judges_limits_hold_across_replicas(replicas, benches, name, words, allowed, limit):
    bench = benches[name]

    def request():
        return bench.ask(1, check, "GOOD " * words, cache="off")

    assert statuses(replicas * 2, request) == [200] * allowed + [503] * (4 - allowed)
    assert limit in replicas[0].evaluate(request()).json()["ballots"][0]["detail"]
    assert len(bench.calls()) == allowed


@pytest.mark.parametrize(
    ("tenant", "limit"),
    [("paced-shared", "requests_per_minute"), ("capped-shared", "daily_spend_usd")],
)
def test_a_tenants_limits_hold_across_replicas(replicas, bench, as_tenant, tenant, limit):
    headers = as_tenant(tenant)
    assert statuses(replicas * 3, lambda: bench.ask(1), headers) == [200] * 3 + [429] * 3

    refusal = replicas[0].evaluate(bench.ask(1), headers=headers)
    assert refusal.json()["limit"] == limit
    assert int(refusal.headers["retry-after"]) >= 1
    assert len(bench.calls()) == 3
    assert replicas[0].evaluate(bench.ask(1)).status_code == 200


def test_limits_fall_back_to_each_replica_while_redis_is_down(
    replicas, bench, redis_server, as_tenant
):
    first, second = replicas
    paced, capped = as_tenant("paced-alone"), as_tenant("capped-alone")
    redis_server.kill()
    try:
        wait_for_redis(*replicas, up=False)
        for service, headers in [(first, paced), (second, paced), (first, capped)]:
            assert statuses([service] * 4, lambda: bench.ask(1), headers) == [200] * 3 + [429]
    finally:
        redis_server.restart()

    wait_for_redis(*replicas)
    assert statuses([first], lambda: bench.ask(1), capped) == [429]
    wait_for_spend(redis_server, 0.0006)
    assert statuses([second], lambda: bench.ask(1), capped) == [429]


def test_a_call_that_lands_after_the_reply_counts_toward_the_cap(
    replicas, bench, redis_server, as_tenant
):
    headers = as_tenant("capped-late")
    terms = {"seat_key": "the same judges", "timeout_seconds": 3}
    seated = replicas[0].evaluate(bench.ask(5, **terms)).json()["panel"]["seated"]
    bench.scripts[seated[0].rpartition("-")[2]] = gate = Gate()

    usage = replicas[0].evaluate(bench.ask(5, **terms), headers=headers).json()["usage"]
    gate.open()

    assert (usage["calls"], usage["cost_usd"]) == (4, pytest.approx(0.0006))
    wait_for_spend(redis_server, 0.0008)


def test_calls_cut_off_by_a_short_deadline_do_not_slip_under_the_cap(service, bench, as_tenant):
    headers = as_tenant("capped-hasty")
    bench.script_all(HANG)

    assert service.evaluate(bench.ask(3, timeout_seconds=0.5), headers=headers).status_code == 504

    assert len(bench.calls()) == 3
    assert service.evaluate(bench.ask(3, timeout_seconds=0.5), headers=headers).status_code == 429
