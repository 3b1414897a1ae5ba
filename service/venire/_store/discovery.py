"""Finds the masters: by asking the sentinels, by asking the cluster, or from the URL alone.

redis-py looks for a new master only after a connection breaks, and a frozen server breaks none.
"""

from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any

from redis.crc import REDIS_CLUSTER_HASH_SLOTS

from venire._store import faults
from venire._store.clients import Masters
from venire._store.faults import FaultError
from venire._store.location import Location, Node, Topology
from venire._store.pipelined_client import PipelinedClient

_TIMEOUT_SECONDS = 2.0


class Discovery:
    def __init__(self, location: Location) -> None:
        self.topology: Topology = location.topology
        self._location = location
        self._nodes_to_ask = deque(location.seeds)
        login = location.sentinel_login if location.topology == "sentinel" else location.login
        self._client = PipelinedClient(login, timeout_seconds=_TIMEOUT_SECONDS)

    async def find_masters(self) -> Masters:
        ask = self._ask_sentinel if self.topology == "sentinel" else self._ask_node
        return await self._first_answer(ask)

    def rotate(self) -> None:
        """Ask another node next time: one that is cut off may name an old master."""
        self._nodes_to_ask.rotate(-1)

    async def close(self) -> None:
        await self._client.close()

    async def _first_answer(self, ask: Callable[[Node], Awaitable[Masters]]) -> Masters:
        errors = []
        for _ in range(len(self._nodes_to_ask)):
            self._client.point_at(Masters((self._nodes_to_ask[0],)))
            try:
                return await ask(self._nodes_to_ask[0])
            except FaultError as error:
                errors.append(error)
            except (AttributeError, LookupError, TypeError, ValueError):  # a reply of another shape
                errors.append(FaultError(faults.NOT_REDIS))
            self.rotate()
        raise next((error for error in errors if error.fault != faults.UNREACHABLE), errors[0])

    async def _ask_sentinel(self, _: Node) -> Masters:
        address = await self._client.ask(
            "SENTINEL", "GET-MASTER-ADDR-BY-NAME", self._location.master_name
        )
        if not address:
            raise FaultError(faults.NO_SUCH_MASTER)
        return Masters((Node(address[0].decode(), int(address[1])),))

    async def _ask_node(self, node: Node) -> Masters:
        try:
            slots = await self._client.ask("CLUSTER", "SLOTS")
        except FaultError as error:
            if error.code not in ("ERR", "NOPERM"):
                raise
            if self._location.topology == "cluster":
                raise FaultError(faults.NOT_A_CLUSTER) from error
            self.topology = "standalone"
            return Masters((node,))
        self.topology = "cluster"
        if sum(last - first + 1 for first, last, *_ in slots) < REDIS_CLUSTER_HASH_SLOTS:
            raise FaultError(faults.CLUSTER_DOWN)
        # Replicas too, so that the cluster is still found when every node in the URL is gone.
        members = [_node(member, node) for span in slots for member in span[2:]]
        self._nodes_to_ask = deque(dict.fromkeys([node, *sorted(members), *self._location.seeds]))
        return Masters(tuple(sorted({_node(span[2], node) for span in slots})), is_cluster=True)


def _node(member: list[Any], asked: Node) -> Node:
    """A node that does not know its own address leaves it out."""
    host, port = member[:2]
    return Node(host.decode() if host and host != b"?" else asked.host, port)
