"""Answers an evaluation request: from the cache, from a twin in flight, or by a hearing."""

import secrets
import time
from collections.abc import Mapping, Sequence

from msgspec import structs

from venire._config.schema import CacheConfig
from venire._contract.evaluation import Evaluation, Usage
from venire._contract.request import CacheMode, EvaluationRequest
from venire._engine.background import Background
from venire._engine.cache import Cache
from venire._engine.clerk import Answering, Clerk
from venire._engine.errand import Tab
from venire._engine.familiarity import Familiarities, Measured, Reader
from venire._engine.flights import Flights
from venire._engine.hearing import Hearing
from venire._engine.keys import panel_digest, reply_key
from venire._engine.line import Line
from venire._engine.matter import Failed, Matter, Onlooker, timeout_seconds
from venire._engine.opening import opened
from venire._engine.poll import Poll, every_call, take_poll
from venire._engine.standing import Standing, Standings
from venire._engine.tenants import Tenant
from venire._errors import ProblemError
from venire._exchange import Completion
from venire._judging.calibrated.scope import within_scope
from venire._judging.case import Case
from venire._judging.deliberation import Ask, deliberate
from venire._judging.panel import Panel
from venire._judging.ruling import NoQuorum
from venire._store import Store
from venire._telemetry.metrics import Metrics

# The usual judges may be back soon, and every replica should then give their verdict again.
_STAND_IN_TTL_SECONDS = 30


