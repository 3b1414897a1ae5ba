"""Everything that a tenant can do with calibrations."""

from collections.abc import AsyncIterator

import msgspec
from msgspec import structs

from venire._calibrations.drift.watches import Watches
from venire._calibrations.fits import Fits
from venire._calibrations.intake import Intake
from venire._calibrations.keyspace import Address
from venire._calibrations.labels import delete_labels, read_labels
from venire._calibrations.pool import Pool
from venire._calibrations.question import full_scope, plain_scope
from venire._calibrations.records import Label
from venire._calibrations.safety import Safety
from venire._calibrations.serving import Serving
from venire._calibrations.shelf import Head, Shelf
from venire._calibrations.state import (
    mounted_state,
    mounted_version,
    scope_of,
    stored_state,
    stored_versions,
    summary_of,
)
from venire._config.schema import LimitsConfig
from venire._contract.calibration import Calibration
from venire._contract.labels import (
    CalibrationList,
    CalibrationScope,
    CalibrationState,
    LabelReceipt,
    VersionList,
)
from venire._contract.seal import is_intact
from venire._engine.tenants import Tenant
from venire._errors import ProblemError
from venire._judging.calibrated.scope import settled


class Calibrations:
    def __init__(
        self,
        shelf: Shelf,
        pool: Pool,
        serving: Serving,
        fits: Fits,
        *,
        watches: Watches,
        limits: LimitsConfig,
    ) -> None:
        self._shelf, self._pool, self._serving, self._fits = shelf, pool, serving, fits
        self._store, self._watches, self._limits = shelf.store, watches, limits
        self._safety = Safety(shelf.store)

    async def define(self, tenant: Tenant, name: str, scope: CalibrationScope) -> CalibrationState:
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
        await self._shelf.define(address, scope, tenant=tenant.name)
        return await self.get(tenant, name)

    async def get(self, tenant: Tenant, name: str) -> CalibrationState:
        self._serving.notice_retirements()
        if mounted := self._serving.mount(tenant, name):
            return mounted_state(mounted)
        head = await self._shelf.head(Address.of(tenant, name))
        fit = await self._fits.under_way(tenant, head) if head.fit_job else head.fit
        if head.fit_job and (now := await self._shelf.head(head.address)).fit_job != head.fit_job:
            head, fit = now, now.fit  # it has just ended, which is why its job could not be read
        standing = await self._serving.learn(head)
        drift = await self._watches.drift(head, standing.calibration if standing else None)
        return stored_state(head, standing, fit, drift, await self._safety.warnings())

    async def page(self, tenant: Tenant, *, after: str | None, limit: int) -> CalibrationList:
        stored = await self._shelf.names(tenant.key, after=after or "", limit=limit + 1)
        mounted = (name for name in self._serving.mounted if self._serving.mount(tenant, name))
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
        job_id = await self._shelf.delete(address)
        self._serving.forget(address)
        await self._fits.erase(tenant, job_id)

    async def add_labels(
        self, tenant: Tenant, name: str, chunks: AsyncIterator[bytes], *, replace: bool
    ) -> LabelReceipt:
        head = await self.head(tenant, name)
        panel = self._pool.panel(head.scope.panel)
        intake = Intake(self._store, head, panel, limits=self._limits, replace=replace)
        return structs.replace(await intake.take(chunks), warnings=await self._safety.warnings())

    async def labels(self, tenant: Tenant, name: str) -> AsyncIterator[bytes]:
        """Raise before the stream starts where there is no such calibration."""
        pages = read_labels(self._store, await self.head(tenant, name))
        lines = msgspec.json.Encoder().encode_lines
        return (lines([Label.unpack(label).row for _, label in page]) async for page in pages)

    async def delete_label(self, tenant: Tenant, name: str, label_id: str) -> None:
        head = await self.head(tenant, name)
        if not await delete_labels(self._store, head.address, label_id):
            raise ProblemError("not_found", "The calibration has no label with this id.")

    async def delete_labels(self, tenant: Tenant, name: str) -> None:
        head = await self.head(tenant, name)
        await delete_labels(self._store, head.address)
        await self.cancel_fit(tenant, name)

    async def fit(self, tenant: Tenant, name: str) -> CalibrationState:
        await self._fits.start(tenant, await self.head(tenant, name))
        return await self.get(tenant, name)

    async def cancel_fit(self, tenant: Tenant, name: str) -> CalibrationState:
        head = await self.head(tenant, name)
        if head.fit_job:
            await self._fits.end(tenant, head.address, head.fit_job)
        return await self.get(tenant, name)

    async def versions(self, tenant: Tenant, name: str) -> VersionList:
        if mounted := self._serving.mount(tenant, name):
            return VersionList([mounted_version(mounted.calibration)])
        head = await self.head(tenant, name)
        return VersionList(stored_versions(head, await self._shelf.notes(head.address)))

    async def export(self, tenant: Tenant, name: str, number: int) -> Calibration:
        if mounted := self._serving.mount(tenant, name):
            found = mounted.calibration if mounted.calibration.version == number else None
        else:
            found = await self._shelf.version(await self.head(tenant, name), number)
        if found is None:
            raise _no_such_version()
        return found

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
        await self._shelf.define(address, scope_of(version), tenant=tenant.name, only_if_new=True)
        head = await self._shelf.head(address)
        if await self._shelf.publish(address, version, revision=head.revision) is None:
            raise ProblemError("not_found", "The calibration was deleted, or given another scope.")
        return await self.get(tenant, name)

    async def activate(self, tenant: Tenant, name: str, number: int) -> CalibrationState:
        head = await self.head(tenant, name)
        if not await self._shelf.activate(head.address, number):
            raise _no_such_version()
        return await self.get(tenant, name)

    async def head(self, tenant: Tenant, name: str) -> Head:
        """Refuse a mounted calibration, which has nothing stored."""
        return await self._shelf.head(self._writable(tenant, name))

    def _writable(self, tenant: Tenant, name: str) -> Address:
        if self._serving.mount(tenant, name):
            detail = "This calibration is mounted from a file: it has no labels, and cannot change."
            raise ProblemError("calibration_mounted", detail)
        return Address.of(tenant, name)


def _no_such_version() -> ProblemError:
    return ProblemError("not_found", "The calibration has no such version.")
