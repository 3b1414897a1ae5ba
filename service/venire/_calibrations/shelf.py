"""Calibrations and their versions in Redis."""

import zlib
from datetime import UTC, datetime

import msgspec
from msgspec import Struct, structs

from venire._calibrations.keyspace import DUE, LISTING, STAMPS, Address, run_script
from venire._calibrations.question import question_digest, question_of
from venire._calibrations.records import (
    FORMAT,
    DriftRecord,
    FitRecord,
    VersionNote,
    unknown_format,
)
from venire._contract.calibration import Calibration
from venire._contract.labels import CalibrationScope
from venire._errors import ProblemError
from venire._store import Store


class Head(Struct, frozen=True, kw_only=True):
    address: Address
    tenant: str
    birth: str  # tells it from an earlier calibration of the same name
    stamp: bytes
    scope: CalibrationScope
    revision: int  # rises with each change of labels or scope; a label is numbered by it
    labels: int
    active: int | None
    fit: FitRecord | None
    fit_job: str | None  # until the fit has ended
    drift: dict[int, DriftRecord]  # by version
    fallen: dict[int, int]  # each withdrawn version, and the one whose alarm withdrew it
    draw: str  # names the ballots cached since the last alarm; empty before the first
    draws: dict[int, str]  # as it was when each version was stored

    def withdrawn(self, version: int) -> str | None:
        return self.drift[self.fallen[version]].withdrawn if version in self.fallen else None


class Shelf:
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
        return Head(
            address=address,
            tenant=head["tenant"].decode(),
            birth=head["birth"].decode(),
            stamp=head["stamp"],
            scope=scope,
            revision=int(head.get("revision", 0)),
            labels=labels,
            active=int(head["active"]) if "active" in head else None,
            fit=FitRecord.unpack(head["fit"]) if "fit" in head else None,
            fit_job=head["fit_job"].decode() if "fit_job" in head else None,
            drift={n: DriftRecord.unpack(each) for n, each in _by_version(head, "drift:").items()},
            fallen={n: int(each) for n, each in _by_version(head, "fallen:").items()},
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
        self, address: Address, scope: CalibrationScope, *, tenant: str, only_if_new: bool = False
    ) -> bool:
        """Return whether the calibration is new."""
        given = (FORMAT, question_digest(scope), msgspec.json.encode(scope), int(only_if_new))
        outcome = await run_script(self.store, "define", address, *given, tenant)
        if outcome == b"foreign":
            raise unknown_format()
        if outcome == b"fixed":
            old, new = question_of((await self.head(address)).scope), question_of(scope)
            field = next((name for name in new | old if old.get(name) != new.get(name)), None)
            detail = (
                f"This calibration's labels and versions are for another `{field}`. "
                "Use another name, or delete it first."
            )
            raise ProblemError("scope_fixed", detail, field=field)
        return bool(outcome == b"created")

    async def delete(self, address: Address) -> str:
        """Return the job of the fit that was under way, if any."""
        if (job := await run_script(self.store, "delete", address)) is None:
            raise not_found()
        return str(job.decode())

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

    async def arrived(self, address: Address, *, after: int) -> frozenset[str]:
        """Return the ids of the labels that first came after a revision."""
        span = (address.key("arrivals"), f"({after}", "+inf")
        return frozenset(map(bytes.decode, await self.store.run_durable("ZRANGEBYSCORE", *span)))

    async def publish(
        self,
        address: Address,
        calibration: Calibration,
        *,
        revision: int,
        fit: tuple[str, FitRecord, str] | None = None,  # its job, record and draw
    ) -> int | None:
        """Store and activate a version. None where its `fit`, a job, has been superseded."""
        report = calibration.report
        note = VersionNote(
            source="fit" if fit else "import",
            created_at=datetime.now(UTC),
            revision=revision,
            labels=report.labels,
            accuracy=report.panel.accuracy,
            lowest_error=report.lowest_error,
        )
        version = (calibration.digest, zlib.compress(msgspec.json.encode(calibration)))
        ending = (fit[0], fit[1].pack(), fit[2]) if fit else ("", "", "")
        question = question_digest(calibration.scope)
        number: int | None = await run_script(
            self.store, "publish", address, question, *version, note.pack(), *ending
        )
        return number

    async def activate(self, address: Address, number: int) -> bool:
        return bool(await run_script(self.store, "activate", address, number))

    async def call_lookout(self, address: Address) -> None:
        await self.store.run_durable("ZADD", DUE, 0, address.entry)


def _by_version(head: dict[str, bytes], prefix: str) -> dict[int, bytes]:
    return {int(f.removeprefix(prefix)): value for f, value in head.items() if f.startswith(prefix)}


def not_found() -> ProblemError:
    return ProblemError("not_found", "There is no such calibration. `PUT` its scope to make one.")
