"""Answers a request: prepare, cache, single flight, panel run, listeners."""

import asyncio
import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

from msgspec import structs

from venire._engine.background import Background
from venire._engine.ballot_fetcher import BallotFetcher, DryRun, ServedModels
from venire._engine.cache.cache import Cache
from venire._engine.cache.keys import panel_digest, reply_key
from venire._engine.cache.single_flight import SingleFlight
from venire._engine.estimate import UsageEstimate, estimate_rounds
from venire._engine.evaluation_ids import new_evaluation_id
from venire._engine.guarded_judge import GuardedJudge
from venire._engine.loaded_calibration import CalibrationLookup, LoadedCalibration
from venire._engine.panel_run import FailedRun, PanelRun
from venire._engine.perplexity import Perplexities, PerplexityClient, PerplexityScorer
from venire._engine.pool_ballots import PoolBallots, as_fitted, ask_pool, every_call
from venire._engine.prepared_request import (
    EvaluationListener,
    FailureListener,
    PreparedRequest,
    errors_on_criterion,
)
from venire._engine.request_budget import RequestBudget, usage_of_parts
from venire._engine.tenants import Tenant
from venire._panel.calibrated.scope import within_scope
from venire._panel.case import bounds_of
from venire._panel.compound.checklist import with_calibrated
from venire._panel.item.criterion_request import calibrated_request
from venire._panel.item.item import Item
from venire._panel.panel import Panel
from venire._panel.rules import with_rule_values
from venire._schema.api.calibration import NEWEST_LOCAL_LAYOUT, LocalLayout
from venire._schema.api.evaluation import Evaluation
from venire._schema.api.request import EvaluationRequest
from venire._schema.completion import Completion
from venire._schema.config.tables import CacheConfig
from venire._schema.errors import ProblemError
from venire._store import Store
from venire._telemetry.metrics import Metrics

# The usual judges may be back soon, and every replica should then give their verdict again.
_STAND_IN_TTL_SECONDS = 30
_RULES_SECONDS = 60.0  # the deadline where there are no judges


