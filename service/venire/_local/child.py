"""Both ends of a child process that takes one order, reports back, and dies with its parent.

Downloads, conversion and llama.cpp all run this way. They cannot block the event loop, a crash
in them spares the service, and stopping one is immediate.
"""

import asyncio
import os
import sys
import tempfile
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import IO, Literal, TypeVar

import msgspec
from msgspec import Struct

from venire._local.errors import LoadError

Order = TypeVar("Order", bound=Struct)


class Report(Struct, frozen=True):
    """`progress` replaces the last line, and a `milestone` is worth logging too."""

    kind: Literal["progress", "milestone", "done", "failed"]
    text: str = ""


Reporter = Callable[[Report], None]


class Child:
    def __init__(self, process: asyncio.subprocess.Process, stderr: IO[bytes]) -> None:
        self._process = process
        self._stderr = stderr

    @property
    def alive(self) -> bool:
        return self._process.returncode is None

    async def result(self, on_report: Reporter | None = None) -> str:
        """Wait for the text of the `done` report, or raise `LoadError`."""
        assert self._process.stdout is not None
        async for line in self._process.stdout:
            report = msgspec.json.decode(line, type=Report)
            if report.kind == "done":
                return report.text
            if report.kind == "failed":
                raise LoadError(report.text)
            if on_report:
                on_report(report)
        raise LoadError(self._cause_of_death(await self._process.wait()))

    def _cause_of_death(self, status: int) -> str:
        if status == -9:
            return "The process was killed, most likely for want of memory."
        self._stderr.seek(0)
        lines = self._stderr.read().decode(errors="replace").strip().splitlines() or ["no message"]
        cause = next((line for line in lines if "error loading model" in line), lines[-1])
        return f"The process ended with status {status} ({cause.strip()[:300]})."


@asynccontextmanager
async def spawn(module: str, order: Struct) -> AsyncIterator[Child]:
    """Run `module`, whose main calls `obey`. The order goes by pipe, since it may hold a key."""
    with tempfile.TemporaryFile() as stderr:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", module),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=stderr,
            # Threads that spin while they wait make llama.cpp crawl on a busy machine.
            env={"OMP_WAIT_POLICY": "passive", **os.environ},
            start_new_session=True,  # Ctrl-C must reach only the service, which then drains
        )
        assert process.stdin is not None
        try:
            process.stdin.write(msgspec.json.encode(order) + b"\n")
            yield Child(process, stderr)
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            process.stdin.close()
            await process.wait()


def obey(order_type: type[Order], work: Callable[[Order, Reporter], None]) -> None:
    """Be the child: read the order and do the work, for as long as the parent lives."""
    order = msgspec.json.decode(sys.stdin.buffer.readline(), type=order_type)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    reports = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)  # what a library prints must not pass for a report

    def report(message: Report) -> None:
        reports.write(msgspec.json.encode(message) + b"\n")

    try:
        work(order, report)
    except LoadError as error:
        report(Report("failed", str(error)))


def _exit_with_parent() -> None:
    # The kernel closes the parent's end of the pipe however the parent ends, even by SIGKILL.
    os.read(0, 1)
    os._exit(0)
