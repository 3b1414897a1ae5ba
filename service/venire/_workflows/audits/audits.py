"""Everything that a tenant can do with audits."""

import hashlib
from collections.abc import AsyncIterator

import msgspec

from venire._engine.evaluator import Evaluator
from venire._engine.tenants import Tenant
from venire._schema.api.audit import Audit, AuditList, AuditQuery, AuditState
from venire._schema.config.tables import ConfigFile
from venire._schema.errors import ProblemError
from venire._store import Store
from venire._workflows.audits.preparing import Preparation, Prepared
from venire._workflows.audits.spec import AuditSpec
from venire._workflows.batches.spec import panel_specs
from venire._workflows.jobs import Job, JobStore

AUDIT = "audit"


class Audits:
    def __init__(self, evaluator: Evaluator, *, store: Store, config: ConfigFile) -> None:
        self.jobs = JobStore(store, kind=AUDIT, retention_seconds=config.jobs.retention_seconds)
        self._evaluator = evaluator
        self._limits = config.limits
        self._panels = panel_specs(evaluator)

    async def prepare(
        self, tenant: Tenant, chunks: AsyncIterator[bytes], query: AuditQuery
    ) -> Prepared:
        return await Preparation(query, self._evaluator, self._limits).prepare(chunks, tenant)

    async def start(
        self, tenant: Tenant, prepared: Prepared, *, idempotency_key: bytes | None
    ) -> Audit:
        name = prepared.panel_name
        spec = AuditSpec(panel_name=name, panel=self._panels[name], estimate=prepared.estimate)
        key = self.jobs.scoped(tenant, idempotency_key) if idempotency_key else None
        upload = hashlib.sha256()
        async with self.jobs.draft(tenant, within_quota=True) as draft:
            for trial in map(msgspec.json.encode, prepared.trials):
                upload.update(trial)
                await draft.add(trial)
            digest = upload.hexdigest()
            audit_id = await draft.submit(
                spec=spec.pack(), has_finish=True, upload_digest=digest, idempotency_key=key
            )
        if (await self.jobs.get(tenant, audit_id)).upload_digest != digest:
            detail = f"This `Idempotency-Key` made {audit_id}, from other rows. Use a new key."
            raise ProblemError("idempotency_key_reused", detail, field="Idempotency-Key")
        return await self.get(tenant, audit_id)

    async def get(self, tenant: Tenant, audit_id: str) -> Audit:
        job = await self.jobs.get(tenant, audit_id)
        if not (spec := AuditSpec.unpack(job.spec)):
            detail = "Another version of Venire stored this audit, in an unknown format."
            raise ProblemError("unknown_format", detail)
        report = await self.jobs.finish_result(job) if job.state == "done" else None
        fields = msgspec.to_builtins(_state_of(job, spec)) | msgspec.json.decode(report or b"{}")
        return msgspec.convert(fields, Audit)

    async def page(self, tenant: Tenant, *, after: str | None, limit: int) -> AuditList:
        jobs, next_after = await self.jobs.page(tenant, after=after, limit=limit)
        states = [_state_of(job, spec) for job in jobs if (spec := AuditSpec.unpack(job.spec))]
        return AuditList(states, next_after)

    async def cancel(self, tenant: Tenant, audit_id: str) -> Audit:
        await self.jobs.cancel(await self.jobs.get(tenant, audit_id))
        return await self.get(tenant, audit_id)

    async def delete(self, tenant: Tenant, audit_id: str) -> None:
        await self.jobs.delete(await self.jobs.get(tenant, audit_id))


def _state_of(job: Job, spec: AuditSpec) -> AuditState:
    return AuditState(
        id=job.id,
        state=job.state,
        panel_name=spec.panel_name,
        estimate=spec.estimate,
        trials=job.total,
        trials_heard=job.total - job.pending,
        usage=job.usage,
        waiting=job.waiting,
        created_at=job.created_at,
        finished_at=job.finished_at,
        expires_at=job.expires_at,
    )
