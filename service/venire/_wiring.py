"""The one place where the parts are built and joined. They close in reverse order."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

from venire._audits import AUDIT, Audits, AuditTrials
from venire._batches import BATCH, Batches, BatchJudging
from venire._calibrations import (
    DRIFT,
    FIT,
    Calibrations,
    Census,
    Desk,
    Fits,
    Fitting,
    Gallery,
    Lookout,
    Pool,
    ReviewStore,
    Rounds,
    Sampler,
    Serving,
    Shelf,
    Watches,
)
from venire._engine.admission import Admission
from venire._engine.background import Background
from venire._engine.evaluator import Evaluator
from venire._engine.familiarity import Reader
from venire._engine.line import Line
from venire._engine.readiness import Readiness
from venire._engine.tenants import Tenants
from venire._exchange import Model
from venire._jobs import Kind, Worker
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
    calibrations: Calibrations
    desk: Desk
    worker: Worker  # idle unless a command runs it


@asynccontextmanager
async def open_service(
    settings: Settings, *, calibrations_dir: Path | None = None, fits_for: str = ""
) -> AsyncIterator[Service]:
    """Makes no paid call, and waits for nothing slow: local models load meanwhile.

    With `calibrations_dir`, calibrations are read from the private Redis of that data folder.
    `fits_for` names a command that borrows the user's store: its worker then takes only the fits
    that this very service accepts, and no other worker takes those.
    """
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
        setups = settings.judges
        watches = {name: _watch(setup, metrics, tracer) for name, setup in setups.items()}
        lines = {name: _line(s, models[name], store, watches[name]) for name, s in setups.items()}
        own = {name: _reader(s, models[name], store, watches[name]) for name, s in setups.items()}
        readers = {
            name: reader
            for name, setup in setups.items()
            if (reader := own[setup.config.familiarity_from or name])
        }
        shelf = Shelf(
            await enter(open_store(None, data_dir=calibrations_dir)) if calibrations_dir else store
        )
        pool = Pool(settings.panels, lines, readers)
        serving = Serving(shelf, pool, settings.mounts)
        await enter(_running(serving.follow))
        await enter(_running(Census(shelf, pool, serving, metrics=metrics).keep))
        config = settings.config
        drift = Watches(shelf.store, config=config.drift, metrics=metrics)
        review, gallery = ReviewStore(shelf.store, config.review), Gallery(shelf, serving, drift)
        await enter(_running(gallery.keep))
        evaluator = Evaluator(
            settings.panels,
            lines,
            readers=readers,
            standings=serving,
            onlookers=(gallery, Sampler(review, serving, background)),
            store=store,
            cache=config.cache,
            background=background,
            metrics=metrics,
        )
        tenants = Tenants(config.tenants, store=store)
        readiness = Readiness(local_models, loading)
        audits = Audits(evaluator, store=store, config=config)
        retention = config.jobs.retention_seconds
        fits = Fits(evaluator, pool, store=store, retention_seconds=retention, owner=fits_for)
        kinds: dict[str, Kind] = {
            FIT: Fitting(evaluator, tenants, fits=fits, shelf=shelf, pool=pool, watches=drift)
        }
        rounds = Rounds(evaluator, tenants, shelf=shelf, serving=serving, watches=drift)
        lookout = Lookout(
            tenants,
            shelf=shelf,
            serving=serving,
            watches=drift,
            rounds=rounds,
            fits=fits,
            review=review,
        )
        calibrations = Calibrations(shelf, pool, serving, fits, watches=drift, limits=config.limits)
        if not fits_for:
            kinds[DRIFT] = rounds
            kinds[BATCH] = BatchJudging(evaluator, tenants)
            kinds[AUDIT] = AuditTrials(evaluator, tenants, audits.archive)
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
            calibrations=calibrations,
            desk=Desk(calibrations, review, store=shelf.store, pool=pool, limits=config.limits),
            worker=Worker(
                kinds,
                store=store,
                slots={name: line.background_slots for name, line in lines.items()},
                config=config.jobs,
                readiness=readiness,
                registry=metrics.registry,
                sources=() if fits_for or calibrations_dir else [lookout.look],
            ),
        )


@asynccontextmanager
async def _running(chore: Callable[[], Coroutine[Any, Any, None]]) -> AsyncIterator[None]:
    task = asyncio.create_task(chore())
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])


def _watch(setup: JudgeSetup, metrics: Metrics, tracer: "Tracer | None") -> JudgeWatch:
    judge, provider = setup.judge, setup.config.provider
    return JudgeWatch(
        judge.name, provider=provider, model=judge.model, metrics=metrics, tracer=tracer
    )


def _line(setup: JudgeSetup, model: Model, store: Store, watch: JudgeWatch) -> Line:
    judge, config = setup.judge, setup.config
    return Line(
        judge, model, config=config, price=setup.price, store=store, watch=watch, random=Random()
    )


def _reader(setup: JudgeSetup, model: Model, store: Store, watch: JudgeWatch) -> Reader | None:
    if (meter := model.perplexity) is None:
        return None
    judge, config, fingerprint = setup.judge, setup.config, model.fingerprint
    concurrency = 1 if judge.local else config.max_concurrency
    admission = Admission(
        config, name=judge.name, fingerprint=fingerprint, concurrency=concurrency, store=store
    )
    return Reader(
        meter, fingerprint=fingerprint, price=setup.price, admission=admission, watch=watch
    )
