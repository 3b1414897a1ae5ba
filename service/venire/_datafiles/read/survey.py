"""A file's records, kept on disk so that its columns can be examined before a row is read."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Any

import msgspec

from venire._datafiles.read.file_record import MOST_NAMES, FileRecord
from venire._datafiles.read.options import SizeLimits
from venire._datafiles.read.paths import value_at

_SAMPLE_ROWS = 1000
_HALF_CHARACTER = re.compile(r"[\ud800-\udfff]")
_DECODER = msgspec.json.Decoder(FileRecord)


class Survey:
    """Only one pass may be under way at a time."""

    def __init__(
        self, records: Iterable[FileRecord], spool: IO[bytes], limits: SizeLimits | None = None
    ) -> None:
        self.names: dict[str, None] = {}
        self.lines_with_half_characters: list[int] = []
        self._spool = spool
        size = 0
        for rows, record in enumerate(records, 1):
            size += spool.write(self._noted(record) + b"\n")
            if limits:
                limits.check_rows(rows)
                limits.check_bytes(size)

    def records(self) -> Iterator[FileRecord]:
        self._spool.seek(0)
        return map(_DECODER.decode, self._spool)

    def rows(self) -> Iterator[dict[str, Any]]:
        return (record.cells for record in self.records() if not record.fault)

    def sample(self) -> Iterator[dict[str, Any]]:
        return islice(self.rows(), _SAMPLE_ROWS)

    def has(self, path: str) -> bool:
        return any(value_at(cells, path) is not None for cells in self.sample())

    def _noted(self, record: FileRecord) -> bytes:
        try:
            try:
                encoded = msgspec.json.encode(record)
            except UnicodeError:  # text that was cut in the middle of an emoji
                self.lines_with_half_characters.append(record.line)
                record = FileRecord(record.line, _whole(record.cells), _whole(record.fault))
                encoded = msgspec.json.encode(record)
        except RecursionError:
            return self._noted(FileRecord(record.line, {}, "The JSON is nested too deeply."))
        if len(self.names) < MOST_NAMES:
            self.names |= dict.fromkeys(record.cells)
        return encoded


def _whole(value: Any) -> Any:
    match value:
        case str():
            return _HALF_CHARACTER.sub("\ufffd", value)
        case dict():
            return {_whole(key): _whole(each) for key, each in value.items()}
        case list():
            return [_whole(each) for each in value]
    return value
