"""Merges one calibration of a backup into what is stored.

Withdrawals go first, so a restore that is cut short serves no guarantee that was withdrawn.
Versions go before labels, so the monitor knows which of them it has already counted.
"""

from collections import Counter
from typing import Any, Self

import msgspec
from msgspec import structs

from venire._engine.tenants import Tenant
from venire._schema.api.backup import RestoredCalibration
from venire._schema.api.labels import LabelRow
from venire._schema.api.seal import is_intact
from venire._schema.errors import ProblemError
from venire._workflows.calibrations.backup.lines import (
    CalibrationLine,
    LabelLine,
    ReviewLine,
    SecondLooksLine,
    VersionLine,
)
from venire._workflows.calibrations.backup.placing import Placing, placed, placing_for
from venire._workflows.calibrations.keyspace import Address, run_script
from venire._workflows.calibrations.labels.store import (
    PAGE_BYTES,
    PAGE_ROWS,
    BackedUpLabel,
    merge_labels,
)
from venire._workflows.calibrations.monitoring.drift_state import DriftState
from venire._workflows.calibrations.monitoring.drift_store import DriftStore
from venire._workflows.calibrations.records import DriftRecord
from venire._workflows.calibrations.review.queue import ReviewStore, Supplied
from venire._workflows.calibrations.store import CalibrationStore, Head, not_found, packed_version

_OVERHEAD_BYTES = 512


class _Claim(msgspec.Struct):
    sampling: str


