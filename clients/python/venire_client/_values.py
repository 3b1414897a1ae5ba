"""The values of NumPy and pandas, as JSON's. Neither library is imported."""

import datetime
import math
from typing import Any


def is_missing(value: Any) -> bool:
    """None, or a table's mark for an empty cell: NaN, NA or NaT."""
    if _kind_of_scalar(value) in ("f", "M", "m"):
        return bool(value != value)  # only NaN and NaT differ from themselves
    if isinstance(value, float):
        return math.isnan(value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def as_builtin(value: Any) -> Any:
    """The `default` of `json.dumps`."""
    if is_missing(value):
        raise ValueError(f"{value!r} is no value to send. Give None, or leave it out.")
    if isinstance(value, datetime.date):
        return value.isoformat()
    if _kind_of_scalar(value) == "f":
        return float(str(value))  # or a float32's 0.8 would be 0.800000011920929
    if _kind_of_scalar(value) in ("M", "m"):
        return str(value)
    if is_array(value):
        return list(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"A {type(value).__name__} cannot be sent as JSON.")


def is_array(value: Any) -> bool:
    """NumPy's, or a column of pandas or Polars."""
    return hasattr(value, "dtype") and bool(getattr(value, "shape", ()))


def _kind_of_scalar(value: Any) -> str | None:
    return None if is_array(value) else getattr(getattr(value, "dtype", None), "kind", None)
