"""A request, resolved once: its calibration, its panel and its deadline."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

import msgspec

from venire._engine.loaded_calibration import LoadedCalibration, UnfittedCalibration
from venire._engine.request_budget import RequestBudget
from venire._engine.tenants import Tenant
from venire._panel.case import Case, open_case
from venire._panel.panel import Panel
from venire._panel.rules import may_be_slow
from venire._schema.api.evaluation import Evaluation
from venire._schema.api.request import Criterion, EvaluationRequest
from venire._schema.errors import ProblemError

_LARGE_BYTES = 100_000  # masking takes up to a microsecond for each character
_Named = LoadedCalibration | UnfittedCalibration | None


@dataclass(kw_only=True, slots=True)
class PreparedRequest:
    request: EvaluationRequest  # with its calibration's scope filled in
    tenant: Tenant
    panel: Panel
    loaded: LoadedCalibration | None
    unfitted: UnfittedCalibration | None = None
    timeout_seconds: float
    deadline: float
    background: bool
    case: Case | None = None  # None for a cached reply
    # A checklist's criteria that name a calibration, by index. Each is a request of its own.
    criteria: "dict[int, PreparedRequest]" = field(default_factory=dict)
    criterion: str | None = None  # its name, where this is one of those

    @property
    def cache_namespace(self) -> str:
        return self.loaded.cache_namespace if self.loaded else ""

    @property
    def familiar_judges(self) -> list[str]:
        return self.loaded.familiar_judges if self.loaded else []

    async def build_case(self) -> Case:
        """Decide the rules, and refuse whatever cannot be judged, in any criterion."""
        if self.case:
            return self.case
        if may_be_slow(self.request):
            self.case = await self.tenant.rule_turns.run(
                partial(_open_case, self.request, self.panel, self.loaded or self.unfitted),
                wait_seconds=None if self.background else self.deadline - time.monotonic(),
            )
        else:
            self.case = await build_case(self.request, self.panel, self.loaded or self.unfitted)
        for index, criterion in self.criteria.items():
            with errors_on_criterion(index):
                await criterion.build_case()
        return self.case

    async def criteria_to_judge(self) -> "list[PreparedRequest]":
        is_spared = not self.criteria or (await self.build_case()).is_failed_by_rule
        return [] if is_spared else list(self.criteria.values())

    def new_budget(self) -> RequestBudget:
        return RequestBudget(
            tenant=self.tenant.key,
            deadline=self.deadline,
            background=self.background,
            on_spend=self.tenant.spend,
        )


class EvaluationListener(Protocol):
    def on_evaluation(self, prepared: PreparedRequest, evaluation: Evaluation) -> None:
        """Take note of a verdict or an abstention, cached or not. The caller is waiting."""


class FailureListener(Protocol):
    def on_failure(self, prepared: PreparedRequest, error: ProblemError) -> None:
        """Take note of a sound request that got no evaluation. The caller is waiting."""


@contextmanager
def errors_on_criterion(index: int) -> Iterator[None]:
    """Say which criterion an error in its own request is about."""
    try:
        yield
    except ProblemError as error:
        if error.field in (*Criterion.__struct_fields__, "task", "scale"):
            own = error.field if error.field in Criterion.__struct_fields__ else "calibration"
            error.field = f"checklist[{index}].{own}"
        raise


async def build_case(request: EvaluationRequest, panel: Panel, loaded: _Named = None) -> Case:
    """In a thread where the request is large, so as not to hold up the event loop."""
    build = partial(_open_case, request, panel, loaded)
    is_large = len(msgspec.json.encode(request)) > _LARGE_BYTES
    return await asyncio.to_thread(build) if is_large else build()


def _open_case(request: EvaluationRequest, panel: Panel, loaded: _Named) -> Case:
    if loaded is None:
        return open_case(request, panel)
    if isinstance(loaded, UnfittedCalibration):
        return open_case(request, panel, withdrawal=loaded.withdrawal)
    return open_case(
        request,
        panel,
        calibration=loaded.calibration,
        withdrawal=loaded.withdrawal,
        gone=loaded.standing.gone,
    )
