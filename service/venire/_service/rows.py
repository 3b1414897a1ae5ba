"""Turns the rows of `evaluate_many` into requests, with the reader that `venire judge` uses."""

import io
import os
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from venire._datafiles.read.columns import METADATA
from venire._datafiles.read.containers import contents_of, errors_naming, name_of, opened
from venire._datafiles.read.file_record import FileError, FileRecord, NoAnswerError, RowError
from venire._datafiles.read.frames import cells_of, is_frame, rows_of_frame
from venire._datafiles.read.layout import Layout, ResultsLayout, layout_of
from venire._datafiles.read.options import ReadOptions, SizeLimits
from venire._datafiles.read.rows import Fields, request_of
from venire._datafiles.read.survey import Survey
from venire._schema.api.batch import BatchRow
from venire._schema.api.request import EvaluationRequest
from venire._schema.errors import ProblemError

ColumnNames = Mapping[str, str | Sequence[str]]

_FOR_REPORTS_ONLY = set(BatchRow.__struct_fields__) - set(EvaluationRequest.__struct_fields__)
_DEFAULTS = msgspec.structs.asdict(EvaluationRequest(task="check", candidates=[])) | {"task": None}
_COLUMN_FLAGS = re.compile(r"`(--column [^`]+)`")
_OTHER_FLAG = re.compile(r"`--(rows|encoding) ([^`]+)`")
_ARGUMENT_OF_FLAG = {"rows": "rows_at", "encoding": "encoding"}


class RowRequest(NamedTuple):
    custom_id: str | None
    request: Fields | ProblemError  # the error of a row that cannot be read


class RowReader:
    def __init__(
        self,
        columns: ColumnNames,
        common: Mapping[str, Any],
        *,
        rows_at: str | None = None,
        encoding: str | None = None,
    ) -> None:
        self.doubts: list[str] = []  # about what was left out, or read in a way worth checking
        self._common = common
        self._options = ReadOptions(
            columns=_as_options(columns), defaults=common, rows=rows_at, encoding=encoding
        )

    def read(self, rows: Any) -> list[RowRequest]:
        """Read every row before anything is spent. Raise only where the columns are wrong."""
        try:
            if isinstance(rows, str | os.PathLike):
                return self._file(Path(rows))
            given = list(rows_of_frame(rows) if is_frame(rows) else _checked_iterable(rows))
            whole = [None if is_frame(rows) else self._request(row) for row in given]
            flat = (cells_of(row) for row, read in zip(given, whole, strict=True) if not read)
            flat_read = self._records(FileRecord(n, cells) for n, cells in enumerate(flat, 1))
            return [read or next(flat_read) for read in whole]
        except FileError as error:
            raise ProblemError("invalid_request", _in_python(str(error))) from None

    def _file(self, path: Path) -> list[RowRequest]:
        with (
            errors_naming(name_of(path)),
            opened(path) as raw,
            contents_of(raw, path.name, self._options, self._doubt) as contents,
        ):
            if not (read := list(self._records(contents.records, contents.limits))):
                raise FileError("The file has no rows.")
            return read

    def _request(self, row: object) -> RowRequest | None:
        """None for a flat row."""
        if isinstance(row, EvaluationRequest):
            fields = msgspec.structs.asdict(row).items()
            row = {k: v for k, v in fields if v is not msgspec.UNSET and v != _DEFAULTS.get(k)}
        if not isinstance(row, Mapping):
            detail = f"A row must be a dict, not {type(row).__name__}."
            return RowRequest(None, ProblemError("invalid_request", detail))
        if not isinstance(row.get("candidates"), list):
            return None
        return RowRequest(_custom_id(row), self._with_common(row))

    def _records(
        self, records: Iterable[FileRecord], limits: SizeLimits | None = None
    ) -> Iterator[RowRequest]:
        survey = Survey(records, io.BytesIO(), limits)
        layout = layout_of(survey, self._options)
        for doubt in layout.doubts:
            self._doubt(doubt)
        return (self._flat_row(record, layout) for record in survey.records())

    def _flat_row(self, record: FileRecord, layout: Layout | ResultsLayout) -> RowRequest:
        fields: Fields = {}
        try:
            if record.fault:
                raise RowError(record.fault)
            fields = layout.fields_of(record.cells)
            return RowRequest(_custom_id(fields), request_of(self._with_common(fields), {}))
        except RowError as error:
            fields = error.fields if isinstance(error, NoAnswerError) else fields
            problem = ProblemError("invalid_request", _in_python(str(error)))
            return RowRequest(_custom_id(fields), problem)

    def _doubt(self, message: str) -> None:
        self.doubts.append(_in_python(message))

    def _with_common(self, fields: Mapping[str, Any]) -> Fields:
        """A row's own fields overrule the common ones. Labels and ids never reach a judge."""
        request = {**self._common, **fields}
        ours, theirs = self._common.get(METADATA), fields.get(METADATA)
        if isinstance(ours, Mapping) and isinstance(theirs, Mapping):
            request[METADATA] = {**ours, **theirs}
        return {name: value for name, value in request.items() if name not in _FOR_REPORTS_ONLY}


def _checked_iterable(rows: object) -> Iterable[Any]:
    if isinstance(rows, Iterable) and not isinstance(rows, bytes | Mapping):
        return rows
    raise TypeError(
        "`rows` must be a list of dicts, a pandas or Polars frame, or a file's path, "
        f"not {type(rows).__name__}."
    )


def _custom_id(fields: Mapping[str, Any]) -> str | None:
    return None if fields.get("custom_id") is None else str(fields["custom_id"])


def _as_options(columns: ColumnNames) -> list[str]:
    return [
        f"{field}={name}"
        for field, names in columns.items()
        for name in (names if isinstance(names, list | tuple) else [names])
    ]


def _in_python(message: str) -> str:
    """The reader's hints name the command's flags. Name the argument instead."""

    def as_columns(flags: re.Match[str]) -> str:
        pairs = (option.partition("=") for option in shlex.split(flags[1])[1::2])
        return f"`columns={ {field: name for field, _, name in pairs} }`"

    def as_argument(flag: re.Match[str]) -> str:
        return f"`{_ARGUMENT_OF_FLAG[flag[1]]}={' '.join(shlex.split(flag[2]))!r}`"

    with suppress(ValueError):  # a name with a backtick in it cuts its hint short
        message = _OTHER_FLAG.sub(as_argument, _COLUMN_FLAGS.sub(as_columns, message))
    for flag, argument in (_ARGUMENT_OF_FLAG | {"column": "columns"}).items():
        message = message.replace(f"`--{flag}`", f"`{argument}`")
    return message
