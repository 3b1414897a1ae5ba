"""Read and check a whole file, before anything is spent on it."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from venire._datafiles.read.cells import EMPTY_MARKS
from venire._datafiles.read.columns import OUTPUT_FIELDS, Columns
from venire._datafiles.read.containers import contents_of, errors_naming, name_of, opened
from venire._datafiles.read.data_file import DataFile, FileRow
from venire._datafiles.read.exported import is_exported_label
from venire._datafiles.read.file_record import FileError, NoAnswerError, RowError, listed, quoted
from venire._datafiles.read.layout import layout_of
from venire._datafiles.read.options import ReadOptions
from venire._datafiles.read.rows import Fields, request_of
from venire._datafiles.read.survey import Survey

_MOST_FAULTS_SHOWN = 10
_HALF_CHARACTERS = "Rows with half of a character, which is read as U+FFFD"
_UNANSWERED = "Rows that record a call with no answer, which count as failed"


@contextmanager
def read_file(path: Path, options: ReadOptions) -> Iterator[DataFile]:
    """Raise `FileError` if the file is malformed or ambiguous. `-` is standard input."""
    Columns(options.columns)  # a mistake in an option is no fault of the file
    name = name_of(path)
    with tempfile.TemporaryFile() as spool:
        with errors_naming(name), opened(path) as raw:
            file = read_bytes(raw, name, options, spool=spool)
        yield file


def read_bytes(raw: IO[bytes], name: str, options: ReadOptions, *, spool: IO[bytes]) -> DataFile:
    """The rows are kept in `spool`. The name's ending is a hint for text, and no more."""
    file = DataFile(name, spool)
    with ExitStack() as stack:
        contents = stack.enter_context(contents_of(raw, name, options, file.warn))
        file.format = contents.format
        records = stack.enter_context(tempfile.TemporaryFile())
        survey = Survey(contents.records, records, contents.limits)
        try:
            _fill(file, survey, options)
        except FileError as error:
            error.columns = list(survey.names)
            raise
    return file


def _fill(file: DataFile, survey: Survey, options: ReadOptions) -> None:
    layout = layout_of(survey, options)
    faults = _Occurrences()
    oddities: defaultdict[str, _Occurrences] = defaultdict(_Occurrences)
    for record in survey.records():
        fields: Fields = {}
        try:
            if record.fault:
                raise RowError(record.fault)
            fields = layout.fields_of(record.cells)
            if "criteria" in options.defaults and is_exported_label(fields):
                fields.pop("criteria", None)  # it is the calibration's old wording, not the row's
            file.add(FileRow(record.line, request_of(fields, options.defaults, options.labels_as)))
        except NoAnswerError as error:
            oddities[_UNANSWERED].add(record.line, str(error))
            file.add(FileRow(record.line, _identity(error.fields), str(error)))
        except RowError as error:
            faults.add(record.line, str(error))
            file.add(FileRow(record.line, _identity(fields), str(error)))
        else:
            file.filled.update({*fields, *options.defaults})
            for oddity in _oddities(fields, options.defaults):
                oddities[oddity].add(record.line, oddity)

    _check(file, list(survey.names), faults, options)
    file.shape, file.left_out = layout.shape, layout.left_out
    file.columns = {
        field: paths
        for field, paths in layout.columns.items()
        if file.filled[field] or field in OUTPUT_FIELDS
    }
    file.warnings += layout.doubts
    for line in survey.lines_with_half_characters:
        oddities[_HALF_CHARACTERS].add(line, "")
    _warn_of(oddities | {"Malformed rows, which count as failed": faults}, file)


def _warn_of(oddities: Mapping[str, "_Occurrences"], file: DataFile) -> None:
    for oddity, seen in oddities.items():
        if seen.count:
            file.warnings.append(f"{oddity}: {seen.count:,}, the first on line {seen.first[0][0]}.")
    if not file.filled["input"]:
        file.warnings.append(
            "No row has an input, so judges will not see what was asked. "
            "If a column holds it, add `--column input=NAME`."
        )


class _Occurrences:
    def __init__(self) -> None:
        self.count = 0
        self.first: list[tuple[int, str]] = []

    def add(self, line: int, what: str) -> None:
        self.count += 1
        if len(self.first) < _MOST_FAULTS_SHOWN:
            self.first.append((line, what))


def _check(file: DataFile, names: list[str], faults: _Occurrences, options: ReadOptions) -> None:
    if faults.count and not (options.allow_malformed and file.measures):
        raise FileError(_refusal(faults, others=file.measures.total()))
    if not file.lines:
        raise FileError("The file has no rows.")
    if not file.measures:
        raise FileError(f"No row has an output to judge. {next(file.rows()).fault}")
    wanted = options.by_columns[1:] or options.by_columns
    missing = [name for name in wanted if name not in file.metadata_keys]
    if missing and options.by not in file.metadata_keys:
        known = listed(list(dict.fromkeys([*names, *file.metadata_keys])))
        raise FileError(f"No row has a value for `--by` {quoted(missing[0])}. There are {known}.")
    _warn_of_gaps(file)


def _warn_of_gaps(file: DataFile) -> None:
    for field in ("reference", "criteria"):
        if 0 < (filled := file.filled[field]) < (rows := file.measures.total()):
            file.warn(
                f"Rows with no `{field}`: {rows - filled:,}. They are judged by another standard "
                "than the rest, but join the same rate."
            )


def _identity(fields: Fields) -> Fields:
    name = fields.get("custom_id")
    return {"custom_id": name} if isinstance(name, str) else {}


def _oddities(fields: Fields, defaults: Mapping[str, object]) -> Iterator[str]:
    """Describe values that are read as written, but may be mistakes."""
    outputs = [fields[side] for side in ("output", "output_a", "output_b") if side in fields]
    if len(outputs) < 3 and any(isinstance(each, str) and not each.strip() for each in outputs):
        yield "Rows with an empty output, which is judged as such"
    if any(isinstance(each, list) and len(each) > 1 and _are_texts(each) for each in outputs):
        yield "Rows whose output is a list of texts, which is judged as one answer"
    for field in ("input", "reference", "context", "criteria", "persona"):
        if isinstance(text := fields.get(field), str) and text.casefold() in EMPTY_MARKS:
            yield f"Rows whose `{field}` is a word such as N/A or NULL, which judges read as text"
    for field, default in defaults.items():
        if fields.get(field, default) != default:
            yield f"Rows whose own `{field}` overrides `--{field.replace('_', '-')}`"


def _are_texts(values: list[object]) -> bool:
    return all(isinstance(each, str) for each in values)


def _refusal(faults: _Occurrences, *, others: int) -> str:
    lines_of_fault: dict[str, list[str]] = {}
    for line, fault in faults.first:
        lines_of_fault.setdefault(fault, []).append(f"line {line}")
    message = [f"{faults.count:,} of {faults.count + others:,} rows cannot be read."]
    message += [f"  {', '.join(lines)}: {fault}" for fault, lines in lines_of_fault.items()]
    if faults.count > len(faults.first):
        message.append(f"  and {faults.count - len(faults.first):,} more.")
    if others:
        message[0] += " Fix them, or count them as failed with `--allow-malformed`."
    return "\n".join(message)
