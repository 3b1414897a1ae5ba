import asyncio

import pytest

from tests.support.redis_servers import HOST, RedisServer, eventually
from venire._schema.errors import StoreError


@pytest.fixture
async def store(opened, server):
    async with opened(server.url) as store:
        await eventually(lambda: store.available)
        yield store


async def test_replies_are_raw(store):
    assert await store.run("SET", "k", "é", "NX", "PX", 50_000) == b"OK"
    assert await store.run("SET", "k", "v", "NX") is None
    assert await store.run("GET", "k") == "é".encode()
    assert await store.run("HSET", "h", "f", 1.5) == 1
    assert await store.run("HGETALL", "h") == [b"f", b"1.5"]
    assert await store.run("EVAL", "return {KEYS[1], 7}", 1, b"\xff") == [b"\xff", 7]


async def test_commands_of_one_turn_share_a_pipeline_and_keep_their_order(store, server):
    client = server.client()
    reads_before = client.info()["total_reads_processed"]
    replies = await asyncio.gather(*[store.run("INCR", "n") for _ in range(500)])
    assert replies == list(range(1, 501))
    assert client.info()["total_reads_processed"] - reads_before < 20


async def test_an_error_fails_only_its_command(store):
    replies = await asyncio.gather(
        store.run("SET", "k", "v"),
        store.run("LPUSH", "k", "x"),
        store.run("GET", "k"),
        return_exceptions=True,
    )
    assert replies[::2] == [b"OK", b"v"]
    assert isinstance(replies[1], StoreError)
    assert "WRONGTYPE" in str(replies[1])
    assert store.available


async def test_an_error_does_not_quote_the_command(store):
    with pytest.raises(StoreError) as raised:
        await store.run("NOSUCHCOMMAND", "private words")
    assert "private" not in str(raised.value)


@pytest.mark.parametrize("argument", [None, "\ud800", ["list"]])
async def test_an_argument_that_cannot_be_sent_is_a_store_error(store, argument):
    store.send("SET", "k", argument)
    with pytest.raises(StoreError, match="argument"):
        await store.run("SET", "k", argument)
    assert await store.run("GET", "k") is None


async def test_cancelled_waiters_leave_the_others_their_own_replies(store):
    replies = [store.run("ECHO", number) for number in range(200)]
    for reply in replies[::2]:
        reply.cancel()
    assert await asyncio.gather(*replies[1::2]) == [b"%d" % n for n in range(1, 200, 2)]


async def test_what_was_sent_is_flushed_at_close(opened, server):
    async with opened(server.url) as store:
        await eventually(lambda: store.available)
        store.send("NOSUCHCOMMAND")
        for _ in range(100):
            store.send("INCR", "n")
    assert server.client().get("n") == b"100"
    with pytest.raises(StoreError, match="closed"):
        await store.run("PING")


async def test_sends_beyond_the_queue_s_bound_are_dropped(store):
    for _ in range(25_000):
        store.send("INCR", "n")
    assert 19_000 < int(await store.run("GET", "n")) <= 20_000


async def test_large_values_travel_on_connections_of_their_own(store):
    value = b"x" * 10_000_000
    assert await store.run_durable("SET", "large", value) == b"OK"
    assert await store.run_durable("GET", "large") == value
    request_connection = await eventually(lambda: store.run("CLIENT", "ID"))
    assert await store.run_durable("CLIENT", "ID") != request_connection


async def test_a_dropped_idle_connection_is_no_outage(logs, store, server):
    before = await store.run("CLIENT", "ID")
    assert server.client().client_kill_filter(_id=before) == 1
    await asyncio.sleep(0.1)
    assert await store.run("CLIENT", "ID") != before
    assert logs == []


async def test_a_password_and_a_database_are_used(opened):
    with RedisServer(password="secret") as server:
        async with opened(f"{server.url}/2") as store:
            await eventually(lambda: store.run("SET", "k", "v"))
        assert server.client().info("keyspace")["db2"]["keys"] == 1


@pytest.mark.parametrize("login", ["", ":hunter2@", "nobody:hunter2@"])
async def test_a_refused_login_is_diagnosed_without_the_password(opened, logs, login):
    with RedisServer(password="secret") as server:
        async with opened(f"redis://{login}{HOST}:{server.port}") as store:
            diagnosis = await store.diagnose()
    assert (diagnosis.reachable, diagnosis.fault) == (False, "Redis refused the login.")
    assert "hunter2" not in repr([diagnosis, logs])


async def test_a_missing_database_is_diagnosed(opened, server):
    async with opened(f"{server.url}/99") as store:
        assert (await store.diagnose()).fault == "Redis has no such database."


async def test_an_acl_user_without_config_gets_a_whole_diagnosis(opened):
    settings = ("--appendonly", "yes", "--maxmemory-policy", "volatile-lru")
    with RedisServer(*settings, config="user me on >pw ~* +@all -@dangerous +info") as server:
        async with opened(f"redis://me:pw@{HOST}:{server.port}") as store:
            with pytest.raises(StoreError, match="NOPERM"):
                await store.run_durable("CONFIG", "GET", "maxmemory")
            diagnosis = await store.diagnose()
    assert (diagnosis.reachable, diagnosis.writable, diagnosis.append_only) == (True, True, True)
    assert (diagnosis.topology, diagnosis.eviction_policy) == ("standalone", "volatile-lru")
    assert diagnosis.version
    assert diagnosis.fault is None


async def test_a_policy_that_evicts_anything_draws_advice(store, server):
    server.client().config_set("maxmemory-policy", "allkeys-lru")
    diagnosis = await store.diagnose()
    assert diagnosis.writable
    assert "volatile-lru" in diagnosis.hint


async def test_tls_works_with_the_issuer_and_is_refused_without(opened):
    with RedisServer(tls=True, password="secret") as server:
        async with opened(server.url) as store:
            assert await eventually(lambda: store.run("PING")) == b"PONG"
        async with opened(server.url.partition("?")[0]) as store:
            assert (await store.diagnose()).fault == "Redis's certificate is not trusted."
