"""Calibrations and their versions in Redis."""

import time
import zlib
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

import msgspec
from msgspec import Struct, structs

from venire._panel.calibrated.certificate import Bounds
from venire._schema.api.calibration import Calibration
from venire._schema.api.drift import EvidenceRecord
from venire._schema.api.labels import CalibrationScope
from venire._schema.errors import ProblemError
from venire._store import Store
from venire._workflows.calibrations.evidence import (
    PlacedWithdrawal,
    answer_fields,
    fields_of,
    record_of,
    withdrawals_in,
)
from venire._workflows.calibrations.keyspace import DUE, LISTING, STAMPS, Address, run_script
from venire._workflows.calibrations.migration import missing_fields
from venire._workflows.calibrations.monitoring.drift_state import DriftState
from venire._workflows.calibrations.question import question_digest, question_of, scope_digest
from venire._workflows.calibrations.records import (
    FORMAT,
    DriftRecord,
    FitRecord,
    VersionNote,
    unknown_format,
)

_MOST_BOUNDS = 16
_IN_USE_SECONDS = 30 * 24 * 3600
_HIGHEST_KEPT_NUMBER = 999_999  # an import must leave room for later versions


class Head(Struct, frozen=True, kw_only=True):
    address: Address
    tenant: str
    birth: str  # tells it from an earlier calibration of the same name
    stamp: bytes
    scope: CalibrationScope
    revision: int  # rises with each change of labels or scope; a label is numbered by it
    labels: int
    random_labels: int  # counted only once there has been a `target_error`
    review_job: str | None  # the latest that judges supplied items
    corrected: int  # the number of the last label that replaced another
    deleted_disputes: int  # how many random labels were deleted while the panel disputed them
    active: int | None
    staged: int | None
    digests: dict[int, str]  # by version
    fit: FitRecord | None
    fit_job: str | None  # until the fit has ended
    alerting: frozenset[int]  # the versions that have an alarm
    withdrawals: list[PlacedWithdrawal]
    bounds: dict[str, float]  # those that callers have used, by `key_of`, and when they last did
    draw: str  # the cache namespace since the last alarm; empty before the first
    draws: dict[int, str]  # as it was when each version was stored

    @property
    def evidence(self) -> EvidenceRecord:
        return record_of(self.withdrawals)

    @property
    def bounds_in_use(self) -> list[Bounds]:
        since = time.time() - _IN_USE_SECONDS
        return [_bounds_in(key) for key, at in sorted(self.bounds.items()) if at > since]

    @property
    def unwithdrawn(self) -> set[int]:
        evidence = self.evidence
        return {number for number, digest in self.digests.items() if not evidence.against(digest)}

    @property
    def watched(self) -> int | None:
        """The version that labels test. While any guarantee stands, it is one that has it."""
        standing = self.unwithdrawn
        return self.active if self.active in standing else max(standing, default=self.active)


class FinishedFit(Struct, frozen=True, kw_only=True):
    job: str
    record: FitRecord
    answers: Sequence[str]  # the ids of the withdrawals that it was tested against
    activates: bool
    judges: str


