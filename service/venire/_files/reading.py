"""Read and check a whole file, before anything is spent on it."""

import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from msgspec import Struct

from venire._files.cells import EMPTY_MARKS
from venire._files.columns import Columns
from venire._files.data_file import MOST_NAMES, DataFile, FileRow
from venire._files.encoding import find_encoding, text_of
from venire._files.json_records import read_json, read_json_lines
from venire._files.records import FileError, Record, RowError, Warn, listed, quoted
from venire._files.rows import Fields, fields_of, request_of
from venire._files.table import read_table

STANDARD_INPUT = Path("-")

_MOST_FAULTS_TOLD = 10


class ReadOptions(Struct, frozen=True, kw_only=True):
    columns: Sequence[str] = ()  # each as FIELD=NAME
    defaults: Mapping[str, object] = {}  # request fields, for rows that do not give their own
    encoding: str | None = None
    by: str | None = None  # a column that must reach `metadata`, under this very spelling
    allow_malformed: bool = False


@contextmanager
def read_file(path: Path, options: ReadOptions) -> Iterator[DataFile]:
    """Raise `FileError` unless the file has one plain meaning. `-` is standard input."""
    columns = Columns(options.columns)
    # A file's name need not be valid text, but every report that shows it must be.
    name = (
        "standard input" if path == STANDARD_INPUT else str(path).encode(errors="replace").decode()
    )
    with tempfile.TemporaryFile() as spool:
        file = DataFile(name, spool)
        try:
            with _opened(path) as raw:
                encoding = find_encoding(raw, named=options.encoding, warn=file.warn)
                with text_of(raw, encoding) as text:
                    records = _records(text, path.suffix.lower(), columns, file.warn)
                    _fill(file, records, columns, options)
        except FileError as error:
            raise FileError(error.cause, line=error.line, source=name) from None
        except OSError as error:
            raise FileError(f"{error.strerror}.", source=name) from error
        yield file


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    with ExitStack() as stack:
        raw = sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(path.open("rb"))
        if path != STANDARD_INPUT and raw.seekable():
            yield raw
        else:
            copy = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(raw, copy)
            yield copy


def _records(text: IO[str], suffix: str, columns: Columns, warn: Warn) -> Iterator[Record]:
    start = text.read(2**12).lstrip(" \t\r\n\ufeff")
    text.seek(0)
    packed = "".join(start.split())
    if suffix not in (".json", ".jsonl", ".ndjson") and not packed.startswith(('{"', "[{")):
        return read_table(text, columns=columns, tabs_first=suffix in (".tsv", ".txt"), warn=warn)
    first_line = start.partition("\n")[0].strip()
    is_spread = first_line == "{" or (suffix == ".json" and not first_line.endswith("}"))
    return read_json(text) if is_spread or start.startswith("[") else read_json_lines(text)


def _fill(
    file: DataFile, records: Iterator[Record], columns: Columns, options: ReadOptions
) -> None:
    names: dict[str, None] = {}
    faults = _Sightings()
    oddities: defaultdict[str, _Sightings] = defaultdict(_Sightings)
    for record in records:
        if len(names) < MOST_NAMES:
            names |= dict.fromkeys(record.cells)
        fields: Fields = {}
        try:
            if record.fault:
                raise RowError(record.fault)
            fields = fields_of(record.cells, columns, by=options.by)
            file.add(FileRow(record.line, request_of(fields, options.defaults)))
        except RowError as error:
            fault = str(error).encode(errors="replace").decode()
            faults.add(record.line, fault)
            file.add(FileRow(record.line, _identity(fields), fault))
            continue
        file.filled.update({*fields, *options.defaults})
        for oddity in _oddities(fields, options.defaults):
            oddities[oddity].add(record.line, oddity)

    _check(file, list(names), faults, columns, options)
    file.warnings += columns.doubts(list(names))
    if faults.count:
        oddities["Malformed rows, which count as failed"] = faults
    for oddity, seen in oddities.items():
        file.warnings.append(f"{oddity}: {seen.count:,}, the first on line {seen.first[0][0]}.")


class _Sightings:
    def __init__(self) -> None:
        self.count = 0
        self.first: list[tuple[int, str]] = []

    def add(self, line: int, what: str) -> None:
        self.count += 1
        if len(self.first) < _MOST_FAULTS_TOLD:
            self.first.append((line, what))


def _check(
    file: DataFile, names: list[str], faults: _Sightings, columns: Columns, options: ReadOptions
) -> None:
    """Raise the fault that explains the most: a missing column spoils every row."""
    if names and not file.measures:
        columns.check(names)
    if faults.count and not (options.allow_malformed and file.measures):
        raise FileError(_refusal(faults, others=file.measures.total()))
    if not file.lines:
        raise FileError("The file has no rows.")
    columns.check(names)
    if options.by and options.by not in file.metadata_keys:
        known = listed(list(dict.fromkeys([*names, *file.metadata_keys])))
        raise FileError(f"No row has a value for `--by` {quoted(options.by)}. There are {known}.")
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
    return {"custom_id": name.encode(errors="replace").decode()} if isinstance(name, str) else {}


def _oddities(fields: Fields, defaults: Mapping[str, object]) -> Iterator[str]:
    """Name what is read as it stands, but may not be what was meant."""
    outputs = [fields[side] for side in ("output", "output_a", "output_b") if side in fields]
    if len(outputs) < 3 and any(isinstance(each, str) and not each.strip() for each in outputs):
        yield "Rows with an empty output, which is judged as such"
    for field in ("input", "reference", "context", "criteria", "persona"):
        if isinstance(text := fields.get(field), str) and text.casefold() in EMPTY_MARKS:
            yield f"Rows whose `{field}` is a word such as N/A or NULL, which judges read as text"
    for field, default in defaults.items():
        if fields.get(field, default) != default:
            yield f"Rows whose own `{field}` overrules `--{field.replace('_', '-')}`"


def _refusal(faults: _Sightings, *, others: int) -> str:
    lines_of_fault: dict[str, list[str]] = {}
    for line, fault in faults.first:
        lines_of_fault.setdefault(fault, []).append(f"line {line}")
    told = [f"{faults.count:,} of {faults.count + others:,} rows cannot be read."]
    told += [f"  {', '.join(lines)}: {fault}" for fault, lines in lines_of_fault.items()]
    if faults.count > len(faults.first):
        told.append(f"  and {faults.count - len(faults.first):,} more.")
    if others:
        told[0] += " Mend them, or count them as failed with `--allow-malformed`."
    return "\n".join(told)
