"""The audit as a kind of job: each row is a trial, and the finishing step writes the report."""

import asyncio

import msgspec
from msgspec import structs

from venire._auditing.trial import Trial
from venire._audits.records import AuditTerms, Heard
from venire._batches.setbacks import setback_for
from venire._batches.terms import panel_terms
from venire._contract.problem import Problem
from venire._engine.evaluator import Evaluator
from venire._engine.tenants import Tenants
from venire._errors import ProblemError
from venire._jobs import FAILED, Archive, Job, Outcome, Row
from venire._judging.panel import Panel

_NOBODY = ProblemError("judges_misconfigured", "No judge answered. `venire doctor` says why.")


class AuditTrials:
    def __init__(self, evaluator: Evaluator, tenants: Tenants, archive: Archive) -> None:
        self._evaluator = evaluator
        self._tenants = tenants
        self._archive = archive
        self._panels = panel_terms(evaluator)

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
            poll = await self._evaluator.poll(request, self._tenants.named(job.tenant), draw=draw)
        except ProblemError as error:
            return structs.replace(self.fail(job, row, error.problem), setback=setback_for(error))
        fault = poll.passing_fault()
        return Outcome(
            status="heard",
            result=Heard(trial, poll.ballots).pack(),
            usage=poll.usage,
            setback=setback_for(fault) if fault else None,
        )

    def fail(self, job: Job, row: Row, problem: Problem) -> Outcome:
        result = msgspec.json.encode({"error": problem}) if row.is_finish else b""
        return Outcome(status=FAILED, result=result)

    def _panel_of(self, job: Job) -> Panel | None:
        """None where this replica's judges are not those that the audit was accepted for."""
        terms = AuditTerms.unpack(job.terms)
        if terms is None or self._panels.get(terms.panel_name) != terms.panel:
            return None
        return self._evaluator.panels[terms.panel_name]

    async def _report(self, job: Job) -> bytes:
        panel = self._panel_of(job)
        assert panel  # `demand` let this job through
        stored = [result async for page in self._archive.results(job) for result in page if result]

        def write() -> bytes:
            from venire._auditing.report import report  # loads NumPy and SciPy

            heard = ((each.trial, each.ballots) for each in map(Heard.unpack, stored))
            found = report(heard, panel)
            if all(card.failure_rate.value in (1, None) for card in found.judges.values()):
                # With no findings and no error, this would read as a clean bill of health.
                return msgspec.json.encode(structs.asdict(found) | {"error": _NOBODY.problem})
            return msgspec.json.encode(found)

        return await asyncio.to_thread(write)