class CalibrationStore:
    def __init__(self, store: Store) -> None:
        self.store = store

    async def find(self, address: Address) -> Head | None:
        pairs, labels = await run_script(self.store, "describe", address)
        head = {field.decode(): value for field, value in zip(pairs[::2], pairs[1::2], strict=True)}
        if not head:
            return None
        if int(head["format"]) != FORMAT:
            raise unknown_format()
        try:
            scope = msgspec.json.decode(head["scope"], type=CalibrationScope)
        except msgspec.DecodeError:
            raise unknown_format() from None
        if found := await missing_fields(self.store, address, head):
            await run_script(self.store, "add_evidence", address, head["birth"], 0, *found)
            return await self.find(address)
        drift = _by_version(head, "drift:")
        return Head(
            address=address,
            tenant=head["tenant"].decode(),
            birth=head["birth"].decode(),
            stamp=head["stamp"],
            scope=scope,
            revision=int(head.get("revision", 0)),
            labels=labels,
            random_labels=int(head.get("random", 0)),
            review_job=head["review:job"].decode() if "review:job" in head else None,
            active=int(head["active"]) if "active" in head else None,
            staged=int(head["staged"]) if "staged" in head else None,
            corrected=int(head.get("corrected", 0)),
            deleted_disputes=int(head.get("deleted_disputes", 0)),
            digests={n: each.decode() for n, each in _by_version(head, "version:").items()},
            fit=FitRecord.unpack(head["fit"]) if "fit" in head else None,
            fit_job=head["fit_job"].decode() if "fit_job" in head else None,
            alerting=frozenset(n for n, each in drift.items() if DriftRecord.unpack(each).alert),
            withdrawals=withdrawals_in(head),
            bounds=msgspec.json.decode(head.get("bounds", b"{}"), type=dict[str, float]),
            draw=head.get("draw", b"").decode(),
            draws={n: each.decode() for n, each in _by_version(head, "draw:").items()},
        )

    async def head(self, address: Address) -> Head:
        if head := await self.find(address):
            return head
        raise not_found()

    async def names(self, tenant_key: str, *, after: str, limit: int) -> list[str]:
        span = (f"({tenant_key}:{after}", f"({tenant_key};", "LIMIT", 0, limit)
        entries = await self.store.run_durable("ZRANGEBYLEX", LISTING, *span)
        return [Address.of_entry(entry).name for entry in entries]

    async def stamps(self, addresses: list[Address]) -> list[bytes | None]:
        entries = (address.entry for address in addresses)
        return list(await self.store.run_durable("HMGET", STAMPS, *entries)) if addresses else []

    async def all_stamps(self) -> dict[Address, bytes]:
        pairs = await self.store.run_durable("HGETALL", STAMPS)
        return dict(zip(map(Address.of_entry, pairs[::2]), pairs[1::2], strict=True))

    async def define(
        self,
        address: Address,
        scope: CalibrationScope,
        *,
        tenant: str,
        only_if_new: bool = False,
        keep_labels: bool = False,
    ) -> bool:
        """Return whether the calibration is new."""
        given = (FORMAT, question_digest(scope), msgspec.json.encode(scope), int(only_if_new))
        if keep_labels and (head := await self.find(address)):
            scope = structs.replace(scope, criteria=head.scope.criteria)  # the rest must be alike
        kept = question_digest(scope)
        outcome = await run_script(self.store, "define", address, *given, tenant, kept)
        if outcome == b"foreign":
            raise unknown_format()
        if outcome == b"fixed":
            old, new = question_of((await self.head(address)).scope), question_of(scope)
            field = next((name for name in new | old if old.get(name) != new.get(name)), None)
            detail = (
                f"This calibration's labels, versions and queue are for another `{field}`. "
                "Use another name, or delete it first."
            )
            if field == "criteria":
                detail += " If the labels hold under the new wording, add `keep_labels=true`."
            raise ProblemError("scope_fixed", detail, field=field)
        return bool(outcome == b"created")

    async def delete(self, address: Address) -> list[str]:
        """Return the jobs that were working for it."""
        if (jobs := await run_script(self.store, "delete", address)) is None:
            raise not_found()
        return [job.decode() for job in jobs if job]

    async def version(self, head: Head, number: int) -> Calibration | None:
        stored = await run_script(self.store, "read_version", head.address, head.birth, number)
        if stored is None:
            return None
        try:
            calibration = msgspec.json.decode(zlib.decompress(stored), type=Calibration)
        except (zlib.error, msgspec.DecodeError):
            raise unknown_format() from None
        return structs.replace(calibration, name=head.address.name, version=number)

    async def notes(self, address: Address) -> dict[int, VersionNote]:
        pairs = await self.store.run_durable("HGETALL", address.key("notes"))
        return dict(zip(map(int, pairs[::2]), map(VersionNote.unpack, pairs[1::2]), strict=True))

    async def arrivals(self, address: Address, *, after: int = 0, most: int = -1) -> dict[str, int]:
        """Return the number under which each label first came, by its id."""
        span = (address.key("arrivals"), f"({after}", "+inf", "WITHSCORES", "LIMIT", 0, most)
        pairs = await self.store.run_durable("ZRANGEBYSCORE", *span)
        return dict(zip(map(bytes.decode, pairs[::2]), map(int, pairs[1::2]), strict=True))

    async def publish(
        self,
        address: Address,
        version: Calibration,
        *,
        revision: int,
        drift: DriftState,
        fit: FinishedFit | None = None,
    ) -> int | None:
        """Store a version. An import keeps its number if that is free. None if it came too late."""
        report = version.report
        note = VersionNote(
            source="fit" if fit else "import",
            created_at=datetime.now(UTC),
            revision=revision,
            labels=report.labels,
            accuracy=report.panel.accuracy,
            lowest_error=report.lowest_error,
            provisional=version.provisional,
            look=report.look,
            look_scope=scope_digest(version.scope) if report.look else "",
            judges=fit.judges if fit else "",
            labels_read_at=fit.record.progress.started_at if fit else None,
        )
        how: tuple[str | bytes | int, ...]
        if fit:
            answers = answer_fields(fit.answers, version.digest)
            how = ("", int(fit.activates), fit.job, fit.record.pack(), *answers)
        else:
            how = (version.version if version.version <= _HIGHEST_KEPT_NUMBER else "", 1, "", "")
        stored = (version.digest, packed_version(version), note.pack(), drift.pack())
        number: int | None = await run_script(
            self.store, "publish", address, question_digest(version.scope), *stored, *how
        )
        return number

    async def add_withdrawals(self, head: Head, withdrawals: Sequence[PlacedWithdrawal]) -> None:
        """Merge in those of an export or a backup."""
        known = {each.withdrawal.id for each in head.withdrawals}
        new = (each.withdrawal for each in withdrawals if each.withdrawal.id not in known)
        redraws = any(each.alarm.kind != "corrections" for each in new)
        given = (head.birth, int(redraws), *fields_of(withdrawals))
        if withdrawals and not await run_script(self.store, "add_evidence", head.address, *given):
            raise not_found()

    async def note_bound(self, address: Address, key: str, *, at: float) -> None:
        await run_script(self.store, "note_bound", address, key, int(at), _MOST_BOUNDS)

    async def activate(self, address: Address, number: int) -> bool:
        return bool(await run_script(self.store, "activate", address, number))

    async def request_check(self, address: Address) -> None:
        await self.store.run_durable("ZADD", DUE, 0, address.entry)


def key_of(bounds: Bounds) -> str:
    """As in `0.1`, `0.1/0.05` or `/0.05`."""
    return "/".join(repr(each) if each else "" for each in bounds).rstrip("/")


def _bounds_in(key: str) -> Bounds:
    return Bounds(*(float(each) if each else None for each in key.split("/")))


def packed_version(version: Calibration) -> bytes:
    return zlib.compress(msgspec.json.encode(structs.replace(version, evidence=None)))


def _by_version(head: Mapping[str, bytes], prefix: str) -> dict[int, bytes]:
    return {int(f.removeprefix(prefix)): value for f, value in head.items() if f.startswith(prefix)}


def not_found() -> ProblemError:
    return ProblemError("not_found", "There is no such calibration. `PUT` its scope to make one.")
