"""Everything that a tenant can do with calibrations."""

from collections.abc import AsyncIterator

import msgspec
from msgspec import structs

from venire._engine.tenants import Tenant
from venire._panel.calibrated.scope import settled
from venire._schema.api.batch import BatchEstimate
from venire._schema.api.calibration import Calibration
from venire._schema.api.labels import (
    CalibrationList,
    CalibrationScope,
    CalibrationState,
    LabelChange,
    LabelReceipt,
    LabelRow,
    StoredLabel,
    VersionList,
)
from venire._schema.api.seal import is_intact
from venire._schema.config.tables import LimitsConfig
from venire._schema.errors import ProblemError
from venire._workflows.calibrations.cache import CalibrationCache
from venire._workflows.calibrations.durability import DurabilityCheck
from venire._workflows.calibrations.evidence import PlacedWithdrawal, record_of
from venire._workflows.calibrations.fit_service import FitService
from venire._workflows.calibrations.keyspace import Address
from venire._workflows.calibrations.labels.entries import entry_for, exported_row, labelled_request
from venire._workflows.calibrations.labels.store import (
    add_labels,
    delete_labels,
    find_label,
    read_labels,
    stored_size,
)
from venire._workflows.calibrations.labels.upload import LabelUpload
from venire._workflows.calibrations.monitoring.drift_state import DriftState
from venire._workflows.calibrations.monitoring.drift_store import DriftStore
from venire._workflows.calibrations.planned_fits import target_progress
from venire._workflows.calibrations.question import full_scope, plain_scope
from venire._workflows.calibrations.records import Label
from venire._workflows.calibrations.staleness import StalenessChecker
from venire._workflows.calibrations.state import (
    mounted_state,
    mounted_version,
    scope_of,
    stored_state,
    stored_versions,
    summary_of,
)
from venire._workflows.calibrations.store import CalibrationStore, Head

_HEAD_BYTES = 1024


