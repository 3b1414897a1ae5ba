"""Reads an upload's rows. A malformed row is set aside with its fault, and the rest go on."""

import asyncio
import re
from collections.abc import AsyncIterator

import msgspec
from msgspec import Struct, structs

from venire._batches.lines import numbered_lines
from venire._batches.terms import Pin
from venire._config.schema import LimitsConfig
from venire._contract.batch import BatchRow
from venire._contract.problem import Problem
from venire._decoding import decode_json
from venire._engine.evaluator import Evaluator
from venire._engine.standing import Standing
from venire._engine.tenants import Tenant
from venire._errors import ProblemError
from venire._judging.calibrated.scope import within_scope
from venire._reports.rows import ReportRow, read_label, report_row

_ROWS_PER_TURN = 50  # of the event loop, which live requests share
_MAX_NAME_CHARACTERS = 512
_LEADING_ID = re.compile(rb'\{\s*"custom_id"\s*:\s*("(?:[^"\\]|\\.){1,2048}"|-?\d{1,20})\s*[,}]')


class Accepted(Struct, frozen=True):
    row: ReportRow
    request: BatchRow  # with its calibration's scope filled in
    text: bytes
    pins: dict[str, Pin]


class Refused(Struct, frozen=True):
    row: ReportRow
    problem: Problem


class _Names(Struct):
    custom_id: msgspec.Raw = msgspec.Raw(b"null")
    group: msgspec.Raw = msgspec.Raw(b"null")


async def read_upload(
    chunks: AsyncIterator[bytes], tenant: Tenant, *, evaluator: Evaluator, limits: LimitsConfig
) -> AsyncIterator[Accepted | Refused]:
    standings: dict[str, Standing] = {}

    async def accept(text: bytes, line: int) -> Accepted:
        request = _decoded(text, limits)
        if (named := request.calibration) is None:
            return _accepted(request, text, line, evaluator, pins={})
        if named not in standings:
            standings[named] = await evaluator.standings.standing(tenant, named, certifying=False)
        standing = standings[named]
        pinned = structs.replace(request, calibration=standing.reference)
        filled = within_scope(pinned, standing.calibration.scope)
        assert isinstance(filled, BatchRow)
        pins = {named: Pin(standing.reference, standing.digest)}
        return _accepted(filled, text, line, evaluator, pins=pins)

    rows = 0
    async for line, text in numbered_lines(chunks, max_bytes=limits.max_body_bytes):
        if (rows := rows + 1) > limits.max_batch_rows:
            detail = f"The limit max_batch_rows is {limits.max_batch_rows:,}, and this has more."
            raise ProblemError("limit_exceeded", detail, limit="max_batch_rows")
        try:
            entry: Accepted | Refused = await accept(text, line)
        except ProblemError as error:
            if error.problem.retryable:  # no fault of the row's
                raise
            custom_id, group = _salvage_names(text)
            row = report_row(None, line=line, custom_id=custom_id, group=group)
            entry = Refused(row, error.problem)
        yield entry
        if rows % _ROWS_PER_TURN == 0:
            await asyncio.sleep(0)
    if not rows:
        detail = "The upload has no rows. Send one JSON object on each line."
        raise ProblemError("invalid_request", detail)


def _decoded(text: bytes, limits: LimitsConfig) -> BatchRow:
    if len(text) > limits.max_body_bytes:
        detail = f"The row is over the limit max_body_bytes, which is {limits.max_body_bytes:,}."
        raise ProblemError("body_too_large", detail, limit="max_body_bytes")
    return decode_json(text, BatchRow, limits)


def _accepted(
    request: BatchRow, text: bytes, line: int, evaluator: Evaluator, *, pins: dict[str, Pin]
) -> Accepted:
    evaluator.panel_for(request)
    row = report_row(
        request,
        line=line,
        custom_id=None if request.custom_id is None else str(request.custom_id),
        group=None if request.group is None else str(request.group),
        label=None if request.label is None else read_label(request.label, request),
        sampling=request.sampling,
    )
    return Accepted(row, request, text, pins)


def _salvage_names(text: bytes) -> tuple[str | None, str | None]:
    """Return a malformed row's `custom_id` and `group`, where they are beyond doubt."""
    try:
        names = msgspec.json.decode(text, type=_Names)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        leading = _LEADING_ID.match(text)
        return _name(leading[1]) if leading else None, None
    return _name(bytes(names.custom_id)), _name(bytes(names.group))


def _name(value: bytes) -> str | None:
    try:
        name = str(msgspec.json.decode(value, type=str | int))
    except (msgspec.DecodeError, UnicodeError):
        return None
    return name if 0 < len(name) <= _MAX_NAME_CHARACTERS else None
