"""What a command shows while it works: a live bar on a terminal, and a few lines in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
from rich.prompt import Confirm
from rich.table import Column

from venire._datafiles.read.data_file import DataFile
from venire._datafiles.read.description import reading_of
from venire._datafiles.write.reading_summary import describe_reading
from venire._datafiles.write.summary import print_estimate, say
from venire._datafiles.write.text import one_line
from venire._schema.api.batch import BatchEstimate

_LOG_EVERY_SECONDS = 10


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit with 1, which means a failed gate


def console_on(stream: TextIO) -> Console:
    if hasattr(stream, "reconfigure"):
        stream.reconfigure(errors="backslashreplace")
    return _Console(file=stream, highlight=False, width=None if stream.isatty() else 120)


class Display:
    """Writes to standard error alone."""

    def __init__(self, console: Console, progress: Progress) -> None:
        self._console = console
        self._progress = progress
        self._task = progress.add_task("", total=None)
        self._logged_at = time.monotonic()

    def say(self, line: str) -> None:
        say(self._console, line)

    def warn(self, line: str) -> None:
        say(self._console, f"Warning: {line}", style="yellow")

    def confirm(self, question: str) -> bool:
        self._progress.stop()  # its redrawing would wipe the question
        try:
            return Confirm.ask(question, console=self._console, default=True)
        except EOFError:
            return False
        finally:
            self._progress.start()

    def tell_reading(self, file: DataFile) -> None:
        """Before anything is spent, so that a wrong column costs only a Ctrl-C."""
        for line in describe_reading(file.name, reading_of(file)):
            self.say(line)
        for warning in file.warnings:
            self.warn(f"{file.name}: {warning}")

    def tell_estimate(self, file_name: str, estimate: BatchEstimate) -> None:
        print_estimate(file_name, estimate, self._console)

    def status(self, text: str, *, done: int = 0, total: int | None = None) -> None:
        self._progress.update(self._task, description=one_line(text), completed=done, total=total)
        if self._progress.disable and time.monotonic() > self._logged_at + _LOG_EVERY_SECONDS:
            self._logged_at = time.monotonic()
            self.say(text)


@contextmanager
def open_display() -> Iterator[Display]:
    console = console_on(sys.stderr)
    with Progress(
        BarColumn(24),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False, table_column=Column(ratio=1)),
        console=console,
        expand=True,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_interactive,
    ) as progress:
        yield Display(console, progress)
