"""JSON Lines, and JSON lists of any length, one object at a time."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import IO, Any

from venire._datafiles.read.file_record import FileError, FileRecord, RowError, quoted

_BLOCK_CHARACTERS = 2**16
_LONGEST_ROW_CHARACTERS = 2**26
_BLANK = " \t\r\n\ufeff"
_NOT_BLANK = re.compile(f"[^{_BLANK}]")


def read_json_lines(text: IO[str]) -> Iterator[FileRecord]:
    """A malformed line does not affect the other lines."""
    for number, line in enumerate(text, 1):
        if content := line.strip(_BLANK):
            try:
                yield _record(number, _DECODER.decode(content))
            except (ValueError, RecursionError, RowError) as error:
                yield FileRecord(number, {}, _cause(error))


def read_json(text: IO[str]) -> Iterator[FileRecord]:
    """Read lists of objects, or objects that simply follow each other."""
    cursor = JsonCursor(text)
    while start := cursor.peek():
        yield from cursor.records() if start == "[" else [cursor.record()]


class JsonCursor:
    """A position in the text. Only the current row is kept in memory."""

    def __init__(self, text: IO[str]) -> None:
        self._text = text
        self._held = ""
        self._at = 0
        self.line = 1

    def peek(self) -> str:
        """Move to the next character that is not blank and return it, or "" at the end."""
        while not (found := _NOT_BLANK.search(self._held, self._at)):
            self._move_to(len(self._held))
            if not self._read_more():
                return ""
        self._move_to(found.start())
        return found.group()

    def take(self, character: str) -> bool:
        if found := self.peek() == character:
            self._at += 1
        return found

    def records(self) -> Iterator[FileRecord]:
        """Read the list that starts here."""
        return (self.record() for _ in self._entries("[", "]"))

    def members(self) -> Iterator[str]:
        """Read the object that starts here. After each key, the caller must read its value."""
        for _ in self._entries("{", "}"):
            if not isinstance(key := self.value(), str) or not self.take(":"):
                raise FileError("This is not valid JSON: expecting a key and `:`.", line=self.line)
            yield key

    def _entries(self, opening: str, closing: str) -> Iterator[None]:
        self.take(opening)
        while not self.take(closing):
            yield
            if not self.take(",") and self.peek() != closing:
                cause = f"This is not valid JSON: expecting `,` or `{closing}`."
                raise FileError(cause, line=self.line)

    def record(self) -> FileRecord:
        self.peek()
        return _record(self.line, self.value())

    def value(self) -> object:
        self.peek()
        line = self.line
        while True:
            try:
                value, end = _DECODER.raw_decode(self._held, self._at)
            except json.JSONDecodeError as error:
                fault_line = line + self._held.count("\n", self._at, error.pos)
                # A row that is only partly in memory gives the same error as a malformed one.
                if len(self._held) > _LONGEST_ROW_CHARACTERS or not self._read_more():
                    raise FileError(_cause(error), line=fault_line) from None
            except (ValueError, RecursionError, RowError) as error:
                raise FileError(_cause(error), line=line) from None
            else:
                length = end - self._at
                # A number at the end of what is held may go on in the next block.
                may_go_on = isinstance(value, int | float) and len(self._held) - end < 3
                if not (may_go_on and self._read_more()):
                    self._move_to(self._at + length)
                    return value

    def _move_to(self, position: int) -> None:
        self.line += self._held.count("\n", self._at, position)
        self._at = position

    def _read_more(self) -> bool:
        rest = self._held[self._at :]
        more = self._text.read(max(_BLOCK_CHARACTERS, len(rest)))
        self._held, self._at = rest + more, 0
        return bool(more)


def _record(line: int, value: object) -> FileRecord:
    if isinstance(value, dict):
        return FileRecord(line, value)
    return FileRecord(line, {}, 'A row must be a JSON object, such as {"output": "…"}.')


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        message = error.msg.removesuffix(" at").removesuffix(" starting")
        return f"This is not valid JSON: {message[0].lower()}{message[1:]}."
    if isinstance(error, RowError):
        return str(error)
    return "The JSON is nested too deeply, or holds a number that is too long."


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    built = dict(pairs)
    if len(built) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise RowError(f"The key {quoted(key)} appears twice in one object.")
    return built


def _constant(name: str) -> float | None:
    """pandas and Python write an empty cell as NaN."""
    return None if name == "NaN" else _finite(name)


def _finite(written: str) -> float:
    if math.isinf(number := float(written)):
        raise RowError(f"The number {quoted(written)} is too large for JSON.")
    return number


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_constant=_constant, parse_float=_finite, strict=False
)
