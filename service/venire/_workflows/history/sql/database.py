"""Runs blocking work on SQLite or PostgreSQL, in threads that nothing has to wait for."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from sqlite3 import Connection as SqliteConnection
from typing import Concatenate, ParamSpec, TypeVar

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from venire._schema.errors import ConfigError, ProblemError
from venire._workflows.history.location import URL_HINT

_T = TypeVar("_T")
_P = ParamSpec("_P")
_Work = Callable[Concatenate[Connection, _P], _T]

_PATIENCE_SECONDS = 10
_SCAN_SECONDS = 60
_READERS = 4
_MIGRATING = threading.Lock()  # Alembic keeps its state in a module
# A replica that freezes while it holds the lock must not stop the others for long.
_POSTGRESQL_LOCK = (
    "SELECT set_config('idle_in_transaction_session_timeout', '15s', true), "
    f"pg_advisory_xact_lock({int.from_bytes(b'venire')})"
)
_POSTGRESQL_DEFAULTS = {
    "application_name": "venire",
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "30000",
}


class DatabaseUnavailableError(ProblemError):
    def __init__(self, cause: str) -> None:
        super().__init__("store_unavailable", "This needs the history database, which is failing.")
        self.cause = cause  # for the operator's log alone: it may name hosts and users


class Database:
    """It need not be up. The first work that reaches it migrates it."""

    def __init__(self, url: str | Path) -> None:
        self._engine = _engine_at(url)
        self._is_sqlite = self._engine.name == "sqlite"
        shown = self._engine.url.set(drivername=self._engine.name, query={})
        self.name = str(shown.database) if self._is_sqlite else shown.render_as_string()
        self._is_migrated = False
        self._writers, self._scanners = asyncio.Semaphore(1), asyncio.Semaphore(1)
        self._readers = asyncio.Semaphore(_READERS)

    async def read(self, work: _Work[_P, _T], *args: _P.args, **kwargs: _P.kwargs) -> _T:
        reading = partial(self._read, lambda connection: work(connection, *args, **kwargs))
        return await self._run(reading, self._readers, _PATIENCE_SECONDS)

    async def scan(self, work: _Work[_P, _T], *args: _P.args, **kwargs: _P.kwargs) -> _T:
        """For a read that may take long. These take turns, and keep no look-up waiting."""
        reading = partial(self._read, lambda connection: work(connection, *args, **kwargs))
        return await self._run(reading, self._scanners, _SCAN_SECONDS)

    async def write(self, work: _Work[_P, _T], *args: _P.args, **kwargs: _P.kwargs) -> _T:
        """One transaction, with no other writer on any replica. It may land after it times out."""
        writing = partial(self._write, lambda connection: work(connection, *args, **kwargs))
        return await self._run(writing, self._writers, _PATIENCE_SECONDS)

    async def erase(self, work: _Work[_P, _T], *args: _P.args, **kwargs: _P.kwargs) -> _T:
        """Like `write`, and SQLite's files then keep no copy of what was erased."""
        result = await self.write(work, *args, **kwargs)
        if self._is_sqlite:
            await self._run(partial(self._read, _empty_log), self._writers, _PATIENCE_SECONDS)
        return result

    def close(self) -> None:
        self._engine.dispose()

    async def _run(self, work: Callable[[], _T], turns: asyncio.Semaphore, seconds: float) -> _T:
        outcome: Future[_T] = Future()

        def run() -> None:
            try:
                self._migrate()
                outcome.set_result(work())
            except Exception as error:  # noqa: BLE001 - raised again in the caller
                outcome.set_exception(error)

        def end(done: asyncio.Future[_T]) -> None:
            turns.release()
            done.exception()  # its caller may have left

        try:
            async with asyncio.timeout(seconds):
                await turns.acquire()
                (running := asyncio.wrap_future(outcome)).add_done_callback(end)
                # An executor's threads are joined at exit, which a frozen database would prevent.
                threading.Thread(target=run, daemon=True).start()
                return await asyncio.shield(running)
        except TimeoutError:
            raise DatabaseUnavailableError(f"It gave no answer in {seconds} seconds.") from None
        except DBAPIError as error:
            raise DatabaseUnavailableError(str(error.orig).partition("\n")[0]) from error
        except CommandError as error:
            raise DatabaseUnavailableError("A later version of Venire has migrated it.") from error
        except OSError as error:
            raise DatabaseUnavailableError(str(error)) from error

    def _read(self, work: Callable[[Connection], _T]) -> _T:
        with self._engine.connect() as connection:
            return work(connection)

    def _write(self, work: Callable[[Connection], _T]) -> _T:
        with self._engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE" if self._is_sqlite else _POSTGRESQL_LOCK)
            return work(connection)

    def _migrate(self) -> None:
        with _MIGRATING:
            if not self._is_migrated:
                if self._is_sqlite:
                    Path(self.name).parent.mkdir(0o700, parents=True, exist_ok=True)
                self._write(_upgrade)
                self._is_migrated = True


def _upgrade(connection: Connection) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", f"{__package__}:migrations")
    command.upgrade(config, "head")


def _empty_log(connection: Connection) -> None:
    """Writers wait meanwhile, so where a long read is in the way, this is left to the next time."""
    usual = connection.exec_driver_sql("PRAGMA busy_timeout").scalar_one()
    for pragma in ("busy_timeout = 200", "wal_checkpoint(TRUNCATE)", f"busy_timeout = {usual}"):
        connection.exec_driver_sql(f"PRAGMA {pragma}").close()


def _engine_at(place: str | Path) -> Engine:
    try:
        url = (
            make_url(place) if isinstance(place, str) else URL.create("sqlite", database=str(place))
        )
    except (ArgumentError, ValueError):
        raise ConfigError("DATABASE_URL", "is not a URL", hint=URL_HINT) from None
    if url.drivername == "sqlite":
        if url.host or url.database in (None, "", ":memory:"):
            raise ConfigError("DATABASE_URL", "names no file", hint=URL_HINT)
        engine = create_engine(url, hide_parameters=True, connect_args={"isolation_level": None})
        event.listen(engine, "connect", _set_up_sqlite)
    else:
        if "@" in (url.host or ""):  # the rest of a password, which the log would show
            raise ConfigError("DATABASE_URL", "has more than one @", hint=URL_HINT)
        url = url.set(query=_POSTGRESQL_DEFAULTS | dict(url.query))
        engine = create_engine(url, hide_parameters=True, pool_pre_ping=True)
    # One statement for many rows. The drivers would let go of the GIL after each row, and then
    # wait for a busy event loop to give it back.
    engine.dialect.use_insertmanyvalues_wo_returning = True
    return engine


def _set_up_sqlite(connection: SqliteConnection, _: object) -> None:
    for pragma in ("journal_mode = WAL", "synchronous = FULL", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")
