"""Answers an evaluation request: from the cache, from a twin in flight, or by a hearing."""

import asyncio
import secrets
import time
from collections.abc import Mapping

from msgspec import Struct, structs

from venire._config.schema import CacheConfig
from venire._contract.evaluation import Evaluation, Usage
from venire._contract.request import CacheMode, EvaluationRequest
from venire._engine.background import Background
from venire._engine.cache import Cache
from venire._engine.clerk import Clerk
from venire._engine.errand import Tab
from venire._engine.hearing import Hearing
from venire._engine.keys import panel_digest, reply_key
from venire._engine.lease import Lease
from venire._engine.line import Line
from venire._engine.poll import Poll, every_call, take_poll
from venire._engine.tenants import Tenant
from venire._errors import ProblemError
from venire._exchange import Completion
from venire._judging.case import Case, open_case
from venire._judging.deliberation import Ask, deliberate
from venire._judging.no_quorum import problem_for
from venire._judging.panel import Panel
from venire._judging.ruling import NoQuorum
from venire._store import Store
from venire._telemetry.metrics import Metrics

_TIMEOUT_SECONDS = 60.0
_LOCAL_TIMEOUT_SECONDS = 600.0
# The usual judges may be back soon, and every replica should then give their verdict again.
_STAND_IN_TTL_SECONDS = 30


class _Failed(Struct, frozen=True):
    fault: NoQuorum
    usage: Usage
    past_deadline: bool
    retry_after_seconds: float

    def as_problem(self) -> ProblemError:
        return problem_for(
            self.fault,
            usage=self.usage,
            past_deadline=self.past_deadline,
            retry_after_seconds=self.retry_after_seconds,
        )


class _Matter(Struct, frozen=True, kw_only=True):
    request: EvaluationRequest
    tenant: Tenant
    case: Case
    key: str
    timeout_seconds: float
    deadline: float
    background: bool


