"""Opens history, and closes it with its last writes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from prometheus_client import CollectorRegistry

from venire._schema.config.monitoring import HistoryConfig
from venire._workflows.history.telemetry import HistoryTelemetry

if TYPE_CHECKING:
    from venire._workflows.history.history import History


@asynccontextmanager
async def open_history(
    url: str | Path, config: HistoryConfig, registry: CollectorRegistry, *, expires: bool = True
) -> AsyncIterator["History"]:
    """Waits for nothing: the database may be down."""
    from venire._workflows.history.history import History
    from venire._workflows.history.sql.database import Database
    from venire._workflows.history.writer import Writer

    database, telemetry = Database(url), HistoryTelemetry(registry)
    writer = Writer(database, telemetry, max_bytes=config.buffer_bytes)
    history = History(database, writer, telemetry)
    telemetry.opened(database.name, retention_days=config.retention_days)
    tasks = [asyncio.create_task(writer.run())]
    if expires:
        tasks.append(asyncio.create_task(history.expire(config.retention_days * 86_400)))
    try:
        yield history
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        await writer.close()
        database.close()
