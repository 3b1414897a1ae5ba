"""Decodes a caller's JSON, within the stated limits, or says which field is at fault."""

import codecs
import json
import re
from collections.abc import Mapping
from itertools import accumulate
from typing import Any, TypeVar

import msgspec

from venire._schema.config.tables import LimitsConfig
from venire._schema.errors import ProblemError
from venire._schema.validation import issue_in

_T = TypeVar("_T")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{},'))
_DEPTH_CHANGE = dict(zip(b"[{]}", (1, 1, -1, -1), strict=True))
_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F]")
_LONE_SURROGATE = re.compile(
    rb"(?i)\\ud(?:[89ab][0-9a-f]{2}(?!\\ud[c-f])|(?<!\\ud[89ab]..\\ud)[c-f][0-9a-f]{2})"
)


def decode_json(data: bytes, kind: type[_T], limits: LimitsConfig) -> _T:
    try:
        data = _as_utf8(data)
        _check_shape(data, limits)
        value = msgspec.json.decode(with_whole_characters(data), type=kind)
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


def decode_value(value: object, kind: type[_T], limits: LimitsConfig) -> _T:
    """Check a Python value by way of its JSON, so that it meets exactly the rules of HTTP.

    msgspec does not check a struct that is constructed, and would encode NaN as null.
    """
    try:
        text = json.dumps(
            value, default=_as_json_type, allow_nan=False, ensure_ascii=False, separators=(",", ":")
        )
    except RecursionError:
        detail = f"The limit max_depth is {limits.max_depth:,}, and this is nested far deeper."
        raise ProblemError("limit_exceeded", detail, limit="max_depth") from None
    except (TypeError, ValueError) as error:
        raise ProblemError("malformed_json", f"The request is not JSON: {error}.") from None
    data = text.encode(errors="backslashreplace")  # a lone surrogate becomes its JSON escape
    if len(data) > limits.max_body_bytes:
        raise too_large("max_body_bytes", limits.max_body_bytes)
    return decode_json(data, kind, limits)


def with_whole_characters(data: bytes) -> bytes:
    """Put U+FFFD for half a character, which is what a text cut within an emoji ends in."""
    if not _SURROGATE.search(data):
        return data
    # An escaped backslash is first written another way, so that it seems to start no escape.
    return _LONE_SURROGATE.sub(rb"\\ufffd", data.replace(b"\\\\", rb"\u005c"))


def too_large(limit: str, max_bytes: int) -> ProblemError:
    detail = f"The body is over the limit {limit}, which is {max_bytes:,}."
    return ProblemError("body_too_large", detail, limit=limit)


def invalid(kind: Any, error: msgspec.ValidationError) -> ProblemError:
    issue = issue_in(kind, error)
    subject = f"`{issue.field}`" if issue.field else "The JSON"
    detail = f"{subject} {issue.fault}. {issue.hint}"
    return ProblemError("invalid_request", detail, field=issue.field or None)


def _as_json_type(value: object) -> object:
    if isinstance(value, bytes | bytearray | memoryview):  # judges would be shown base64
        raise TypeError("it holds bytes, which must be decoded to text first")
    if isinstance(value, msgspec.Struct):
        fields = msgspec.structs.asdict(value)
        return {name: each for name, each in fields.items() if each is not msgspec.UNSET}
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):  # NumPy's scalars and arrays
        return value.tolist()
    return msgspec.to_builtins(value)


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
