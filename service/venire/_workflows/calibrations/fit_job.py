"""The fit as a kind of job: each row puts a label to the whole pool, and the last step fits."""

import asyncio
from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean

import msgspec
from msgspec import structs

from venire._engine.evaluator import Evaluator
from venire._engine.tenants import Tenant, Tenants
from venire._schema.api.calibration import Calibration
from venire._schema.api.labels import CalibrationWarning, FitProgress
from venire._schema.api.problem import Problem
from venire._schema.errors import ProblemError
from venire._workflows.batches.retries import retryable_failure
from venire._workflows.calibrations.comparison import compare_versions, lost_bounds
from venire._workflows.calibrations.fit_service import FitService
from venire._workflows.calibrations.keyspace import Address
from venire._workflows.calibrations.labels.entries import labelled_request
from venire._workflows.calibrations.learnt_labels import is_learnt, without_learnt
from venire._workflows.calibrations.monitoring.auto_refit import require_no_worse, set_aside
from venire._workflows.calibrations.monitoring.drift_state import DriftState
from venire._workflows.calibrations.monitoring.drift_store import DriftStore
from venire._workflows.calibrations.monitoring.refit_check import (
    BeliedFitError,
    refit_check_for,
    require_alike,
)
from venire._workflows.calibrations.planned_fits import is_best, looks_taken
from venire._workflows.calibrations.question import plain_scope
from venire._workflows.calibrations.records import FitRecord, FitSpec, JudgedLabel, Label
from venire._workflows.calibrations.review.disputes import disputed_among
from venire._workflows.calibrations.review.items import PanelsWord
from venire._workflows.calibrations.review.queue import ReviewStore
from venire._workflows.calibrations.served_model_check import ServedModelCheck
from venire._workflows.calibrations.staleness import StalenessChecker
from venire._workflows.calibrations.store import CalibrationStore, FinishedFit, Head
from venire._workflows.jobs import FAILED, Job, Outcome, Row

_PRICED_LABELS = 50
_MOST_MODEL_CHECKS = 256


