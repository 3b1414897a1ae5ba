import asyncio

import pytest
import trustme
from cryptography.hazmat.primitives import serialization
from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot

from tests.support.redis_servers import (
    HOST,
    RedisCluster,
    RedisServer,
    SentinelGroup,
    busy_loop,
    eventually,
    free_port,
    node_id,
    wait_until,
)

KEY_ON_THE_FIRST_NODE = b"b"


@pytest.fixture(scope="module")
def cluster():
    with RedisCluster() as cluster:
        yield cluster


def redirections(cluster):
    statistics = [node.client().info("errorstats") for node in cluster.nodes]
    return sum(errors.get("errorstat_MOVED", {"count": 0})["count"] for errors in statistics)


@pytest.mark.parametrize("harm", ["kill", "freeze"])
async def test_sentinel_leads_to_the_master_before_and_after_a_failover(opened, harm):
    with SentinelGroup() as group:
        async with opened(group.url.replace("/main", "/other")) as store:
            assert (await store.diagnose()).fault == "No sentinel knows the master."

        with_a_dead_sentinel = group.url.replace("@", f"@{HOST}:{free_port()},")
        async with opened(with_a_dead_sentinel) as store:
            await eventually(lambda: store.run("SET", "before", 1))
            assert group.master.client().get("before") == b"1"
            assert (await store.diagnose()).topology == "sentinel"

            getattr(group.master, harm)()
            await eventually(lambda: store.run("SET", "after", 2))
            promoted = group.replica.client()
            assert (promoted.info()["role"], promoted.get("after")) == ("master", b"2")

            group.sentinel.kill()
            await asyncio.sleep(1.2)  # longer than a heartbeat
            assert await store.run_durable("GET", "after") == b"2"


@pytest.mark.parametrize("plain_url", [False, True])
async def test_commands_go_straight_to_their_cluster_node(opened, cluster, plain_url):
    async with opened(cluster.nodes[0].url if plain_url else cluster.url) as store:
        await eventually(lambda: store.available)
        diagnosis = await store.diagnose()
        assert (diagnosis.topology, diagnosis.eviction_policy) == ("cluster", "noeviction")
        before = redirections(cluster)
        for number in range(12):
            key, stream = (f"{{{plain_url}{number}}}:{name}" for name in ("key", "stream"))
            replies = await asyncio.gather(
                store.run("EVAL", "return redis.call('HSET', KEYS[1], 'f', 1)", 2, key, stream),
                store.run("PTTL", key),
                store.run("XGROUP", "CREATE", stream, "g", 0, "MKSTREAM"),
                store.run("XADD", stream, "1-1", "f", "v"),
                store.run("XREADGROUP", "GROUP", "g", "me", "COUNT", 1, "STREAMS", stream, ">"),
                store.run("XAUTOCLAIM", stream, "g", "you", 0, 0, "JUSTID"),
                store.run("XACK", stream, "g", "1-1"),
                store.run("UNLINK", stream),
            )
            assert replies[:4] == [1, -1, b"OK", b"1-1"]
            assert replies[4] == [[stream.encode(), [[b"1-1", [b"f", b"v"]]]]]
            assert (replies[5][1], replies[6:]) == ([b"1-1"], [1, 1])
    assert all(node.client().dbsize() for node in cluster.nodes)
    assert redirections(cluster) == before


async def test_an_error_on_a_cluster_fails_only_its_command(opened, cluster):
    async with opened(cluster.url) as store:
        await eventually(lambda: store.run("SET", "text", "v"))
        wrong, right = store.run("LPUSH", "text", "x"), store.run("GET", "text")
        assert await right == b"v"
        assert "WRONGTYPE" in str(wrong.exception())


async def test_a_busy_event_loop_is_not_blamed_on_a_cluster(opened, cluster, logs):
    async with opened(cluster.url) as store:
        await eventually(lambda: store.available)
        with busy_loop(turn_seconds=0.015):
            for _ in range(12):
                await store.run("INCR", "busy")
        assert store.available
    assert logs == []


async def test_every_master_of_a_cluster_is_probed(opened, cluster):
    clients = [node.client() for node in cluster.nodes]
    for client in clients:
        client.config_resetstat()
    async with opened(cluster.url) as store:
        await eventually(lambda: store.available)
    assert all("cmdstat_ping" in client.info("commandstats") for client in clients)


