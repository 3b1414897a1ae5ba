"""How a command that CI depends on may end. Only a failed gate exits with 1."""

import os
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

import click

from venire._datafiles.write.text import visible
from venire._schema.errors import VenireError

_STOPPING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class CannotRunError(VenireError):
    """Names the cause, for the person who ran the command."""


class Interrupted(BaseException):
    """Ctrl-C, or a CI job's cancellation. Like `KeyboardInterrupt`, no error handler takes it."""

    def __init__(self, number: int) -> None:
        self.status = 128 + number


@contextmanager
def orderly_ending() -> Iterator[None]:
    """Left to click and Python, Ctrl-C, a closed pipe and a crash would all exit with 1."""
    for number in _STOPPING_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as by nohup
            signal.signal(number, _interrupt)
    try:
        yield
    except Interrupted as interruption:
        sys.exit(interruption.status)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(2)
    except (VenireError, OSError) as error:
        click.echo(f"Error: {visible(str(error))}", err=True)
        sys.exit(2)
    except click.ClickException:
        raise
    except Exception:  # noqa: BLE001 - shown in full; only the status changes
        click.echo(visible(traceback.format_exc()), err=True)
        sys.exit(2)


class DeferredInterrupt:
    """Holds back one interruption until `end`, across a step that must not be cut in two."""

    def __init__(self) -> None:
        self._held: int | None = None
        self._covered: list[signal.Signals] = []

    def begin(self) -> None:
        for number in _STOPPING_SIGNALS:
            if signal.getsignal(number) is _interrupt:
                self._covered.append(number)
                signal.signal(number, self._hold)

    def end(self) -> None:
        while self._covered:
            signal.signal(self._covered.pop(), _interrupt)
        held, self._held = self._held, None
        if held:
            raise Interrupted(held)

    def _hold(self, number: int, _: FrameType | None) -> None:
        if self._held:
            raise Interrupted(number)
        self._held = number


def _interrupt(number: int, _: FrameType | None) -> None:
    raise Interrupted(number)
