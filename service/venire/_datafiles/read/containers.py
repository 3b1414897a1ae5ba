"""Opens a file of any format, which its first bytes tell, and gives its records."""

import gzip
import io
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePath
from typing import IO, NamedTuple

from venire._datafiles.read.archives import read_archive
from venire._datafiles.read.columns import Columns
from venire._datafiles.read.encoding import find_encoding, text_of
from venire._datafiles.read.file_record import FileError, FileRecord, Warn
from venire._datafiles.read.json_records import read_json, read_json_lines
from venire._datafiles.read.options import ReadOptions, SizeLimits
from venire._datafiles.read.parquet import read_parquet
from venire._datafiles.read.table import read_table
from venire._datafiles.read.wrappers import read_wrapped

STANDARD_INPUT = Path("-")

_BLOCK_BYTES = 2**20
_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "an .xls workbook, or one with a password. Save it as a plain .xlsx",
    b"\x28\xb5\x2f\xfd": "packed with zstd. Unpack it, or use gzip",
    b"\xfd7zXZ": "packed with xz. Unpack it, or use gzip",
    b"BZh91AY": "packed with bzip2. Unpack it, or use gzip",
    b"ARROW1": "an Arrow file. Save it as Parquet",
    b"\x1f\x8b": "packed twice. Unpack it",
    b"version https://git-lfs": "a Git LFS pointer, not the data. Run `git lfs pull`",
}


class Contents(NamedTuple):
    format: str
    records: Iterator[FileRecord]
    limits: SizeLimits | None  # for the records, which a packed format can repeat at no cost


def name_of(path: Path) -> str:
    """A file's name need not be valid text, but every report that shows it must be."""
    if path == STANDARD_INPUT:
        return "standard input"
    return str(path).encode(errors="replace").decode()


@contextmanager
def errors_naming(name: str) -> Iterator[None]:
    try:
        yield
    except FileError as error:
        raise error.within(name) from None
    except OSError as error:
        raise FileError(f"{error.strerror}.", source=name) from error


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    with ExitStack() as stack:
        raw = sys.stdin.buffer if path == STANDARD_INPUT else stack.enter_context(path.open("rb"))
        if path != STANDARD_INPUT and raw.seekable():
            yield raw
        else:
            copy = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(raw, copy)
            yield copy


@contextmanager
def contents_of(raw: IO[bytes], name: str, options: ReadOptions, warn: Warn) -> Iterator[Contents]:
    columns, limits = Columns(options.columns), options.limits or SizeLimits()
    suffix = PurePath(name.lower().removesuffix(".gz")).suffix
    with ExitStack() as stack:
        if is_packed := _start(raw).startswith(b"\x1f\x8b"):
            raw = _unpacked(raw, stack.enter_context(tempfile.TemporaryFile()), limits)
        start = _start(raw)
        if start.startswith(b"PK\x03\x04"):
            kind, records = read_archive(
                raw, options.rows, columns=columns, limits=limits, warn=warn
            )
            yield Contents(kind, records, limits)
        elif start.startswith(b"PAR1\x15"):
            _refuse_rows(options)
            yield Contents("Parquet", read_parquet(raw, limits), limits)
        else:
            _refuse_unreadable(start)
            encoding = find_encoding(raw, named=options.encoding, warn=warn)
            text = stack.enter_context(text_of(raw, encoding))
            kind, records = _text_records(text, suffix, options, columns, warn)
            yield Contents(f"{kind}, gzip" if is_packed else kind, records, options.limits)


def _start(raw: IO[bytes]) -> bytes:
    raw.seek(0)
    start = raw.read(32)
    raw.seek(0)
    return start


def _unpacked(raw: IO[bytes], into: IO[bytes], limits: SizeLimits) -> IO[bytes]:
    packed_size = raw.seek(0, io.SEEK_END)
    raw.seek(0)
    try:
        with gzip.GzipFile(fileobj=raw, mode="rb") as packed:
            while block := packed.read(_BLOCK_BYTES):
                into.write(block)
                limits.check_bytes(into.tell(), packed_size=packed_size)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise FileError("This gzip file is damaged or cut short.") from None
    return into


def _refuse_unreadable(start: bytes) -> None:
    for signature, kind in _UNREADABLE.items():
        if start.startswith(signature):
            raise FileError(f"This is {kind}.")


def _refuse_rows(options: ReadOptions) -> None:
    if options.rows:
        raise FileError("`--rows` is for a workbook or a JSON object, and this is neither.")


def _text_records(
    text: IO[str], suffix: str, options: ReadOptions, columns: Columns, warn: Warn
) -> tuple[str, Iterator[FileRecord]]:
    start = text.read(2**12).lstrip(" \t\r\n\ufeff")
    text.seek(0)
    packed = "".join(start.split())
    if suffix not in (".json", ".jsonl", ".ndjson") and not packed.startswith(('{"', "[{")):
        _refuse_rows(options)
        tabs_first = suffix in (".tsv", ".txt")
        return "a table", read_table(text, columns=columns, tabs_first=tabs_first, warn=warn)
    if start.startswith("{") and (wrapped := read_wrapped(text, options.rows, columns, warn)):
        return wrapped
    _refuse_rows(options)
    text.seek(0)
    first_line = start.partition("\n")[0].strip()
    is_spread = first_line == "{" or (suffix == ".json" and not first_line.endswith("}"))
    if is_spread or start.startswith("["):
        return "JSON", read_json(text)
    return "JSON Lines", read_json_lines(text)
