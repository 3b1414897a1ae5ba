"""What a child process does with a caller's file: `python -m venire._datafiles.conversion`.

It reads its task on standard input, turns the file `SOURCE` in the task's folder into `TARGET`,
and answers on standard output.
"""

import os
import re
import shlex
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, Literal
from urllib.parse import urlencode

import msgspec
from msgspec import Struct, structs
from multipart import MultipartError, MultipartParser

from venire._datafiles.read.cells import SETTINGS, read_label_meanings, read_setting
from venire._datafiles.read.data_file import FileRow
from venire._datafiles.read.description import reading_of
from venire._datafiles.read.file_record import FileError, RowError, TooLargeError
from venire._datafiles.read.label_file import LabelFile, split_columns
from venire._datafiles.read.options import ReadOptions, SizeLimits
from venire._datafiles.read.reading import read_bytes
from venire._datafiles.write.findings import JudgedRow
from venire._datafiles.write.spreadsheet import WRITERS
from venire._schema.api.files import FileQuery, FileReading
from venire._schema.api.problem import Problem, problem_of

SOURCE, TARGET = "source", "target"

_FLAGS = re.compile(r"`(--[a-z][^`]*)`")
_LONGEST_NAME_CHARACTERS = 512
_MOST_COLUMNS = 100
_MOST_FAULTS = 10_000


class ReadTask(Struct, frozen=True, kw_only=True, tag=True):
    """From a file of any kind to JSON Lines, in which each row keeps its line."""

    suffix: str
    boundary: str | None  # of a multipart body
    query: FileQuery
    limits: SizeLimits
    wanted: Literal["all", "readable", "labelled"]  # which rows
    defaults: dict[str, Any] = {}


class ExportTask(Struct, frozen=True, tag=True):
    """From lines of `JudgedRow` to a results file."""

    suffix: str


class Converted(Struct, frozen=True, kw_only=True):
    file_name: str | None = None
    reading: FileReading | None = None
    faults: dict[int, str] = {}  # by line: why a row could not be read
    problem: Problem | None = None


def convert(task: ReadTask | ExportTask, folder: Path) -> Converted:
    try:
        with (folder / SOURCE).open("rb") as source, (folder / TARGET).open("wb") as target:
            if isinstance(task, ReadTask):
                return _read(task, source, target)
            WRITERS[task.suffix](lambda: _judged_rows(source), target)
            return Converted()
    except TooLargeError as error:
        code = "limit_exceeded" if error.limit.endswith("rows") else "body_too_large"
        return Converted(problem=problem_of(code, str(error), limit=error.limit))
    except FileError as error:
        detail, columns = _for_http(str(error)), error.columns[:_MOST_COLUMNS] or None
        return Converted(problem=problem_of("invalid_request", detail, columns=columns))


def _judged_rows(source: IO[bytes]) -> Iterator[JudgedRow]:
    source.seek(0)
    return map(msgspec.json.Decoder(JudgedRow).decode, source)


def _read(task: ReadTask, body: IO[bytes], target: IO[bytes]) -> Converted:
    columns, of_labels = task.query.column, dict[str, str]()
    if task.wanted == "labelled":
        columns, of_labels = split_columns(columns)
    with _file_in(body, task.boundary) as (raw, name), tempfile.TemporaryFile() as spool:
        file = read_bytes(raw, name or f"upload{task.suffix}", _options(task, columns), spool=spool)
        rows: Iterable[FileRow]
        if task.wanted == "labelled":
            labels = LabelFile(file, columns=of_labels, source=None)
            labels.require_labels()
            file.warnings += filter(None, [labels.doubt()])
            rows = labels.rows()
        else:
            rows = (row for row in file.rows() if task.wanted == "all" or not row.fault)
        faults = _write_at_their_lines(rows, target)
        reading = reading_of(file)
    told = structs.replace(reading, warnings=[_for_http(each) for each in reading.warnings])
    short_name = name[-_LONGEST_NAME_CHARACTERS:] if name else None
    return Converted(file_name=short_name, reading=told, faults=faults)


@contextmanager
def _file_in(body: IO[bytes], boundary: str | None) -> Iterator[tuple[IO[bytes], str | None]]:
    if boundary is None:
        yield body, None
        return
    try:
        parts = MultipartParser(body, boundary).parts()
    except MultipartError as error:
        raise FileError(f"The multipart body cannot be read: {error}.") from None
    if len(parts) != 1:
        raise FileError("A form must have one part, the file. Give options in the query string.")
    with parts[0].file as raw:
        yield raw, parts[0].filename


def _options(task: ReadTask, columns: list[str]) -> ReadOptions:
    query = task.query
    given = {name: value for name, value in structs.asdict(query).items() if value is not None}
    defaults, labels_as = {}, {}
    for name, value in (task.defaults | given).items():
        try:
            if value == "":  # as a rule an unset variable; judging without it would mislead
                raise RowError("It is empty.")
            if name in SETTINGS or name == "criteria":
                defaults[name] = value if name == "criteria" else read_setting(name, value)
            elif name == "labels_as":
                labels_as = read_label_meanings(value)
        except RowError as error:
            raise FileError(f"The parameter `{name}`: {error}") from None
    return ReadOptions(
        columns=columns,
        rows=query.rows,
        labels_as=labels_as,
        defaults=defaults,
        encoding=query.encoding,
        allow_malformed=query.allow_malformed,
        limits=task.limits,
    )


def _write_at_their_lines(rows: Iterable[FileRow], target: IO[bytes]) -> dict[int, str]:
    """Blank lines fill the gaps. Rows that share a line, as in a JSON list, take the next ones."""
    line, faults = 0, dict[int, str]()
    for row in rows:
        gap = max(row.line - line - 1, 0)
        target.write(b"\n" * gap + msgspec.json.encode(row.request) + b"\n")
        line += gap + 1
        if row.fault and len(faults) < _MOST_FAULTS:
            faults[line] = _for_http(row.fault)
    return faults


def _for_http(message: str) -> str:
    """The reader's hints name the command's flags. Name the query's parameters instead."""

    def as_query(flags: re.Match[str]) -> str:
        with suppress(ValueError):  # a name with a backtick in it cuts its hint short
            words = shlex.split(flags[1])
            names = [word.removeprefix("--").replace("-", "_") for word in words[::2]]
            if pairs := list(zip(names, words[1::2], strict=False)):
                return f"`{urlencode(pairs, safe='=,')}`"
            return f"`{names[0]}{'=true' if names == ['allow_malformed'] else ''}`"
        return flags[0]

    return _FLAGS.sub(as_query, message)


if __name__ == "__main__":
    os.nice(10)  # live requests come first
    asked = msgspec.json.decode(sys.stdin.buffer.read(), type=ReadTask | ExportTask)
    sys.stdout.buffer.write(msgspec.json.encode(convert(asked, Path(sys.argv[1]))))
