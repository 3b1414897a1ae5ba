"""Reads an upload's rows. A malformed row is set aside with its fault, and the rest go on."""

import asyncio
import re
from collections.abc import AsyncIterator, Mapping

import msgspec
from msgspec import Struct, structs

from venire._engine.evaluator import Evaluator
from venire._engine.loaded_calibration import (
    CalibrationLookup,
    LoadedCalibration,
    UnfittedCalibration,
)
from venire._engine.prepared_request import PreparedRequest
from venire._engine.tenants import Tenant
from venire._panel.tasks import read_label
from venire._panel.tasks.score import refuse_group
from venire._schema.api.batch import BatchRow
from venire._schema.api.problem import Problem
from venire._schema.api.request import EvaluationRequest
from venire._schema.config.tables import LimitsConfig
from venire._schema.decoding import decode_json, with_whole_characters
from venire._schema.errors import ProblemError
from venire._stats.rates.rows import ReportRow, report_row
from venire._workflows.batches.lines import numbered_lines
from venire._workflows.batches.spec import Pin

_Version = LoadedCalibration | UnfittedCalibration
_MAX_NAME_CHARACTERS = 512
_LEADING_ID = re.compile(rb'\{\s*"custom_id"\s*:\s*("(?:[^"\\]|\\.){1,2048}"|-?\d{1,20})\s*[,}]')


class Accepted(Struct, frozen=True):
    row: ReportRow
    request: BatchRow  # with its calibration's scope filled in
    text: bytes
    pins: dict[str, Pin]
    panels: set[str]


class Refused(Struct, frozen=True):
    row: ReportRow
    problem: Problem


class _Names(Struct):
    custom_id: msgspec.Raw = msgspec.Raw(b"null")
    group: msgspec.Raw = msgspec.Raw(b"null")


class _Pinning:
    """Finds one row's calibrations. A name stands for the same version in every row."""

    def __init__(self, lookup: CalibrationLookup, versions: dict[str, _Version]) -> None:
        self._lookup, self._versions = lookup, versions
        self.pins: dict[str, Pin] = {}

    async def loaded(self, tenant: Tenant, reference: str, *, certifying: bool) -> _Version:
        """An upload certifies nothing: that is done as each row is judged."""
        if reference not in self._versions:
            found = await self._lookup.loaded(tenant, reference, certifying=False)
            self._versions[reference] = found
        loaded = self._versions[reference]
        self.pins[reference] = Pin(loaded.reference, loaded.digest)
        return loaded


async def read_upload(
    chunks: AsyncIterator[bytes],
    tenant: Tenant,
    *,
    evaluator: Evaluator,
    limits: LimitsConfig,
    faults: Mapping[int, str],
) -> AsyncIterator[Accepted | Refused]:
    """`faults` says, by line, why a file's row could not be made into a request."""
    versions: dict[str, _Version] = {}

    async def accept(text: bytes, line: int) -> Accepted | Refused:
        if line in faults:
            raise ProblemError("invalid_request", faults[line])
        pinning = _Pinning(evaluator.calibrations, versions)
        prepared = await evaluator.prepare(_decoded(text, limits), tenant, calibrations=pinning)
        return await _checked(prepared, text, line, pinning.pins)

    rows = 0
    async for line, text in numbered_lines(chunks, max_bytes=limits.max_body_bytes):
        if (rows := rows + 1) > limits.max_batch_rows:
            detail = f"The limit max_batch_rows is {limits.max_batch_rows:,}, and this has more."
            raise ProblemError("limit_exceeded", detail, limit="max_batch_rows")
        try:
            entry = await accept(with_whole_characters(text), line)
        except ProblemError as error:
            if error.problem.retryable:  # no fault of the row's
                raise
            custom_id, group = _salvage_names(text)
            row = report_row(None, line=line, custom_id=custom_id, group=group)
            entry = Refused(row, error.problem)
        yield entry
        await asyncio.sleep(0)  # live requests share the loop
    if not rows:
        detail = "The upload has no rows. Send one JSON object on each line."
        raise ProblemError("invalid_request", detail)


def refuse_sample_rate(request: EvaluationRequest) -> None:
    """Where every request must have a result. To ignore it would spend more than was asked."""
    if request.sample_rate not in (None, 1):
        detail = "`sample_rate` is for `POST /v1/evaluations` alone. Leave out rows instead."
        raise ProblemError("invalid_request", detail, field="sample_rate")


def _decoded(text: bytes, limits: LimitsConfig) -> BatchRow:
    if len(text) > limits.max_body_bytes:
        detail = f"The row is over the limit max_body_bytes, which is {limits.max_body_bytes:,}."
        raise ProblemError("body_too_large", detail, limit="max_body_bytes")
    return decode_json(text, BatchRow, limits)


async def _checked(
    prepared: PreparedRequest, text: bytes, line: int, pins: dict[str, Pin]
) -> Accepted | Refused:
    request = prepared.request
    assert isinstance(request, BatchRow)
    refuse_group(request)
    refuse_sample_rate(request)
    row = report_row(
        request,
        line=line,
        custom_id=None if request.custom_id is None else str(request.custom_id),
        group=None if request.group is None else str(request.group),
        label=None if request.label is None else read_label(request.label, request),
        sampling=request.sampling,
    )
    try:
        case = await prepared.build_case()  # as when it is judged, so no check is missed
    except ProblemError as error:
        return Refused(row, error.problem)
    if row.random_label and prepared.panel.has_learnt(case.item, row.group):
        row = structs.replace(row, learnt_label=True)
    panels = {each.panel.name for each in (prepared, *prepared.criteria.values())}
    return Accepted(row, request, text, pins, panels)


def _salvage_names(text: bytes) -> tuple[str | None, str | None]:
    """Return a malformed row's `custom_id` and `group`, where they can still be read."""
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