class Calibrations:
    def __init__(
        self,
        calibration_store: CalibrationStore,
        pool: StalenessChecker,
        cache: CalibrationCache,
        fits: FitService,
        *,
        drift_store: DriftStore,
        limits: LimitsConfig,
    ) -> None:
        self._calibration_store, self._pool, self._cache, self._fits = (
            calibration_store,
            pool,
            cache,
            fits,
        )
        self._store, self._drift_store, self._limits = calibration_store.store, drift_store, limits
        self._durability = DurabilityCheck(calibration_store.store)

    async def define(
        self, tenant: Tenant, name: str, scope: CalibrationScope, *, keep_labels: bool = False
    ) -> CalibrationState:
        address, panel = self._writable(tenant, name), self._pool.panel(scope.panel)
        if scope.familiarity and not any(judge.name in self._pool.readers for judge in panel.pool):
            detail = (
                "No judge of this panel gives perplexities. Only `vllm` and local judges do; "
                "another can name one of them in `familiarity_from`."
            )
            raise ProblemError("invalid_request", detail, field="familiarity")
        if scope.rubric:
            panel.rubrics.find(scope.rubric)
        scope = full_scope(settled(plain_scope(scope)), familiarity=scope.familiarity)
        await tenant.take_storage(_stored_size(scope))
        before = await self._calibration_store.find(address) if keep_labels else None
        await self._calibration_store.define(
            address, scope, tenant=tenant.name, keep_labels=keep_labels
        )
        if before and before.scope.criteria != scope.criteria:
            await self._fits.cancel(before)  # it could not publish a version of the old wording
        return await self.get(tenant, name)

    async def get(self, tenant: Tenant, name: str) -> CalibrationState:
        self._cache.notice_retirements()
        if mounted := self._cache.mount(tenant, name):
            return mounted_state(mounted)
        head = await self._calibration_store.head(Address.of(tenant, name))
        fit = await self._fits.latest(tenant, head)
        if (
            head.fit_job
            and (now := await self._calibration_store.head(head.address)).fit_job != head.fit_job
        ):
            # It has just ended, which is why its job could not be read.
            head, fit = now, await self._fits.latest(tenant, now)
        loaded = await self._cache.learn(head)
        monitor = (await self._drift_store.read(head, head.active or 0)).monitor
        risks, floor = await self._durability.warnings(), self._drift_store.config.min_kendall_tau
        notes = await self._calibration_store.notes(head.address) if head.scope.target_error else {}
        # A version that came since the head was read would be shown before it is served.
        target = target_progress(head, {n: notes[n] for n in notes.keys() & head.digests.keys()})
        return stored_state(head, loaded, fit, monitor, risks, target=target, min_kendall_tau=floor)

    async def page(self, tenant: Tenant, *, after: str | None, limit: int) -> CalibrationList:
        stored = await self._calibration_store.names(tenant.key, after=after or "", limit=limit + 1)
        mounted = (name for name in self._cache.mounted if self._cache.mount(tenant, name))
        names = sorted({*stored, *(name for name in mounted if name > (after or ""))})
        summaries = []
        for name in names[:limit]:
            try:
                summaries.append(summary_of(await self.get(tenant, name)))
            except ProblemError as error:
                if error.problem.code not in ("not_found", "unknown_format"):
                    raise
        return CalibrationList(summaries, names[limit - 1] if len(names) > limit else None)

    async def delete(self, tenant: Tenant, name: str) -> None:
        address = self._writable(tenant, name)
        job_ids = await self._calibration_store.delete(address)
        self._cache.forget(address)
        for job_id in job_ids:
            await self._fits.erase(job_id)

    async def add_labels(
        self, tenant: Tenant, name: str, chunks: AsyncIterator[bytes], *, replace: bool
    ) -> LabelReceipt:
        head = await self.head(tenant, name)
        panel = self._pool.panel(head.scope.panel)
        upload = LabelUpload(
            self._store, head, panel, tenant=tenant, limits=self._limits, replace=replace
        )
        return structs.replace(
            await upload.take(chunks), warnings=await self._durability.warnings()
        )

    async def labels(self, tenant: Tenant, name: str) -> AsyncIterator[bytes]:
        """Raise before the stream starts where there is no such calibration."""
        head, lines = await self.head(tenant, name), msgspec.json.Encoder().encode_lines
        return (
            lines([exported_row(Label.unpack(label), head.scope) for _, label in page])
            async for page in read_labels(self._store, head)
        )

    async def label(self, tenant: Tenant, name: str, label_id: str) -> StoredLabel:
        head = await self.head(tenant, name)
        if (label := await find_label(self._store, head.address, label_id)) is None:
            raise _no_such_label()
        row = msgspec.convert(exported_row(label, head.scope), LabelRow)
        return StoredLabel(row=row, history=label.history)

    async def change_label(
        self, tenant: Tenant, name: str, label_id: str, change: LabelChange
    ) -> StoredLabel:
        head = await self.head(tenant, name)
        if (label := await find_label(self._store, head.address, label_id)) is None:
            raise _no_such_label()
        scope = plain_scope(head.scope)
        given = {field: v for field, v in structs.asdict(change).items() if v is not None}
        row = structs.replace(labelled_request(label, scope)[1], source="human", **given)
        entry = await entry_for(row, scope, self._pool.panel(scope.panel))
        await tenant.take_storage(max(stored_size(entry.label) - stored_size(label), 0))
        await add_labels(self._store, head, [entry], replace=True, most=self._limits.max_batch_rows)
        return await self.label(tenant, name, label_id)

    async def delete_label(self, tenant: Tenant, name: str, label_id: str) -> None:
        head = await self.head(tenant, name)
        if not await delete_labels(self._store, head.address, label_id):
            raise _no_such_label()
        await self._fits.start_over(tenant, await self.head(tenant, name))

    async def delete_labels(self, tenant: Tenant, name: str) -> None:
        head = await self.head(tenant, name)
        await delete_labels(self._store, head.address)
        await self.cancel_fit(tenant, name)

    async def fit(self, tenant: Tenant, name: str, *, activate: bool = True) -> CalibrationState:
        await self._fits.start(tenant, await self.head(tenant, name), activates=activate)
        return await self.get(tenant, name)

    async def estimate_fit(
        self, tenant: Tenant, name: str, chunks: AsyncIterator[bytes], *, familiarity: bool | None
    ) -> BatchEstimate:
        head = await self._calibration_store.find(self._writable(tenant, name))
        estimate = await self._fits.estimate(tenant, head, familiarity=familiarity)
        return await estimate.of(chunks, store=self._store, limits=self._limits)

    async def cancel_fit(self, tenant: Tenant, name: str) -> CalibrationState:
        await self._fits.cancel(await self.head(tenant, name))
        return await self.get(tenant, name)

    async def versions(self, tenant: Tenant, name: str) -> VersionList:
        if mounted := self._cache.mount(tenant, name):
            return VersionList([mounted_version(mounted)])
        head = await self.head(tenant, name)
        return VersionList(stored_versions(head, await self._calibration_store.notes(head.address)))

    async def export(self, tenant: Tenant, name: str, number: int) -> Calibration:
        if mounted := self._cache.mount(tenant, name):
            if mounted.calibration.version != number:
                raise _no_such_version()
            return mounted.calibration
        head = await self.head(tenant, name)
        if (version := await self._calibration_store.version(head, number)) is None:
            raise _no_such_version()
        rise = (await self._drift_store.read(head, number)).exported()
        evidence = structs.replace(head.evidence, rise=rise)
        return structs.replace(version, evidence=evidence if rise or head.withdrawals else None)

    async def import_version(
        self, tenant: Tenant, name: str, version: Calibration
    ) -> CalibrationState:
        address = self._writable(tenant, name)
        if not is_intact(version):
            detail = "The version has changed since its fit. Import the file as it was exported."
            raise ProblemError("invalid_request", detail, field="digest")
        if settled(version.scope) != version.scope:
            detail = "`scope` is not as a fit writes it. Import the file as it was exported."
            raise ProblemError("invalid_request", detail, field="scope")
        await tenant.take_storage(_stored_size(version))
        await self._calibration_store.define(
            address, scope_of(version), tenant=tenant.name, only_if_new=True
        )
        head = await self._calibration_store.head(address)
        evidence, now = version.evidence or record_of([]), head.revision
        await self._calibration_store.add_withdrawals(
            head,
            [
                PlacedWithdrawal(withdrawal=each, fitted_at=now, rise_after=now)
                for each in evidence.withdrawals
            ],
        )
        drift = DriftState.imported(evidence.rise)
        if not await self._calibration_store.publish(address, version, revision=now, drift=drift):
            raise ProblemError("not_found", "The calibration was deleted, or given another scope.")
        return await self.get(tenant, name)

    async def activate(self, tenant: Tenant, name: str, number: int) -> CalibrationState:
        head = await self.head(tenant, name)
        if not await self._calibration_store.activate(head.address, number):
            raise _no_such_version()
        return await self.get(tenant, name)

    async def head(self, tenant: Tenant, name: str) -> Head:
        """Refuse a mounted calibration, which has nothing stored."""
        return await self._calibration_store.head(self._writable(tenant, name))

    def _writable(self, tenant: Tenant, name: str) -> Address:
        if self._cache.mount(tenant, name):
            detail = "This calibration is mounted from a file: it has no labels, and cannot change."
            raise ProblemError("calibration_mounted", detail)
        return Address.of(tenant, name)


def _no_such_label() -> ProblemError:
    return ProblemError("not_found", "The calibration has no label with this id.")


def _stored_size(record: CalibrationScope | Calibration) -> int:
    return len(msgspec.json.encode(record)) + _HEAD_BYTES


def _no_such_version() -> ProblemError:
    return ProblemError("not_found", "The calibration has no such version.")