class Evaluator:
    def __init__(
        self,
        panels: Mapping[str, Panel],
        judges: Mapping[str, GuardedJudge],
        *,
        readers: Mapping[str, PerplexityClient],
        calibrations: CalibrationLookup,
        listeners: Sequence[EvaluationListener] = (),
        criterion_listeners: Sequence[EvaluationListener] = (),
        failure_listeners: Sequence[FailureListener] = (),
        store: Store,
        cache: CacheConfig,
        background: Background,
        metrics: Metrics,
    ) -> None:
        self.panels = panels
        self.judges = judges
        self.calibrations = calibrations
        self.listeners = list(listeners)
        self._criterion_listeners = criterion_listeners  # told of each calibrated criterion
        self._failure_listeners = failure_listeners
        self.last_live_at = -math.inf  # when a caller last waited for an evaluation
        self._background = background
        self._metrics = metrics
        pools = {name: [judges[each.name] for each in panel.pool] for name, panel in panels.items()}
        self._digests = {
            name: panel_digest(panels[name], ((j.fingerprint, j.setup.abilities) for j in pool))
            for name, pool in pools.items()
        }
        self._timeouts = {
            name: max((judge.setup.timeout_seconds for judge in pool), default=_RULES_SECONDS)
            for name, pool in pools.items()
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
        self._perplexities = PerplexityScorer(readers, perplexities)
        self._single_flight = SingleFlight(store, background)

    def panel_for(self, request: EvaluationRequest) -> Panel:
        if request.panel not in self.panels:
            detail = f"No such panel. There are: {', '.join(self.panels)}."
            raise ProblemError("unknown_panel", detail, field="panel")
        return self.panels[request.panel]

    async def prepare(
        self,
        request: EvaluationRequest,
        tenant: Tenant,
        *,
        background: bool = True,
        calibrations: CalibrationLookup | None = None,
    ) -> PreparedRequest:
        started, loaded, unfitted = time.monotonic(), None, None
        calibrations = calibrations or self.calibrations
        if request.calibration is not None:
            certifying = bounds_of(request) is not None
            found = await calibrations.loaded(tenant, request.calibration, certifying=certifying)
            if isinstance(found, LoadedCalibration):
                loaded, scope = found, found.calibration.scope
            else:
                unfitted, scope = found, found.scope
            request = within_scope(structs.replace(request, calibration=found.reference), scope)
        request = with_rule_values(request)
        panel = self.panel_for(request)
        timeout = request.timeout_seconds or self._timeouts[panel.name]
        prepared = PreparedRequest(
            request=request,
            tenant=tenant,
            panel=panel,
            loaded=loaded,
            unfitted=unfitted,
            timeout_seconds=timeout,
            # A little early, so that the reply itself is out by the deadline.
            deadline=started + timeout - min(0.01 * timeout, 0.25),
            background=background,
        )
        for index, criterion in enumerate(request.checklist or ()):
            if criterion.calibration and not criterion.rule:
                own = calibrated_request(criterion, request)
                with errors_on_criterion(index):
                    part = await self.prepare(
                        own, tenant, background=background, calibrations=calibrations
                    )
                prepared.criteria[index] = replace(part, criterion=criterion.name)
        return prepared

    async def evaluate(
        self,
        request: EvaluationRequest,
        tenant: Tenant,
        *,
        background: bool = False,
        id: str | None = None,
    ) -> Evaluation:
        """Return a verdict or an abstention. Everything else is a `ProblemError`."""
        if not background:
            self.last_live_at = time.monotonic()
        prepared = await self.prepare(request, tenant, background=background)
        criteria = await prepared.criteria_to_judge()
        try:
            outcome = await (
                self._answer_with(prepared, criteria) if criteria else self._answer(prepared)
            )
            if isinstance(outcome, FailedRun):
                self._metrics.evaluation_failed(prepared.request.task)
                raise outcome.as_problem()
        except ProblemError as error:
            for listener in self._failure_listeners if prepared.case else ():
                listener.on_failure(prepared, error)
            raise
        evaluation = self._serve(prepared, outcome, id)
        self._metrics.evaluated(evaluation)
        return evaluation

    async def estimate(self, request: EvaluationRequest, tenant: Tenant) -> UsageEstimate:
        """Return what `evaluate` would spend if no judge failed."""
        whole, total = await self.prepare(request, tenant), UsageEstimate()
        for prepared in (whole, *await whole.criteria_to_judge()):
            case, familiar = await prepared.build_case(), prepared.familiar_judges
            dry_run = DryRun(self._fetcher(prepared, case.item))
            # Where a cascade stops depends on the perplexities too, which this case lacks.
            total += await estimate_rounds(case, dry_run, follows_cache=not familiar)
            total += await self._estimate_perplexities(prepared, case.item, familiar)
        return total

    async def ask_pool(
        self,
        request: EvaluationRequest,
        tenant: Tenant,
        *,
        cache_namespace: str = "",
        familiarity: bool = False,
        served_models: ServedModels | None = None,
        local_layout: LocalLayout = NEWEST_LOCAL_LAYOUT,
    ) -> PoolBallots:
        """Put an item to every judge of the pool, in the background."""
        prepared = await self.prepare(request, tenant)
        case = await prepared.build_case()
        await tenant.check_spend()
        item = as_fitted(case.item).in_layout(local_layout)
        fetcher = self._fetcher(prepared, item, cache_namespace, served_models)
        judges = [judge.name for judge in prepared.panel.pool] if familiarity else []
        measured = await self._measure(prepared, case.item, judges, fetcher.budget)
        return await ask_pool(case, fetcher, measured)

    async def estimate_pool(
        self,
        request: EvaluationRequest,
        tenant: Tenant,
        *,
        cache_namespace: str = "",
        familiarity: bool = False,
    ) -> UsageEstimate:
        """Return what `ask_pool` would spend."""
        prepared = await self.prepare(request, tenant)
        case = await prepared.build_case()
        fetcher = self._fetcher(prepared, as_fitted(case.item), cache_namespace)
        judging = UsageEstimate.exactly(*await fetcher.estimate(every_call(case)))
        judges = [judge.name for judge in prepared.panel.pool] if familiarity else []
        return judging + await self._estimate_perplexities(prepared, case.item, judges)

    async def call_costs(
        self, request: EvaluationRequest, tenant: Tenant
    ) -> dict[str, float | None]:
        """Estimate what one call on this item costs at each judge of the pool."""
        prepared = await self.prepare(structs.replace(request, cache="off"), tenant)
        case = await prepared.build_case()
        fetcher = self._fetcher(prepared, case.item)
        calls = {call.judge: call for call in every_call(case)}
        return {name: (await fetcher.estimate([call]))[0].cost_usd for name, call in calls.items()}

    def _serve(
        self, prepared: PreparedRequest, evaluation: Evaluation, id: str | None = None
    ) -> Evaluation:
        evaluation = structs.replace(
            evaluation,
            id=id or new_evaluation_id(),
            cached=_is_reused(evaluation),
            metadata=prepared.request.metadata,
        )
        for listener in self._criterion_listeners if prepared.criterion else self.listeners:
            listener.on_evaluation(prepared, evaluation)
        return evaluation

    async def _answer(self, prepared: PreparedRequest) -> Evaluation | FailedRun:
        loaded, request = prepared.loaded, prepared.request
        digest = self._digests[prepared.panel.name] + (loaded.cache_key if loaded else "")
        key = reply_key(prepared.tenant.key, digest, request)
        if request.cache == "use" and (cached := await self._replies.get(key)):
            prepared.case = None
            return cached
        return await self._judge(prepared, key)

    async def _answer_with(
        self, whole: PreparedRequest, criteria: list[PreparedRequest]
    ) -> Evaluation | FailedRun:
        """Each calibrated criterion takes a plain request's path, beside the rest of the list."""
        case = await whole.build_case()
        rest, *outcomes = await asyncio.gather(*map(self._answer, (whole, *criteria)))
        usage = usage_of_parts(outcome.usage for outcome in (rest, *outcomes))
        parts, failures = {}, []
        for prepared, outcome in zip(criteria, outcomes, strict=True):
            assert prepared.criterion
            if isinstance(outcome, FailedRun):
                failures.append(outcome)
            else:
                parts[prepared.criterion] = self._serve(prepared, outcome)
        if isinstance(rest, FailedRun) or failures:
            return structs.replace(
                rest if isinstance(rest, FailedRun) else failures[0], usage=usage
            )
        return structs.replace(with_calibrated(case, rest, parts), usage=usage)

    async def _judge(self, prepared: PreparedRequest, key: str) -> Evaluation | FailedRun:
        async def run_unless_cached(has_waited: bool) -> Evaluation | FailedRun:
            cached = await self._replies.get(key) if has_waited else self._replies.recall(key)
            return cached or await self._run_panel(prepared, key)

        case = await prepared.build_case()  # a bad request is refused before it waits for anything
        if case.parts or not case.checklist:  # rules cost nothing
            await prepared.tenant.check_spend()
        if prepared.request.cache == "use":
            return await self._single_flight.run(key, prepared, run_unless_cached)
        return await self._run_panel(prepared, key)

    async def _run_panel(self, prepared: PreparedRequest, key: str) -> Evaluation | FailedRun:
        case, mode = await prepared.build_case(), prepared.request.cache
        fetcher = self._fetcher(prepared, case.item)
        budget = fetcher.budget
        measured = await self._measure(prepared, case.item, prepared.familiar_judges, budget)
        if measured.values:
            case = structs.replace(case, familiarity=measured.values)
        result = await PanelRun(case, fetcher).run()
        if isinstance(result, FailedRun):
            return result

        if mode != "off" and not measured.faults and not result.short_handed:
            at_most = _STAND_IN_TTL_SECONDS if result.has_stand_ins else None
            self._replies.put(key, result.evaluation, at_most_seconds=at_most)
        elif mode == "refresh":
            self._replies.discard(key)
        if (usage := budget.usage).calls:
            self._metrics.heard(result.evaluation)
        return structs.replace(result.evaluation, usage=usage)

    async def _measure(
        self, prepared: PreparedRequest, item: Item, judges: list[str], budget: RequestBudget
    ) -> Perplexities:
        if not judges:
            return Perplexities()
        return await self._perplexities.measure(
            item, judges, tenant=prepared.tenant.key, mode=prepared.request.cache, budget=budget
        )

    async def _estimate_perplexities(
        self, prepared: PreparedRequest, item: Item, judges: list[str]
    ) -> UsageEstimate:
        tenant, mode = prepared.tenant.key, prepared.request.cache
        found = await self._perplexities.estimate(item, judges, tenant=tenant, mode=mode)
        return UsageEstimate.exactly(*found)

    def _fetcher(
        self,
        prepared: PreparedRequest,
        item: Item,
        cache_namespace: str = "",
        served_models: ServedModels | None = None,
    ) -> BallotFetcher:
        return BallotFetcher(
            item,
            namespace=prepared.tenant.key + (cache_namespace or prepared.cache_namespace),
            mode=prepared.request.cache,
            budget=prepared.new_budget(),
            judges=self.judges,
            cache=self._ballots,
            background=self._background,
            served_models=served_models,
        )


def _is_reused(evaluation: Evaluation) -> bool:
    """Whether other requests' calls, a twin's in flight among them, supplied a whole panel."""
    if evaluation.usage.calls or not evaluation.ballots:
        return False
    claims = [each.claims for each in evaluation.checklist or () if not each.rule]
    if all(each == [] for each in claims or [evaluation.claims]):  # no sentence, so no call
        return False
    return all(warning.code != "short_handed" for warning in evaluation.warnings)
