"""Converts callers' files in child processes, where no parser can stall or crash the service."""

import asyncio
import os
import sys
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path
from typing import IO
from weakref import WeakValueDictionary

import msgspec

from venire._datafiles.conversion import SOURCE, TARGET, Converted, ExportTask, ReadTask
from venire._schema.errors import ProblemError

_MOST_AT_ONCE = 2
_MAX_SECONDS = 900
_CHUNK_BYTES = 2**16


class FileConverter:
    def __init__(self) -> None:
        self._room = asyncio.Semaphore(_MOST_AT_ONCE)
        self._turns = WeakValueDictionary[str, asyncio.Lock]()  # so no tenant takes all the room

    async def convert(
        self, task: ReadTask | ExportTask, chunks: AsyncIterator[bytes], *, tenant: str
    ) -> tuple[Converted, AsyncIterator[bytes]]:
        with tempfile.TemporaryDirectory(prefix="venire-") as name:
            folder = Path(name)
            with (folder / SOURCE).open("wb") as source:
                async for chunk in chunks:
                    source.write(chunk)
            async with self._turns.setdefault(tenant, asyncio.Lock()), self._room:
                converted = await _in_child(task, folder)
            if problem := converted.problem:
                raise ProblemError(
                    problem.code, problem.detail, limit=problem.limit, columns=problem.columns
                )
            return converted, _chunks((folder / TARGET).open("rb"))  # it outlives its folder


async def _in_child(task: ReadTask | ExportTask, folder: Path) -> Converted:
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "venire._datafiles.conversion", folder),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,  # a traceback may quote the file
        env=os.environ | {"TMPDIR": str(folder), "OMP_NUM_THREADS": "1"},
    )
    try:
        async with asyncio.timeout(_MAX_SECONDS):
            answer, _ = await child.communicate(msgspec.json.encode(task))
    except TimeoutError:
        detail = f"The file took over {_MAX_SECONDS} seconds to convert. Use JSON Lines."
        raise ProblemError("limit_exceeded", detail, limit="max_conversion_seconds") from None
    finally:
        if child.returncode is None:
            child.kill()
            await child.wait()
    if child.returncode:
        raise ChildProcessError(f"converting a file ended with status {child.returncode}")
    return msgspec.json.decode(answer, type=Converted)


async def _chunks(file: IO[bytes]) -> AsyncIterator[bytes]:
    with file:
        while chunk := await asyncio.to_thread(file.read, _CHUNK_BYTES):
            yield chunk
