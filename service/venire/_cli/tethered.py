"""The child's end of `own_service`: a service that runs for as long as standard input is open."""

import asyncio
import fcntl
import os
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

from venire._cli.process import tune_process
from venire._errors import ProblemError, StoreError, VenireError
from venire._http.app import create_app
from venire._http.listener import bind
from venire._http.server import run_server
from venire._settings import Settings, load_settings
from venire._store.faults import FaultError
from venire._store.private import PrivateRedis
from venire._telemetry.logs import configure_logs
from venire._wiring import Service, open_service

_LONGEST_STOP_SECONDS = 10
_LONGEST_REDIS_START_SECONDS = 120
_POLL_SECONDS = 0.2


def _run(config: Path | None) -> None:
    claims: list[BinaryIO] = []
    threading.Thread(target=_stop_with_parent, args=(claims,), daemon=True).start()
    configure_logs()
    settings = load_settings(config, os.environ)
    with ExitStack() as stack:
        if not settings.redis_url:
            folder, claim = _claim_folder(settings.data_dir / "commands")
            claims.append(claim)
            running = stack.enter_context((folder / "running").open("ab"))
            fcntl.flock(running, fcntl.LOCK_EX)  # a killed command's service may still be stopping
            PrivateRedis(folder)  # raises where there can be none: `serve` goes on, but we cannot
            settings = replace(settings, data_dir=folder)
        uvloop.run(_serve(settings, stack.enter_context(bind("127.0.0.1", 0, loopback_only=True))))


async def _serve(settings: Settings, listener: socket.socket) -> None:
    async with open_service(settings) as service:
        if not settings.redis_url:
            await _clear_batches(service)
        async with service.worker.running():
            app = create_app(service, trust_gateway=False)
            tune_process()
            await run_server(app, listener, service)


async def _clear_batches(service: Service) -> None:
    """A killed command's batch must not go on spending, nor old results crowd out the cache."""
    [tenant] = map(service.tenants.named, service.settings.tenant_of_key.values())
    give_up_at = time.monotonic() + _LONGEST_REDIS_START_SECONDS
    while True:
        try:
            page = await service.batches.page(tenant, after=None, limit=100)
            for batch in page.batches:
                await service.batches.delete(tenant, batch.id)
        except (ProblemError, StoreError):
            if time.monotonic() > give_up_at:
                raise
            await asyncio.sleep(_POLL_SECONDS)
        else:
            if page.next is None:
                return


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
        _run(Path(sys.argv[1]) if sys.argv[1:] else None)
    except FaultError as error:
        sys.exit(f"{error.fault.fault}. {error.fault.mend}")
    except (VenireError, OSError) as error:
        sys.exit(str(error))
