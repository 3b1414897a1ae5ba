"""Writes a tenant's backup, and reads one."""

import asyncio
import hashlib
from collections.abc import AsyncIterator
from datetime import UTC, datetime

import msgspec

from venire._engine.tenants import Tenant
from venire._schema.api.backup import BACKUP_FORMAT, BackupLine, RestoredCalibration, RestoreReceipt
from venire._schema.config.tables import LimitsConfig
from venire._schema.errors import ProblemError
from venire._workflows.batches.lines import numbered_lines
from venire._workflows.calibrations.backup.lines import (
    CalibrationLine,
    EndLine,
    HeaderLine,
    LabelLine,
    Line,
    ReviewLine,
    SecondLooksLine,
    VersionLine,
)
from venire._workflows.calibrations.backup.restoring import Restoration
from venire._workflows.calibrations.cache import CalibrationCache
from venire._workflows.calibrations.keyspace import Address
from venire._workflows.calibrations.labels.store import labels_for_backup
from venire._workflows.calibrations.monitoring.drift_store import DriftStore
from venire._workflows.calibrations.review.queue import ReviewStore
from venire._workflows.calibrations.store import CalibrationStore, Head, not_found

_ARRIVAL_BYTES = 128  # for each label in a calibration's first line, with as many again deleted
_VERSION_BYTES = 8 * 2**20


class Backups:
    def __init__(
        self,
        calibration_store: CalibrationStore,
        cache: CalibrationCache,
        *,
        drift_store: DriftStore,
        review: ReviewStore,
        limits: LimitsConfig,
    ) -> None:
        self._calibration_store, self._cache = calibration_store, cache
        self._drift_store, self._review, self._limits = drift_store, review, limits

    async def lines(self, tenant: Tenant) -> AsyncIterator[bytes]:
        """Raise before the stream starts where a calibration cannot be read."""
        names = await self._calibration_store.names(tenant.key, after="", limit=-1)
        found = [await self._calibration_store.find(Address(tenant.key, name)) for name in names]
        return self._written([head for head in found if head])

    async def restore(self, tenant: Tenant, chunks: AsyncIterator[bytes]) -> RestoreReceipt:
        limits = self._limits
        longest = (
            2 * limits.max_body_bytes + _ARRIVAL_BYTES * limits.max_batch_rows + _VERSION_BYTES
        )
        stores = (self._calibration_store, self._drift_store, self._review)
        expected: int | None = None
        current: Restoration | None = None
        restored: list[RestoredCalibration] = []
        async for number, text in numbered_lines(chunks, max_bytes=longest):
            match _read(text, number), current:
                case HeaderLine() as header, None if expected is None:
                    expected = header.calibrations
                case CalibrationLine() as line, None if expected is not None:
                    await tenant.take_storage(len(text))
                    current = await Restoration.begin(
                        line, tenant=tenant, stores=stores, most_labels=limits.max_batch_rows
                    )
                case VersionLine() as line, Restoration() as restoration:
                    await restoration.add_version(line)
                case LabelLine() as line, Restoration() as restoration:
                    await restoration.add_label(line, size=len(text))
                case ReviewLine() as line, Restoration() as restoration:
                    await restoration.add_review_item(line)
                case SecondLooksLine() as line, Restoration() as restoration:
                    await tenant.take_storage(len(text))
                    await restoration.add_second_looks(line)
                case EndLine(), Restoration() as restoration:
                    restored.append(await restoration.end())
                    self._cache.forget(Address(tenant.key, restored[-1].name))
                    current = None
                case _:
                    raise _refusal(
                        f"Line {number} is out of place. Send the backup as it was made."
                    )
            await asyncio.sleep(0)  # live requests share the loop
        if len(restored) != expected:
            raise _refusal("The backup is cut short. Send all of it: restoring is safe to repeat.")
        return RestoreReceipt(restored)

    async def _written(self, heads: list[Head]) -> AsyncIterator[bytes]:
        now = datetime.now(UTC)
        yield _encoded(HeaderLine(format=BACKUP_FORMAT, calibrations=len(heads), created_at=now))
        for head in heads:
            digest = hashlib.sha256()
            async for lines in self._lines_of(head):
                digest.update(chunk := _encoded(*lines))
                yield chunk
            yield _encoded(EndLine(sha256=digest.hexdigest()))

    async def _lines_of(self, listed: Head) -> AsyncIterator[list[Line]]:
        store, address = self._calibration_store, listed.address
        before = await store.head(address)
        notes = await store.notes(address)
        unchecked = await self._drift_store.behind_corrections(before, notes)
        drift = {number: await self._drift_store.read(before, number) for number in notes}
        arrivals = await store.arrivals(address)
        head = await store.head(address)  # read last, so that no alarm lacks its withdrawal
        if head.birth != before.birth:
            raise not_found()
        yield [
            CalibrationLine(
                name=address.name,
                scope=head.scope,
                revision=head.revision,
                latest=max(notes, default=None),
                active=before.active,
                staged=before.staged,
                draw=head.draw,
                bounds=head.bounds,
                has_unchecked_corrections=bool(unchecked) or head.corrected > before.corrected,
                withdrawals=head.withdrawals,
                arrivals=arrivals,
                deleted_disputes=head.deleted_disputes,
            )
        ]
        for number in sorted(notes):
            if (version := await store.version(head, number)) is None:
                raise not_found()
            yield [VersionLine(version=version, note=notes[number], drift=drift[number])]
        async for page in labels_for_backup(store.store, head):
            yield [
                LabelLine(id=each.id, label=each.label, claim=each.claim.decode(), count=each.draws)
                for each in page
            ]
        async for queued in self._review.items(address):
            yield [ReviewLine(**queued._asdict())]
        overlap = await self._review.overlap(address)
        if (disputes := await self._review.disputes(address)) or overlap:
            yield [SecondLooksLine(overlap=overlap, disputes=disputes)]


def _encoded(*lines: Line) -> bytes:
    return msgspec.json.Encoder().encode_lines(lines)


def _read(text: bytes, number: int) -> Line:
    try:
        if number == 1 and (first := msgspec.json.decode(text, type=BackupLine)).format not in (
            None,
            BACKUP_FORMAT,
        ):
            detail = f"The backup has the format {first.format}. Upgrade Venire to read it."
            raise ProblemError("unknown_format", detail)
        line: Line = msgspec.json.decode(text, type=Line)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise _refusal(
            f"Line {number} is not of a backup that this version of Venire can read: {error}."
        ) from None
    return line


def _refusal(detail: str) -> ProblemError:
    return ProblemError("invalid_request", detail)
