"""Parquet files, a few rows at a time. A row's line is its number, from 1."""

import io
from collections import Counter
from collections.abc import Iterator
from types import ModuleType
from typing import IO, Any

from venire._datafiles.read.file_record import FileError, FileRecord, quoted
from venire._datafiles.read.frames import cells_of
from venire._datafiles.read.options import SizeLimits

_ROWS_AT_ONCE = 256
_BUFFER_BYTES = 2**20


def load_pyarrow() -> ModuleType:
    try:
        import pyarrow.parquet
    except ImportError:
        raise FileError(
            "Install the `parquet` extra: pip install '.[parquet]' in a checkout, or "
            "pip install 'venire[parquet] @ SOURCE' with the wheel or git URL that you used."
        ) from None
    module: ModuleType = pyarrow
    return module


def read_parquet(raw: IO[bytes], limits: SizeLimits) -> Iterator[FileRecord]:
    arrow, packed_size = load_pyarrow(), raw.seek(0, io.SEEK_END)
    try:
        file = arrow.parquet.ParquetFile(raw, buffer_size=_BUFFER_BYTES, pre_buffer=False)
        if twice := [n for n, count in Counter(file.schema_arrow.names).items() if count > 1]:
            raise FileError(f"Two columns are named {quoted(twice[0])}. Rename one.")
        for number, row in enumerate(_rows(file, limits, packed_size), 1):
            yield FileRecord(number, cells_of(row))
    except (arrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise FileError(f"This Parquet file cannot be read: {error}") from None


def _rows(file: Any, limits: SizeLimits, packed_size: int) -> Iterator[dict[str, object]]:
    about = file.metadata
    sizes = [about.row_group(group).total_byte_size for group in range(about.num_row_groups)]
    limits.check_rows(about.num_rows)
    limits.check_bytes(sum(sizes), packed_size=packed_size)
    unpacked = 0
    for group, size in enumerate(sizes):
        # A value that is stored once can fill every row, and be as large as its whole group.
        at_once = max(1, min(_ROWS_AT_ONCE, limits.max_bytes // max(size, 1)))
        for batch in file.iter_batches(at_once, row_groups=[group], use_threads=False):
            limits.check_bytes(unpacked := unpacked + batch.nbytes)
            yield from batch.to_pylist()
