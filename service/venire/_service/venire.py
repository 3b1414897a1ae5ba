"""Venire as one object, which a Python program, the HTTP API and the commands all call."""

import asyncio
import os
import warnings
from collections.abc import Iterable, Mapping
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from typing import Any, Self

from venire._datafiles.read.frames import pandas_index
from venire._engine.tenants import Tenant
from venire._schema.api.evaluation import Evaluation
from venire._schema.api.request import EvaluationRequest
from venire._schema.decoding import decode_value
from venire._schema.errors import ProblemError
from venire._service.patience import Patience
from venire._service.progress import ProgressLine
from venire._service.results import Results, RowResult, causes_of
from venire._service.rows import ColumnNames, RowReader, RowRequest
from venire._service.settings import Settings, load_settings
from venire._service.settings.api_keys import own_tenant
from venire._service.wiring import Parts, open_parts
from venire._telemetry.logs import fault_fields, get_logger
from venire._workflows.batches.upload import refuse_sample_rate

_USUAL_CONCURRENCY = 32


class Venire:
    """A panel of judges in your own process. Open it with `async with`.

    `config` is a TOML file's path, or its tables as a dict. `judges` maps names to a function, a
    `Judge`, or a judge's table. With neither, judges are found as `venire serve` finds them.
    `judges={}` fetches no local judges, for checklists that hold only rules.

    Redis is optional. It is the one at `redis_url` or REDIS_URL, or else, with `private_redis`,
    the one in the data folder, where `venire calibrate` stores its work. `tenant` says whose
    calibrations, cached ballots and spend cap apply.
    """

    def __init__(
        self,
        config: str | os.PathLike[str] | Mapping[str, Any] | None = None,
        *,
        judges: Mapping[str, Any] | None = None,
        redis_url: str | None = None,
        private_redis: bool = False,
        tenant: str | None = None,
    ) -> None:
        environ = {**os.environ, **({"REDIS_URL": redis_url} if redis_url is not None else {})}
        if config is None and judges is None:
            config = environ.get("VENIRE_CONFIG") or None
        source = config if config is None or isinstance(config, Mapping) else Path(config)
        self._set_up(
            load_settings(source, environ, more_judges=judges, needs_judges=judges != {}),
            tenant=tenant or own_tenant(environ),
            waits=True,
            wiring={"private_redis": private_redis},
        )

    @classmethod
    def _as_service(cls, settings: Settings, **wiring: Any) -> Self:
        """For the commands. While local judges load, it refuses requests instead of waiting."""
        venire = cls.__new__(cls)
        venire._set_up(settings, tenant=own_tenant(settings.environ), waits=False, wiring=wiring)
        return venire

    def _set_up(
        self, settings: Settings, *, tenant: str, waits: bool, wiring: dict[str, Any]
    ) -> None:
        self._settings, self._tenant, self._waits, self._wiring = settings, tenant, waits, wiring
        self._stack = AsyncExitStack()
        self._opened: Parts | None = None

    async def __aenter__(self) -> Self:
        if self._opened:
            raise RuntimeError("This Venire is already open.")
        opening = open_parts(self._settings, **self._wiring)
        self._opened = await self._stack.enter_async_context(opening)
        return self

    async def __aexit__(self, *_: object) -> None:
        try:
            await self._stack.aclose()
        finally:
            self._opened = None

    async def evaluate(self, request: Mapping[str, Any] | EvaluationRequest) -> Evaluation:
        """Judge one item, given as the body of `POST /v1/evaluations`.

        Return a verdict or an abstention: look at `status`. Any failure is a `ProblemError`.
        """
        tenant = self._parts.tenants.named(self._tenant)
        try:
            return await self._evaluate(self._checked(request), tenant)
        except ProblemError as error:
            for cause in causes_of(error):
                error.add_note(cause)
            raise

    async def evaluate_many(
        self,
        rows: Iterable[Any] | os.PathLike[str],
        *,
        columns: ColumnNames | None = None,
        rows_at: str | None = None,
        encoding: str | None = None,
        concurrency: int | None = None,
        progress: bool | None = None,
        **fields: Any,
    ) -> Results:
        """Judge requests, flat rows, a data frame or a file. A failed row does not stop the rest.

        `fields` are request fields, for rows that do not give their own. `columns` maps a field
        to the column that holds it. `concurrency` is how many rows are judged at once. `progress`
        is shown in a terminal or a notebook, unless you say otherwise. For a file, `rows_at` and
        `encoding` are the `--rows` and `--encoding` of `venire judge`.
        """
        if concurrency is not None and concurrency < 1:
            raise ValueError("`concurrency` must be at least 1.")
        fields = {name: value for name, value in fields.items() if value is not None}
        self._checked({"task": "check", "candidates": [{"output": ""}], **fields})
        reader = RowReader(columns or {}, fields, rows_at=rows_at, encoding=encoding)
        is_file = isinstance(rows, str | os.PathLike)
        requests = await asyncio.to_thread(reader.read, rows) if is_file else reader.read(rows)
        for doubt in reader.doubts:
            warnings.warn(doubt, stacklevel=2)
        results: dict[int, RowResult] = {}
        waiting = enumerate(requests)

        async def work(line: ProgressLine, patience: Patience) -> None:
            for place, row in waiting:
                results[place] = await self._result_of(row, patience)
                line.count(results[place].status)
                await asyncio.sleep(0)  # cached rows never wait, and would starve the loop

        with ProgressLine(len(requests), shown=progress) as line:
            await self._parts.readiness.wait_until_warm()
            patience = Patience(self._parts.evaluator.judges)
            async with asyncio.TaskGroup() as group:
                for _ in range(min(concurrency or self._usual_concurrency(), len(requests))):
                    group.create_task(work(line, patience))
        in_order = [results[place] for place in range(len(requests))]
        return Results(in_order, pandas_index=pandas_index(rows))

    # What follows is for the rest of this package, and is no part of the public interface.

    @property
    def _parts(self) -> Parts:
        if self._opened is None:
            raise RuntimeError("This Venire is not open. Use `async with Venire(...) as venire:`.")
        return self._opened

    def _checked(self, request: object) -> EvaluationRequest:
        checked = decode_value(request, EvaluationRequest, self._settings.config.limits)
        refuse_sample_rate(checked)
        return checked

    def _usual_concurrency(self) -> int:
        """Rows beyond a judge's slots would only queue there, with their deadlines running."""
        slots = (judge.background_slots for judge in self._parts.evaluator.judges.values())
        return min([_USUAL_CONCURRENCY, *slots])

    async def _result_of(self, row: RowRequest, patience: Patience) -> RowResult:
        if isinstance(row.request, ProblemError):
            return RowResult(custom_id=row.custom_id, error=row.request)
        tenant = self._parts.tenants.named(self._tenant)
        try:
            attempt = partial(self._evaluate, self._checked(row.request), tenant, background=True)
            evaluation = await patience.evaluate(attempt)
        except ProblemError as error:
            # Without its traceback, which would keep the whole request's state alive.
            return RowResult(custom_id=row.custom_id, error=error.with_traceback(None))
        except Exception as error:  # noqa: BLE001 - the other rows are paid for
            get_logger().error("row_fault", **fault_fields(error))
            problem = ProblemError("internal_error", "A fault in Venire. See this error's cause.")
            problem.__cause__ = error
            return RowResult(custom_id=row.custom_id, error=problem)
        return RowResult(custom_id=row.custom_id, evaluation=evaluation)

    async def _evaluate(
        self, request: EvaluationRequest, tenant: Tenant, *, background: bool = False
    ) -> Evaluation:
        parts = self._parts
        needs_judges = not request.checklist or not all(each.rule for each in request.checklist)
        if needs_judges and self._waits:
            await parts.readiness.wait_until_warm()
        elif needs_judges:
            parts.readiness.require_warm()
        return await parts.evaluator.evaluate(request, tenant, background=background)
