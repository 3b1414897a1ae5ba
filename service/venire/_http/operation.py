"""What a route says of itself, from which the OpenAPI document is built."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from venire._http.outgoing import JSON

FORM = "multipart/form-data"
FILE_TYPES = {
    ".csv": "text/csv",
    ".tsv": "text/tab-separated-values",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".parquet": "application/vnd.apache.parquet",
    ".gz": "application/gzip",
}
ANY_FILE = (*FILE_TYPES.values(), FORM)


@dataclass(frozen=True)
class Content:
    """A body. For JSON Lines, `kind` is the type of one line; for plain text, it is `str`."""

    kind: Any
    media_type: str = JSON
    examples: Mapping[str, Any] = field(default_factory=dict)
    files: Sequence[str] = ()  # the media types of files that may stand in its place


@dataclass(frozen=True, kw_only=True)
class Operation:
    """The handler's docstring gives the summary and the description."""

    replies: Mapping[int, Content | None]
    body: Content | None = None
    body_required: bool = True
    query: Any = None  # a Struct with a field for each parameter
    headers: Mapping[str, str] = field(default_factory=dict)  # each with what it means
    problems: Sequence[str] = ()  # besides those that any guarded route, or any body, can meet
