"""The child's end of `own_service`: a service that runs for as long as standard input is open."""

import asyncio
import fcntl
import os
import secrets
import signal
import socket
import sys
import threading
import time
from contextlib import ExitStack
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import BinaryIO

import uvloop

from venire._cli.running import run_service
from venire._errors import StoreError, VenireError
from venire._http.listener import bind
from venire._jobs import erase_every_job
from venire._settings import Settings, load_settings
from venire._store import Store
from venire._store.faults import FaultError
from venire._store.private import PrivateRedis
from venire._telemetry.logs import configure_logs
from venire._wiring import open_service

_LONGEST_STOP_SECONDS = 10
_LONGEST_REDIS_START_SECONDS = 120
_POLL_SECONDS = 0.2


def _run(config: Path | None, *, calibrates: bool) -> None:
    claims: list[BinaryIO] = []
    threading.Thread(target=_stop_with_parent, args=(claims,), daemon=True).start()
    configure_logs()
    settings = load_settings(config, os.environ)
    with ExitStack() as stack:
        folder = None
        if not settings.redis_url:
            if not calibrates:
                folder, claim = _claim_folder(settings.data_dir / "commands")
                claims.append(claim)
                running = stack.enter_context((folder / "running").open("ab"))
                fcntl.flock(running, fcntl.LOCK_EX)  # a killed command's may still be stopping
            # It raises where there can be none: `serve` goes on, but we cannot.
            PrivateRedis(folder or settings.data_dir)
        listener = stack.enter_context(bind("127.0.0.1", 0, loopback_only=True))
        uvloop.run(_serve(settings, listener, folder, calibrates=calibrates))


async def _serve(
    settings: Settings, listener: socket.socket, own_folder: Path | None, *, calibrates: bool
) -> None:
    """Work stays in the command's `own_folder`, but calibrations are those of the user's store."""
    has_store = own_folder and (settings.data_dir / "redis").is_dir()
    async with open_service(
        replace(settings, data_dir=own_folder or settings.data_dir),
        calibrations_dir=settings.data_dir if has_store else None,
        fits_for=secrets.token_hex(8) if calibrates else "",
    ) as service:
        if own_folder:
            await _clear_jobs(service.store)
        await run_service(service, listener)


async def _clear_jobs(store: Store) -> None:
    """A killed command's job must not go on spending, nor old results crowd out the cache."""
    give_up_at = time.monotonic() + _LONGEST_REDIS_START_SECONDS
    while True:
        try:
            return await erase_every_job(store)
        except StoreError:
            if time.monotonic() > give_up_at:
                raise
            await asyncio.sleep(_POLL_SECONDS)


def _claim_folder(parent: Path) -> tuple[Path, BinaryIO]:
    """Services that share a Redis share their work, so each running command gets its own."""
    for number in count(1):
        folder = parent / str(number)
        folder.mkdir(parents=True, exist_ok=True)
        claim = (folder / "claimed").open("ab")
        try:
            fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            claim.close()
        else:
            break
    return folder, claim


def _stop_with_parent(claims: list[BinaryIO]) -> None:
    # The kernel closes the parent's end of the pipe however the parent ends, even by SIGKILL.
    os.read(0, 1)
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in (1, 2):  # nobody may be reading, and a write that failed would cut the stop short
        os.dup2(nowhere, stream)
    for claim in claims:
        claim.close()
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(_LONGEST_STOP_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    try:
        _run(Path(sys.argv[2]) if sys.argv[2:] else None, calibrates=sys.argv[1] == "calibrate")
    except FaultError as error:
        sys.exit(f"{error.fault.fault}. {error.fault.mend}")
    except (VenireError, OSError) as error:
        sys.exit(str(error))
