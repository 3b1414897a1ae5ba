"""A service that a command starts for itself, as a child that cannot outlive it."""

import os
import secrets
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec

from venire._cli.display import Display
from venire._cli.ending import CannotRunError
from venire._errors import ConfigError
from venire._settings.api_keys import read_api_keys

_LAST_LINES_KEPT = 30
_USUAL_TENANT = "default"


class OwnService:
    def __init__(self, process: subprocess.Popen[bytes], key: str, display: Display) -> None:
        self.url = ""
        self.key = key
        self._process = process
        self._display = display
        self._told: set[str] = set()
        self._last_words: deque[str] = deque(maxlen=_LAST_LINES_KEPT)
        self._settled = threading.Event()
        self._reader = threading.Thread(target=self._read_log, daemon=True)
        self._reader.start()

    def wait_until_listening(self) -> None:
        self._settled.wait()
        if not self.url:
            self._process.wait()
            self.require_alive()

    def require_alive(self) -> None:
        """Raise what the service said as it ended, such as the mistake in its config."""
        if (status := self._process.poll()) is None:
            return
        self._reader.join(timeout=5)
        cause = "\n".join(self._last_words)
        raise CannotRunError(cause or f"The service ended with status {status}.")

    def _read_log(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as log:
            for line in log:
                try:
                    event = msgspec.json.decode(line, type=dict[str, Any])
                except (msgspec.DecodeError, UnicodeError):
                    self._last_words.append(line.decode(errors="replace").rstrip())
                else:
                    with suppress(OSError):  # a log that nobody reads would block the service
                        self._take(event)
        self._settled.set()

    def _take(self, event: dict[str, Any]) -> None:
        name = event.get("event")
        if name == "listening":
            self.url = event["url"]
            self._settled.set()
        elif name == "local_models":
            self._display.say(f"Local judges: {event['progress']}")
        elif event.get("level") in ("warning", "error"):
            parts = (event.get(part) for part in ("judge", "error", "detail", "fault", "mend"))
            warning = ": ".join(str(part) for part in (name, *parts) if part)
            if warning not in self._told:
                self._told.add(warning)
                self._display.warn(warning)


def own_tenant() -> str:
    """The user's tenant at their own `venire serve`, whose calibrations a command shares."""
    try:
        tenant_of_key = read_api_keys(os.environ.get("VENIRE_API_KEYS", ""))
    except ConfigError:
        return _USUAL_TENANT
    tenants = set(tenant_of_key.values())
    usual = tenants.pop() if len(tenants) == 1 else _USUAL_TENANT
    return tenant_of_key.get(os.environ.get("VENIRE_API_KEY", "").strip(), usual)


@contextmanager
def start_own_service(
    config: Path | None, display: Display, *, calibrates: bool = False
) -> Iterator[OwnService]:
    """It listens on loopback, with a key of its own, so other users cannot spend through it.

    One that `calibrates` works in the user's own store, so that labels and versions last.
    """
    key = secrets.token_urlsafe(24)
    arguments = ["calibrate" if calibrates else "judge", *([str(config)] if config else [])]
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "venire._cli.tethered", *arguments],
        env={**os.environ, "VENIRE_API_KEYS": f"{own_tenant()}:{key}"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,  # it must survive Ctrl-C long enough to cancel the batch
    )
    assert process.stdin is not None
    try:
        service = OwnService(process, key, display)
        service.wait_until_listening()
        yield service
    finally:
        process.stdin.close()
        try:
            with suppress(OSError):
                display.status("Stopping the service")
            process.wait()
        finally:
            process.kill()  # only where a second Ctrl-C cut the wait short
