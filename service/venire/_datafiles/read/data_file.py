"""The rows of a file, ready to upload, and what was noticed in reading them."""

from array import array
from collections import Counter
from collections.abc import Iterator
from math import inf
from typing import IO, Any

import msgspec
from msgspec import Struct

from venire._datafiles.read.file_record import MOST_NAMES
from venire._panel.tasks import SHAPES
from venire._panel.tasks.shapes import Numeric
from venire._stats.rates.rows import Measure, measure_of

_MOST_WARNINGS = 20
_LEFT_TO_CALIBRATION = Measure("check", -inf, inf)  # only the service knows its task and scale


class FileRow(Struct, frozen=True, array_like=True):
    """With a `fault`, `request` is one that the service refuses, so the row counts as failed."""

    line: int
    request: dict[str, Any]
    fault: str | None = None


class DataFile:
    """The rows wait in a temporary file: memory stays small, and later edits change nothing."""

    def __init__(self, name: str, spool: IO[bytes]) -> None:
        self.name = name
        self.format = ""
        self.shape: str | None = None
        self.columns: dict[str, list[str]] = {}  # the columns or paths that fill each field
        self.left_out: list[str] = []
        self.lines = array("Q")  # the file's line for each row
        self.measures: Counter[Measure] = Counter()  # of the rows that are not malformed
        self.filled: Counter[str] = Counter()  # how many rows give each field
        self.metadata_keys: dict[str, None] = {}
        self.warnings: list[str] = []
        self._spool = spool

    def rows(self) -> Iterator[FileRow]:
        """Only one pass may be under way at a time."""
        self._spool.seek(0)
        return map(msgspec.json.Decoder(FileRow).decode, self._spool)

    def json_lines(self) -> Iterator[bytes]:
        """The body of an upload. Its line `n` is the file's line `lines[n - 1]`."""
        return (msgspec.json.encode(row.request) + b"\n" for row in self.rows())

    def add(self, row: FileRow) -> None:
        self._spool.write(msgspec.json.encode(row) + b"\n")
        self.lines.append(row.line)
        if not row.fault:
            self.measures[_measure(row.request)] += 1
            if len(self.metadata_keys) < MOST_NAMES:
                self.metadata_keys |= dict.fromkeys(row.request.get("metadata", ()))

    def warn(self, warning: str) -> None:
        if len(self.warnings) < _MOST_WARNINGS:
            self.warnings.append(warning)


def _measure(request: dict[str, Any]) -> Measure:
    shape = SHAPES[request["task"]] if "task" in request else None
    if shape is None or (isinstance(shape, Numeric) and "calibration" in request):
        return _LEFT_TO_CALIBRATION
    return measure_of(request["task"], request.get("scale"), request.get("pass_mark"))
