"""A redis-py client that every task shares, with their commands gathered into pipelines."""

import asyncio
import contextlib
import itertools
from collections import deque
from collections.abc import Callable
from typing import Any

from redis.asyncio import RedisCluster
from redis.exceptions import RedisError, ResponseError

from venire._store import faults
from venire._store.clients import Masters, RedisClient, build_client
from venire._store.commands import Argument, QueuedCommand, encode
from venire._store.faults import FaultError, StoreFault
from venire._store.latency_detector import LatencyDetector
from venire._store.location import RedisLogin

_CONNECT_TIMEOUT_SECONDS = 1.0
_CLOSE_TIMEOUT_SECONDS = 0.5
_SLOWEST_UPLOAD_BYTES_PER_SECOND = 4_000_000
# redis-py returns no reply until it has them all, so a longer pipeline could look like silence.
_MOST_PIPELINE_COMMANDS = 750
_LARGEST_TIMED_PIPELINE_BYTES = 64 * 1024
_MOST_UNAWAITED_BYTES = 16 * 1024 * 1024
_MOST_UNAWAITED_COMMANDS = 20_000


class PipelinedClient:
    """Has one pipeline in flight at a time, so that commands apply in the order submitted."""

    def __init__(
        self,
        login: RedisLogin,
        *,
        timeout_seconds: float,
        on_fault: Callable[[StoreFault], None] = lambda _: None,
        on_refusal: Callable[[str], None] = lambda _: None,
    ) -> None:
        self.latency = LatencyDetector()
        self._login = login
        self._timeout_seconds = timeout_seconds
        self._on_fault = on_fault
        self._on_refusal = on_refusal
        self._masters = Masters(())
        self._client: RedisClient | None = None
        self._must_reconnect = False
        self._unanswered: deque[QueuedCommand] = deque()
        self._unanswered_bytes = 0
        self._sender: asyncio.Task[None] | None = None
        self._closers: set[asyncio.Task[None]] = set()
        self._loop = asyncio.get_running_loop()

    def point_at(self, masters: Masters) -> None:
        if masters != self._masters:
            self._masters = masters
            self.reconnect()

    def reconnect(self) -> None:
        """Open new connections for the next pipeline."""
        self._must_reconnect = True

    def submit(self, command: QueuedCommand) -> None:
        if command.reply is None and (
            len(self._unanswered) >= _MOST_UNAWAITED_COMMANDS
            or self._unanswered_bytes >= _MOST_UNAWAITED_BYTES
        ):
            return
        self._unanswered.append(command)
        self._unanswered_bytes += command.size_bytes
        if self._sender is None:
            self._sender = self._loop.create_task(self._send_all())

    def ask(self, *words: Argument) -> asyncio.Future[Any]:
        reply = self._loop.create_future()
        self.submit(encode(words, reply))
        return reply

    async def close(self, *, flush_seconds: float = 0) -> None:
        try:
            if self._sender and flush_seconds:
                await asyncio.wait([self._sender], timeout=flush_seconds)
        finally:
            if sender := self._sender:
                sender.cancel()
                await asyncio.wait([sender])
            self._fail_all(faults.CLOSED)
            self._discard_client()
        await asyncio.gather(*self._closers)

    async def _send_all(self) -> None:
        try:
            while self._unanswered:
                await self._send_pipeline()
        except Exception as error:  # noqa: BLE001  whatever broke, no caller may be left waiting
            fault = faults.connection_fault(error)
            self._discard_client()
            self._fail_all(fault)
            self._on_fault(fault)
        finally:
            self._sender = None

    async def _send_pipeline(self) -> None:
        commands = list(itertools.islice(self._unanswered, _MOST_PIPELINE_COMMANDS))
        size_bytes = sum(command.size_bytes for command in commands)
        timeout_seconds = self._timeout_seconds + size_bytes / _SLOWEST_UPLOAD_BYTES_PER_SECOND
        if self._must_reconnect:
            self._discard_client()
        is_timed = self._client is not None and size_bytes <= _LARGEST_TIMED_PIPELINE_BYTES
        if self._client is None:
            self._client = build_client(self._masters, self._login)
            timeout_seconds = max(timeout_seconds, _CONNECT_TIMEOUT_SECONDS)

        async with asyncio.timeout(None) as deadline:
            with self.latency.round_trip(deadline, timeout_seconds):
                results = await _execute(self._client, commands)
        self._deliver(results)
        if is_timed:
            self.latency.count_trip()
            if self.latency.slow:
                self._on_fault(faults.SLOW)

    def _deliver(self, results: list[object]) -> None:
        for result in results:
            if isinstance(result, Exception) and not isinstance(result, ResponseError):
                raise result  # a cluster's pipeline returns a node's broken connection as a result
            command = self._unanswered.popleft()
            self._unanswered_bytes -= command.size_bytes
            if isinstance(result, ResponseError):
                command.fail(faults.refusal(result))
                self._on_refusal(result.status_code or "ERR")
            else:
                command.resolve(result)

    def _fail_all(self, fault: StoreFault) -> None:
        """None is sent again, since Redis may have run it."""
        self._unanswered_bytes = 0
        while self._unanswered:
            self._unanswered.popleft().fail(FaultError(fault))

    def _discard_client(self) -> None:
        client, self._client, self._must_reconnect = self._client, None, False
        self.latency = LatencyDetector()
        if client is not None:
            closer = self._loop.create_task(_close(client))
            self._closers.add(closer)
            closer.add_done_callback(self._closers.discard)


async def _execute(client: RedisClient, commands: list[QueuedCommand]) -> list[object]:
    if is_cluster := isinstance(client, RedisCluster):
        await client.initialize()
    pipeline = client.pipeline(transaction=False)
    for command in commands:
        if is_cluster and command.name == "PING":  # redis-py would ask only one master
            pipeline.execute_command("PING", target_nodes=RedisCluster.PRIMARIES)
        else:
            pipeline.execute_command(command.name, *command.arguments)
    return await pipeline.execute(raise_on_error=False)


async def _close(client: RedisClient) -> None:
    """A frozen server never answers TLS's goodbye, so the wait has a limit."""
    with contextlib.suppress(RedisError, OSError):
        await asyncio.wait_for(client.aclose(), _CLOSE_TIMEOUT_SECONDS)
