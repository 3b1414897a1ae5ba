"""The one place where the parts are built and joined. They close in reverse order."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from venire._datafiles.converter import FileConverter
from venire._engine.background import Background
from venire._engine.evaluator import Evaluator
from venire._engine.readiness import Readiness
from venire._engine.tenants import Tenants
from venire._judges.base import SharedResources
from venire._judges.llm.hosted import open_transport
from venire._judges.llm.local import LocalModels
from venire._service.judges import open_judges
from venire._service.settings import Settings
from venire._store import Store, open_store
from venire._telemetry.metrics import Metrics
from venire._telemetry.tracing import open_tracer
from venire._workflows.audits import AUDIT, AuditJob, Audits
from venire._workflows.batches import BATCH, Batches, BatchJob
from venire._workflows.calibrations import (
    DRIFT,
    FIT,
    REVIEW,
    Backups,
    CalibrationCache,
    CalibrationGauges,
    Calibrations,
    CalibrationStore,
    DriftCheckJob,
    DriftScheduler,
    DriftStore,
    FitJob,
    FitService,
    ReviewJob,
    Reviews,
    ReviewSampler,
    ReviewStore,
    StalenessChecker,
    Supplies,
    TrafficRecorder,
)
from venire._workflows.history.feedback import Feedback
from venire._workflows.history.location import database_url
from venire._workflows.history.opening import open_history
from venire._workflows.history.queueing import EVALUATION, QueuedEvaluations
from venire._workflows.history.telemetry import VerdictCounter
from venire._workflows.jobs import JobHandler, Worker
from venire._workflows.storage_use import measure_storage

if TYPE_CHECKING:
    from venire._telemetry.otel import Tracer
    from venire._workflows.history.history import History


@dataclass(frozen=True, kw_only=True)
class Parts:
    """What an open `Venire` is made of."""

    settings: Settings
    metrics: Metrics
    tracer: "Tracer | None"
    store: Store
    evaluator: Evaluator
    tenants: Tenants
    readiness: Readiness
    batches: Batches
    files: FileConverter
    audits: Audits
    calibrations: Calibrations
    backups: Backups
    reviews: Reviews
    supplies: Supplies
    history: "History | None"  # and where there is none, neither of the next two
    feedback: Feedback | None
    queued: QueuedEvaluations | None
    worker: Worker  # idle unless a command runs it


@asynccontextmanager
async def open_parts(
    settings: Settings,
    *,
    private_redis: bool = True,
    calibrations_dir: Path | None = None,
    fits_for: str = "",
    keeps_history: bool = False,
    expires_history: bool = False,
) -> AsyncIterator[Parts]:
    """Makes no paid call, and waits for nothing slow: local models load meanwhile.

    With neither `private_redis` nor a Redis URL, there is no Redis, and nothing is written.
    With `calibrations_dir`, calibrations are read from the private Redis of that data folder.
    `fits_for` names a command that borrows the user's store: its worker then takes only the fits
    that this very service accepts, and no other worker takes those.
    Only `keeps_history` opens a database: in another program, DATABASE_URL may be that one's.
    Only the service `expires_history`: a command may lack the config that sets the retention.
    """
    metrics = Metrics()
    local = {
        name: setup.config
        for name, setup in settings.judges.items()
        if setup.config.provider == "local"
    }
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        tracer = stack.enter_context(open_tracer(settings.environ))
        transport = await enter(open_transport())
        data_dir = settings.data_dir if private_redis else None
        store = await enter(
            open_store(settings.redis_url, data_dir=data_dir, on_change=metrics.redis_up.set)
        )
        local_models = await enter(LocalModels(local, models_dir=settings.models_dir))
        background = await enter(Background())
        shared = SharedResources(transport=transport, local_models=local_models)
        judges, readers = open_judges(
            settings.judges, shared, store=store, metrics=metrics, tracer=tracer
        )
        loading = background.start(local_models.load()) if local_models.has_any else None
        if loading:
            stack.callback(loading.cancel)

        calibration_store = CalibrationStore(
            await enter(open_store(None, data_dir=calibrations_dir)) if calibrations_dir else store
        )
        pool = StalenessChecker(settings.panels, judges, readers)
        cache = CalibrationCache(calibration_store, pool, settings.mounts)
        await enter(_running(cache.follow))
        await enter(
            _running(CalibrationGauges(calibration_store, pool, cache, metrics=metrics).keep)
        )
        config = settings.config
        drift = DriftStore(calibration_store, config=config.drift, metrics=metrics)
        review, recorder = (
            ReviewStore(calibration_store.store, config.review),
            TrafficRecorder(calibration_store, cache, drift, background),
        )
        await enter(_running(recorder.keep))
        sampler = ReviewSampler(review, cache, background)
        history = None
        if keeps_history and config.history.enabled:
            own_folder = None if settings.redis_url else data_dir
            if url := database_url(settings.database_url, data_dir=own_folder):
                history = await enter(
                    open_history(url, config.history, metrics.registry, expires=expires_history)
                )
        verdicts = VerdictCounter(metrics.registry, max_monitors=config.history.max_monitors)
        watchers = (verdicts, history) if history else (verdicts,)
        evaluator = Evaluator(
            settings.panels,
            judges,
            readers=readers,
            calibrations=cache,
            listeners=(recorder, sampler, *watchers),
            criterion_listeners=(recorder, sampler),
            failure_listeners=watchers,
            store=store,
            cache=config.cache,
            background=background,
            metrics=metrics,
        )
        tenants = Tenants(
            config.tenants,
            store=store,
            measure=partial(measure_storage, store),
            only_one=len({*settings.tenant_of_key.values()}) < 2
            and not config.server.tenant_header,
        )
        readiness = Readiness(local_models, loading)
        audits = Audits(evaluator, store=store, config=config)
        retention = config.jobs.retention_seconds
        fits = FitService(
            evaluator,
            pool,
            store=store,
            calibration_store=calibration_store,
            review=review,
            retention_seconds=retention,
            owner=fits_for,
        )
        judging = ReviewJob(
            evaluator,
            tenants,
            calibration_store=calibration_store,
            queue=review,
            retention_seconds=retention,
        )
        handlers: dict[str, JobHandler] = {
            FIT: FitJob(
                evaluator,
                tenants,
                fits=fits,
                calibration_store=calibration_store,
                pool=pool,
                drift_store=drift,
                review=review,
            )
        }
        drift_checks = DriftCheckJob(
            evaluator, tenants, calibration_store=calibration_store, cache=cache, drift_store=drift
        )
        scheduler = DriftScheduler(
            tenants,
            calibration_store=calibration_store,
            cache=cache,
            drift_store=drift,
            checks=drift_checks,
            fits=fits,
            review=review,
        )
        calibrations = Calibrations(
            calibration_store, pool, cache, fits, drift_store=drift, limits=config.limits
        )
        queued = None
        if history:
            queued = QueuedEvaluations(evaluator, tenants, history, verdicts, store=store)
            handlers[EVALUATION] = queued
        if not fits_for:
            handlers[DRIFT] = drift_checks
            handlers[REVIEW] = judging
            handlers[BATCH] = BatchJob(evaluator, tenants, history, verdicts)
            handlers[AUDIT] = AuditJob(evaluator, tenants, audits.jobs)
        supplies = Supplies(
            calibrations, review, judging, evaluator=evaluator, limits=config.limits
        )
        feedback = Feedback(history, calibrations, supplies) if history else None
        yield Parts(
            settings=settings,
            metrics=metrics,
            tracer=tracer,
            store=store,
            evaluator=evaluator,
            tenants=tenants,
            readiness=readiness,
            batches=Batches(evaluator, history, store=store, config=config),
            files=FileConverter(),
            audits=audits,
            calibrations=calibrations,
            backups=Backups(
                calibration_store, cache, drift_store=drift, review=review, limits=config.limits
            ),
            reviews=Reviews(
                calibrations,
                review,
                judging,
                store=calibration_store.store,
                pool=pool,
                limits=config.limits,
                label_in_history=feedback.copy_label if feedback else None,
            ),
            supplies=supplies,
            history=history,
            feedback=feedback,
            queued=queued,
            worker=Worker(
                handlers,
                store=store,
                slots={name: judge.background_slots for name, judge in judges.items()},
                config=config.jobs,
                readiness=readiness,
                registry=metrics.registry,
                last_live_at=lambda: evaluator.last_live_at,
                sources=() if fits_for or calibrations_dir else [scheduler.look],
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
