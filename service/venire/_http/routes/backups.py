"""`/v1/backup` and `/v1/restore`."""

from litestar import get, post
from litestar.response import Stream

from venire._http.context import ApiRequest, context_of
from venire._http.incoming import read_chunks
from venire._http.operation import Content, Operation
from venire._http.outgoing import JSON_LINES, Reply, json_reply
from venire._schema.api.backup import BackupLine, RestoreReceipt

_PROBLEMS = ("not_found", "unknown_format", "store_unavailable")
_EMPTY = {"an empty backup": '{"kind": "backup", "format": 1, "calibrations": 0}\n'}
_BACKUP = Operation(replies={200: Content(BackupLine, JSON_LINES)}, problems=_PROBLEMS)
_RESTORE = Operation(
    body=Content(BackupLine, JSON_LINES, examples=_EMPTY),
    replies={200: Content(RestoreReceipt)},
    problems=(*_PROBLEMS, "scope_fixed"),
)


@get("/v1/backup", operation=_BACKUP)
async def get_backup(request: ApiRequest) -> Stream:
    """Back up every stored calibration: its labels, versions, withdrawals and drift evidence."""
    context = context_of(request)
    return Stream(await context.parts.backups.lines(context.tenant), media_type=JSON_LINES)


@post("/v1/restore", operation=_RESTORE)
async def restore_backup(request: ApiRequest) -> Reply:
    """Merge a backup into what is stored.

    It deletes nothing, clears no withdrawal, and calls no judge. It is safe to repeat.
    """
    context = context_of(request)
    max_bytes = context.parts.settings.config.limits.max_batch_bytes
    chunks = read_chunks(request, max_bytes=max_bytes, limit="max_batch_bytes", by_line=True)
    return json_reply(await context.parts.backups.restore(context.tenant, chunks))


ROUTES = [get_backup, restore_backup]