async def test_a_cluster_takes_a_folder_of_issuers_and_an_encrypted_key(opened, tmp_path):
    certificate = trustme.CA().issue_cert("client")
    key = serialization.load_pem_private_key(certificate.private_key_pem.bytes(), None)
    encrypted_key = key.private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.PKCS8,
        serialization.BestAvailableEncryption(b"secret"),
    )
    pem = tmp_path / "client.pem"
    pem.write_bytes(encrypted_key + certificate.cert_chain_pems[0].bytes())
    config = f"""
        cluster-enabled yes
        cluster-port {free_port()}
        tls-cluster yes
        tls-ca-cert-file ca.pem
    """
    with RedisServer(tls=True, password="data", config=config) as node:
        client = node.client()
        client.execute_command("CLUSTER", "ADDSLOTS", *range(REDIS_CLUSTER_HASH_SLOTS))
        wait_until(lambda: client.set("k", "v"))
        url = f"{node.url}&ssl_ca_path={tmp_path}&ssl_certfile={pem}&ssl_password=secret"
        async with opened(url) as store:
            assert await eventually(lambda: store.run("GET", "k")) == b"v"
            assert (await store.diagnose()).topology == "cluster"


@pytest.mark.parametrize(
    ("certified", "url_host", "fault"),
    [
        (["localhost"], "localhost", None),
        (["localhost", HOST], HOST, None),
        (["localhost"], HOST, "Redis's certificate is not trusted."),
        (["another.test"], "localhost", "Redis's certificate is not trusted."),
    ],
)
async def test_a_node_that_announces_its_address_is_checked_against_the_urls_host(
    opened, certified, url_host, fault
):
    config = f"""
        cluster-enabled yes
        cluster-port {free_port()}
        cluster-announce-ip {HOST}
        tls-cluster yes
        tls-ca-cert-file ca.pem
    """
    with RedisServer(tls=True, certified=certified, config=config) as node:
        client = node.client()
        client.execute_command("CLUSTER", "ADDSLOTS", *range(REDIS_CLUSTER_HASH_SLOTS))
        wait_until(lambda: client.set("k", "v"))
        async with opened(node.url.replace(HOST, url_host)) as store:
            if fault:
                assert (await store.diagnose()).fault == fault
            else:
                assert await eventually(lambda: store.run("GET", "k")) == b"v"
                assert (await store.diagnose()).topology == "cluster"


async def test_a_cluster_url_for_a_single_server_is_diagnosed(opened, server):
    async with opened(server.url.replace("redis", "redis+cluster")) as store:
        assert (await store.diagnose()).fault == "Redis does not answer as a cluster."


async def test_resharding_loses_repeats_and_reorders_nothing(opened, cluster):
    source, target = cluster.nodes[:2]
    key = KEY_ON_THE_FIRST_NODE
    replies = []

    async def count_for(seconds):
        for _ in range(round(seconds / 0.005)):
            replies.extend(store.run_durable("INCR", key) for _ in range(5))
            await asyncio.sleep(0.005)

    def set_slot(node, *state):
        node.client().execute_command("CLUSTER", "SETSLOT", key_slot(key), *state)

    async with opened(cluster.url) as store:
        await eventually(lambda: store.available)
        await count_for(0.05)
        set_slot(target, "IMPORTING", node_id(source))
        set_slot(source, "MIGRATING", node_id(target))
        source.client().execute_command("MIGRATE", HOST, target.port, key, 0, 5000)
        await count_for(0.05)
        for node in (target, source, cluster.nodes[2]):
            set_slot(node, "NODE", node_id(target))
        await count_for(1.2)
        assert await asyncio.gather(*replies) == list(range(1, len(replies) + 1))
        assert {"errorstat_ASK", "errorstat_MOVED"} <= source.client().info("errorstats").keys()

        async def goes_straight():
            before = redirections(cluster)
            return await store.run("GET", key) and redirections(cluster) == before

        await eventually(goes_straight)


@pytest.mark.parametrize("harm", ["kill", "freeze"])
async def test_a_cluster_is_found_again_when_the_only_node_named_fails_over(opened, harm):
    with RedisCluster() as cluster:
        master = cluster.nodes[0]
        replica = cluster.add_replica(master)
        async with opened(master.url) as store:
            await eventually(lambda: store.run("SET", KEY_ON_THE_FIRST_NODE, "before"))
            getattr(master, harm)()
            await eventually(lambda: store.run("SET", KEY_ON_THE_FIRST_NODE, "after"))
        assert replica.client().info()["role"] == "master"
        assert replica.client().get(KEY_ON_THE_FIRST_NODE) == b"after"
