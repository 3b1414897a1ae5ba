"""Finds the masters: by asking the sentinels, by asking the cluster, or from the URL alone."""

from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any

from venire._store import faults
from venire._store.faults import FaultError
from venire._store.lane import Lane
from venire._store.location import Location, Node, Topology
from venire._store.routes import Routes

_PATIENCE_SECONDS = 2.0


class Discovery:
    def __init__(self, location: Location) -> None:
        self.topology: Topology = location.topology
        self._location = location
        self._informants = deque(location.seeds)
        login = location.sentinel_login if location.topology == "sentinel" else location.login
        self._lane = Lane(login, patience_seconds=_PATIENCE_SECONDS)

    async def find_masters(self) -> Routes:
        ask = self._ask_sentinel if self.topology == "sentinel" else self._ask_node
        return await self._first_answer(ask)

    def doubt(self) -> None:
        """Ask someone else next time: an informant that is cut off may name an old master."""
        self._informants.rotate(-1)

    async def close(self) -> None:
        await self._lane.close()

    async def _first_answer(self, ask: Callable[[Node], Awaitable[Routes]]) -> Routes:
        errors = []
        for _ in range(len(self._informants)):
            try:
                return await ask(self._informants[0])
            except FaultError as error:
                errors.append(error)
            except (AttributeError, LookupError, TypeError, ValueError):  # a reply of another shape
                errors.append(FaultError(faults.NOT_REDIS))
            self.doubt()
        raise next((error for error in errors if error.fault != faults.UNREACHABLE), errors[0])

    async def _ask_sentinel(self, sentinel: Node) -> Routes:
        address = await self._lane.link_to(sentinel).ask(
            "SENTINEL", "GET-MASTER-ADDR-BY-NAME", self._location.master_name
        )
        if not address:
            raise FaultError(faults.NO_SUCH_MASTER)
        return Routes.to(Node(address[0].decode(), int(address[1])))

    async def _ask_node(self, node: Node) -> Routes:
        try:
            slots = await self._lane.link_to(node).ask("CLUSTER", "SLOTS")
        except FaultError as error:
            if error.code not in ("ERR", "NOPERM"):
                raise
            if self._location.topology == "cluster":
                raise FaultError(faults.NOT_A_CLUSTER) from error
            self.topology = "standalone"
            return Routes.to(node)
        self.topology = "cluster"
        routes = Routes(tuple(sorted((span[0], span[1], _node(span[2], node)) for span in slots)))
        if not routes.complete:
            raise FaultError(faults.CLUSTER_DOWN)
        # Replicas too, so that the cluster is still found when every node in the URL is gone.
        members = [_node(member, node) for span in slots for member in span[2:]]
        self._informants = deque(dict.fromkeys([node, *sorted(members), *self._location.seeds]))
        self._lane.close_idle_links(keep=(node,))
        return routes


def _node(member: list[Any], informant: Node) -> Node:
    """A node that does not know its own address leaves it out."""
    host, port = member[:2]
    return Node(host.decode() if host and host != b"?" else informant.host, port)
