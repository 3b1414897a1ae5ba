"""JSON Lines, and JSON lists of any length, one object at a time."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import IO, Any

from venire._files.records import FileError, Record, RowError, quoted

_BLOCK_CHARACTERS = 2**16
_LONGEST_ROW_CHARACTERS = 2**26
_BLANK = " \t\r\n\ufeff"
_NOT_BLANK = re.compile(f"[^{_BLANK}]")


def read_json_lines(text: IO[str]) -> Iterator[Record]:
    """A broken line spoils only itself."""
    for number, line in enumerate(text, 1):
        if content := line.strip(_BLANK):
            try:
                yield _record(number, _DECODER.decode(content))
            except (ValueError, RecursionError, RowError) as error:
                yield Record(number, {}, _cause(error))


def read_json(text: IO[str]) -> Iterator[Record]:
    """Read lists of objects, or objects that simply follow each other."""
    cursor = _Cursor(text)
    while cursor.peek():
        if not cursor.take("["):
            yield cursor.record()
            continue
        while not cursor.take("]"):
            yield cursor.record()
            if not cursor.take(",") and cursor.peek() != "]":
                raise FileError("This is not valid JSON: expecting `,` or `]`.", line=cursor.line)


class _Cursor:
    """A place in a text of which only the current row is held."""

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

    def record(self) -> Record:
        self.peek()
        line = self.line
        while True:
            try:
                value, end = _DECODER.raw_decode(self._held, self._at)
            except json.JSONDecodeError as error:
                fault_line = line + self._held.count("\n", self._at, error.pos)
                # A row that runs past what is held fails just as a broken one does.
                if len(self._held) > _LONGEST_ROW_CHARACTERS or not self._read_more():
                    raise FileError(_cause(error), line=fault_line) from None
            except (ValueError, RecursionError, RowError) as error:
                raise FileError(_cause(error), line=line) from None
            else:
                self._move_to(end)
                return _record(line, value)

    def _move_to(self, position: int) -> None:
        self.line += self._held.count("\n", self._at, position)
        self._at = position

    def _read_more(self) -> bool:
        rest = self._held[self._at :]
        more = self._text.read(max(_BLOCK_CHARACTERS, len(rest)))
        self._held, self._at = rest + more, 0
        return bool(more)


def _record(line: int, value: object) -> Record:
    if isinstance(value, dict):
        return Record(line, value)
    return Record(line, {}, 'A row must be a JSON object, such as {"output": "…"}.')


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
        raise RowError(f"The key {quoted(key)} stands twice in one object.")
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
