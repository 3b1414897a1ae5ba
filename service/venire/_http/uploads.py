"""Takes rows as JSON Lines, or as any file that `venire judge` reads."""

from collections.abc import AsyncIterator, Collection, Mapping
from typing import Any, Literal, NamedTuple

from msgspec import structs
from multipart import parse_options_header

from venire._datafiles.conversion import Converted, ReadTask
from venire._datafiles.read.options import SizeLimits
from venire._http.context import ApiRequest, context_of
from venire._http.incoming import read_chunks
from venire._http.operation import FILE_TYPES, FORM
from venire._schema.api.files import FileQuery
from venire._schema.errors import ProblemError

# What other programs call the same formats. Browsers on Windows call CSV Excel's.
_SUFFIXES = {name: suffix for suffix, name in FILE_TYPES.items()} | {
    "application/csv": ".csv",
    "application/vnd.ms-excel": ".csv",
    "application/parquet": ".parquet",
    "application/x-parquet": ".parquet",
    "application/x-gzip": ".gz",
}


class Upload(NamedTuple):
    chunks: AsyncIterator[bytes]  # JSON Lines, in which each row has its line in the file
    file: Converted = Converted()


async def read_upload(
    request: ApiRequest,
    query: FileQuery,
    *,
    wanted: Literal["all", "readable", "labelled"],
    limits: SizeLimits | None = None,
    by_line: bool = False,
    defaults: Mapping[str, Any] | None = None,
    own: Collection[str] = (),
) -> Upload:
    """`defaults` are for a file's rows. The parameters `own` also mean something without a file."""
    context = context_of(request)
    usual = context.parts.settings.config.limits
    limits = limits or SizeLimits(max_bytes=usual.max_batch_bytes, max_rows=usual.max_batch_rows)
    header = context.headers.get(b"content-type", b"").decode("latin-1")
    media_type, about = parse_options_header(header)
    is_file = media_type == FORM or media_type in _SUFFIXES
    chunks = read_chunks(
        request, max_bytes=limits.max_bytes, limit=limits.name, by_line=by_line and not is_file
    )
    given = {name: getattr(query, name) for name in FileQuery.__struct_fields__}
    if not is_file:
        _refuse_file_options([name for name in given if given[name] and name not in own])
        return Upload(chunks)
    task = ReadTask(
        suffix=_SUFFIXES.get(media_type, ""),
        boundary=about.get("boundary", "") if media_type == FORM else None,
        query=structs.replace(FileQuery(**given), encoding=query.encoding or about.get("charset")),
        limits=limits,
        wanted=wanted,
        defaults=dict(defaults or {}),
    )
    file, lines = await context.parts.files.convert(task, chunks, tenant=context.tenant.name)
    return Upload(lines, file)


async def scope_defaults(request: ApiRequest, calibration: str) -> dict[str, Any]:
    """What a file's `1` or `N` means depends on the calibration's task."""
    context = context_of(request)
    try:
        scope = (await context.parts.calibrations.head(context.tenant, calibration)).scope
    except ProblemError as error:
        if error.code != "not_found":  # a dry run may price one that is not made yet
            raise
        return {}
    given = {"task": scope.task, "labels": scope.labels, "scale": scope.scale}
    return {field: value for field, value in given.items() if value is not None}


def _refuse_file_options(names: list[str]) -> None:
    if names:
        detail = (
            f"`{names[0]}` is for a file. Send the file as a multipart form, or with its own "
            "`Content-Type`, such as `text/csv`. Any other body is taken as JSON Lines of requests."
        )
        raise ProblemError("invalid_request", detail, field=names[0])
