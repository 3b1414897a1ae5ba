"""Both ends of a child process that does one job, reports progress, and exits with its parent.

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

from venire._judges.llm.local.errors import ChildDiedError, LoadError

Args = TypeVar("Args", bound=Struct)


class Progress(Struct, frozen=True):
    stage: Literal["downloading", "converting", "loading"]
    share: float  # of the stage


class ChildMessage(Struct, frozen=True):
    """`progress` replaces the previous status text. A `milestone` is also logged."""

    kind: Literal["progress", "milestone", "done", "failed"]
    text: str = ""
    progress: Progress | None = None


Reporter = Callable[[ChildMessage], None]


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
            report = msgspec.json.decode(line, type=ChildMessage)
            if report.kind == "done":
                return report.text
            if report.kind == "failed":
                raise LoadError(report.text)
            if on_report:
                on_report(report)
        raise ChildDiedError(self._cause_of_death(await self._process.wait()))

    def _cause_of_death(self, status: int) -> str:
        if status == -9:
            return "The process was killed, probably because memory ran out."
        self._stderr.seek(0)
        lines = self._stderr.read().decode(errors="replace").strip().splitlines() or ["no message"]
        cause = next((line for line in lines if "error loading model" in line), lines[-1])
        return f"The process ended with status {status} ({cause.strip()[:300]})."


@asynccontextmanager
async def spawn(module: str, args: Struct) -> AsyncIterator[Child]:
    """Run `module`, whose main calls `run_child`. `args` go by pipe, as they may hold a key."""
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
            process.stdin.write(msgspec.json.encode(args) + b"\n")
            yield Child(process, stderr)
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            process.stdin.close()
            await process.wait()


def run_child(args_type: type[Args], work: Callable[[Args, Reporter], None]) -> None:
    """Run in the child: read the arguments and do the work. Exit if the parent does."""
    args = msgspec.json.decode(sys.stdin.buffer.readline(), type=args_type)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    reports = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)  # what a library prints must not pass for a report

    def report(message: ChildMessage) -> None:
        reports.write(msgspec.json.encode(message) + b"\n")

    try:
        work(args, report)
    except LoadError as error:
        report(ChildMessage("failed", str(error)))


def _exit_with_parent() -> None:
    # The kernel closes the parent's end of the pipe however the parent ends, even by SIGKILL.
    os.read(0, 1)
    os._exit(0)
