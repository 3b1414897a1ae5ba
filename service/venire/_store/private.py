"""The Redis that the service runs for itself when it is given none."""

import asyncio
import contextlib
import fcntl
import hashlib
import os
import shutil
import stat
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any, BinaryIO

from venire._store.append_only import AppendOnlyFiles
from venire._store.faults import FaultError, StoreFault
from venire._store.location import Location, Node

_NOT_INSTALLED = StoreFault(
    "REDIS_URL is unset, and neither redis-server nor valkey-server is on PATH",
    "Install one of them, or set REDIS_URL.",
)
_NO_FOLDER = StoreFault(
    "The private Redis has no folder of its own to write in",
    "Set VENIRE_DATA_DIR to a folder that this user owns, or set REDIS_URL.",
)
_SETTINGS = {
    "port": "0",
    "unixsocketperm": "600",
    "appendonly": "yes",
    # Only then does Redis always write before it replies, without waiting for the disk. We sync.
    "appendfsync": "no",
    "save": "",
    "maxmemory": "1gb",
    "maxmemory-policy": "volatile-lru",
    "logfile": "redis.log",
    "loglevel": "warning",
}
_LONGEST_SOCKET_PATH_BYTES = 100  # the limit is 104 on macOS and 108 on Linux
_TAKEOVER_SECONDS = 0.2
_SYNC_SECONDS = 1.0
_LONGEST_RESTART_PAUSE_SECONDS = 10.0

# Stops the server when standard input closes, which the kernel does however the service ends.
# `-$$` is the shell's own process group: the server, its children and the watcher.
_SUPERVISOR = """
umask 077
exec 3<&0
"$@" 3<&- &
server=$!
{
    read -r _ <&3
    kill -CONT $server
    kill -TERM $server
    command -p sleep 10
    kill -s KILL -- -$$
} >/dev/null &
wait $server
kill -s KILL -- -$$
"""


class PrivateRedis:
    """Services that share a data folder share one server, run by whichever holds the lock."""

    def __init__(self, data_dir: Path) -> None:
        program = shutil.which("redis-server") or shutil.which("valkey-server")
        if program is None:
            raise FaultError(_NOT_INSTALLED)
        try:
            self._folder = _own_folder(data_dir.resolve() / "redis")
            socket = _socket_path(self._folder)
            (self._folder / "lock").touch()
        except OSError as error:
            raise FaultError(_NO_FOLDER) from error
        self.files = AppendOnlyFiles(self._folder)
        self.location = Location(topology="standalone", seeds=(Node(str(socket), None),))
        self.stopped = StoreFault(
            "The private Redis is not running", f"Read {self._folder}/redis.log."
        )
        self._command = [str(Path(program).absolute()), "--unixsocket", str(socket)]
        for name, value in _SETTINGS.items():
            self._command += [f"--{name}", value]

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        stop = asyncio.get_running_loop().create_future()
        runner = asyncio.create_task(self._keep_running(stop))
        try:
            yield
        finally:
            stop.set_result(None)
            await runner

    async def _keep_running(self, stop: asyncio.Future[None]) -> None:
        loop = asyncio.get_running_loop()
        pause_seconds = _TAKEOVER_SECONDS
        while not stop.done():
            started_at = loop.time()
            try:
                with (self._folder / "lock").open("ab") as lock:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    await asyncio.to_thread(self.files.repair)
                    await self._serve(lock, stop)
            except OSError:  # as a rule, another service holds the lock
                pause_seconds = _TAKEOVER_SECONDS
            else:
                # A server that dies on starting, as on a full disk, is tried ever less often.
                lasted = loop.time() - started_at > _LONGEST_RESTART_PAUSE_SECONDS
                doubled = min(2 * pause_seconds, _LONGEST_RESTART_PAUSE_SECONDS)
                pause_seconds = _TAKEOVER_SECONDS if lasted else doubled
            await asyncio.wait([stop], timeout=pause_seconds)

    async def _serve(self, lock: BinaryIO, stop: asyncio.Future[None]) -> None:
        supervisor = await asyncio.create_subprocess_exec(
            *("/bin/sh", "-c", _SUPERVISOR, "venire-redis", *self._command),
            cwd=self._folder,
            env={**os.environ, "LC_ALL": "C"},  # newer servers exit on a locale not installed
            stdin=asyncio.subprocess.PIPE,
            # The server inherits the lock and holds it to its last write, even if we are killed.
            stdout=lock,
            stderr=asyncio.subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C must not stop Redis before the service has drained
        )
        exited: asyncio.Future[Any] = asyncio.create_task(supervisor.wait())
        try:
            while not (exited.done() or stop.done()):
                await asyncio.wait(
                    [exited, stop], timeout=_SYNC_SECONDS, return_when=asyncio.FIRST_COMPLETED
                )
                await self._sync()
        finally:
            if supervisor.stdin is not None:
                supervisor.stdin.close()
            await exited
        await self._sync()

    async def _sync(self) -> None:
        with contextlib.suppress(OSError):  # `Store.sync` tells whoever depends on it
            await asyncio.to_thread(self.files.sync_and_note)


def _socket_path(folder: Path) -> Path:
    beside_the_data = folder / "redis.sock"
    if len(os.fsencode(beside_the_data)) <= _LONGEST_SOCKET_PATH_BYTES:
        return beside_the_data
    # Not TMPDIR, which may be long too, and may differ between services that share the folder.
    name = hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]
    return _own_folder(Path(f"/tmp/venire-{os.getuid()}")) / f"{name}.sock"


def _own_folder(folder: Path) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    status = folder.lstat()
    if status.st_uid != os.getuid():
        raise PermissionError(folder)
    if stat.S_IMODE(status.st_mode) != 0o700:
        folder.chmod(0o700)
    return folder
