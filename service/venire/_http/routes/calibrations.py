"""`/v1/calibrations`."""

from urllib.parse import quote

from litestar import Response, delete, get, post, put
from litestar.params import FromPath
from litestar.response import Stream
from msgspec.structs import replace

from venire._http.context import ApiRequest, context_of
from venire._http.incoming import read_json, read_query
from venire._http.operation import ANY_FILE, Content, Operation
from venire._http.outgoing import JSON_LINES, Reply, json_reply
from venire._http.uploads import Upload, read_upload, scope_defaults
from venire._schema.api.batch import BatchEstimate, ListQuery
from venire._schema.api.calibration import Calibration
from venire._schema.api.files import FileQuery
from venire._schema.api.labels import (
    CalibrationList,
    CalibrationScope,
    CalibrationState,
    FitQuery,
    LabelChange,
    LabelQuery,
    LabelReceipt,
    LabelRow,
    ScopeQuery,
    StoredLabel,
    VersionList,
)

_ONE = "/v1/calibrations/{name:str}"
_OF_ONE = ("not_found", "invalid_request", "unknown_format", "store_unavailable")
_OF_STORED = (*_OF_ONE, "calibration_mounted")
_STATE = Content(CalibrationState)
_SCOPES = {"support replies": {"task": "check", "criteria": "The reply solves the problem."}}
_LABELS = {
    "two labels": '{"input": "17 times 3?", "candidates": [{"output": "51"}], "label": "pass"}\n'
    '{"input": "12 times 12?", "candidates": [{"output": "124"}], "label": "fail"}\n'
}
_DEFINE = Operation(
    body=Content(CalibrationScope, examples=_SCOPES),
    query=ScopeQuery,
    replies={200: _STATE},
    problems=(*_OF_STORED, "scope_fixed", "unknown_panel", "unknown_rubric"),
)
_LIST = Operation(
    query=ListQuery, replies={200: Content(CalibrationList)}, problems=("store_unavailable",)
)
_ADD_LABELS = Operation(
    body=Content(LabelRow, JSON_LINES, examples=_LABELS, files=ANY_FILE),
    query=LabelQuery,
    replies={200: Content(LabelReceipt)},
    problems=(*_OF_STORED, "unknown_panel"),
)
_READ_LABELS = Operation(replies={200: Content(LabelRow, JSON_LINES)}, problems=_OF_STORED)
_READ_LABEL = Operation(replies={200: Content(StoredLabel)}, problems=_OF_STORED)
_CHANGE_LABEL = Operation(
    body=Content(LabelChange, examples={"a fail": {"label": "fail"}}),
    replies={200: Content(StoredLabel)},
    problems=(*_OF_STORED, "unknown_panel"),
)
_FIT = Operation(
    body=Content(LabelRow, JSON_LINES, examples=_LABELS, files=ANY_FILE),
    body_required=False,
    query=FitQuery,
    replies={202: _STATE, 200: Content(BatchEstimate)},
    problems=(*_OF_STORED, "unknown_panel"),
)
_CHANGE = Operation(replies={200: _STATE}, problems=_OF_STORED)
_IMPORT = Operation(
    body=Content(Calibration), replies={200: _STATE}, problems=(*_OF_STORED, "scope_fixed")
)
_VERSIONS = Operation(replies={200: Content(VersionList)}, problems=_OF_ONE)
_EXPORT = Operation(replies={200: Content(Calibration)}, problems=_OF_ONE)
_DELETE = Operation(replies={204: None}, problems=_OF_STORED)


@put(_ONE, operation=_DEFINE)
async def put_calibration(request: ApiRequest, name: FromPath[str]) -> Reply:
    """Make a calibration, or set its scope.

    What its labels answer is fixed while it has labels or versions. The panel, the tolerance and
    the way of fitting may change, and apply from the next fit. So do reworded `criteria`, with
    `keep_labels=true`.
    """
    context, scope = context_of(request), await read_json(request, CalibrationScope)
    keep_labels = read_query(request, ScopeQuery).keep_labels
    calibrations = context.parts.calibrations
    return json_reply(
        await calibrations.define(context.tenant, name, scope, keep_labels=keep_labels)
    )


@get("/v1/calibrations", operation=_LIST)
async def list_calibrations(request: ApiRequest) -> Reply:
    """List calibrations, by name."""
    context, query = context_of(request), read_query(request, ListQuery)
    page = await context.parts.calibrations.page(
        context.tenant, after=query.after, limit=query.limit
    )
    return json_reply(page)


@get(_ONE, operation=Operation(replies={200: _STATE}, problems=_OF_ONE))
async def get_calibration(request: ApiRequest, name: FromPath[str]) -> Reply:
    """See a calibration's state, and the report of its active version."""
    context = context_of(request)
    return json_reply(await context.parts.calibrations.get(context.tenant, name))


@delete(_ONE, operation=_DELETE, status_code=200)
async def delete_calibration(request: ApiRequest, name: FromPath[str]) -> Reply:
    """Erase a calibration, with its labels and its versions."""
    context = context_of(request)
    await context.parts.calibrations.delete(context.tenant, name)
    return Response(b"", status_code=204)


@post(f"{_ONE}/labels", operation=_ADD_LABELS)
async def add_labels(request: ApiRequest, name: FromPath[str]) -> Reply:
    """Store labels.

    One evaluation request with its `label` on each line. Duplicates are counted, and conflicts and
    malformed rows are listed; the rest are stored before the reply. It is safe to repeat.

    The body may also be a file, as for a batch. Its rows with no label are left out.
    """
    context, query = context_of(request), read_query(request, LabelQuery)
    chunks, file = await _read_labels(request, name, query, by_line=True)
    calibrations = context.parts.calibrations
    receipt = await calibrations.add_labels(context.tenant, name, chunks, replace=query.replace)
    return json_reply(replace(receipt, reading=file.reading))