class Evaluator:
    def __init__(
        self,
        panels: Mapping[str, Panel],
        lines: Mapping[str, Line],
        *,
        store: Store,
        cache: CacheConfig,
        background: Background,
        metrics: Metrics,
    ) -> None:
        self.panels = panels
        self.lines = lines
        self._store = store
        self._background = background
        self._metrics = metrics
        self._digests = {
            name: panel_digest(panel, (lines[judge.name].fingerprint for judge in panel.pool))
            for name, panel in panels.items()
        }
        ttl, half = cache.ttl_seconds, cache.memory_bytes // 2
        self._ballots = Cache(
            "ballot", Completion, store=store, ttl_seconds=ttl, memory_bytes=half, metrics=metrics
        )
        self._replies = Cache(
            "reply", Evaluation, store=store, ttl_seconds=ttl, memory_bytes=half, metrics=metrics
        )
        self._flights: dict[tuple[str, float, bool], asyncio.Task[Evaluation | _Failed]] = {}

    def panel_for(self, request: EvaluationRequest) -> Panel:
        if request.panel not in self.panels:
            detail = f"No such panel. There are: {', '.join(self.panels)}."
            raise ProblemError("unknown_panel", detail, field="panel")
        return self.panels[request.panel]

    async def evaluate(
        self, request: EvaluationRequest, tenant: Tenant, *, background: bool = False
    ) -> Evaluation:
        """Return a verdict or an abstention. Everything else is a `ProblemError`."""
        started = time.monotonic()
        panel = self.panel_for(request)
        key = reply_key(tenant.key, self._digests[panel.name], request)
        evaluation = await self._replies.get(key) if request.cache == "use" else None
        if evaluation is None:
            timeout = _timeout_seconds(request, panel)
            matter = _Matter(
                request=request,
                tenant=tenant,
                case=open_case(request, panel),
                key=key,
                timeout_seconds=timeout,
                # A little early, so that the reply itself is out by the deadline.
                deadline=started + timeout - min(0.01 * timeout, 0.25),
                background=background,
            )
            await tenant.check_spend()
            outcome = await self._resolve(matter)
            if isinstance(outcome, _Failed):
                self._metrics.evaluation_failed(request.task)
                raise outcome.as_problem()
            evaluation = outcome
        evaluation = structs.replace(
            evaluation,
            id=f"ev_{secrets.token_hex(12)}",
            cached=_is_reused(evaluation),
            metadata=request.metadata,
        )
        self._metrics.evaluated(evaluation)
        return evaluation

    async def estimate(self, request: EvaluationRequest, tenant: Tenant) -> tuple[Usage, int]:
        """Return what `evaluate` would spend if no judge failed, and the calls that are cached."""
        case = open_case(request, self.panel_for(request))
        step = deliberate(case, {})
        tab = Tab(deadline=0, background=True, on_spend=tenant.spend)
        clerk = self._clerk(case, tenant, request.cache, tab)
        return await clerk.estimate(step.calls if isinstance(step, Ask) else [])

    async def poll(self, request: EvaluationRequest, tenant: Tenant, *, draw: str = "") -> Poll:
        """Hear the whole pool in the background. A named `draw` has ballots of its own."""
        panel = self.panel_for(request)
        case = open_case(request, panel)
        await tenant.check_spend()
        deadline = time.monotonic() + _timeout_seconds(request, panel)
        tab = Tab(deadline=deadline, background=True, on_spend=tenant.spend)
        return await take_poll(case, self._clerk(case, tenant, request.cache, tab, draw=draw))

    async def estimate_poll(self, request: EvaluationRequest, tenant: Tenant) -> tuple[Usage, int]:
        case = open_case(request, self.panel_for(request))
        tab = Tab(deadline=0, background=True, on_spend=tenant.spend)
        return await self._clerk(case, tenant, request.cache, tab).estimate(every_call(case))

    def _clerk(
        self, case: Case, tenant: Tenant, mode: CacheMode, tab: Tab, *, draw: str = ""
    ) -> Clerk:
        return Clerk(
            case.item,
            tenant=tenant.key + draw,
            mode=mode,
            tab=tab,
            lines=self.lines,
            cache=self._ballots,
            background=self._background,
        )

    async def _resolve(self, matter: _Matter) -> Evaluation | _Failed:
        if matter.request.cache != "use":
            return await self._hear(matter)
        # With one timeout, a twin that started earlier also ends earlier.
        twins = (matter.key, matter.timeout_seconds, matter.background)
        while flight := self._flights.get(twins):
            outcome = await asyncio.shield(flight)
            has_time = matter.deadline - time.monotonic() > 0.1 * matter.timeout_seconds
            if not (isinstance(outcome, _Failed) and outcome.past_deadline and has_time):
                return structs.replace(outcome, usage=Usage())
        self._flights[twins] = flight = self._background.start(self._lead(matter, twins))
        return await asyncio.shield(flight)

    async def _lead(self, matter: _Matter, twins: tuple[str, float, bool]) -> Evaluation | _Failed:
        # A batch neither hedges nor hurries, so a live request must not wait behind one.
        lease = Lease(self._store, f"{matter.key}:batch" if matter.background else matter.key)
        try:
            # The last moments are kept for deciding on whatever ballots the leader has cached.
            until = matter.deadline - min(0.2 * matter.timeout_seconds, 1.0)
            if await lease.wait_for_turn(until=until):
                return await self._replies.get(matter.key) or await self._hear(matter)
            return self._replies.recall(matter.key) or await self._hear(matter)
        finally:
            lease.release()
            del self._flights[twins]

    async def _hear(self, matter: _Matter) -> Evaluation | _Failed:
        mode, tenant = matter.request.cache, matter.tenant
        tab = Tab(deadline=matter.deadline, background=matter.background, on_spend=tenant.spend)
        hearing = Hearing(matter.case, self._clerk(matter.case, tenant, mode, tab))
        outcome = await hearing.hold()
        if isinstance(outcome, NoQuorum):
            wait = min(hearing.retry_hints, default=1.0)
            return _Failed(outcome, tab.usage, hearing.ran_out_of_time, wait)

        if mode != "off" and not outcome.short_handed:
            at_most = _STAND_IN_TTL_SECONDS if outcome.has_stand_ins else None
            self._replies.put(matter.key, outcome.evaluation, at_most_seconds=at_most)
        elif mode == "refresh":
            self._replies.discard(matter.key)
        if tab.usage.calls:
            self._metrics.heard(outcome.evaluation)
        return structs.replace(outcome.evaluation, usage=tab.usage)


def _timeout_seconds(request: EvaluationRequest, panel: Panel) -> float:
    is_local = any(judge.local for judge in panel.pool)
    return request.timeout_seconds or (_LOCAL_TIMEOUT_SECONDS if is_local else _TIMEOUT_SECONDS)


def _is_reused(evaluation: Evaluation) -> bool:
    """Whether other requests' calls, a twin's in flight among them, supplied a whole panel."""
    if evaluation.usage.calls or not evaluation.ballots:
        return False
    return all(warning.code != "short_handed" for warning in evaluation.warnings)
