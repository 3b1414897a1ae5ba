"""Decodes a caller's JSON, within the stated limits, or says which field is at fault."""

import codecs
from itertools import accumulate
from typing import Any, TypeVar

import msgspec

from venire._config.schema import LimitsConfig
from venire._errors import ProblemError
from venire._mistakes import mistake_in

_T = TypeVar("_T")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{},'))
_DEPTH_CHANGE = dict(zip(b"[{]}", (1, 1, -1, -1), strict=True))


def decode_json(data: bytes, kind: type[_T], limits: LimitsConfig) -> _T:
    try:
        data = _as_utf8(data)
        _check_shape(data, limits)
        value = msgspec.json.decode(data, type=kind)
    except msgspec.ValidationError as error:
        raise invalid(kind, error) from None
    except msgspec.DecodeError as error:
        detail = f"{error}." if data.strip() else "JSON is wanted, but nothing was sent."
        raise ProblemError("malformed_json", detail) from None
    except UnicodeError:
        raise ProblemError("malformed_json", "JSON must be sent as UTF-8.") from None
    if metadata := getattr(value, "metadata", None):
        _check_limit(len(msgspec.json.encode(metadata)), "max_metadata_bytes", limits, "metadata")
    return value


def invalid(kind: Any, error: msgspec.ValidationError) -> ProblemError:
    mistake = mistake_in(kind, error)
    subject = f"`{mistake.field}`" if mistake.field else "The JSON"
    detail = f"{subject} {mistake.fault}. {mistake.mend}"
    return ProblemError("invalid_request", detail, field=mistake.field or None)


def _as_utf8(data: bytes) -> bytes:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16").encode()
    return data.removeprefix(codecs.BOM_UTF8)


def _check_shape(data: bytes, limits: LimitsConfig) -> None:
    """Before decoding: deep JSON overflows the stack, and tiny values swell twentyfold."""
    openings = data.count(b"[") + data.count(b"{")
    if openings <= limits.max_depth and len(data) <= limits.max_json_values:
        return
    marks = data.replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _NOT_STRUCTURE)
    structure = b"".join(marks.replace(b'""', b"").split(b'"')[::2])
    values = len(structure) - structure.count(b"]") - structure.count(b"}")
    _check_limit(values, "max_json_values", limits)
    brackets = structure.replace(b",", b"")[: 2 * values]
    depth = max(accumulate(map(_DEPTH_CHANGE.__getitem__, brackets)), default=0)
    _check_limit(depth, "max_depth", limits)


def _check_limit(amount: int, name: str, limits: LimitsConfig, field: str | None = None) -> None:
    if amount > (limit := getattr(limits, name)):
        detail = f"The limit {name} is {limit:,}, and this has {amount:,}."
        raise ProblemError("limit_exceeded", detail, field=field, limit=name)