@get(f"{_ONE}/labels", operation=_READ_LABELS)
async def get_labels(request: ApiRequest, name: FromPath[str]) -> Stream:
    """Export the labels, in the order of their arrival and in a form that can be posted again."""
    context = context_of(request)
    lines = await context.parts.calibrations.labels(context.tenant, name)
    return Stream(lines, media_type=JSON_LINES)


@get(f"{_ONE}/labels/{{id:str}}", operation=_READ_LABEL)
async def get_label(request: ApiRequest, name: FromPath[str], id: FromPath[str]) -> Reply:
    """See one label, with who gave it and when, and what it said before."""
    context = context_of(request)
    return json_reply(await context.parts.calibrations.label(context.tenant, name, id))


@put(f"{_ONE}/labels/{{id:str}}", operation=_CHANGE_LABEL)
async def change_label(request: ApiRequest, name: FromPath[str], id: FromPath[str]) -> Reply:
    """Correct a label, or its note.

    If the panel's verdict on it has been shown, the correction trains and `blind_label` certifies.
    """
    context, change = context_of(request), await read_json(request, LabelChange)
    return json_reply(await context.parts.reviews.change(context.tenant, name, id, change))


@delete(f"{_ONE}/labels", operation=_DELETE, status_code=200)
async def delete_labels(request: ApiRequest, name: FromPath[str]) -> Reply:
    """Erase every label, and stop a fit under way. Versions stay."""
    context = context_of(request)
    await context.parts.calibrations.delete_labels(context.tenant, name)
    return Response(b"", status_code=204)


@delete(f"{_ONE}/labels/{{id:str}}", operation=_DELETE, status_code=200)
async def delete_label(request: ApiRequest, name: FromPath[str], id: FromPath[str]) -> Reply:
    """Erase one label, with its history and notes. A fit under way starts again without it."""
    context = context_of(request)
    await context.parts.calibrations.delete_label(context.tenant, name, id)
    return Response(b"", status_code=204)


@post(f"{_ONE}/fit", operation=_FIT)
async def fit_calibration(request: ApiRequest, name: FromPath[str]) -> Reply:
    """Judge the labelled items, fit, and activate a new version.

    Every judge of the panel is asked about every label, except where its ballot is cached.

    With too few labels but 50 items in the review queue, the first version is provisional.

    With `activate=false` the version is staged: only requests that name its number get it.

    Only a dry run reads the body: labels to price with the stored ones. The first of them may give
    scope fields, so that a calibration can be priced before it is made.
    """
    context, query = context_of(request), read_query(request, FitQuery)
    if query.dry_run:
        chunks, file = await _read_labels(request, name, query, by_line=False)
        estimate = await context.parts.calibrations.estimate_fit(
            context.tenant, name, chunks, familiarity=query.familiarity
        )
        return json_reply(replace(estimate, reading=file.reading))
    state = await context.parts.calibrations.fit(context.tenant, name, activate=query.activate)
    return json_reply(state, status=202, headers={"Location": f"/v1/calibrations/{quote(name)}"})


@post(f"{_ONE}/fit/cancel", operation=_CHANGE)
async def cancel_fit(request: ApiRequest, name: FromPath[str]) -> Reply:
    """Stop a fit. Its ballots stay cached for the next.

    The state is `fitting` until the calls in flight have landed.
    """
    context = context_of(request)
    return json_reply(await context.parts.calibrations.cancel_fit(context.tenant, name))


@get(f"{_ONE}/versions", operation=_VERSIONS)
async def list_versions(request: ApiRequest, name: FromPath[str]) -> Reply:
    """List a calibration's versions, newest first."""
    context = context_of(request)
    return json_reply(await context.parts.calibrations.versions(context.tenant, name))


@post(f"{_ONE}/versions", operation=_IMPORT)
async def import_version(request: ApiRequest, name: FromPath[str]) -> Reply:
    """Import an exported version, and activate it. This makes the calibration if need be."""
    context, version = context_of(request), await read_json(request, Calibration)
    return json_reply(
        await context.parts.calibrations.import_version(context.tenant, name, version)
    )


@get(f"{_ONE}/versions/{{version:str}}", operation=_EXPORT)
async def export_version(request: ApiRequest, name: FromPath[str], version: FromPath[str]) -> Reply:
    """Export a version, as a file to import or mount. It holds no item and no label.

    It carries the calibration's withdrawals as of now.
    """
    context = context_of(request)
    return json_reply(
        await context.parts.calibrations.export(context.tenant, name, _number(version))
    )


@post(f"{_ONE}/versions/{{version:str}}/activate", operation=_CHANGE)
async def activate_version(
    request: ApiRequest, name: FromPath[str], version: FromPath[str]
) -> Reply:
    """Activate a staged version, or roll back to an earlier one."""
    context = context_of(request)
    state = await context.parts.calibrations.activate(context.tenant, name, _number(version))
    return json_reply(state)


async def _read_labels(
    request: ApiRequest, name: str, query: FileQuery, *, by_line: bool
) -> Upload:
    defaults = await scope_defaults(request, name)
    return await read_upload(request, query, wanted="labelled", by_line=by_line, defaults=defaults)


def _number(version: str) -> int:
    """No version has the number 0."""
    return int(version) if version.isdecimal() and len(version) < 10 else 0


ROUTES = [
    put_calibration,
    list_calibrations,
    get_calibration,
    delete_calibration,
    add_labels,
    get_labels,
    get_label,
    change_label,
    delete_labels,
    delete_label,
    fit_calibration,
    cancel_fit,
    list_versions,
    import_version,
    export_version,
    activate_version,
]
