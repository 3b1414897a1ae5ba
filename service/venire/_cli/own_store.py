"""Where a command that has no `--url` keeps its work."""

import asyncio
import fcntl
import secrets
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path

from venire._cli.ending import CannotRunError
from venire._schema.errors import StoreError
from venire._service.settings import Settings
from venire._service.venire import Venire
from venire._store import Store
from venire._store.faults import FaultError
from venire._store.private import PrivateRedis
from venire._workflows.jobs import erase_every_job

_LONGEST_REDIS_START_SECONDS = 120
_POLL_SECONDS = 0.2


@asynccontextmanager
async def open_with_store(
    settings: Settings, *, calibrates: bool, reads_history: bool = False
) -> AsyncIterator[Venire]:
    """A command that `calibrates` works in the user's store, so that labels and versions last.

    So does any command with REDIS_URL. The rest work in a folder of their own, and only read
    calibrations from the user's store.
    """
    if settings.redis_url or calibrates:
        if not settings.redis_url:
            _require_private_redis(settings.data_dir)
        fits_for = secrets.token_hex(8) if calibrates else ""
        # With REDIS_URL its worker takes the service's rows too, which history must not miss.
        opening = Venire._as_service(
            settings, fits_for=fits_for, keeps_history=reads_history or not calibrates
        )
        async with opening as venire:
            yield venire
        return
    calibrations_dir = settings.data_dir if (settings.data_dir / "redis").is_dir() else None
    with _claimed_folder(settings.data_dir / "commands") as folder:
        _require_private_redis(folder)
        own = replace(settings, data_dir=folder)
        async with Venire._as_service(own, calibrations_dir=calibrations_dir) as venire:
            await _clear_jobs(venire._parts.store)
            yield venire


def _require_private_redis(folder: Path) -> None:
    """`venire serve` can go on without one, but a batch or a fit cannot."""
    try:
        PrivateRedis(folder)
    except FaultError as error:
        raise CannotRunError(". ".join(error.fault)) from None


@contextmanager
def _claimed_folder(parent: Path) -> Iterator[Path]:
    """Processes that share a Redis share their jobs, so each running command gets its own."""
    for number in count(1):
        folder = parent / str(number)
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / "claimed").open("ab") as claim:
            try:
                fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                continue
            yield folder
            return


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
