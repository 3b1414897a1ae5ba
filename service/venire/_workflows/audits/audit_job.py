"""The audit as a kind of job: each row is a trial, and the finishing step writes the report."""

import asyncio

import msgspec
from msgspec import structs

from venire._engine.evaluator import Evaluator
from venire._engine.tenants import Tenants
from venire._panel.panel import Panel
from venire._schema.api.problem import Problem
from venire._schema.errors import ProblemError
from venire._stats.bias.trial import Trial
from venire._workflows.audits.spec import AuditSpec, JudgedTrial
from venire._workflows.batches.retries import retryable_failure
from venire._workflows.batches.spec import panel_specs
from venire._workflows.jobs import FAILED, Job, JobStore, Outcome, Row

_NOBODY = ProblemError("judges_misconfigured", "No judge answered. `venire doctor` says why.")


class AuditJob:
    def __init__(self, evaluator: Evaluator, tenants: Tenants, jobs: JobStore) -> None:
        self._evaluator = evaluator
        self._tenants = tenants
        self._jobs = jobs
        self._panels = panel_specs(evaluator)

    def demand(self, job: Job) -> dict[str, float] | None:
        panel = self._panel_of(job)
        return None if panel is None else {judge.name: 1.0 for judge in panel.pool}

    async def handle(self, job: Job, row: Row) -> Outcome:
        if row.is_finish:
            return Outcome(status="reported", result=await self._report(job))
        trial = msgspec.json.decode(row.input, type=Trial)
        request, draw = trial.request, ""
        if request.cache != "use":
            # Ballots of its own, but cached: waiting for one judge must not pay the others again.
            request, draw = structs.replace(request, cache="use"), f"{job.id}:{row.index}"
        try:
            poll = await self._evaluator.ask_pool(
                request, self._tenants.named(job.tenant), cache_namespace=draw
            )
        except ProblemError as error:
            return structs.replace(
                await self.fail(job, row, error.problem), retryable=retryable_failure(error)
            )
        fault = poll.passing_fault()
        return Outcome(
            status="heard",
            result=JudgedTrial(trial, poll.ballots).pack(),
            usage=poll.usage,
            retryable=retryable_failure(fault) if fault else None,
        )

    async def fail(self, job: Job, row: Row, problem: Problem) -> Outcome:
        result = msgspec.json.encode({"error": problem}) if row.is_finish else b""
        return Outcome(status=FAILED, result=result)

    def _panel_of(self, job: Job) -> Panel | None:
        """None where this replica's judges are not those that the audit was accepted for."""
        spec = AuditSpec.unpack(job.spec)
        if spec is None or self._panels.get(spec.panel_name) != spec.panel:
            return None
        return self._evaluator.panels[spec.panel_name]

    async def _report(self, job: Job) -> bytes:
        panel = self._panel_of(job)
        assert panel  # `demand` let this job through
        stored = [result async for page in self._jobs.results(job) for result in page if result]

        def write() -> bytes:
            from venire._stats.bias.report import report  # loads NumPy and SciPy

            heard = ((each.trial, each.ballots) for each in map(JudgedTrial.unpack, stored))
            found = report(heard, panel)
            if all(card.failure_rate.value in (1, None) for card in found.judges.values()):
                # With no findings and no error, this would read as a clean bill of health.
                return msgspec.json.encode(structs.asdict(found) | {"error": _NOBODY.problem})
            return msgspec.json.encode(found)

        return await asyncio.to_thread(write)
