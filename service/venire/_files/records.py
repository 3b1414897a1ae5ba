"""What every file format is read into, and how a fault in a file is told."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from venire._errors import VenireError

Warn = Callable[[str], None]

_LONGEST_QUOTE_CHARACTERS = 40
_MOST_LISTED = 12


class Record(Struct, frozen=True):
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


class RowError(VenireError):
    """One row cannot be read, but the others can."""


def quoted(value: object) -> str:
    text = str(value)
    cut = text[:_LONGEST_QUOTE_CHARACTERS]
    return f"`{text}`" if cut == text else f"`{cut}…`"


def listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_LISTED
    return ", ".join(map(quoted, names[:_MOST_LISTED])) + (f" and {more} more" if more > 0 else "")
