"""ZIP archives: xlsx workbooks, and Inspect's `.eval` logs, which hold a file for each sample."""

import copy
import io
import sys
import zlib
from collections.abc import Iterator
from typing import IO

from venire._datafiles.read.columns import Columns
from venire._datafiles.read.file_record import FileError, FileRecord, Warn
from venire._datafiles.read.json_records import JsonCursor
from venire._datafiles.read.options import SizeLimits

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD)
_INSPECT_HEADERS = frozenset({"header.json", "_journal/start.json"})
_BLOCK_BYTES = 2**12  # zipfile unpacks a whole block of zstd, however much that gives
_DAMAGE = (zipfile.BadZipFile, zlib.error, ZstdError, EOFError, OSError, RuntimeError, ValueError)


def read_archive(
    raw: IO[bytes], sheet: str | None, *, columns: Columns, limits: SizeLimits, warn: Warn
) -> tuple[str, Iterator[FileRecord]]:
    """Return the format's name and the records."""
    archive = _checked(raw, limits)
    names = dict.fromkeys(archive.namelist())  # Inspect writes a retried sample again
    if any(name.startswith("xl/") for name in names):
        from venire._datafiles.read.workbook import read_workbook  # slow to import

        return "xlsx", read_workbook(raw, sheet, columns=columns, warn=warn)
    if _INSPECT_HEADERS.isdisjoint(names):
        raise FileError(
            "This is a ZIP archive, but no .xlsx workbook and no Inspect log. "
            "Unpack it, or save it as .xlsx."
        )
    samples = [name for name in names if name.startswith("samples/") and name.endswith(".json")]
    return ".eval", (_sample(archive, name, number) for number, name in enumerate(samples, 1))


def _checked(raw: IO[bytes], limits: SizeLimits) -> zipfile.ZipFile:
    packed_size = raw.seek(0, io.SEEK_END)
    try:
        archive = zipfile.ZipFile(raw)
        members = archive.infolist()
        limits.check_bytes(sum(each.file_size for each in members), packed_size=packed_size)
        if any(each.compress_type not in _METHODS for each in members):
            raise FileError("This ZIP archive is packed in an unusual way. Unpack it.")
        if all(_unpacked_size(archive, each) == each.file_size for each in members):
            return archive
    except _DAMAGE:
        pass
    raise FileError("This workbook or ZIP archive is damaged or cut short.")


def _unpacked_size(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> int:
    """Up to a byte more than it declares. zipfile would cut off the rest only once in memory."""
    longer = copy.copy(member)
    longer.file_size += 1
    with archive.open(longer) as source:
        return sum(map(len, iter(lambda: source.read(_BLOCK_BYTES), b"")))


def _sample(archive: zipfile.ZipFile, name: str, number: int) -> FileRecord:
    with io.TextIOWrapper(archive.open(name), encoding="utf-8", errors="replace") as text:
        try:
            record = JsonCursor(text).record()
        except FileError as error:
            return FileRecord(number, {}, error.cause)
    return FileRecord(number, record.cells, record.fault)
