"""`/v1/calibrations`."""

from urllib.parse import quote

from litestar import Response, delete, get, post, put
from litestar.params import FromPath
from litestar.response import Stream

from venire._contract.batch import ListQuery
from venire._contract.calibration import Calibration
from venire._contract.labels import (
    CalibrationList,
    CalibrationScope,
    CalibrationState,
    LabelQuery,
    LabelReceipt,
    LabelRow,
    VersionList,
)
from venire._http.incoming import read_chunks, read_json, read_query
from venire._http.operation import Content, Operation
from venire._http.outgoing import JSON_LINES, Reply, json_reply
from venire._http.visit import ApiRequest, visit_of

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
    replies={200: _STATE},
    problems=(*_OF_STORED, "scope_fixed", "unknown_panel", "unknown_rubric"),
)
_LIST = Operation(
    query=ListQuery, replies={200: Content(CalibrationList)}, problems=("store_unavailable",)
)
_ADD_LABELS = Operation(
    body=Content(LabelRow, JSON_LINES, examples=_LABELS),
    query=LabelQuery,
    replies={200: Content(LabelReceipt)},
    problems=(*_OF_STORED, "unknown_panel"),
)
_READ_LABELS = Operation(replies={200: Content(LabelRow, JSON_LINES)}, problems=_OF_STORED)
_FIT = Operation(replies={202: _STATE}, problems=(*_OF_STORED, "unknown_panel"))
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
    the way of fitting may change, and apply from the next fit.
    """
    visit, scope = visit_of(request), await read_json(request, CalibrationScope)
    return json_reply(await visit.service.calibrations.define(visit.tenant, name, scope))


@get("/v1/calibrations", operation=_LIST)
async def list_calibrations(request: ApiRequest) -> Reply:
    """List calibrations, by name."""
    visit, query = visit_of(request), read_query(request, ListQuery)
    page = await visit.service.calibrations.page(visit.tenant, after=query.after, limit=query.limit)
    return json_reply(page)


@get(_ONE, operation=Operation(replies={200: _STATE}, problems=_OF_ONE))
async def get_calibration(request: ApiRequest, name: FromPath[str]) -> Reply:
    """See a calibration's state, and the report of its active version."""
    visit = visit_of(request)
    return json_reply(await visit.service.calibrations.get(visit.tenant, name))


@delete(_ONE, operation=_DELETE, status_code=200)
async def delete_calibration(request: ApiRequest, name: FromPath[str]) -> Reply:
    """Erase a calibration, with its labels and its versions."""
    visit = visit_of(request)
    await visit.service.calibrations.delete(visit.tenant, name)
    return Response(b"", status_code=204)


@post(f"{_ONE}/labels", operation=_ADD_LABELS)
async def add_labels(request: ApiRequest, name: FromPath[str]) -> Reply:
    """Store labels.

    One evaluation request with its `label` on each line. Duplicates are counted, and conflicts and
    malformed rows are listed; the rest are stored before the reply. It is safe to repeat.
    """
    visit, query = visit_of(request), read_query(request, LabelQuery)
    max_bytes = visit.service.settings.config.limits.max_batch_bytes
    chunks = read_chunks(request, max_bytes=max_bytes, limit="max_batch_bytes")
    calibrations = visit.service.calibrations
    receipt = await calibrations.add_labels(visit.tenant, name, chunks, replace=query.replace)
    return json_reply(receipt)


@get(f"{_ONE}/labels", operation=_READ_LABELS)
async def get_labels(request: ApiRequest, name: FromPath[str]) -> Stream:
    """Export the labels, in the order of their arrival and in a form that can be posted again."""
    visit = visit_of(request)
    lines = await visit.service.calibrations.labels(visit.tenant, name)
    return Stream(lines, media_type=JSON_LINES)


@delete(f"{_ONE}/labels", operation=_DELETE, status_code=200)
async def delete_labels(request: ApiRequest, name: FromPath[str]) -> Reply:
    """Erase every label, and stop a fit under way. Versions stay."""
    visit = visit_of(request)
    await visit.service.calibrations.delete_labels(visit.tenant, name)
    return Response(b"", status_code=204)


@delete(f"{_ONE}/labels/{{id:str}}", operation=_DELETE, status_code=200)
async def delete_label(request: ApiRequest, name: FromPath[str], id: FromPath[str]) -> Reply:
    """Erase one label."""
    visit = visit_of(request)
    await visit.service.calibrations.delete_label(visit.tenant, name, id)
    return Response(b"", status_code=204)


@post(f"{_ONE}/fit", operation=_FIT)
async def fit_calibration(request: ApiRequest, name: FromPath[str]) -> Reply:
    """Judge the labelled items, fit, and activate a new version.

    Every judge of the panel is asked about every label, except where its ballot is cached.
    """
    visit = visit_of(request)
    state = await visit.service.calibrations.fit(visit.tenant, name)
    return json_reply(state, status=202, headers={"Location": f"/v1/calibrations/{quote(name)}"})


@post(f"{_ONE}/fit/cancel", operation=_CHANGE)
async def cancel_fit(request: ApiRequest, name: FromPath[str]) -> Reply:
    """Stop a fit. Its ballots stay cached for the next."""
    visit = visit_of(request)
    return json_reply(await visit.service.calibrations.cancel_fit(visit.tenant, name))


@get(f"{_ONE}/versions", operation=_VERSIONS)
async def list_versions(request: ApiRequest, name: FromPath[str]) -> Reply:
    """List a calibration's versions, newest first."""
    visit = visit_of(request)
    return json_reply(await visit.service.calibrations.versions(visit.tenant, name))


@post(f"{_ONE}/versions", operation=_IMPORT)
async def import_version(request: ApiRequest, name: FromPath[str]) -> Reply:
    """Import an exported version, and activate it. This makes the calibration if need be."""
    visit, version = visit_of(request), await read_json(request, Calibration)
    return json_reply(await visit.service.calibrations.import_version(visit.tenant, name, version))


@get(f"{_ONE}/versions/{{version:str}}", operation=_EXPORT)
async def export_version(request: ApiRequest, name: FromPath[str], version: FromPath[str]) -> Reply:
    """Export a version, as a file to import or mount. It holds no item and no label."""
    visit = visit_of(request)
    return json_reply(await visit.service.calibrations.export(visit.tenant, name, _number(version)))


@post(f"{_ONE}/versions/{{version:str}}/activate", operation=_CHANGE)
async def activate_version(
    request: ApiRequest, name: FromPath[str], version: FromPath[str]
) -> Reply:
    """Roll back, or forward, to a version."""
    visit = visit_of(request)
    state = await visit.service.calibrations.activate(visit.tenant, name, _number(version))
    return json_reply(state)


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
    delete_labels,
    delete_label,
    fit_calibration,
    cancel_fit,
    list_versions,
    import_version,
    export_version,
    activate_version,
]
