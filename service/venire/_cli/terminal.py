"""What the running service shows: JSON in a pipe, sentences and bars on a terminal."""

import asyncio
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from datetime import datetime
from typing import Any

from rich import get_console
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeRemainingColumn
from rich.text import Text

from venire._datafiles.write.text import one_line
from venire._engine.readiness import Readiness
from venire._telemetry.logs import configure_logs, send_logs_to

_REDRAW_SECONDS = 0.25
_STYLES = {"warning": "yellow", "error": "red"}
_HEADING = ("timestamp", "level", "event")


def start_logging(*, has_console: bool) -> None:
    if sys.stdout.isatty():
        send_logs_to(_Lines(has_console=has_console).show)
    else:
        configure_logs()


@asynccontextmanager
async def loading_bars(readiness: Readiness) -> AsyncIterator[None]:
    """Show a bar for each local model, for as long as they load."""
    drawing = asyncio.create_task(_draw(readiness))
    try:
        yield
    finally:
        drawing.cancel()
        await asyncio.wait([drawing])


class _Lines:
    def __init__(self, *, has_console: bool) -> None:
        self._has_console = has_console
        self._url = ""

    def show(self, event: Mapping[str, Any]) -> None:
        if sentence := self._sentence(event):
            time = datetime.fromisoformat(event["timestamp"]).astimezone().strftime("%H:%M:%S ")
            line = Text.assemble(
                (time, "dim"), (one_line(sentence), _STYLES.get(event["level"], ""))
            )
            with suppress(OSError):  # a closed terminal must not fail whatever was logging
                get_console().print(line, soft_wrap=True)

    def _sentence(self, event: Mapping[str, Any]) -> str | None:
        match event["event"]:
            case "listening":
                self._url, judges = event["url"], ", ".join(event["judges"])
                return f"Venire {event['version']} is listening on {self._url}. Judges: {judges}."
            case "ready":
                return f"Ready. The console is at {self._url}/" if self._has_console else "Ready."
            case "local_models":
                has_bar = "stage" in event and get_console().is_interactive
                return None if has_bar else f"Local judges: {event['progress']}."
            case name:
                fields = (
                    f"{k}={v}" for k, v in event.items() if k not in _HEADING and v is not None
                )
                return " ".join([name, *fields])


async def _draw(readiness: Readiness) -> None:
    if not (sys.stdout.isatty() and readiness.is_loading):
        return
    shown: dict[object, TaskID] = {}
    with Progress(
        BarColumn(20),
        TimeRemainingColumn(compact=True),
        TextColumn("left, {task.description}", markup=False),
        transient=True,
    ) as bars:
        while readiness.is_loading:
            now = {
                (source, report.progress.stage): (report.text, report.progress.share)
                for source, report in readiness.local_models.under_way.items()
                if report.progress
            }
            for ended in shown.keys() - now.keys():
                bars.remove_task(shown.pop(ended))
            for stage, (text, share) in now.items():
                if stage not in shown:
                    shown[stage] = bars.add_task(text, total=1, completed=0)
                bars.update(shown[stage], description=text, completed=share)
            await asyncio.sleep(_REDRAW_SECONDS)
