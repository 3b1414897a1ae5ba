"""The fit as a kind of job: each row puts a label to the whole pool, and the last step fits."""

import asyncio
from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean

import msgspec
from msgspec import structs

from venire._batches.setbacks import setback_for
from venire._calibrations.drift.challenge import require_no_worse, set_aside
from venire._calibrations.drift.doubt import doubt_of, require_alike
from venire._calibrations.drift.watches import Watches
from venire._calibrations.entries import labelled_request
from venire._calibrations.fits import Fits
from venire._calibrations.keyspace import Address
from venire._calibrations.pool import Pool
from venire._calibrations.question import plain_scope
from venire._calibrations.records import FitRecord, FitTerms, Judged, Label
from venire._calibrations.shelf import Head, Shelf
from venire._calibrations.vetting import Vetting
from venire._contract.calibration import Calibration
from venire._contract.labels import CalibrationWarning, FitProgress
from venire._contract.problem import Problem
from venire._engine.evaluator import Evaluator
from venire._engine.tenants import Tenant, Tenants
from venire._errors import ProblemError
from venire._jobs import FAILED, Job, Outcome, Row

_PRICED_LABELS = 50
_MOST_VETTED = 256


class Fitting:
    def __init__(
        self,
        evaluator: Evaluator,
        tenants: Tenants,
        *,
        fits: Fits,
        shelf: Shelf,
        pool: Pool,
        watches: Watches,
    ) -> None:
        self._evaluator, self._tenants = evaluator, tenants
        self._fits, self._shelf, self._pool = fits, shelf, pool
        self._watches = watches
        self._turn = asyncio.Lock()  # a fit holds all of its labels in memory
        self._vetting_of = lru_cache(_MOST_VETTED)(lambda _job_id: Vetting())

    def demand(self, job: Job) -> dict[str, float] | None:
        try:
            terms = FitTerms.unpack(job.terms)
            given = (terms.name, terms.scope, terms.revision, terms.draw, terms.challenge)
            is_ours = terms == self._fits.terms(*given)
        except ProblemError:
            return None
        return dict.fromkeys(terms.fingerprints, 1.0) if is_ours else None

    async def handle(self, job: Job, row: Row) -> Outcome:
        terms, tenant = FitTerms.unpack(job.terms), self._tenants.named(job.tenant)
        try:
            if row.is_finish:
                async with self._turn:
                    await self._finish(await self._fits.archive.get(tenant, job.id), terms, tenant)
                return Outcome(status="fitted", result=b"")
            label = Label.unpack(row.input)
            request, _ = labelled_request(label, plain_scope(terms.scope))
            async with self._vetting_of(job.id).turn() as answering:
                poll = await self._evaluator.poll(
                    request,
                    tenant,
                    draw=terms.draw,
                    familiarity=terms.scope.familiarity,
                    answering=answering,
                )
        except ProblemError as error:
            return structs.replace(self.fail(job, row, error.problem), setback=setback_for(error))
        fault = poll.passing_fault()
        return Outcome(
            status="judged",
            result=Judged(
                label=label, ballots=poll.ballots, familiarity=poll.measured.values
            ).pack(),
            usage=poll.usage,
            setback=setback_for(fault) if fault else None,
        )

    def fail(self, job: Job, row: Row, problem: Problem) -> Outcome:
        return Outcome(status=FAILED, result=msgspec.json.encode(problem) if row.is_finish else b"")

    async def _finish(self, job: Job, terms: FitTerms, tenant: Tenant) -> None:
        head, challenge = await self._shelf.head(Address(tenant.key, terms.name)), terms.challenge
        if head.fit_job == job.id and head.draw != terms.draw:
            # An alarm has put in doubt the cached ballots that this fit was given.
            await self._fits.start(tenant, head, challenge=challenge)
        elif challenge and head.active != challenge.version:
            await self._fits.end(tenant, head.address, job.id)
        else:
            failure = await self._fit(job, terms, tenant, head)
            if failure and failure.error and challenge:
                # Nobody asked for this fit, so the calibration has not `failed`.
                detail, failure = failure.error.detail, None
                await self._watches.note_refit(tenant, head, challenge.version, detail)
            await self._fits.end(tenant, head.address, job.id, failure)

    async def _fit(self, job: Job, terms: FitTerms, tenant: Tenant, head: Head) -> FitRecord | None:
        """Publish a version, or return why there is none."""
        stored = [each async for page in self._fits.archive.results(job) for each in page if each]
        progress = FitProgress(
            labels=job.total, judged=len(stored), usage=job.usage, started_at=job.created_at
        )
        costs, challenge = await self._call_costs(stored, terms, tenant), terms.challenge
        incumbent = await self._shelf.version(head, challenge.version) if challenge else None
        doubt = await doubt_of(head, self._shelf, self._watches)

        def fit() -> tuple[Calibration, list[CalibrationWarning]]:
            from venire._calibrations.version import fit_version  # loads NumPy and SciPy

            whole = [Judged.unpack(each) for each in stored]
            judged, held_out = set_aside(whole, challenge) if challenge else (whole, [])
            labels = job.total - len(stored) + len(judged)
            fitted = fit_version(judged, terms, self._pool, labels=labels, call_costs_usd=costs)
            if incumbent:
                require_no_worse(fitted[0], incumbent, held_out, self._pool)
            if doubt:
                require_alike(fitted[0], whole, doubt, self._pool)
            return fitted

        try:
            version, warnings = await asyncio.to_thread(fit)
        except ProblemError as error:
            return FitRecord(progress=progress, error=error.problem)
        ending = (job.id, FitRecord(progress=progress, warnings=warnings), terms.draw)
        await self._shelf.publish(head.address, version, revision=terms.revision, fit=ending)
        return None

    async def _call_costs(
        self, stored: Sequence[bytes], terms: FitTerms, tenant: Tenant
    ) -> dict[str, float | None]:
        """From the prompts' lengths, since a cached ballot has cost nothing this time."""
        scope = plain_scope(terms.scope)
        sample = map(Judged.unpack, stored[:: len(stored) // _PRICED_LABELS + 1])
        requests = (labelled_request(judged.label, scope)[0] for judged in sample)
        costs = [await self._evaluator.call_costs(request, tenant) for request in requests]
        known = {
            judge: [usd for each in costs if (usd := each[judge]) is not None]
            for judge in terms.fingerprints
        }
        return {judge: fmean(its) if its else None for judge, its in known.items()}
