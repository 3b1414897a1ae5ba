"""The record that every file format is read into, and the errors of reading."""

import shlex
from collections.abc import Callable, Sequence
from typing import Self

from msgspec import Struct

from venire._schema.errors import VenireError

Warn = Callable[[str], None]

MOST_NAMES = 1000
_LONGEST_QUOTE_CHARACTERS = 40
_MOST_LISTED = 12


class FileRecord(Struct, frozen=True, array_like=True):
    """One row of a file, by the file's own column names. With a `fault`, it has no cells."""

    line: int
    cells: dict[str, object]
    fault: str | None = None


class FileError(VenireError):
    """The file cannot be read without guessing. It quotes the file, so it is never logged."""

    def __init__(self, cause: str, *, line: int | None = None, source: str | None = None) -> None:
        place = ", ".join(part for part in (source, line and f"line {line}") if part)
        super().__init__(f"{place}: {cause}" if place else cause)
        self.cause, self.line = cause, line
        self.columns: list[str] = []  # the file's, where it was read that far

    def within(self, source: str) -> Self:
        """Return the same error, with the file's name in its message."""
        self.args = FileError(self.cause, line=self.line, source=source).args
        return self


class TooLargeError(FileError):
    """The file is over the limit of this name."""

    def __init__(self, cause: str, *, limit: str) -> None:
        super().__init__(cause)
        self.limit = limit


class RowError(VenireError):
    """One row cannot be read, but the others can."""


class NoAnswerError(RowError):
    """The row records a call that failed. Nothing is wrong with the file."""

    def __init__(self, cause: str, fields: dict[str, object]) -> None:
        super().__init__(cause.strip())
        self.fields = fields


def option(flag: str, value: str) -> str:
    return f"{flag} {shlex.quote(value)}"


def quoted(value: object) -> str:
    text = str(value).replace("\n", "\\n")
    cut = text[:_LONGEST_QUOTE_CHARACTERS]
    return f"`{text}`" if cut == text else f"`{cut}…`"


def listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_LISTED
    return ", ".join(map(quoted, names[:_MOST_LISTED])) + (f" and {more} more" if more > 0 else "")
