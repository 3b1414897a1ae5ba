"""Sends rows as JSON Lines, or a file as it is, for the service to read."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict

import httpx

from venire_client._rows import Rows, lines_body
from venire_client._wire import JSON_LINES


class DataFile:
    """Any file that `venire judge` reads. The options are those of an upload, such as `column`."""

    def __init__(
        self, path: str | os.PathLike[str], **options: str | float | Sequence[str] | None
    ) -> None:
        self.path, self.options = Path(path), options


Upload = Rows | DataFile


class _Sent(TypedDict):
    query: Mapping[str, Any]
    body: bytes
    media_type: str


def upload_of(rows: Upload, query: Mapping[str, Any], *, are_labels: bool = False) -> _Sent:
    if not isinstance(rows, DataFile):
        body = lines_body(rows, are_labels=are_labels)
        return _Sent(query=query, body=body, media_type=JSON_LINES)
    form = httpx.Request("POST", "/", files={"file": (rows.path.name, rows.path.read_bytes())})
    given = {name: value for name, value in query.items() if value is not None}
    return _Sent(
        query=rows.options | given, body=form.read(), media_type=form.headers["Content-Type"]
    )
