"""Builds redis-py clients that return raw replies, and neither retry nor time out."""

from typing import Any

from msgspec import Struct
from redis.asyncio import Redis, RedisCluster
from redis.asyncio.cluster import ClusterNode
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from venire._store.location import Node, RedisLogin
from venire._store.tls import AnnouncedNodeConnection

RedisClient = Redis | RedisCluster

_REPLIES_THAT_ROUTING_READS = ("CLUSTER", "COMMAND")


class Masters(Struct, frozen=True):
    """The servers that take commands: one, or every master of a cluster."""

    nodes: tuple[Node, ...]
    is_cluster: bool = False


def build_client(masters: Masters, login: RedisLogin) -> RedisClient:
    options: dict[str, Any] = {
        "username": login.username,
        "password": login.password,
        "db": login.db,
        "ssl": login.tls is not None,
        "protocol": 2,
        "driver_info": None,
        "retry": Retry(NoBackoff(), 0),  # a resent INCR would count twice
        # redis-py's timeouts would blame Redis for a busy event loop; `LatencyDetector` does not.
        "socket_timeout": None,
        "socket_connect_timeout": None,
    }
    tls = login.tls or {}
    host, port = masters.nodes[0]
    client: RedisClient
    if port is None:
        client = Redis(unix_socket_path=host, **options)
    elif masters.is_cluster:
        seeds = [ClusterNode(node.host, node.port or port) for node in masters.nodes]
        client = RedisCluster(startup_nodes=seeds, **options)
        # Its constructor takes neither ssl_ca_path nor ssl_password, though its connections do.
        if tls:
            client.connection_kwargs.update(tls, connection_class=AnnouncedNodeConnection)
            for seed in client.startup_nodes:
                seed.connection_class = AnnouncedNodeConnection
                seed.connection_kwargs.update(tls)
    else:
        client = Redis(host=host, port=port, **options)
        if tls:
            client.connection_pool.connection_class = AnnouncedNodeConnection
            client.connection_pool.connection_kwargs.update(tls)
    for command in list(client.response_callbacks):
        if not str(command).startswith(_REPLIES_THAT_ROUTING_READS):
            del client.response_callbacks[command]
    return client