class Evaluator:
    def __init__(
        self,
        panels: Mapping[str, Panel],
        lines: Mapping[str, Line],
        *,
        readers: Mapping[str, Reader],
        standings: Standings,
        onlookers: Sequence[Onlooker] = (),
        store: Store,
        cache: CacheConfig,
        background: Background,
        metrics: Metrics,
    ) -> None:
        self.panels = panels
        self.lines = lines
        self.standings = standings
        self._onlookers = onlookers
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
        perplexities = Cache(
            "ballot", float, store=store, ttl_seconds=ttl, memory_bytes=half // 16, metrics=metrics
        )
        self._familiarities = Familiarities(readers, perplexities)
        self._flights = Flights(
            self._hear, store=store, replies=self._replies, background=background
        )

    def panel_for(self, request: EvaluationRequest) -> Panel:
        if request.panel not in self.panels:
            detail = f"No such panel. There are: {', '.join(self.panels)}."
            raise ProblemError("unknown_panel", detail, field="panel")
        return self.panels[request.panel]

    async def in_scope(
        self, request: EvaluationRequest, tenant: Tenant
    ) -> tuple[EvaluationRequest, Standing | None]:
        """Until this has filled in a calibration's scope, `task` and `panel` may be unset."""
        if request.calibration is None:
            return request, None
        certifying = request.max_error is not None
        standing = await self.standings.standing(tenant, request.calibration, certifying=certifying)
        request = structs.replace(request, calibration=standing.reference)
        return within_scope(request, standing.calibration.scope), standing

    async def evaluate(
        self, request: EvaluationRequest, tenant: Tenant, *, background: bool = False
    ) -> Evaluation:
        """Return a verdict or an abstention. Everything else is a `ProblemError`."""
        started = time.monotonic()
        request, standing = await self.in_scope(request, tenant)
        panel = self.panel_for(request)
        digest = self._digests[panel.name] + (standing.cache_key if standing else "")
        key = reply_key(tenant.key, digest, request)
        evaluation = await self._replies.get(key) if request.cache == "use" else None
        matter = None
        if evaluation is None:
            timeout = timeout_seconds(request, panel)
            matter = Matter(
                request=request,
                tenant=tenant,
                case=await opened(request, panel, standing),
                familiar_judges=standing.familiar_judges if standing else [],
                draw=standing.draw if standing else "",
                key=key,
                timeout_seconds=timeout,
                # A little early, so that the reply itself is out by the deadline.
                deadline=started + timeout - min(0.01 * timeout, 0.25),
                background=background,
            )
            await tenant.check_spend()
            outcome = await self._flights.resolve(matter)
            if isinstance(outcome, Failed):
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
        if matter and standing:
            for onlooker in self._onlookers:
                onlooker.heard(matter, standing, evaluation)
        return evaluation

    async def estimate(self, request: EvaluationRequest, tenant: Tenant) -> tuple[Usage, int]:
        """Return what `evaluate` would spend if no judge failed, and the calls that are cached."""
        request, standing = await self.in_scope(request, tenant)
        case = await opened(request, self.panel_for(request), standing)
        step = deliberate(case, {})
        clerk = self._idle_clerk(case, tenant, request.cache, standing.draw if standing else "")
        usage, cached = await clerk.estimate(step.calls if isinstance(step, Ask) else [])
        judges = standing.familiar_judges if standing else []
        more, more_cached = await self._familiarities.estimate(
            case.item, judges, tenant=tenant.key, mode=request.cache
        )
        return usage + more, cached + more_cached

    async def poll(
        self,
        request: EvaluationRequest,
        tenant: Tenant,
        *,
        draw: str = "",
        familiarity: bool = False,
        answering: Answering | None = None,
    ) -> Poll:
        """Hear the whole pool in the background. A named `draw` has ballots of its own."""
        panel = self.panel_for(request)
        case = await opened(request, panel)
        await tenant.check_spend()
        deadline = time.monotonic() + timeout_seconds(request, panel)
        tab = Tab(deadline=deadline, background=True, on_spend=tenant.spend)
        measured = Measured()
        if familiarity:
            judges = [judge.name for judge in panel.pool]
            measured = await self._familiarities.measure(
                case.item, judges, tenant=tenant.key, mode=request.cache, tab=tab
            )
        clerk = self._clerk(case, tenant, request.cache, tab, draw=draw, answering=answering)
        return await take_poll(case, clerk, measured)

    async def estimate_poll(self, request: EvaluationRequest, tenant: Tenant) -> tuple[Usage, int]:
        case = await opened(request, self.panel_for(request))
        return await self._idle_clerk(case, tenant, request.cache).estimate(every_call(case))

    async def call_costs(
        self, request: EvaluationRequest, tenant: Tenant
    ) -> dict[str, float | None]:
        """Estimate what one call on this item costs at each judge of the pool."""
        case = await opened(request, self.panel_for(request))
        clerk = self._idle_clerk(case, tenant, "off")
        calls = {call.judge: call for call in every_call(case)}
        return {judge: (await clerk.estimate([call]))[0].cost_usd for judge, call in calls.items()}

    def _idle_clerk(self, case: Case, tenant: Tenant, mode: CacheMode, draw: str = "") -> Clerk:
        tab = Tab(deadline=0, background=True, on_spend=tenant.spend)
        return self._clerk(case, tenant, mode, tab, draw=draw)

    def _clerk(
        self,
        case: Case,
        tenant: Tenant,
        mode: CacheMode,
        tab: Tab,
        *,
        draw: str = "",
        answering: Answering | None = None,
    ) -> Clerk:
        return Clerk(
            case.item,
            tenant=tenant.key + draw,
            mode=mode,
            tab=tab,
            lines=self.lines,
            cache=self._ballots,
            background=self._background,
            answering=answering,
        )

    async def _hear(self, matter: Matter) -> Evaluation | Failed:
        mode, tenant = matter.request.cache, matter.tenant
        tab = Tab(deadline=matter.deadline, background=matter.background, on_spend=tenant.spend)
        case, is_complete = matter.case, True
        if matter.familiar_judges:
            measured = await self._familiarities.measure(
                case.item, matter.familiar_judges, tenant=tenant.key, mode=mode, tab=tab
            )
            case, is_complete = (
                structs.replace(case, familiarity=measured.values),
                not measured.faults,
            )
        hearing = Hearing(case, self._clerk(case, tenant, mode, tab, draw=matter.draw))
        outcome = await hearing.hold()
        if isinstance(outcome, NoQuorum):
            wait = min(hearing.retry_hints, default=1.0)
            return Failed(outcome, tab.usage, hearing.ran_out_of_time, wait)

        if mode != "off" and is_complete and not outcome.short_handed:
            at_most = _STAND_IN_TTL_SECONDS if outcome.has_stand_ins else None
            self._replies.put(matter.key, outcome.evaluation, at_most_seconds=at_most)
        elif mode == "refresh":
            self._replies.discard(matter.key)
        if tab.usage.calls:
            self._metrics.heard(outcome.evaluation)
        return structs.replace(outcome.evaluation, usage=tab.usage)


def _is_reused(evaluation: Evaluation) -> bool:
    """Whether other requests' calls, a twin's in flight among them, supplied a whole panel."""
    if evaluation.usage.calls or not evaluation.ballots:
        return False
    return all(warning.code != "short_handed" for warning in evaluation.warnings)
