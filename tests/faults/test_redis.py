from contextlib import contextmanager

import pytest

from tests.faults.rig import Gate, Load, begin, wait_for_redis
from tests.support.redis_servers import HOST, RedisCluster, SentinelGroup, free_port, wait_until
from tests.support.service import check, compare


@contextmanager
def frozen(server, service):
    server.freeze()
    try:
        wait_for_redis(service, up=False)
        yield
    finally:
        server.thaw()


@contextmanager
def killed(server, service):
    server.kill()
    try:
        wait_for_redis(service, up=False)
        yield
    finally:
        server.restart()


@contextmanager
def full(server, _):
    client = server.client()
    client.config_set("maxmemory", 1)
    try:
        wait_until(lambda: "errorstat_OOM" in client.info("errorstats"))
        yield
    finally:
        client.config_set("maxmemory", 0)


@contextmanager
def read_only(server, _):
    client = server.client()
    client.replicaof(HOST, free_port())
    try:
        wait_until(lambda: "errorstat_READONLY" in client.info("errorstats"))
        yield
    finally:
        client.replicaof("NO", "ONE")


def share_a_cache(first, second, request):
    return first.evaluate(request).is_success and second.evaluate(request).json()["cached"]


def redis_lines(service):
    return [line for line in service.logs() if line["event"].startswith("redis")]


@pytest.mark.parametrize("fault", [frozen, killed, full, read_only])
def test_a_redis_fault_under_load_loses_no_request(replicas, bench, redis_server, fault):
    service, logged = replicas[0], len(redis_lines(replicas[0]))
    with Load(service, lambda: bench.ask(3, compare)) as load:
        load.run_for(10)
        with fault(redis_server, service):
            load.run_for(40)
            assert service.client.get("/readyz").status_code == 200
            assert share_a_cache(service, service, bench.ask(3))
        load.run_for(10)

    assert set(load.outcomes) == {"a"}
    wait_until(lambda: share_a_cache(*replicas, bench.ask(3)))
    assert len(redis_lines(service)) - logged <= 3


def flip_verdict(client, key, _):
    assert b"fail" in client.get(key)
    client.set(key, client.get(key).replace(b"fail", b"pass"))


DAMAGE = {
    "altered": flip_verdict,
    "cut short": lambda client, key, _: client.set(key, client.get(key)[:30]),
    "another program's": lambda client, key, _: client.set(key, '{"verdict": "pass"}'),
    "another item's": lambda client, key, other: client.set(key, client.get(other)),
    "another type": lambda client, key, _: client.pipeline().delete(key).rpush(key, 1).execute(),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_corrupt_or_foreign_entry_is_a_miss(replicas, bench, redis_server, damage):
    client = redis_server.client()

    def entries_of(request):
        def entries():
            return {key for kind in ("ballot", "reply") for key in client.keys(f"venire:{kind}:*")}

        before = entries()
        replicas[0].evaluate(request)
        return wait_until(lambda: len(new := entries() - before) == 2 and sorted(new))

    request = bench.ask(1, check, "poor")
    for key, other in zip(entries_of(request), entries_of(bench.ask(1)), strict=True):
        damage(client, key, other)

    reply = replicas[1].evaluate(request).json()

    assert (reply["verdict"], reply["usage"]["calls"]) == ("fail", 1)


@pytest.mark.parametrize("topology", [SentinelGroup, RedisCluster])
def test_the_service_runs_on(topology, start, bench, as_tenant):
    with (
        topology() as group,
        start(1, only=bench, redis_url=group.url, cache={"memory_bytes": 0}) as (service,),
    ):
        masters = [group.master] if topology is SentinelGroup else group.nodes
        clients = [master.client() for master in masters]

        def stored():
            return {key.decode().split(":")[1] for each in clients for key in each.keys("venire:*")}

        bench.scripts["gpt"] = gate = Gate()
        request = bench.ask(3, compare)
        first = begin(service, request)
        wait_until(lambda: "lease" in stored())
        gate.open()
        assert (first.result().json()["verdict"], len(bench.calls())) == ("a", 6)
        assert service.evaluate(request).json()["cached"]

        for headers in map(as_tenant, ["paced-shared", "capped-shared"]):
            responses = [service.evaluate(bench.ask(1), headers=headers) for _ in range(4)]
            assert [response.status_code for response in responses] == [200, 200, 200, 429]
        assert stored() >= {"ballot", "reply", "rate", "spend"}

        with Load(service, lambda: bench.ask(3), callers=2) as load:
            load.run_for(5)
            masters[0].kill()
            wait_for_redis(service, up=False)
            load.run_for(20)
        assert set(load.outcomes) == {"pass"}
        if topology is SentinelGroup:
            wait_until(lambda: share_a_cache(service, service, bench.ask(1)))
            assert group.replica.client().info()["role"] == "master"