class Restoration:
    def __init__(
        self,
        backup: CalibrationLine,
        head: Head,
        placing: Placing | None,
        *,
        tenant: Tenant,
        stores: tuple[CalibrationStore, DriftStore, ReviewStore],
        most_labels: int,
    ) -> None:
        self._backup, self._head, self._tenant = backup, head, tenant
        self._is_ahead, self._place = placing is None, placing or int
        self._calibration_store, self._drift_store, self._review = stores
        self._store, self._most_labels = self._calibration_store.store, most_labels
        self._page: list[BackedUpLabel] = []
        self._page_bytes = 0
        self._deleted = dict(backup.arrivals)
        self._counts: Counter[str] = Counter()
        self._renumbered: dict[str, int] = {}

    @classmethod
    async def begin(
        cls,
        backup: CalibrationLine,
        *,
        tenant: Tenant,
        stores: tuple[CalibrationStore, DriftStore, ReviewStore],
        most_labels: int,
    ) -> Self:
        calibration_store, address = stores[0], Address.of(tenant, backup.name)
        try:
            await calibration_store.define(
                address, backup.scope, tenant=tenant.name, only_if_new=True
            )
        except ProblemError as error:
            if error.code != "scope_fixed":
                raise
            detail = (
                f"The stored calibration has another `{error.problem.field}` than the backup's. "
                "Give it the backup's, or delete it, and restore again."
            )
            raise ProblemError("scope_fixed", detail, field=error.problem.field) from None
        head = await calibration_store.head(address)
        placing = placing_for(backup, head, await calibration_store.arrivals(address))
        self = cls(backup, head, placing, tenant=tenant, stores=stores, most_labels=most_labels)
        revision = self._place(backup.revision)
        await self._run(
            "begin", revision, backup.latest or "", backup.draw, backup.deleted_disputes
        )
        withdrawals = [placed(each, self._place) for each in backup.withdrawals]
        await calibration_store.add_withdrawals(head, withdrawals)
        for bound, at in backup.bounds.items():
            await calibration_store.note_bound(
                address, bound, at=max(at, head.bounds.get(bound, 0))
            )
        return self

    async def add_version(self, line: VersionLine) -> None:
        version, head, place = line.version, self._head, self._place
        if not is_intact(version):
            raise ProblemError("invalid_request", "The version has changed since its fit.")
        note = structs.replace(line.note, revision=place(line.note.revision))
        drift = structs.replace(
            line.drift,
            counted=place(max(line.drift.counted, line.note.revision)),
            corrected=place(line.drift.corrected),
            rise_after=place(line.drift.rise_after),
            other_rises={test: place(at) for test, at in line.drift.other_rises.items()},
        )
        stored = (packed_version(version), note.pack(), drift.pack())
        if version.digest not in head.digests.values():
            await self._tenant.take_storage(sum(map(len, stored)) + _OVERHEAD_BYTES)
        news = DriftRecord(alert=True).pack() if drift.monitor.alarms else b""
        role = {self._backup.staged: "staged", self._backup.active: "active"}.get(
            version.version, ""
        )
        how = (news, role, int(self._is_ahead))
        number, is_new = await self._run("version", version.version, version.digest, *stored, *how)
        self._counts["versions"] += is_new
        if number != version.version:
            self._renumbered[str(version.version)] = number
        if self._is_ahead and not is_new:
            await self._drift_store.change(
                self._tenant, head, number, lambda now: _further(now, drift)
            )

    async def add_label(self, line: LabelLine, *, size: int) -> None:
        try:
            row = msgspec.convert(line.label.row, LabelRow)
            msgspec.json.decode(line.claim, type=_Claim)
        except msgspec.DecodeError as error:
            raise ProblemError("invalid_request", f"The label cannot be read: {error}.") from None
        if row.id != line.id or row.label is None or "sampling" not in line.label.row:
            raise ProblemError("invalid_request", "The label is not as a backup writes it.")
        arrival = self._backup.arrivals.get(line.id)
        self._deleted.pop(line.id, None)
        place = None if arrival is None else self._place(arrival)
        self._page.append(
            BackedUpLabel(line.id, line.label, line.claim.encode(), line.count, place)
        )
        self._page_bytes += size
        if len(self._page) >= PAGE_ROWS or self._page_bytes >= PAGE_BYTES:
            await self._flush()

    async def add_review_item(self, line: ReviewLine) -> None:
        await self._flush()
        address, id, item = self._head.address, line.id, line.item
        if (await self._review.fates(address, {id: line.sampling}))[1] != ["gone"]:
            return
        if line.is_supplied:
            await self._tenant.take_storage(len(item.pack()) + _OVERHEAD_BYTES)
            record = structs.replace(item, evaluation=None).pack()
            await self._review.supply(self._head, [Supplied(id, record, line.sampling)])
            if item.evaluation:
                await self._review.note_judged(address, id, item.evaluation)
        else:
            await self._review.offer(address, id, item, line.sampling)
        if line.is_skipped:
            await self._review.skip(address, id)

    async def add_second_looks(self, line: SecondLooksLine) -> None:
        await self._flush()
        address = self._head.address
        known = await self._review.overlap(address)
        for id, overlap in line.overlap.items():
            if id not in known or not known[id].second:
                await self._review.note_overlap(address, id, overlap)
        if not await self._review.disputes(address):
            await self._review.set_disputes(address, line.disputes)

    async def end(self) -> RestoredCalibration:
        await self._flush()
        deleted = [part for id, n in self._deleted.items() for part in (self._place(n), id)]
        await self._run("end", int(self._backup.has_unchecked_corrections), *deleted)
        await self._store.sync()
        head = await self._calibration_store.head(self._head.address)
        return RestoredCalibration(
            name=self._backup.name,
            labels_added=self._counts["added"],
            labels_updated=self._counts["updated"],
            versions_added=self._counts["versions"],
            renumbered=self._renumbered,
            version=head.active,
            withdrawn=head.active is not None and head.active not in head.unwithdrawn,
        )

    async def _flush(self) -> None:
        page, self._page, self._page_bytes = self._page, [], 0
        if page:
            self._counts += await merge_labels(
                self._store, self._head, page, tenant=self._tenant, most=self._most_labels
            )

    async def _run(self, step: str, *arguments: str | bytes | int) -> Any:
        head = self._head
        reply = await run_script(
            self._store, f"restore/{step}", head.address, head.birth, *arguments
        )
        if reply is None:
            raise not_found()
        return reply


def _further(stored: DriftState, backed_up: DriftState) -> DriftState | None:
    """Take the backup's tests where they have seen more labels, unless that drops an alarm."""
    keeps_alarms = all(alarm in backed_up.monitor.alarms for alarm in stored.monitor.alarms)
    return backed_up if backed_up.counted > stored.counted and keeps_alarms else None