class FitJob:
    def __init__(
        self,
        evaluator: Evaluator,
        tenants: Tenants,
        *,
        fits: FitService,
        calibration_store: CalibrationStore,
        pool: StalenessChecker,
        drift_store: DriftStore,
        review: ReviewStore,
    ) -> None:
        self._evaluator, self._tenants = evaluator, tenants
        self._fits, self._calibration_store, self._pool = fits, calibration_store, pool
        self._drift_store, self._review = drift_store, review
        self._turn = asyncio.Lock()  # a fit holds all of its labels in memory
        self._model_check_of = lru_cache(_MOST_MODEL_CHECKS)(lambda _job_id: ServedModelCheck())

    def demand(self, job: Job) -> dict[str, float] | None:
        try:
            spec = FitSpec.unpack(job.spec)
            is_ours = spec == self._fits.as_here(spec)
        except ProblemError:
            return None
        return dict.fromkeys(spec.fingerprints, 1.0) if is_ours else None

    async def handle(self, job: Job, row: Row) -> Outcome:
        spec, tenant = FitSpec.unpack(job.spec), self._tenants.named(job.tenant)
        try:
            if row.is_finish:
                async with self._turn:
                    await self._finish(await self._fits.jobs.get(tenant, job.id), spec, tenant)
                return Outcome(status="fitted", result=b"")
            label = Label.unpack(row.input)
            request, given = labelled_request(label, plain_scope(spec.scope))
            if await is_learnt(given, self._pool.panel(spec.scope.panel)):  # so pay for no ballot
                unjudged = JudgedLabel(label=label, ballots=[], familiarity={})
                return Outcome(status="judged", result=unjudged.pack())
            async with self._model_check_of(job.id).turn() as served_models:
                poll = await self._evaluator.ask_pool(
                    request,
                    tenant,
                    cache_namespace=spec.draw,
                    familiarity=spec.scope.familiarity,
                    served_models=served_models,
                    local_layout=spec.local_layout,
                )
        except ProblemError as error:
            return structs.replace(
                await self.fail(job, row, error.problem), retryable=retryable_failure(error)
            )
        fault = poll.passing_fault()
        return Outcome(
            status="judged",
            result=JudgedLabel(
                label=label, ballots=poll.ballots, familiarity=poll.measured.values
            ).pack(),
            usage=poll.usage,
            retryable=retryable_failure(fault) if fault else None,
        )

    async def fail(self, job: Job, row: Row, problem: Problem) -> Outcome:
        return Outcome(status=FAILED, result=msgspec.json.encode(problem) if row.is_finish else b"")

    async def _finish(self, job: Job, spec: FitSpec, tenant: Tenant) -> None:
        head, challenge = (
            await self._calibration_store.head(Address(tenant.key, spec.name)),
            spec.challenge,
        )
        if head.fit_job == job.id and head.draw != spec.draw:
            # After an alarm, the cached ballots that this fit was given cannot be trusted.
            await self._fits.start(tenant, head, challenge=challenge, activates=spec.activates)
        elif challenge and head.active != challenge.version:
            await self._fits.end(tenant, head.address, job.id)
        else:
            failure = await self._fit(job, spec, tenant, head)
            if failure and failure.error and challenge:
                # Nobody asked for this fit, so the calibration has not `failed`.
                detail, failure = failure.error.detail, None
                await self._drift_store.note_refit(tenant, head, challenge.version, detail)
            await self._fits.end(tenant, head.address, job.id, failure)

    async def _fit(self, job: Job, spec: FitSpec, tenant: Tenant, head: Head) -> FitRecord | None:
        """Publish a version, or return why there is none."""
        stored = [each async for page in self._fits.jobs.results(job) for each in page if each]
        progress = FitProgress(
            labels=job.total, judged=len(stored), usage=job.usage, started_at=job.created_at
        )
        costs, challenge = await self._call_costs(stored, spec, tenant), spec.challenge
        seconds = {name: judge.p95_seconds for name, judge in self._evaluator.judges.items()}
        active = await self._calibration_store.version(head, head.active or 0)
        notes = await self._calibration_store.notes(head.address)
        planned = looks_taken(head, notes, spec.judges) if spec.look else {}
        if spec.look and any(spec.look <= each.number for each in planned.values()):
            return None  # two replicas found it due at once, and the other's came first
        # One plan's fits share the guarantee's risk, so only other fits make this a lucky one.
        earlier_fits = sum(
            note.source == "fit" and not note.provisional and number not in planned
            for number, note in notes.items()
        )
        disputes: dict[str, PanelsWord] = {}
        refit_check = await refit_check_for(head, self._calibration_store, self._drift_store)

        def fit() -> tuple[Calibration, list[CalibrationWarning], DriftState]:
            from venire._workflows.calibrations.version import fit_version  # loads NumPy and SciPy

            scope, panel = plain_scope(spec.scope), self._pool.panel(spec.scope.panel)
            whole, learnt = without_learnt(list(map(JudgedLabel.unpack, stored)), scope, panel)
            judged, held_out = set_aside(whole, challenge) if challenge else (whole, [])
            labels = job.total - len(stored) + len(judged)
            version, warnings = fit_version(
                judged,
                spec,
                self._pool,
                labels=labels,
                call_costs_usd=costs,
                call_seconds=seconds,
                earlier_fits=earlier_fits,
                deleted_disputes=head.deleted_disputes,
            )
            warnings += learnt
            if spec.provisional:
                return version, warnings, DriftState()
            disputes.update(disputed_among(whole, version, panel))
            if challenge and active:
                require_no_worse(version, active, held_out, self._pool)
            return version, warnings, require_alike(version, whole, refit_check, self._pool)

        try:
            version, warnings, drift = await asyncio.to_thread(fit)
        except ProblemError as error:
            if isinstance(error, BeliedFitError):
                await self._drift_store.note_belied_fit(
                    tenant, head, error.test, error.finding, rise_after=error.rise_after
                )
            return FitRecord(progress=progress, error=error.problem)
        comparison = compare_versions(active, version, head.bounds_in_use) if active else None
        warnings += lost_bounds(active, version, head.bounds_in_use) if active else []
        look = version.report.look
        finished = FinishedFit(
            job=job.id,
            record=FitRecord(progress=progress, warnings=warnings, comparison=comparison),
            answers=[
                each.withdrawal.id for each in head.withdrawals if each.is_seen_at(spec.revision)
            ],
            activates=spec.activates and (look is None or is_best(look, head, notes, spec.judges)),
            judges=spec.judges,
        )
        await self._review.set_disputes(head.address, disputes)
        await self._calibration_store.publish(
            head.address, version, revision=spec.revision, drift=drift, fit=finished
        )
        return None

    async def _call_costs(
        self, stored: Sequence[bytes], spec: FitSpec, tenant: Tenant
    ) -> dict[str, float | None]:
        """From the prompts' lengths, since a cached ballot has cost nothing this time."""
        scope = plain_scope(spec.scope)
        sample = map(JudgedLabel.unpack, stored[:: len(stored) // _PRICED_LABELS + 1])
        requests = (labelled_request(judged.label, scope)[0] for judged in sample)
        costs = [await self._evaluator.call_costs(request, tenant) for request in requests]
        known = {
            judge: [usd for each in costs if (usd := each[judge]) is not None]
            for judge in spec.fingerprints
        }
        return {judge: fmean(its) if its else None for judge, its in known.items()}
