"""From an upload to a plan, and what the plan will cost."""

import asyncio
from collections.abc import AsyncIterator

import msgspec
from msgspec import Struct, structs

from venire._engine.evaluator import Evaluator
from venire._engine.tenants import Tenant
from venire._schema.api.audit import AuditEstimate, AuditOptions, AuditQuery, AuditRow
from venire._schema.api.batch import BatchResult
from venire._schema.api.evaluation import Usage
from venire._schema.config.tables import LimitsConfig
from venire._schema.decoding import decode_json, invalid
from venire._schema.errors import ProblemError
from venire._stats.bias.built_in import built_in_rows
from venire._stats.bias.planning import Planner
from venire._stats.bias.trial import Trial
from venire._workflows.batches.lines import numbered_lines

MAX_ROWS = 10_000
_MAX_ERRORS = 20


class Prepared(Struct, frozen=True):
    panel_name: str
    trials: list[Trial]
    estimate: AuditEstimate


class Preparation:
    """A malformed row is set aside with its fault, and the rest go on."""

    def __init__(self, query: AuditQuery, evaluator: Evaluator, limits: LimitsConfig) -> None:
        self._query, self._evaluator, self._limits = query, evaluator, limits
        self._options = _options_in(query)
        self._panel_name = query.panel or ""
        self._planner: Planner | None = None
        self._errors: list[BatchResult] = []

    async def prepare(self, chunks: AsyncIterator[bytes], tenant: Tenant) -> Prepared:
        rows = 0
        async for line, text in self._lines(chunks):
            if (rows := rows + 1) > MAX_ROWS:
                detail = f"An audit takes at most {MAX_ROWS:,} rows. Send a random part of them."
                raise ProblemError("limit_exceeded", detail, limit="max_audit_rows")
            try:
                self._add(decode_json(text, AuditRow, self._limits), line)
            except ProblemError as error:
                self._errors.append(BatchResult(line=line, custom_id=None, error=error.problem))
            await asyncio.sleep(0)  # a row takes a millisecond, and live requests share the loop
        if self._planner is None or len(self._errors) == rows:
            raise self._nothing_to_audit()
        summary, trials = await asyncio.to_thread(self._planner.plan)
        usage, cached_calls = await self._cost(trials, tenant)
        estimate = AuditEstimate(
            plan=summary,
            usage=usage,
            cached_calls=cached_calls,
            malformed=len(self._errors),
            errors=self._errors[:_MAX_ERRORS],
        )
        return Prepared(self._panel_name, trials, estimate)

    async def _lines(self, chunks: AsyncIterator[bytes]) -> AsyncIterator[tuple[int, bytes]]:
        async for numbered in numbered_lines(chunks, max_bytes=self._limits.max_body_bytes):
            if self._query.built_in:
                detail = "Send either rows or `built_in=true`, not both."
                raise ProblemError("invalid_request", detail, field="built_in")
            yield numbered
        for line, row in enumerate(built_in_rows() if self._query.built_in else (), start=1):
            yield line, msgspec.json.encode(row)

    def _add(self, row: AuditRow, line: int) -> None:
        if row.calibration is not None:
            detail = "An audit measures uncalibrated judges. Leave out `calibration`."
            raise ProblemError("invalid_request", detail, field="calibration")
        row = structs.replace(row, panel=self._query.panel or row.panel)
        panel = self._evaluator.panel_for(row)
        if self._planner is None:
            self._panel_name, self._planner = panel.name, Planner(panel, self._options)
        if panel.name != self._panel_name:
            detail = f"An audit covers one panel, and earlier rows name `{self._panel_name}`."
            raise ProblemError("invalid_request", detail, field="panel")
        self._planner.add(row, line=line)

    def _nothing_to_audit(self) -> ProblemError:
        if self._errors and (first := self._errors[0].error):
            detail = f"No row can be audited. Line {self._errors[0].line}: {first.detail}"
            return ProblemError("invalid_request", detail, field=first.field)
        detail = "There are no rows. Send one JSON object on each line, or pass `built_in=true`."
        return ProblemError("invalid_request", detail)

    async def _cost(self, trials: list[Trial], tenant: Tenant) -> tuple[Usage, int]:
        usage, cached_calls = Usage(), 0
        for trial in trials:
            its = await self._evaluator.estimate_pool(trial.request, tenant)
            usage, cached_calls = usage + its.most, cached_calls + its.cached_calls
            await asyncio.sleep(0)
        return usage, cached_calls


def _options_in(query: AuditQuery) -> AuditOptions:
    given: dict[str, object] = {"call_budget": query.call_budget, "repeats": query.repeats}
    if query.probes is not None:
        given["probes"] = query.probes.replace(",", " ").split()
    try:
        return msgspec.convert(given, AuditOptions)
    except msgspec.ValidationError as error:
        raise invalid(AuditOptions, error) from None
