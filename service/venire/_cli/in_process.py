"""Runs Venire inside a command that has no `--url`. Nothing listens on a socket.

Venire gets a thread of its own. Signals reach only the main thread, so after Ctrl-C the command
can still ask Venire to cancel its batch.
"""

import asyncio
import os
import secrets
import sys
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import Any

import httpx
import uvloop

from venire._cli.asgi_transport import AsgiTransport
from venire._cli.display import Display
from venire._cli.own_store import open_with_store
from venire._cli.process import tune_process
from venire._http.app import create_app
from venire._service.settings import load_settings
from venire._service.settings.api_keys import own_tenant
from venire._service.venire import Venire
from venire._telemetry.logs import send_logs_to

_LONGEST_STOP_SECONDS = 10
_PARTS_OF_A_WARNING = ("event", "judge", "error", "detail", "fault", "mend")


@contextmanager
def open_in_process(
    config: Path | None,
    display: Display,
    *,
    calibrates: bool,
    needs_judges: bool,
    reads_history: bool,
) -> Iterator[httpx.Client]:
    """Yield a client of the HTTP API, once the judges are ready."""
    send_logs_to(_LogDisplay(display).show)
    key = secrets.token_urlsafe(24)  # the API learns the tenant from a key
    environ = {**os.environ, "VENIRE_API_KEYS": f"{own_tenant(os.environ)}:{key}"}
    # What a Python judge prints must not mix with the results.
    with redirect_stdout(sys.stderr):
        settings = load_settings(config, environ, needs_judges=needs_judges)
        thread = _VenireThread(
            open_with_store(settings, calibrates=calibrates, reads_history=reads_history)
        )
        thread.start()
        try:
            with httpx.Client(
                base_url="http://localhost",
                headers={"authorization": f"Bearer {key}"},
                transport=thread.transport.result(),
            ) as client:
                yield client
        finally:
            thread.stop()
            with suppress(OSError):
                display.status("Stopping")
            thread.join(_LONGEST_STOP_SECONDS)


class _VenireThread(threading.Thread):
    def __init__(self, opening: AbstractAsyncContextManager[Venire]) -> None:
        super().__init__(name="venire", daemon=True)  # a second Ctrl-C need not wait for it
        self.transport: Future[AsgiTransport] = Future()  # or the reason why it could not start
        self._loop = uvloop.new_event_loop()
        self._work = self._loop.create_task(self._serve(opening))

    def run(self) -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                runner.get_loop().run_until_complete(self._work)
        except BaseException as error:  # noqa: BLE001 - raised again on the main thread
            if not self.transport.done():
                self.transport.set_exception(error)

    def stop(self) -> None:
        with suppress(RuntimeError):  # the loop has closed already
            self._loop.call_soon_threadsafe(self._work.cancel)

    async def _serve(self, opening: AbstractAsyncContextManager[Venire]) -> None:
        async with opening as venire:
            await venire._parts.readiness.wait_until_warm()
            async with venire._parts.worker.running():
                app = create_app(venire, trust_gateway=False)
                tune_process()
                self.transport.set_result(AsgiTransport(app, self._loop))
                await asyncio.Event().wait()


class _LogDisplay:
    """Shows the few log events that matter to the person at the terminal, each once."""

    def __init__(self, display: Display) -> None:
        self._display = display
        self._shown: set[str] = set()

    def show(self, event: Mapping[str, Any]) -> None:
        with suppress(OSError):  # a closed terminal must not fail whatever was logging
            if event["event"] == "local_models":
                self._display.say(f"Local judges: {event['progress']}")
            elif event["level"] in ("warning", "error"):
                warning = ": ".join(
                    str(event[key]) for key in _PARTS_OF_A_WARNING if event.get(key)
                )
                if warning not in self._shown:
                    self._shown.add(warning)
                    self._display.warn(warning)
