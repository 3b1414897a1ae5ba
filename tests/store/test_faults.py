import asyncio

import pytest

from tests.support.redis_servers import (
    HOST,
    DelayingProxy,
    RedisServer,
    busy_loop,
    eventually,
    free_port,
)
from venire._schema.errors import StoreError


def fails_at_once(reply):
    return reply.done() and isinstance(reply.exception(), StoreError)


def events(logs):
    return [line["event"] for line in logs]


@pytest.mark.parametrize(("harm", "heal"), [("kill", "restart"), ("freeze", "thaw")])
async def test_an_outage_fails_at_once_is_logged_once_and_heals(opened, server, logs, harm, heal):
    changes = []
    async with opened(server.url, on_change=changes.append) as store:
        await eventually(lambda: store.available)
        getattr(server, harm)()
        replies = [store.run("GET", "k") for _ in range(50)]
        outcomes = await asyncio.gather(*replies, return_exceptions=True)
        assert all(isinstance(outcome, StoreError) for outcome in outcomes)
        for _ in range(10):
            assert fails_at_once(store.run("GET", "k"))
            assert fails_at_once(store.run_durable("GET", "k"))
            await asyncio.sleep(0.05)
        assert not (await store.diagnose()).reachable

        getattr(server, heal)()
        await eventually(lambda: store.available)
        assert await store.run("PING") == await store.run_durable("PING") == b"PONG"
    assert changes == [True, False, True]
    assert events(logs) == ["redis_down", "redis_up"]


@pytest.mark.parametrize(("harm", "heal"), [("kill", "restart"), ("freeze", "thaw")])
async def test_a_store_opens_during_an_outage_and_joins_later(opened, server, harm, heal):
    getattr(server, harm)()
    async with opened(server.url) as store:
        assert fails_at_once(store.run("PING"))
        getattr(server, heal)()
        assert await eventually(lambda: store.run("PING")) == b"PONG"


async def test_a_store_closes_while_redis_is_frozen(opened, server):
    async with opened(server.url) as store:
        await eventually(lambda: store.run_durable("PING"))
        server.freeze()
        reply = store.run_durable("PING")
    assert fails_at_once(reply)


async def test_a_write_whose_reply_was_lost_is_not_sent_again(opened, server):
    with DelayingProxy(server) as proxy:
        async with opened(proxy.url) as store:
            await eventually(lambda: store.available)
            proxy.delay_seconds = 1.5
            with pytest.raises(StoreError, match="does not answer"):
                await store.run("INCR", "n")
            proxy.delay_seconds = 0
            assert await eventually(lambda: store.run("GET", "n")) == b"1"


@pytest.mark.parametrize("delay_seconds", [0.05, 0.4])
async def test_a_slow_redis_is_down_for_requests_only(opened, server, logs, delay_seconds):
    changes = []
    with DelayingProxy(server) as proxy:
        async with opened(proxy.url, on_change=changes.append) as store:
            await eventually(lambda: store.available)
            proxy.delay_seconds = delay_seconds
            with pytest.raises(StoreError):  # noqa: PT012  it takes a few trips to notice
                for _ in range(100):
                    await store.run("PING")
            await eventually(lambda: store.run_durable("SET", "k", "v"))
            await asyncio.sleep(0.7)
            assert fails_at_once(store.run("PING"))
            assert await store.run_durable("GET", "k") == b"v"

            proxy.delay_seconds = 0
            await eventually(lambda: store.available)
    assert changes == [True, False, True]
    assert events(logs) == ["redis_down", "redis_up"]


@pytest.mark.parametrize(("turn_seconds", "trips"), [(0.015, 20), (0.3, 3)])
async def test_a_busy_event_loop_is_not_blamed_on_redis(opened, server, logs, turn_seconds, trips):
    async with opened(server.url) as store:
        await eventually(lambda: store.available)
        with busy_loop(turn_seconds=turn_seconds):
            for _ in range(trips):
                last = [store.run("INCR", "n") for _ in range(600)][-1]
                await last
        assert last.result() == 600 * trips
        assert store.available
    assert logs == []


async def test_a_frozen_redis_is_noticed_from_a_busy_event_loop(opened, server):
    async with opened(server.url) as store:
        await eventually(lambda: store.available)
        server.freeze()
        with busy_loop(turn_seconds=0.03), pytest.raises(StoreError, match="does not answer"):
            await store.run("PING")


async def test_a_flapping_redis_is_logged_once(opened, server, logs):
    changes = []
    async with opened(server.url, on_change=changes.append) as store:
        for _ in range(3):
            await eventually(lambda: store.available)
            server.kill()
            with pytest.raises(StoreError):
                await store.run("PING")
            server.restart()
    assert changes == [True, False] * 3
    assert events(logs) == ["redis_down", "redis_up"]


@pytest.mark.parametrize(
    ("code", "harm", "heal"),
    [
        ("OOM", ("CONFIG", "SET", "maxmemory", 1), ("CONFIG", "SET", "maxmemory", 0)),
        ("READONLY", ("REPLICAOF", HOST, "{port}"), ("REPLICAOF", "NO", "ONE")),
    ],
)
async def test_reads_go_on_while_writes_are_refused(opened, server, logs, code, harm, heal):
    client = server.client()
    client.set("k", "v")
    async with opened(server.url) as store:
        await eventually(lambda: store.available)
        client.execute_command(*(str(word).format(port=free_port()) for word in harm))
        for _ in range(20):
            write, read = store.run("SET", "k", "new"), store.run("GET", "k")
            assert await read == b"v"
            assert code in str(write.exception())
        diagnosis = await store.diagnose()
        assert (diagnosis.reachable, diagnosis.writable) == (True, False)

        client.execute_command(*heal)
        assert await store.run("SET", "k", "new") == b"OK"
    assert events(logs) == ["redis_refuses_writes"]


async def test_a_name_that_moves_to_a_new_master_is_followed(opened, server):
    with RedisServer() as successor, DelayingProxy(server) as name:
        async with opened(name.url) as store:
            await eventually(lambda: store.available)
            server.client().replicaof(HOST, successor.port)
            name.server = successor
            with pytest.raises(StoreError, match="READONLY"):
                await store.run("SET", "k", "v")
            await eventually(lambda: store.run("SET", "k", "v"))
        assert successor.client().get("k") == b"v"
