"""A link to each master, for one kind of work."""

import asyncio
from collections.abc import Callable

from redis.exceptions import AskError, MovedError, ResponseError

from venire._store import faults
from venire._store.faults import Fault, FaultError
from venire._store.link import Call, Link, pack
from venire._store.location import Login, Node
from venire._store.routes import Routes

_MOST_REDIRECTIONS = 5
_MOST_UNAWAITED_BYTES = 16 * 1024 * 1024
_MOST_UNAWAITED_CALLS = 20_000


class Lane:
    def __init__(
        self,
        login: Login,
        *,
        patience_seconds: float,
        on_fault: Callable[[Fault], None] = lambda _: None,
        on_refusal: Callable[[str], None] = lambda _: None,
    ) -> None:
        self.routes = Routes(())
        self._login = login
        self._patience_seconds = patience_seconds
        self._on_fault = on_fault
        self._on_refusal = on_refusal
        self._links: dict[Node, Link] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._held: list[Call] | None = None

    def submit(self, call: Call) -> None:
        if self._held is not None:
            if call.reply is not None or len(self._held) < _MOST_UNAWAITED_CALLS:
                self._held.append(call)
            return
        link = self.link_to(self.routes.master_for(call.command))
        if call.reply is not None or (
            link.unanswered_bytes < _MOST_UNAWAITED_BYTES
            and len(link.unanswered) < _MOST_UNAWAITED_CALLS
        ):
            link.submit(call)

    def link_to(self, node: Node) -> Link:
        link = self._links.get(node)
        if link is None or link.broken:
            link = self._links[node] = Link(
                self._login.connection_to(node),
                patience_seconds=self._patience_seconds,
                on_refusal=lambda call, error: self._redirect_or_fail(call, error, node),
                on_fault=self._on_fault,
            )
            self._tasks.add(link.task)
            link.task.add_done_callback(self._tasks.discard)
        return link

    def follow(self, routes: Routes) -> None:
        if routes != self.routes:
            self.routes = routes
            if self._held is None and (answered := self._answered()):
                # A new command must not overtake one that the old master has yet to redirect.
                self._held = []
                asyncio.gather(*answered, return_exceptions=True).add_done_callback(self._release)
        self.close_idle_links(keep=routes.masters)

    def close_idle_links(self, *, keep: tuple[Node, ...] = ()) -> None:
        for node, link in list(self._links.items()):
            if node not in keep and not link.unanswered:
                self._links.pop(node).close()

    async def close(self, *, flush_seconds: float = 0) -> None:
        try:
            if flush_seconds and (answered := self._answered()):
                await asyncio.wait(answered, timeout=flush_seconds)
        finally:
            held, self._held = self._held or [], None
            for call in held:
                call.fail(FaultError(faults.CLOSED))
            while self._links:
                self._links.popitem()[1].close()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _answered(self) -> list[asyncio.Future[object]]:
        """Return futures that are all done once every call sent so far has its answer."""
        return [link.ask("PING") for link in self._links.values() if link.unanswered]

    def _release(self, _: object) -> None:
        held, self._held = self._held or [], None
        for call in held:
            self.submit(call)

    def _redirect_or_fail(self, call: Call, error: ResponseError, origin: Node) -> None:
        if isinstance(error, AskError) and call.redirections < _MOST_REDIRECTIONS:
            # The one safe resend: a node that redirects a command has not run it.
            call.redirections += 1
            link = self.link_to(Node(error.host or origin.host, error.port))
            if not isinstance(error, MovedError):
                link.submit(pack("ASKING"))
            link.submit(call)
        else:
            call.fail(faults.refusal(error))
        self._on_refusal(error.status_code or "ERR")
