"""The one place where the parts are built and joined. They close in reverse order."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING

from venire._audits import AUDIT, Audits, AuditTrials
from venire._batches import BATCH, Batches, BatchJudging
from venire._engine.background import Background
from venire._engine.evaluator import Evaluator
from venire._engine.line import Line
from venire._engine.readiness import Readiness
from venire._engine.tenants import Tenants
from venire._exchange import Model
from venire._jobs import Worker
from venire._local import LocalModels
from venire._settings import JudgeSetup, Settings
from venire._store import Store, open_store
from venire._telemetry.judge_watch import JudgeWatch
from venire._telemetry.metrics import Metrics
from venire._telemetry.tracing import open_tracer
from venire._vendors import VendorModel, open_transport

if TYPE_CHECKING:
    from venire._telemetry.otel import Tracer


@dataclass(frozen=True, kw_only=True)
class Service:
    settings: Settings
    metrics: Metrics
    tracer: "Tracer | None"
    store: Store
    models: dict[str, Model]
    evaluator: Evaluator
    tenants: Tenants
    readiness: Readiness
    batches: Batches
    audits: Audits
    worker: Worker  # idle unless a command runs it


@asynccontextmanager
async def open_service(settings: Settings) -> AsyncIterator[Service]:
    """Makes no paid call, and waits for nothing slow: local models load meanwhile."""
    metrics = Metrics()
    local = {name: setup.config for name, setup in settings.judges.items() if setup.judge.local}
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        tracer = stack.enter_context(open_tracer(settings.environ))
        transport = await enter(open_transport())
        store = await enter(
            open_store(
                settings.redis_url, data_dir=settings.data_dir, on_change=metrics.redis_up.set
            )
        )
        local_models = await enter(LocalModels(local, models_dir=settings.models_dir))
        background = await enter(Background())
        loading = background.start(local_models.load()) if local else None
        if loading:
            stack.callback(loading.cancel)

        models: dict[str, Model] = {
            name: VendorModel(s.endpoint, transport) if s.endpoint else local_models.model(name)
            for name, s in settings.judges.items()
        }
        lines = {
            name: _line(setup, models[name], store=store, metrics=metrics, tracer=tracer)
            for name, setup in settings.judges.items()
        }
        config = settings.config
        evaluator = Evaluator(
            settings.panels,
            lines,
            store=store,
            cache=config.cache,
            background=background,
            metrics=metrics,
        )
        tenants = Tenants(config.tenants, store=store)
        readiness = Readiness(local_models, loading)
        audits = Audits(evaluator, store=store, config=config)
        yield Service(
            settings=settings,
            metrics=metrics,
            tracer=tracer,
            store=store,
            models=models,
            evaluator=evaluator,
            tenants=tenants,
            readiness=readiness,
            batches=Batches(evaluator, store=store, config=config),
            audits=audits,
            worker=Worker(
                {
                    BATCH: BatchJudging(evaluator, tenants),
                    AUDIT: AuditTrials(evaluator, tenants, audits.archive),
                },
                store=store,
                slots={name: line.background_slots for name, line in lines.items()},
                config=config.jobs,
                readiness=readiness,
                registry=metrics.registry,
            ),
        )


def _line(
    setup: JudgeSetup, model: Model, *, store: Store, metrics: Metrics, tracer: "Tracer | None"
) -> Line:
    judge, config = setup.judge, setup.config
    watch = JudgeWatch(
        judge.name, provider=config.provider, model=judge.model, metrics=metrics, tracer=tracer
    )
    return Line(
        judge, model, config=config, price=setup.price, store=store, watch=watch, random=Random()
    )
