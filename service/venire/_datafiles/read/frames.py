"""Python's own tables and values: pandas and Polars frames, NumPy values, and their missing marks.

Neither frame library is imported, so neither need be installed.
"""

import datetime
import math
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from venire._datafiles.read.file_record import FileError, quoted

NOT_JSON = "\0not JSON"
_MISSING_TYPES = ("NAType", "NaTType")  # pandas' NA and NaT


def is_frame(rows: object) -> bool:
    return _is_pandas(rows) or hasattr(rows, "iter_rows")


def pandas_index(rows: Any) -> object:
    return rows.index if _is_pandas(rows) else None


def rows_of_frame(frame: Any) -> Iterator[dict[str, object]]:
    names = [str(name) for name in frame.columns]
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise FileError(f"Two columns are named {quoted(twice[0])}. Rename one.")
    rows = frame.itertuples(index=False, name=None) if _is_pandas(frame) else frame.iter_rows()
    return (dict(zip(names, row, strict=True)) for row in rows)


def cells_of(row: Mapping[Any, object]) -> dict[str, object]:
    """A value with no JSON form gives way to a mark, which no judge may be shown."""
    cells: dict[str, object] = {}
    for name, value in row.items():
        try:
            cells[str(name)] = as_cell(value)
        except (TypeError, RecursionError):
            cells[str(name)] = {NOT_JSON: type(value).__name__}
    return cells


def as_cell(value: Any) -> object:
    """Return the value in JSON's types, with None for any missing mark, or raise `TypeError`."""
    import numpy as np  # not at the top, so that the service starts without it

    match value:
        case np.floating():  # by way of its text, or a float32's 0.8 would be 0.800000011920929
            return as_cell(float(str(value)))
        case np.datetime64() | np.timedelta64():
            return None if np.isnat(value) else str(value)
        case np.ndarray():
            return [as_cell(each) for each in value] if value.ndim else as_cell(value[()])
        case np.generic() if isinstance(item := value.item(), str | int):
            return item
        case float() if not math.isfinite(value):
            return None if math.isnan(value) else str(value)
        case None | str() | int() | float():
            return value
        case Mapping():
            return {str(key): as_cell(each) for key, each in value.items()}
        case list() | tuple():
            return [as_cell(each) for each in value]
    return _other_cell(value)


def _is_pandas(rows: object) -> bool:
    return hasattr(rows, "itertuples")


def _other_cell(value: object) -> object:
    if type(value).__name__ in _MISSING_TYPES:
        return None
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, bytes | bytearray | memoryview):  # judges would be shown base64
        raise TypeError("bytes are not text")
    return msgspec.to_builtins(value)
