"""One connection to one node, shared by every task, with commands pipelined as they come."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from typing import Any

import hiredis
from msgspec import Struct
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import ResponseError

from venire._store import faults
from venire._store.faults import Fault, FaultError
from venire._store.pace import TICK_SECONDS, Pace

Argument = str | bytes | int | float

_LEAST_CONNECT_PATIENCE_SECONDS = 1.0
_LARGEST_TIMED_PIPELINE_BYTES = 64 * 1024
_SLOWEST_UPLOAD_BYTES_PER_SECOND = 4_000_000


class Call(Struct):
    """One command on its way. Nobody waits for one that has no `reply`."""

    command: tuple[Argument, ...]
    packed: bytes
    reply: asyncio.Future[Any] | None
    redirections: int = 0

    def fail(self, error: Exception) -> None:
        if self.reply is not None and not self.reply.done():
            self.reply.set_exception(error)
            # A caller of several commands stops at the first failure; asyncio would log the rest.
            self.reply.exception()


def pack(*command: Argument, reply: asyncio.Future[Any] | None = None) -> Call:
    packed = hiredis.pack_command(command)  # type: ignore[arg-type]  # its stub allows one argument
    return Call(command, packed, reply)


class Link:
    """Connects at once and never again: a broken link fails its calls and is replaced."""

    def __init__(
        self,
        connection: AbstractConnection,
        *,
        patience_seconds: float,
        on_refusal: Callable[[Call, ResponseError], None],
        on_fault: Callable[[Fault], None],
    ) -> None:
        self.pace = Pace()
        self.broken = False
        self.unanswered: deque[Call] = deque()
        self.unanswered_bytes = 0
        self._connection = connection
        self._patience_seconds = patience_seconds
        self._on_refusal = on_refusal
        self._on_fault = on_fault
        self._connected = False
        self._unsent: list[Call] = []
        self._has_unsent = asyncio.Event()
        self._timed: Call | None = None
        self._ticker: asyncio.TimerHandle | None = None
        self._ticked_at = 0.0
        self._loop = asyncio.get_running_loop()
        self.task = self._loop.create_task(self._converse())

    def submit(self, call: Call) -> None:
        self.unanswered.append(call)
        self.unanswered_bytes += len(call.packed)
        self._unsent.append(call)
        self._has_unsent.set()
        if self._ticker is None:
            self._schedule_tick()

    def ask(self, *command: Argument) -> asyncio.Future[Any]:
        reply = self._loop.create_future()
        call = pack(*command, reply=reply)
        if self.broken:
            call.fail(FaultError(faults.CLOSED))
        else:
            self.submit(call)
        return reply

    def close(self, fault: Fault = faults.CLOSED) -> None:
        """Fail every unanswered call. None is sent again, since Redis may have run it."""
        self.broken = True
        self.task.cancel()
        if self._ticker is not None:
            self._ticker.cancel()
        while self.unanswered:
            self.unanswered.popleft().fail(FaultError(fault))

    def _break(self, fault: Fault) -> None:
        if self.broken:
            return
        # A server or proxy may drop an idle connection; that is no outage.
        mattered = bool(self.unanswered)
        self.close(fault)
        if mattered:
            self._on_fault(fault)

    async def _converse(self) -> None:
        try:
            await self._connection.connect()  # type: ignore[no-untyped-call]  # unannotated
            self._connected = True
            self.pace.silent_seconds = 0.0
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._write())
                await self._read()
        except* Exception as errors:  # noqa: BLE001  whatever broke, no caller may be left waiting
            self._break(faults.connection_fault(errors.exceptions[0]))
        finally:
            await self._connection.disconnect(nowait=True)

    async def _write(self) -> None:
        while await self._has_unsent.wait() and not self.broken:
            self._has_unsent.clear()
            calls, self._unsent = self._unsent, []
            if self._timed is None and self.unanswered_bytes <= _LARGEST_TIMED_PIPELINE_BYTES:
                self._timed = calls[0]
                self.pace.start_trip()
            pipeline = b"".join([call.packed for call in calls])
            await self._connection.send_packed_command(pipeline, check_health=False)

    async def _read(self) -> None:
        while True:
            try:
                reply = await self._connection.read_response(disconnect_on_error=False)
            except ResponseError as error:
                self._on_refusal(self._take_answered(), error)
            else:
                waiter = self._take_answered().reply
                if waiter is not None and not waiter.done():
                    waiter.set_result(reply)

    def _take_answered(self) -> Call:
        call = self.unanswered.popleft()
        self.unanswered_bytes -= len(call.packed)
        self.pace.silent_seconds = 0.0
        if call is self._timed:
            self._timed = None
            self.pace.end_trip()
            if self.pace.slow:
                self._on_fault(faults.SLOW)
        return call

    def _schedule_tick(self) -> None:
        self._ticked_at = time.monotonic()
        self._ticker = self._loop.call_later(TICK_SECONDS, self._tick)

    def _tick(self) -> None:
        if not self.unanswered:
            self._ticker = None
            return
        self.pace.tick(time.monotonic() - self._ticked_at)
        patience_seconds = self._patience_seconds
        if not self._connected:
            patience_seconds = max(patience_seconds, _LEAST_CONNECT_PATIENCE_SECONDS)
        upload_seconds = len(self.unanswered[0].packed) / _SLOWEST_UPLOAD_BYTES_PER_SECOND
        if self.pace.silent_seconds > patience_seconds + upload_seconds:
            self._break(faults.SILENT)
        else:
            self._schedule_tick()
