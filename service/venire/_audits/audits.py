"""Everything that a tenant can do with audits."""

import hashlib
from collections.abc import AsyncIterator

import msgspec

from venire._audits.preparing import Preparation, Prepared
from venire._audits.records import AuditTerms
from venire._batches.terms import panel_terms
from venire._config.schema import ConfigFile
from venire._contract.audit import Audit, AuditList, AuditQuery, AuditState
from venire._engine.evaluator import Evaluator
from venire._engine.tenants import Tenant
from venire._errors import ProblemError
from venire._jobs import Archive, Job
from venire._store import Store

AUDIT = "audit"


class Audits:
    def __init__(self, evaluator: Evaluator, *, store: Store, config: ConfigFile) -> None:
        self.archive = Archive(store, kind=AUDIT, retention_seconds=config.jobs.retention_seconds)
        self._evaluator = evaluator
        self._limits = config.limits
        self._panels = panel_terms(evaluator)

    async def prepare(
        self, tenant: Tenant, chunks: AsyncIterator[bytes], query: AuditQuery
    ) -> Prepared:
        return await Preparation(query, self._evaluator, self._limits).prepare(chunks, tenant)

    async def start(
        self, tenant: Tenant, prepared: Prepared, *, idempotency_key: bytes | None
    ) -> Audit:
        name = prepared.panel_name
        terms = AuditTerms(panel_name=name, panel=self._panels[name], estimate=prepared.estimate)
        key = self.archive.scoped(tenant, idempotency_key) if idempotency_key else None
        upload = hashlib.sha256()
        async with self.archive.draft(tenant) as draft:
            for trial in map(msgspec.json.encode, prepared.trials):
                upload.update(trial)
                await draft.add(trial)
            digest = upload.hexdigest()
            audit_id = await draft.submit(
                terms=terms.pack(), has_finish=True, upload_digest=digest, idempotency_key=key
            )
        if (await self.archive.get(tenant, audit_id)).upload_digest != digest:
            detail = f"This `Idempotency-Key` made {audit_id}, of other trials. Use a new key."
            raise ProblemError("idempotency_key_reused", detail, field="Idempotency-Key")
        return await self.get(tenant, audit_id)

    async def get(self, tenant: Tenant, audit_id: str) -> Audit:
        job = await self.archive.get(tenant, audit_id)
        if not (terms := AuditTerms.unpack(job.terms)):
            detail = "Another version of Venire stored this audit, in a format of its own."
            raise ProblemError("unknown_format", detail)
        report = await self.archive.finish_result(job) if job.state == "done" else None
        fields = msgspec.to_builtins(_state_of(job, terms)) | msgspec.json.decode(report or b"{}")
        return msgspec.convert(fields, Audit)

    async def page(self, tenant: Tenant, *, after: str | None, limit: int) -> AuditList:
        jobs, next_after = await self.archive.page(tenant, after=after, limit=limit)
        states = [_state_of(job, terms) for job in jobs if (terms := AuditTerms.unpack(job.terms))]
        return AuditList(states, next_after)

    async def cancel(self, tenant: Tenant, audit_id: str) -> Audit:
        await self.archive.cancel(await self.archive.get(tenant, audit_id))
        return await self.get(tenant, audit_id)

    async def delete(self, tenant: Tenant, audit_id: str) -> None:
        await self.archive.delete(await self.archive.get(tenant, audit_id))


def _state_of(job: Job, terms: AuditTerms) -> AuditState:
    return AuditState(
        id=job.id,
        state=job.state,
        panel_name=terms.panel_name,
        estimate=terms.estimate,
        trials=job.total,
        trials_heard=job.total - job.pending,
        usage=job.usage,
        waiting=job.waiting,
        created_at=job.created_at,
        finished_at=job.finished_at,
        expires_at=job.expires_at,
    )
